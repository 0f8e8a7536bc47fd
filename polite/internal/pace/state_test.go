package pace

import (
	"math"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/robots/robots/polite/internal/clock"
)

const (
	ms     = time.Millisecond
	second = time.Second
	day    = 24 * time.Hour
)

// at returns the time so many seconds into a test.
func at(seconds float64) clock.Time { return 1e18 + clock.Time(math.Round(seconds*1e9)) }

var (
	free   = Terms{Origin: 1}
	slow   = Terms{Origin: 1, Delay: 10 * second, Longest: 10 * second}
	gentle = Terms{Origin: 1, MinDelay: 3 * second, Longest: 3 * second}
	other  = Terms{Origin: 2}
)

func TestNext(t *testing.T) {
	sent := State{Origin: 1, Sent: at(0), Finished: at(2)}
	with := func(change func(*State)) State {
		s := sent
		change(&s)
		return s
	}
	for _, test := range []struct {
		name  string
		state State
		kind  Kind
		terms Terms
		want  clock.Time
	}{
		{"a new host", State{}, Page, slow, 0},
		{"no delay", sent, Page, free, at(2)},
		{"the site's delay is from the last byte", sent, Page, slow, at(12)},
		{"or from the start, if no byte is known", State{Sent: at(0)}, Page, slow, at(10)},
		{"MinDelay is from the start", sent, Page, gentle, at(3)},
		{"so is the interval", with(func(s *State) { s.Interval = 5 * second }), Page, gentle, at(5)},
		{"a pause", with(func(s *State) { s.PausedUntil = at(30) }), Page, slow, at(30)},
		{"a hop skips the delay", sent, Hop, slow, 0},
		{"but no pause", with(func(s *State) { s.PausedUntil = at(30) }), Hop, slow, at(30)},
		{"each hop adds a delay", with(func(s *State) { s.Hops = 2 }), Page, slow, at(32)},
		{"and a MinDelay", with(func(s *State) { s.Hops = 2 }), Page, gentle, at(9)},
		{"without overflow", with(func(s *State) { s.Hops = 2 }), Page, Terms{Delay: math.MaxInt64 / 2}, clock.Never},
		{"another origin's delay binds", with(func(s *State) { s.Delay = 20 * second }), Page, other, at(22)},
		{"unless its own is longer", with(func(s *State) { s.Origin, s.Delay = 2, second }), Page, slow, at(12)},
		{"an origin may cut its own delay", with(func(s *State) { s.Delay = day }), Page, slow, at(12)},
		{"Wait's turn delays a page", State{Waited: at(0)}, Page, slow, at(10)},
		{"and another Wait", State{Waited: at(0)}, Wait, gentle, at(3)},
		{"but not its own request", with(func(s *State) { s.Waited = at(12) }), afterWait, slow, at(12)},
	} {
		if got := test.state.Next(test.kind, test.terms); got != test.want {
			t.Errorf("%s: got %v, want %v", test.name, got.Sub(at(0)), test.want.Sub(at(0)))
		}
	}
}

func wantState[S State | Shared](t *testing.T, name string, got, want S) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", name, diff)
	}
}

func TestStart(t *testing.T) {
	now := at(3600)
	recent := State{Sent: at(3590), Origin: 1, Delay: 10 * second, Longest: 10 * second, Hops: 1}
	slowed := func(s State) State {
		s.BackOff, s.Interval, s.ThrottledURL = second, second, 7
		return s
	}
	for _, test := range []struct {
		name  string
		state State
		kind  Kind
		terms Terms
		want  State
	}{
		{"a page", recent, Page, other, State{Sent: now, Origin: 2}},
		{"a page after Wait", recent, afterWait, other, State{Sent: now, Origin: 2}},
		{"Wait", recent, Wait, other, State{Sent: at(3590), Waited: now, Origin: 2, Hops: 1}},
		{"a hop keeps its page's delay", recent, Hop, other, State{Sent: now, Origin: 1, Delay: 10 * second, Longest: 10 * second, Hops: 2}},
		{"unless its own is longer", recent, Hop, Terms{Origin: 2, Delay: time.Hour, Longest: day}, State{Sent: now, Origin: 2, Delay: time.Hour, Longest: day, Hops: 2}},
		{"others are bound for a day at most", State{}, Page, Terms{Delay: 2 * day, Longest: 2 * day}, State{Sent: now, Delay: day, Longest: 2 * day}},
		{"an idle hour forgets the rate", slowed(State{Sent: at(0)}), Page, Terms{}, State{Sent: now}},
		{"less does not", slowed(State{Sent: at(1)}), Page, Terms{}, slowed(State{Sent: now})},
		{"a download is not idle", slowed(State{Sent: at(0), Finished: at(1)}), Page, Terms{}, slowed(State{Sent: now, Finished: at(1)})},
		{"nor is Wait", slowed(State{Sent: at(0), Waited: at(1)}), Page, Terms{}, slowed(State{Sent: now, Waited: at(1)})},
		{"nor is a pause", slowed(State{Sent: at(0), PausedUntil: at(1)}), Page, Terms{}, slowed(State{Sent: now, PausedUntil: at(1)})},
	} {
		test.state.Start(now, test.kind, test.terms)
		wantState(t, test.name, test.state, test.want)
	}
}

