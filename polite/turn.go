package polite

// From a URL to its turn: which host's pace it keeps, and on what terms.

import (
	"context"
	"errors"
	"hash/crc32"
	"net/url"
	"strings"
	"time"

	"github.com/robots/robots/internal/fetch"
	"github.com/robots/robots/polite/internal/cache"
	"github.com/robots/robots/polite/internal/pace"
)

// awaitTurn returns when the turn has come and the rules still allow the URL.
// maxWait says how long the caller may sleep, once there are rules to go by.
func (t *Transport) awaitTurn(ctx context.Context, to target, key string, kind pace.Kind, maxWait func(context.Context) time.Duration) (*pace.Slot, error) {
	forgets := t.cache.Forgets()
	entry, err := t.permit(ctx, to)
	if err != nil {
		return nil, err
	}
	recheck := func(mayFetch bool) (terms pace.Terms, isCurrent bool, err error) {
		// The entry still holds if it was only evicted.
		latest := t.cache.Peek(to.origin)
		if latest == nil && t.cache.Forgets() == forgets {
			latest = entry
		}
		if isCurrent = latest.IsFresh(); isCurrent {
			entry, err = latest, judge(latest, to.url)
		} else if mayFetch {
			forgets, isCurrent = t.cache.Forgets(), true
			entry, err = t.permit(ctx, to)
		}
		return t.terms(to.origin, entry), isCurrent, err
	}
	slot, err := t.pacer.Acquire(ctx, key, pace.Request{
		Kind:    kind,
		URL:     hash(to.origin.String() + to.url.RequestURI()),
		Terms:   t.terms(to.origin, entry),
		MaxWait: maxWait(ctx),
		Recheck: recheck,

		// A page that has been fetched cannot be used without this file, so it waits behind no other.
		IsUrgent: to.url.Path == fetch.TDMRepPath,
	})
	if refusal, ok := errors.AsType[*pace.TooSoonError](err); ok {
		return nil, tooSoon(to.url, refusal)
	}
	return slot, err
}

// hash gives the same number in every process, since a Store keeps it.
func hash(text string) uint32 { return crc32.ChecksumIEEE([]byte(text)) }

// requestMaxWait keeps half of the time to the deadline for the page, and because
// an http.Client whose Timeout has fired hides the type of our error.
func (t *Transport) requestMaxWait(ctx context.Context) time.Duration {
	if deadline, ok := ctx.Deadline(); ok {
		return min(t.maxWait, time.Until(deadline)/2)
	}
	return t.maxWait
}

// untilDeadline is the limit on Wait. A turn at the deadline itself is too late.
func untilDeadline(ctx context.Context) time.Duration {
	if deadline, ok := ctx.Deadline(); ok {
		return time.Until(deadline) - 1
	}
	return pace.Forever
}

// terms returns those of an origin, whose entry may be nil.
func (t *Transport) terms(origin cache.Origin, entry *cache.Entry) pace.Terms {
	minDelay := max(t.MinDelay, 0)
	terms := pace.Terms{Origin: hash(origin.String()), MinDelay: minDelay, Longest: minDelay}
	if entry != nil && entry.Good != nil {
		terms.Delay = entry.Good.Delay()
		terms.Longest = max(minDelay, entry.Good.LongestDelay)
		if !entry.PausedUntil.IsZero() {
			terms.Pause, terms.Status = max(time.Until(entry.PausedUntil), 0), entry.Status
		}
	}
	return terms
}

// paceKey returns the name of the pace that u keeps.
func (t *Transport) paceKey(u *url.URL, origin cache.Origin) string {
	host := strings.TrimSuffix(strings.Replace(origin.Host, ".:", ":", 1), ".")
	if t.PaceKey != nil {
		plain := *u
		plain.Scheme, plain.Host, plain.User = origin.Scheme, host, nil
		if key := t.PaceKey(&plain); key != "" {
			return key
		}
	}
	return host
}

// paceKeyOf returns "" for a URL with no valid origin.
func (t *Transport) paceKeyOf(u *url.URL) string {
	origin, err := t.cache.OriginOf(u)
	if err != nil {
		return ""
	}
	return t.paceKey(u, origin)
}
