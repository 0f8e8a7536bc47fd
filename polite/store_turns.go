package polite

// The fleet shares a host's pace through a lease in the Store.
//
// A page of a site that asks for a delay holds the host's lease until its answer.
// Any other takes a lease that ends at once, which heeds pauses and starts MinDelay.

import (
	"context"
	"time"

	"github.com/robots/robots/internal/fetch"
)

// maxSharedDelay lets every lease expire. A process keeps a longer delay by itself.
const maxSharedDelay = maxStaleness

func (t terms) sharedDelay() time.Duration { return min(t.delay(), maxSharedDelay) }

func (f *fleet) turnKey(paceKey string) string { return f.key("turn", paceKey) }

// takeTurn returns 0 if t may go, or else the wait. An error means that the
// site's delay cannot be kept.
func (f *fleet) takeTurn(paceKey string, t *ticket) (time.Duration, error) {
	key, delay := f.turnKey(paceKey), t.terms.sharedDelay()
	// As in pace.noteAnswer, another file's delay binds only while that file can be fresh.
	term, maxDelay := time.Duration(0), max(delay, fetch.MaxLifetime)
	if t.kind == waiter {
		// The request that follows has the same owner, so it takes this lease over.
		// The next caller of Wait comes too late to do so.
		term = min(delay/2, maxExpected)
	} else if t.terms.siteDelay > 0 {
		term = leaseTerm
	}
	if t.kind == hop {
		maxDelay = 0
	}
	wait, err := f.take(key, f.owner, term, delay, maxDelay)
	if t.terms.siteDelay == 0 {
		return wait, nil
	}
	// A store that has been down may have missed the host's last page.
	if rest := min(t.terms.siteDelay, maxSharedDelay) - f.sinceFailure(key); err == nil && wait <= 0 && rest > 0 {
		f.release(key, f.owner, rest, 0)
		return rest, nil
	}
	return wait, err
}

// A heldTurn is the host's lease, while a page that has it is out.
type heldTurn struct {
	started time.Time
	stop    func() (inTime bool)
}

// holdTurn renews the lease of a page that is being sent, for as long as the page
// keeps its place. It returns nil if f is nil, or the page holds no lease.
func (f *fleet) holdTurn(l *lease) *heldTurn {
	if f == nil || l.terms.siteDelay == 0 {
		return nil
	}
	return &heldTurn{time.Now(), f.keep(f.turnKey(l.host.key), f.owner, l.terms.sharedDelay(), maxLease-renewEvery/2)}
}

// endTurn ends l. With a Store, this process pauses at once, since the Store may be
// slow. The place is freed only after the Store's lease, because the next page takes
// a lease under the same owner, and a late release would end that one.
func (t *Transport) endTurn(ctx context.Context, l *lease, held *heldTurn, a answer) {
	if t.fleet == nil || held == nil && !a.overloaded {
		t.pacer.release(l, a)
		return
	}
	var pause time.Duration
	if a.overloaded {
		pause = t.pacer.pauseFor(l, a.retryAfter)
	}
	detach(ctx, func() {
		if held == nil {
			t.fleet.pause(l.host.key, pause)
		} else {
			t.fleet.endTurn(l, held, pause)
		}
		t.pacer.release(l, answer{responded: a.responded && !a.overloaded, hopFollows: a.hopFollows})
	})
}

func (f *fleet) endTurn(l *lease, held *heldTurn, pause time.Duration) {
	owner := f.owner
	if !held.stop() {
		owner = "" // The page has hung, so the lease may by now be the next one's.
	}
	delay := max(l.terms.siteDelay, l.terms.minDelay-time.Since(held.started))
	f.release(f.turnKey(l.host.key), owner, min(delay, maxSharedDelay), pause)
}

func (f *fleet) pause(paceKey string, pause time.Duration) {
	if pause > 0 {
		f.release(f.turnKey(paceKey), "", 0, pause)
	}
}
