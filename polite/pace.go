package polite

// A pace is all that is remembered of a host between its pages. The next page may
// start at the latest of three times:
//
//	the last start  + MinDelay
//	the last answer + the site's delay
//	the end of a pause

import (
	"time"

	"github.com/robots/robots/internal/fetch"
)

const (
	minPause = time.Second
	maxPause = 10 * time.Minute
	// backOffMemory is how long after a back-off ends the next one is still twice as long.
	backOffMemory = time.Hour
)

type pace struct {
	started  instant // when the last page was sent
	answered instant // when the last answer came
	released instant // when Wait last let a caller go

	// The last page's delay also binds the host's other origins. Its own origin
	// goes by its current file instead, which may ask for less.
	lastOrigin uint64
	lastDelay  time.Duration

	pausedUntil instant
	backOff     time.Duration // the last pause, if it had no Retry-After and no page has succeeded since
	pauses      uint32        // A lease notes this count, which shows whether a pause began while its page was out.

	matters instant // The record matters until then. Afterwards it delays nobody, and may be dropped.
}

// next returns when the delays let a page start.
func (p *pace) next(t terms) instant {
	delay := t.siteDelay
	if p.lastOrigin != t.origin {
		delay = max(delay, p.lastDelay)
	}
	return max(p.started.add(t.minDelay), p.answered.add(delay))
}

func (p *pace) noteStart(now instant, t terms) {
	p.started, p.matters = now, max(p.matters, now.add(t.longest))
}

func (p *pace) noteRelease(now instant, t terms) {
	p.released, p.matters = now, max(p.matters, now.add(t.longest))
}

func (p *pace) noteAnswer(at instant, t terms) {
	p.answered, p.matters = max(p.answered, at), max(p.matters, at.add(t.longest))
	// The other origins never refresh this one's file, so it binds them only while it can be fresh.
	p.lastOrigin, p.lastDelay = t.origin, min(t.siteDelay, fetch.MaxLifetime)
}

// noteOverload pauses the host after a 429 or a 503. The page was sent when
// p.pauses was pausesBefore.
func (p *pace) noteOverload(now instant, retryAfter time.Duration, pausesBefore uint32) {
	isNews := pausesBefore == p.pauses
	if isNews {
		p.pauses++
	}
	if retryAfter > 0 {
		p.pauseUntil(now.add(retryAfter))
		return
	}
	if isNews || p.backOff == 0 {
		p.backOff = min(max(2*p.backOff, minPause), maxPause)
	}
	p.pauseUntil(now.add(p.backOff))
	p.matters = max(p.matters, p.pausedUntil.add(backOffMemory))
}

// noteRecovery ends the doubling, unless the page was sent before the last pause.
func (p *pace) noteRecovery(pausesBefore uint32) {
	if pausesBefore == p.pauses {
		p.backOff = 0
	}
}

func (p *pace) pauseUntil(end instant) {
	p.pausedUntil, p.matters = max(p.pausedUntil, end), max(p.matters, end)
}