func TestFinishAndPauseNeverGoBack(t *testing.T) {
	var s State
	for _, seconds := range []float64{1, 3, 2} {
		s.Finish(at(seconds))
		s.Pause(at(seconds), int(seconds))
	}
	wantState(t, "after 1, 3 and 2", s, State{Finished: at(3), PausedUntil: at(3), PauseStatus: 3})
}

func TestObserve(t *testing.T) {
	// Each response comes at 10. The last refusal was of URL 7, at 5.
	before := func(backOff, interval time.Duration) State {
		return State{BackOff: backOff, Interval: interval, Throttled: at(5), ThrottledURL: 7}
	}
	after := func(pause, backOff, interval time.Duration, url uint32) State {
		return State{PausedUntil: at(10).Add(pause), BackOff: backOff, Interval: interval, Throttled: at(10), ThrottledURL: url}
	}
	paused := func(s State, pause time.Duration) State {
		s.PausedUntil = at(10).Add(pause)
		return s
	}
	fresh, inFlight := at(6), at(5)
	for _, test := range []struct {
		name     string
		state    State
		response Response
		want     State
	}{
		{"a first 429", State{}, Response{URL: 8, Sent: fresh, Status: 429}, after(second, second, 100*ms, 8)},
		{"another", before(2*second, 2*second), Response{URL: 8, Sent: fresh, Status: 429}, after(4*second, 4*second, 3*second, 8)},
		{"the limits", before(9*time.Minute, 50*second), Response{URL: 8, Sent: fresh, Status: 429}, after(10*time.Minute, 10*time.Minute, time.Minute, 8)},
		{"Retry-After", before(8*second, 2*second), Response{URL: 8, Sent: fresh, Status: 429, RetryAfter: 2 * second}, after(2*second, 8*second, 3*second, 8)},
		{"the same URL", before(second, 2*second), Response{URL: 7, Sent: fresh, Status: 429}, after(2*second, 2*second, 2*second, 7)},
		{"a 503", before(0, 200*ms), Response{URL: 8, Sent: fresh, Status: 503}, after(second, second, 300*ms, 8)},
		{"a 503 stops at a second", before(0, 900*ms), Response{URL: 8, Sent: fresh, Status: 503}, after(second, second, second, 8)},
		{"but lowers nothing", before(0, 5*second), Response{URL: 8, Sent: fresh, Status: 503}, after(second, second, 5*second, 8)},
		{"a refusal that was in flight only pauses", before(4*second, second), Response{URL: 8, Sent: inFlight, Status: 429}, paused(before(4*second, second), 4*second)},
		{"for a second at least", before(0, second), Response{URL: 8, Sent: inFlight, Status: 429}, paused(before(0, second), second)},
		{"a success", before(4*second, second), Response{Sent: fresh, Status: 200}, State{Interval: 980 * ms, Throttled: at(5)}},
		{"a 500 is no refusal", before(4*second, second), Response{Sent: fresh, Status: 500}, State{Interval: 980 * ms, Throttled: at(5)}},
		{"a tiny interval is dropped", before(0, 10*ms), Response{Sent: fresh, Status: 200}, State{Throttled: at(5)}},
		{"a success that was in flight", before(4*second, second), Response{Sent: inFlight, Status: 200}, before(4*second, second)},
	} {
		if test.response.At = at(10); test.want.PausedUntil != 0 {
			test.want.PauseStatus = int32(test.response.Status)
		}
		test.state.Observe(test.response)
		wantState(t, test.name, test.state, test.want)
	}
}

func TestExpires(t *testing.T) {
	for name, test := range map[string]struct {
		state Shared
		want  clock.Time
	}{
		"nothing":                           {Shared{}, 0},
		"a delay":                           {Shared{State: State{Sent: at(0), Finished: at(2), Longest: 10 * second}}, at(12)},
		"hops":                              {Shared{State: State{Sent: at(0), Longest: 10 * second, Hops: 1}}, at(20)},
		"Wait":                              {Shared{State: State{Waited: at(0), Longest: 10 * second}}, at(10)},
		"a pause":                           {Shared{State: State{PausedUntil: at(30)}}, at(30)},
		"an interval":                       {Shared{State: State{PausedUntil: at(30), Interval: second}}, at(3630)},
		"a long delay outlasts an interval": {Shared{State: State{Sent: at(0), Longest: day, Interval: second}}, at(86400)},
		"a lease":                           {Shared{State: State{Sent: at(0), Longest: second}, Lease: Lease{1, at(10)}}, at(11)},
		"a waiter":                          {Shared{State: State{PausedUntil: at(4)}, Queue: []Waiter{{1, at(5)}, {2, at(3)}}}, at(6)},
	} {
		if got := test.state.Expires(); got != test.want {
			t.Errorf("%s: got %v, want %v", name, got.Sub(at(0)), test.want.Sub(at(0)))
		}
	}
}

func TestSpacing(t *testing.T) {
	for terms, want := range map[Terms]time.Duration{free: 0, slow: 10 * second, gentle: 3 * second} {
		if got := terms.Spacing(); got != want {
			t.Errorf("%+v: got %v, want %v", terms, got, want)
		}
	}
}
