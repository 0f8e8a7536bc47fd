package pace

import (
	"context"
	"math"
	"time"

	"github.com/robots/robots/polite/internal/clock"
)

// A Slot is the right to have one request in flight. It is safe for concurrent use.
type Slot struct {
	pacer  *Pacer
	key    string
	url    uint32
	sent   clock.Time
	spaced bool // A delay or an interval follows the request.
	leased bool // Its site asks for a delay, so with a store it has the host's lease.

	released bool // The Pacer's mutex guards this.
}

// Observe records the headers of the response.
func (s *Slot) Observe(ctx context.Context, status int, retryAfter time.Duration) {
	s.pacer.change(s.key, storeWaitLimit(ctx), func(now clock.Time, h *host) (publish bool) {
		r := Response{URL: s.url, Sent: s.sent, At: now, Status: status, RetryAfter: retryAfter}
		if !IsThrottle(status) && !h.isSlowed() {
			return false
		}
		h.Observe(r)
		if s.pacer.store != nil {
			h.unpublished.add(r)
		}
		if IsThrottle(status) {
			h.unpublished.isPaused = true
			h.wakeDeadlinesBefore(h.PausedUntil)
		}
		return true
	})
}

// Release frees the slot, and starts the site's delay at lastByte. If hopFollows is set,
// the slot is held briefly for the redirect. Calling Release again only moves the start of
// the delay.
func (s *Slot) Release(ctx context.Context, lastByte time.Time, hopFollows bool) {
	s.release(storeWaitLimit(ctx), lastByte, hopFollows)
}

func (s *Slot) release(limit time.Duration, lastByte time.Time, hopFollows bool) {
	p := s.pacer
	p.change(s.key, limit, func(now clock.Time, h *host) (publish bool) {
		h.Finish(p.clock.FromTime(lastByte))
		if !s.released {
			s.released = true
			h.inFlight--
			p.inFlight--
			if hopFollows {
				s.hold(h, hold{kind: Hop, until: now.Add(hopHold)})
			}
		}
		if s.leased {
			h.unpublished.finished = h.Finished
		}
		return s.leased
	})
}

// hold keeps the slot for a later request. It does nothing if the host has no spacing and
// no limit on slots, since that request will not have to wait.
func (s *Slot) hold(h *host, held hold) {
	if s.spaced || s.pacer.slots < math.MaxInt {
		h.holds = append(h.holds, held)
	}
}
