package polite

import (
	"context"
	"hash/maphash"
	"time"

	"github.com/robots/robots/internal/fetch"
)

var hashSeed = maphash.MakeSeed()

// await returns when the caller's turn has come and the rules still allow the
// URL. Only a request gets a lease. patience says how long the caller may sleep,
// once there are rules to go by.
func (v visit) await(ctx context.Context, kind ticketKind, patience func(context.Context) time.Duration) (*lease, error) {
	s, err := v.permit(ctx)
	if err != nil {
		return nil, err
	}
	p, key := v.transport.pacer, v.transport.paceKey(v.url, v.origin.key)
	t := &ticket{
		kind:   kind,
		shared: v.transport.fleet != nil,
		page:   maphash.Comparable(hashSeed, [2]string{v.url.Path, v.url.RawQuery}),
		latest: p.now().add(patience(ctx)),
		woken:  make(chan struct{}, 1),
	}
	defer p.abandon(t)
	// isCurrent says that s may still be gone by, and checked is when it was obtained.
	isCurrent, checked := true, p.now()
	for {
		next := p.try(key, t, v.transport.terms(v.origin.key, s), isCurrent)
		if next.step == toAsk {
			if next, err = p.ask(ctx, v.transport.fleet, key, t); err != nil {
				return nil, err
			}
		}
		switch next.step {
		case granted:
			return next.lease, nil
		case refused:
			return nil, tooSoon(v.url, p.time(next.at), next.cause)
		case toSleep:
			// A sleeper fetches nothing until its turn, apart from once a day: a
			// site that has asked for years may think better of it.
			daily := checked.add(fetch.MaxLifetime)
			if err := t.sleep(ctx, time.Duration(min(next.at, daily)-p.now())); err != nil {
				return nil, err
			}
			latest := v.transport.cache.peek(v.origin.key)
			isCurrent = latest == s && s.isFresh() && s.hasRules()
			if p.now() < daily && (isCurrent || !latest.isFresh()) {
				continue // The cache has nothing newer.
			}
		case toRefresh: // The rules are refreshed below.
		}
		if s, err = v.permit(ctx); err != nil {
			return nil, err
		}
		isCurrent, checked = true, p.now()
	}
}

// requestPatience keeps half of the time to the deadline for the page, and because
// an http.Client whose Timeout has fired hides the type of our error.
func (t *Transport) requestPatience(ctx context.Context) time.Duration {
	if deadline, ok := ctx.Deadline(); ok {
		return min(t.maxWait, time.Until(deadline)/2)
	}
	return t.maxWait
}

// untilDeadline is the patience of Wait. A turn at the deadline itself is too late.
func untilDeadline(ctx context.Context) time.Duration {
	if deadline, ok := ctx.Deadline(); ok {
		return time.Until(deadline) - 1
	}
	return time.Duration(never)
}
