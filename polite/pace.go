package polite

// No turn is ever booked, so a caller who leaves costs the others nothing. An
// origin remembers when its last page started. Callers stand in line; the one at
// the front sleeps until that time plus the delay, checks the rules again, and goes.
//
// Callers of Wait have a line of their own and give way to requests, so they
// never add to a request's wait.

import (
	"cmp"
	"context"
	"math"
	"sync"
	"time"
)

// awaitSend returns nil when a request may start, and counts it as started.
func (v visit) awaitSend(ctx context.Context) error {
	s, err := v.permit(ctx)
	if err != nil {
		return err
	}
	p, now := &v.origin.pacer, time.Now()
	expectedDelay, latest := s.good.delay(now), now.Add(v.transport.patience(ctx, now))
	if turn, ok := p.addSender(now, expectedDelay, latest); !ok {
		return tooSoon(v.url, turn)
	}
	err = v.standIn(ctx, p.sendLine, func(now time.Time, s *state) (bool, error) {
		delay := s.good.delay(now)
		turn, ok := p.trySend(now, delay)
		if ok {
			return true, nil
		}
		// Late timers alone do not turn away a request that was let into the line.
		if delay > expectedDelay && turn.After(latest) {
			return false, tooSoon(v.url, turn)
		}
		sleepUntil(ctx, earlier(turn, s.expires), nil)
		return false, nil
	})
	if err != nil {
		p.dropSender()
	}
	return err
}

// patience returns how long a request may sleep. It keeps half of the time to
// the deadline for the page, and because an http.Client whose Timeout has fired
// hides the type of our error.
func (t *Transport) patience(ctx context.Context, now time.Time) time.Duration {
	patience := cmp.Or(t.MaxWait, defaultMaxWait)
	if deadline, ok := ctx.Deadline(); ok {
		patience = min(patience, deadline.Sub(now)/2)
	}
	return max(patience, 0)
}

// awaitRelease returns nil when the origin is free, a delay after it last did so.
func (v visit) awaitRelease(ctx context.Context) error {
	if _, err := v.permit(ctx); err != nil {
		return err
	}
	p := &v.origin.pacer
	return v.standIn(ctx, p.waitLine, func(now time.Time, s *state) (bool, error) {
		delay := s.good.delay(now)
		if drained := p.busy(); drained != nil && delay > 0 {
			sleepUntil(ctx, s.expires, drained)
			return false, nil
		}
		turn, ok := p.tryRelease(now, delay)
		if !ok {
			sleepUntil(ctx, earlier(turn, s.expires), nil)
		}
		return ok, nil
	})
}

// standIn waits for the front of l. There it calls attempt until that is done,
// checking the rules before each call. An attempt that is not done sleeps first,
// but not past the state's expiry, since the next file may ask for less.
func (v visit) standIn(ctx context.Context, l line, attempt func(now time.Time, s *state) (done bool, err error)) error {
	select {
	case l <- struct{}{}:
		defer func() { <-l }()
	case <-ctx.Done():
		return ctx.Err()
	}
	for {
		s, err := v.permit(ctx)
		if err != nil {
			return err
		}
		if done, err := attempt(time.Now(), s); done || err != nil {
			return err
		}
	}
}

// sleepUntil returns early if ctx ends or wake is closed.
func sleepUntil(ctx context.Context, t time.Time, wake <-chan struct{}) {
	timer := time.NewTimer(time.Until(t))
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-wake:
	case <-ctx.Done():
	}
}

// A line lets one caller at a time to its front.
type line chan struct{}

func newLine() line { return make(line, 1) }

// marks are all that pacing remembers of an origin's past.
type marks struct {
	sent     time.Time // when the last page started
	released time.Time // when Wait last let a caller go
}

func (m marks) last() time.Time { return later(m.sent, m.released) }

type pacer struct {
	sendLine, waitLine line

	mu      sync.Mutex
	marks   marks
	senders int           // requests in sendLine, its front included
	drained chan struct{} // nil, or closed when senders falls to 0
}

// addSender counts one more request, unless its turn would come after latest.
func (p *pacer) addSender(now time.Time, delay time.Duration, latest time.Time) (turn time.Time, ok bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	queue := time.Duration(math.MaxInt64)
	if ahead := time.Duration(p.senders); delay == 0 || ahead <= queue/delay {
		queue = ahead * delay
	}
	turn = later(now, turnAfter(p.marks.sent, delay)).Add(queue)
	if turn.After(latest) {
		return turn, false
	}
	p.senders++
	return turn, true
}

// trySend starts the request at the front, if its turn has come. The request
// leaves the count in the same step, so that addSender never sees it twice.
func (p *pacer) trySend(now time.Time, delay time.Duration) (turn time.Time, ok bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if turn = turnAfter(p.marks.sent, delay); turn.After(now) {
		return turn, false
	}
	p.marks.sent = time.Now()
	p.dropSenderLocked()
	return turn, true
}

func (p *pacer) dropSender() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.dropSenderLocked()
}

func (p *pacer) dropSenderLocked() {
	if p.senders--; p.senders == 0 && p.drained != nil {
		close(p.drained)
		p.drained = nil
	}
}

// busy returns nil if no request is in line, or else a channel that is closed once none is.
func (p *pacer) busy() <-chan struct{} {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.senders > 0 && p.drained == nil {
		p.drained = make(chan struct{})
	}
	return p.drained
}

func (p *pacer) tryRelease(now time.Time, delay time.Duration) (turn time.Time, ok bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if turn = turnAfter(p.marks.last(), delay); turn.After(now) {
		return turn, false
	}
	p.marks.released = now
	return turn, true
}

// turnAfter returns the time a delay after mark. With no delay there is nothing
// to wait for, even if mark was set after the caller read the clock.
func turnAfter(mark time.Time, delay time.Duration) time.Time {
	if delay == 0 {
		return time.Time{}
	}
	return mark.Add(delay)
}

func earlier(a, b time.Time) time.Time {
	if a.Before(b) {
		return a
	}
	return b
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
