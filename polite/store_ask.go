package polite

// With a Store, a turn has two gates. The pacer orders this process's callers as it
// does without one. The caller whom it would let go then asks the Store, and if that
// says to wait, the pacer holds the host's whole line for so long.

import (
	"context"
	"time"

	"github.com/robots/robots/internal/fetch"
)

// ask puts t to the fleet, after the pacer has said toAsk. It returns the next
// outcome. If ctx ends first, the call goes on, and gives back any lease that it gets.
func (p *pacer) ask(ctx context.Context, f *fleet, key string, t *ticket) (outcome, error) {
	var wait time.Duration
	var err error
	answered := make(chan struct{}) // It has no buffer, so both sides agree on who has the answer.
	go func() {
		wait, err = f.takeTurn(key, t)
		select {
		case answered <- struct{}{}:
		case <-ctx.Done():
			if err == nil && wait <= 0 && t.terms.siteDelay > 0 {
				// The lease may have replaced a delay that was running, as a hop's does.
				f.release(f.turnKey(key), f.owner, t.terms.sharedDelay(), 0)
			}
			p.mu.Lock()
			defer p.mu.Unlock()
			p.stopAsking(t.host)
		}
	}()
	select {
	case <-answered:
		return p.heed(t, wait, err), nil
	case <-ctx.Done():
		return outcome{}, ctx.Err()
	}
}

// stopAsking lets the next caller ask.
func (p *pacer) stopAsking(e *entry[host]) {
	e.record.asking = false
	p.drop(e)
}

// heed returns t's next outcome, given the Store's answer.
func (p *pacer) heed(t *ticket, wait time.Duration, err error) outcome {
	p.mu.Lock()
	defer p.mu.Unlock()
	now, h := p.now(), &t.host.record
	p.stopAsking(t.host)
	h.expire(now)
	switch {
	case err != nil:
		p.leave(t)
		return outcome{step: refused, at: now.add(storeRest), cause: err}
	case wait > 0:
		if t.firstAsked == 0 {
			t.firstAsked = now
		}
		// It asks again each day, since a site that has asked for weeks may think better of it.
		t.fleetTurn = now.add(pollAfter(min(wait, fetch.MaxLifetime), time.Duration(now-t.firstAsked)))
		h.fleetTurn, h.matters = t.fleetTurn, max(h.matters, t.fleetTurn)
		h.wakeImpatient()
	case h.earliest(now, t, 0) == now && h.blockedUntil(now, t, p.places) == 0:
		return p.grant(now, t)
	}
	// If the host was paused meanwhile, or a request came, the lease is left for the next to ask.
	return outcome{step: toSleep, at: now}
}
