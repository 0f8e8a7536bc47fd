package pace

import (
	"testing"

	"github.com/robots/robots/polite/internal/clock"
)

const us, them, third Worker = 1, 2, 3

func TestRenew(t *testing.T) {
	for _, test := range []struct {
		name     string
		lease    Lease
		inFlight bool
		want     Shared
	}{
		{"renewed", Lease{us, at(5)}, true, Shared{Lease: Lease{us, at(10)}}},
		{"released", Lease{us, at(5)}, false, Shared{}},
		{"taken again after the store lost it", Lease{}, true, Shared{Lease: Lease{us, at(10)}}},
		{"another's is not released", Lease{them, at(5)}, false, Shared{Lease: Lease{them, at(5)}}},
		{"nor stolen", Lease{them, at(5)}, true, Shared{Lease: Lease{them, at(5)}}},
		{"a dead worker's starts the delay", Lease{them, at(-1)}, false, Shared{State: State{Finished: at(-1)}}},
	} {
		s := Shared{Lease: test.lease}
		s.Renew(at(0), us, test.inFlight)
		wantState(t, test.name, s, test.want)
	}
}

func TestTake(t *testing.T) {
	now := at(0)
	finished := State{Origin: 1, Finished: at(-4)}
	leased := Shared{State: State{Origin: 1, Sent: at(-0.8)}, Lease: Lease{them, at(5)}}
	queue := func(waiters ...Waiter) Shared { return Shared{Queue: waiters} }
	for _, test := range []struct {
		name      string
		state     Shared
		kind      Kind
		terms     Terms
		turn      clock.Time
		getsLease bool
		queue     []Waiter
	}{
		{"a page with a delay", Shared{}, Page, slow, now, true, nil},
		{"a page with none", Shared{}, Page, gentle, now, false, nil},
		{"Wait", Shared{}, Wait, slow, now, false, nil},
		{"too soon", Shared{State: finished}, Page, slow, at(6), false, []Waiter{{us, at(6)}}},
		{"Wait is queued too", Shared{State: finished}, Wait, slow, at(6), false, []Waiter{{us, at(6)}}},
		{"years are asked about daily", Shared{State: finished}, Page, Terms{Delay: 900 * day}, at(86460), false, []Waiter{{us, at(86460)}}},
		{"a pause with no delay needs no queue", Shared{State: State{PausedUntil: at(9)}}, Page, free, at(9), false, nil},
		{"a lease may end at any moment", leased, Page, slow, at(10), false, []Waiter{{us, at(10)}}},
		{"a hop polls it", leased, Hop, slow, at(0.105), false, nil},

		{"first in the queue", queue(Waiter{us, now}, Waiter{them, now}), Page, slow, now, true, []Waiter{{them, now}}},
		{"first, but early", Shared{State: finished, Queue: []Waiter{{us, now}, {them, now}}}, Page, slow, at(6), false, []Waiter{{us, at(6)}, {them, now}}},
		{"behind one who is late", queue(Waiter{them, at(-0.5)}), Page, slow, at(0.5), false, []Waiter{{them, at(-0.5)}, {us, at(0.5)}}},
		{"behind one who is too late", queue(Waiter{them, at(-1)}), Page, slow, now, true, nil},
		{"behind one who is due later", queue(Waiter{them, at(30)}), Page, free, at(30), false, []Waiter{{them, at(30)}}},
		{"behind, and in a pause", Shared{State: State{PausedUntil: at(9)}, Queue: []Waiter{{them, now}}}, Page, free, at(9), false, []Waiter{{them, now}}},
		{"behind, with a short delay", queue(Waiter{them, now}, Waiter{us, now}, Waiter{third, now}), Page, Terms{Delay: 100 * ms}, at(0.1), false, []Waiter{{them, now}, {us, now}, {third, now}}},
		{"a turn that comes nearer", queue(Waiter{them, now}, Waiter{us, at(9)}), Page, free, at(0.02), false, []Waiter{{them, now}, {us, at(0.02)}}},
		{"behind, with no delay", queue(Waiter{them, now}), Page, free, at(0.02), false, []Waiter{{them, now}}},
		{"a hop passes the queue", queue(Waiter{them, now}), Hop, slow, now, true, []Waiter{{them, now}}},
		{"so does a request after Wait", queue(Waiter{them, now}), afterWait, slow, now, true, []Waiter{{them, now}}},
	} {
		want := Shared{State: test.state.State, Lease: test.state.Lease, Queue: test.queue}
		if test.turn == now {
			want.Start(now, test.kind, test.terms)
		}
		if test.getsLease {
			want.Lease = Lease{us, at(10)}
		}
		if turn := test.state.Take(now, us, test.kind, test.terms); turn != test.turn {
			t.Errorf("%s: the turn is in %v, want %v", test.name, turn.Sub(now), test.turn.Sub(now))
		}
		wantState(t, test.name, test.state, want)
	}
}
