package polite

// A host is a pace, and the traffic of this process that shares it.
//
// No turn is booked ahead, so a caller who leaves costs the others nothing.
// Requests stand in one line, and the one at its front goes when the pace allows
// and a place is free. Callers of Wait stand in another, and give way to requests.

import (
	"container/list"
	"math"
	"slices"
	"time"
)

const (
	// maxLease is how long a page that has no answer keeps its place.
	maxLease = time.Minute
	// maxExpected is how long Wait leaves room for a request that should be on its way.
	maxExpected = time.Second
)

type host struct {
	pace
	*traffic // This is nil while there is none, which keeps an idle host small.
}

type traffic struct {
	users             int       // tickets, leases and a call to the Store
	requests, waiters list.List // of *ticket
	out               []*lease  // the pages that have a place, oldest first

	// These are for a Transport with a Store.
	asking    bool    // A caller is asking it for the turn.
	fleetTurn instant // when it said to ask again

	// These hold back callers of Wait, and never a request.
	expected []instant // for each request that should follow a Wait or a redirect, when to give up on it
	reliable bool      // The Wait before the last was followed by a request, so the last one should be too.
	claim    claim
}

// A claim keeps the next turn from callers of Wait, for the last request that was
// told to come back for it. They are always there first, and would take every turn.
type claim struct {
	page  uint64 // a hash of its URL
	until instant
}

// isDue reports whether the request should be back at any moment. One that was
// told to come back tomorrow must not keep a place until then.
func (c claim) isDue(now instant) bool { return c.until <= now.add(unknownWait+maxExpected) }

func (h *host) lineOf(t *ticket) *list.List {
	if t.kind == waiter {
		return &h.waiters
	}
	return &h.requests
}

// expire drops what has run out by now. A page that has hung counts as answered.
func (h *host) expire(now instant) {
	for len(h.out) > 0 && h.out[0].ends <= now {
		h.noteAnswer(h.out[0].ends, h.out[0].terms)
		h.out = slices.Delete(h.out, 0, 1)
	}
	h.expected = slices.DeleteFunc(h.expected, func(end instant) bool { return end <= now })
	if h.claim.until <= now {
		h.claim = claim{}
	}
	if h.fleetTurn <= now {
		h.fleetTurn = 0
	}
}

// expect keeps one of the places for a request that has not yet arrived.
//
// Some callers, such as those who pace a browser, never send that request. So until
// requests are seen to follow, places come free again at the rate of one a delay,
// which does not slow such callers.
func (h *host) expect(now instant, t terms, places int) {
	if places == math.MaxInt && t.siteDelay == 0 {
		return
	}
	life := maxExpected
	if delay := t.delay(); !h.reliable && delay > 0 && delay < life/time.Duration(places) {
		life = delay * time.Duration(places)
	}
	h.expected, h.matters = append(h.expected, now.add(life)), max(h.matters, now.add(life))
}

// earliest returns the first moment at which t could go, if the pages that are
// out were answered now, and so were those of the callers ahead of it.
func (h *host) earliest(now instant, t *ticket, ahead int) instant {
	turn := max(now, h.pausedUntil, t.fleetTurn)
	if t.kind == hop {
		return turn
	}
	turn = max(turn, h.next(t.terms))
	if t.kind == waiter {
		turn = max(turn, h.released.add(t.terms.delay()))
	}
	if h.traffic != nil {
		turn = max(turn, h.fleetTurn, h.behind(&h.requests, t), h.behind(h.lineOf(t), t))
		if len(h.out) > 0 {
			turn = max(turn, now.add(t.terms.siteDelay))
		}
	}
	if delay := t.terms.delay(); delay > 0 && time.Duration(ahead) > math.MaxInt64/delay {
		return never
	}
	return turn.add(time.Duration(ahead) * t.terms.delay())
}

// behind returns the turn of the first in line, if that is another origin's page,
// whose delay may be longer than t's. Within one origin, t has the newer terms.
func (h *host) behind(line *list.List, t *ticket) instant {
	if e := line.Front(); e != nil {
		if front := e.Value.(*ticket); front.kind != hop && front.terms.origin != t.terms.origin {
			return h.next(front.terms)
		}
	}
	return 0
}

// blockedUntil returns 0 if the traffic leaves room for t. Otherwise it returns
// when to look again, if no answer comes first.
func (h *host) blockedUntil(now instant, t *ticket, places int) instant {
	// While a site asks for a delay its pages go alone, so such a page is the only one out.
	if len(h.out) >= places || len(h.out) > 0 && (t.terms.siteDelay > 0 || h.out[0].terms.siteDelay > 0) {
		return h.out[0].ends
	}
	if t.kind != waiter {
		return 0
	}
	if h.requests.Len() > 0 {
		return never
	}
	// taken counts the places that are in use or kept, and change is when one may come free.
	taken, change := len(h.out)+len(h.expected), never
	if len(h.expected) > 0 {
		change = slices.Min(h.expected)
	}
	// With a delay, a claim keeps the next turn. With none, it keeps one place.
	if h.claim.until > now {
		if delay := t.terms.delay(); delay > 0 {
			if end := min(h.claim.until, max(h.next(t.terms), h.pausedUntil).add(min(delay, maxExpected))); end > now {
				return end
			}
		} else if h.claim.isDue(now) {
			taken, change = taken+1, min(change, h.claim.until)
		}
	}
	if taken >= places || taken > 0 && h.reliable && t.terms.siteDelay > 0 {
		return change
	}
	return 0
}

// wakeFront lets the first in each line look again.
func (h *host) wakeFront() {
	for _, front := range []*list.Element{h.requests.Front(), h.waiters.Front()} {
		if front != nil {
			front.Value.(*ticket).wake()
		}
	}
}

// wakeImpatient lets those who cannot sit out a pause, or the fleet's turn, leave at once.
func (h *host) wakeImpatient() {
	for _, line := range []*list.List{&h.requests, &h.waiters} {
		for e := line.Front(); e != nil; e = e.Next() {
			if t := e.Value.(*ticket); t.latest < max(h.pausedUntil, h.fleetTurn) {
				t.wake()
			}
		}
	}
}
