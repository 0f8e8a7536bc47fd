package pace

// A host is a State together with this process's callers: those that are waiting, and
// those that have a slot. No turn is reserved in advance, so a caller that leaves the
// queue does not delay the others.

import (
	"container/list"
	"math"
	"slices"
	"time"

	"github.com/robots/robots/internal/fetch"
	"github.com/robots/robots/polite/internal/clock"
)

const (
	// waitHold and hopHold are how long a slot is held for the request that follows
	// Wait or a redirect. An http.Client follows a redirect at once, or not at all.
	waitHold = time.Second
	hopHold  = 100 * time.Millisecond

	// maxPriority bounds how long a host's other origins wait for an origin that has priority,
	// since its caller may never retry.
	maxPriority = 10 * time.Minute
)

type host struct {
	State
	*traffic // This is nil while there is none, which keeps an idle host small.

	readVersion1 bool // The store has been checked for a version 1 record.
}

type traffic struct {
	queue  list.List     // of *ticket
	queued time.Duration // the sum of their spacings

	inFlight  int
	holds     []hold
	exclusive bool // The request in flight is to a site with a delay, so no other slot may be used.

	priority priority
	syncState
}

// A hold is a slot that is kept for a request which has not arrived yet.
type hold struct {
	kind  Kind   // afterWait or Hop
	url   uint32 // for afterWait
	until clock.Time
}

func (held hold) isFor(t *ticket) bool {
	return held.kind == Hop && t.Kind == Hop || held.kind == afterWait && t.Kind == Page && held.url == t.URL
}

// A priority gives the next turn to an origin whose request was refused. Without it, a
// busy origin could starve one with a longer delay, because the host would never be idle
// for that long.
type priority struct {
	origin uint32
	until  clock.Time
}

func (h *host) front() *ticket {
	if e := h.queue.Front(); e != nil {
		return e.Value.(*ticket)
	}
	return nil
}

// join puts t in the queue. A request whose turn has been taken already goes to the front.
func (h *host) join(now clock.Time, t *ticket) {
	if i := slices.IndexFunc(h.holds, func(held hold) bool { return held.until >= now && held.isFor(t) }); i >= 0 {
		t.Kind = h.holds[i].kind
		h.holds = slices.Delete(h.holds, i, i+1)
	}
	t.spacing = min(t.Terms.Spacing(), fetch.MaxLifetime) // The sum must not overflow.
	if t.continuesTurn() || t.IsUrgent || h.hasPriority(now, t) && (h.front() == nil || h.front().Terms.Origin != t.Terms.Origin) {
		t.element = h.queue.PushFront(t)
	} else {
		t.ahead = h.waitBehindQueue(t)
		t.element = h.queue.PushBack(t)
	}
	h.queued += t.spacing
}

func (h *host) leave(t *ticket) {
	h.queue.Remove(t.element)
	h.queued -= t.spacing
	t.element = nil
	if h.asking == t {
		h.asking = nil
	}
}

// waitBehindQueue returns a lower bound on the time that the callers in the queue add to
// t's wait. Their terms may be out of date, so the spacing that is counted for them is
// capped by t's own.
func (h *host) waitBehindQueue(t *ticket) time.Duration {
	n := h.queue.Len()
	// Each success shrinks the learned interval, so its sum is a geometric series.
	learned := time.Duration(float64(h.Interval) * decay * (1 - math.Pow(decay, float64(n))) / (1 - decay))
	return max(learned, min(h.queued, times(n, t.Terms.Spacing())))
}

func (h *host) hasPriority(now clock.Time, t *ticket) bool {
	return h.priority.until > now && h.priority.origin == t.Terms.Origin
}

// earliest returns the first moment at which t could go if it were at the front,
// and if the requests in flight finished now.
func (h *host) earliest(now clock.Time, t *ticket) clock.Time {
	state := h.State
	if h.inFlight > 0 {
		state.Finish(now)
	}
	turn := max(now, state.Next(t.Kind, t.Terms), t.askAgain)
	if !t.continuesTurn() {
		turn = max(turn, h.askAgain)
		if !h.hasPriority(now, t) {
			turn = max(turn, h.priority.until)
		}
	}
	if t.needsStore() {
		turn = max(turn, h.retryAt)
	}
	return turn
}

// estimate is like earliest, but allows for the tickets that are ahead of t.
func (h *host) estimate(now clock.Time, t *ticket) clock.Time {
	turn := h.earliest(now, t)
	// Another origin's delay may be longer. Within one origin, t has the newer terms.
	if front := h.front(); front != nil && front.Terms.Origin != t.Terms.Origin {
		turn = max(turn, h.earliest(now, front))
	}
	return turn.Add(t.ahead)
}

// slotAt returns now if a slot is free for t. Otherwise it returns when a hold
// ends, or Never if only the end of a request can free a slot.
func (h *host) slotAt(now clock.Time, t *ticket, slots int) clock.Time {
	h.expireHolds(now)
	if h.exclusive || t.Terms.Delay > 0 {
		slots = 1
	}
	if h.inFlight+len(h.holds) < slots {
		return now
	}
	at := clock.Never
	for _, held := range h.holds {
		at = min(at, held.until)
	}
	return at
}

func (h *host) expireHolds(now clock.Time) {
	h.holds = slices.DeleteFunc(h.holds, func(held hold) bool { return held.until <= now })
	h.exclusive = h.exclusive && h.inFlight+len(h.holds) > 0
}

// givePriority gives the next turn to the origin of a ticket that is being refused, if
// another origin's requests could starve it. It returns when the caller should retry.
func (h *host) givePriority(now clock.Time, t *ticket, retryAt clock.Time) clock.Time {
	isFree := h.priority.until <= now || h.hasPriority(now, t)
	turn := h.earliest(now, t)
	if !isFree || t.Terms.Origin == h.Origin || h.siteDelay(t.Terms) == 0 || turn > now.Add(maxPriority) {
		return retryAt
	}
	h.priority = priority{t.Terms.Origin, turn.Add(grace)}
	return turn
}

// wakeDeadlinesBefore wakes the callers whose deadlines are before until, so that they are
// refused at once.
func (h *host) wakeDeadlinesBefore(until clock.Time) {
	for e := h.queue.Front(); e != nil; e = e.Next() {
		if t := e.Value.(*ticket); t.deadline < until {
			t.wake()
		}
	}
}

// expires returns when tr stops affecting requests and can be deleted.
func (tr *traffic) expires() clock.Time {
	if tr.queue.Len() > 0 || tr.inFlight > 0 || tr.isSyncing || tr.syncAt != 0 {
		return clock.Never
	}
	expires := max(tr.priority.until, tr.askAgain, max(tr.retryAt, tr.recovered).Add(maxOutage))
	for _, held := range tr.holds {
		expires = max(expires, held.until)
	}
	return expires
}
