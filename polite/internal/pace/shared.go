package pace

import (
	"slices"
	"time"

	"github.com/robots/robots/internal/fetch"
	"github.com/robots/robots/polite/internal/clock"
	"github.com/robots/robots/polite/internal/store"
)

const (
	// grace is how late a caller may come back for its turn.
	grace = time.Second
	// minPoll keeps a worker that is behind another in the queue from spinning.
	minPoll = 20 * time.Millisecond
)

// A Worker is the random, non-zero name of one Pacer.
type Worker uint64

// A Shared is a host's State as a store holds it, on the store's clock. It adds
// what separate processes need in order to take turns.
type Shared struct {
	State
	Lease Lease
	Queue []Waiter // the workers who were told to wait, in the order that they came
}

// A Lease says that a worker has a request in flight to a site that asks for a delay.
// No other request is sent until the lease is released or runs out.
type Lease struct {
	Holder Worker // 0 if there is none
	Until  clock.Time
}

// A Waiter is a worker in the queue. It loses its position if it is not back within grace of Due.
type Waiter struct {
	Worker Worker
	Due    clock.Time
}

// Renew renews the lease for a worker whose request is still in flight, and
// otherwise releases it. It also ends the lease of a worker that has died.
func (s *Shared) Renew(now clock.Time, worker Worker, inFlight bool) {
	if s.Lease.Holder == worker {
		s.Lease = Lease{}
	}
	if s.Lease.Until <= now {
		s.Finish(s.Lease.Until) // The request may have lasted until then.
		s.Lease = Lease{}
	}
	if inFlight && s.Lease.Holder == 0 {
		s.Lease = Lease{worker, now.Add(store.LeaseTerm)}
	}
}

// Take gives worker a turn and returns now, or else returns when to ask again. Renew must
// be called first.
func (s *Shared) Take(now clock.Time, worker Worker, kind Kind, t Terms) clock.Time {
	turn := max(now, s.Next(kind, t))
	if s.Lease.Holder != 0 {
		// The other request may finish at any moment.
		finished := s.State
		finished.Finish(now)
		turn = max(finished.Next(kind, t), now.Add(store.PollAfter(now.Sub(s.Sent))))
	}
	// A site may withdraw a very long delay, so workers ask again each day. The extra minute
	// tells them that the turn is more than a day away.
	turn = min(turn, now.Add(fetch.MaxLifetime+time.Minute))
	if kind == Page || kind == Wait {
		turn = s.enqueue(now, worker, turn, s.spacing(t))
	}
	if turn == now {
		s.Start(now, kind, t)
		s.Renew(now, worker, kind != Wait && t.Delay > 0)
	}
	return turn
}

// enqueue returns the worker's turn, given the turn that it would have with nobody ahead of it.
func (s *Shared) enqueue(now clock.Time, worker Worker, turn clock.Time, spacing time.Duration) clock.Time {
	s.Queue = slices.DeleteFunc(s.Queue, func(w Waiter) bool { return w.Due.Add(grace) <= now })
	if len(s.Queue) > 0 && s.Queue[0].Worker != worker {
		// Ask again when the first waiter has had its turn and the delay after it, or has lost its
		// position.
		first := s.Queue[0].Due
		turn = max(turn, first, min(now.Add(max(spacing, minPoll)), first.Add(grace)))
	}
	switch i := slices.IndexFunc(s.Queue, func(w Waiter) bool { return w.Worker == worker }); {
	case i >= 0 && turn == now:
		s.Queue = s.Queue[1:]
	case i >= 0:
		// Small changes are not written. If every poll wrote, a slower worker would lose every
		// compare-and-swap, and could not renew its lease.
		if turn.Sub(s.Queue[i].Due).Abs() > grace/2 {
			s.Queue[i].Due = turn
		}
	case turn > now && spacing > 0: // With no delay to share, a queue would only slow the workers.
		s.Queue = append(s.Queue, Waiter{worker, turn})
	}
	return turn
}

// Expires returns when s stops delaying requests and can be deleted.
func (s *Shared) Expires() clock.Time {
	finished := s.State
	finished.Finish(s.Lease.Until)
	expires := finished.Expires()
	for _, w := range s.Queue {
		expires = max(expires, w.Due.Add(grace))
	}
	return expires
}
