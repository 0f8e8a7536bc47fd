package polite

// This file connects a URL to the pacer. It finds the URL's pace key and the delays that
// apply, and waits for the URL's turn.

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

// awaitTurn returns a slot once the turn has come, provided that the rules still allow the
// URL. It calls maxWait after it has the rules, to learn how long it may sleep.
func (t *Transport) awaitTurn(ctx context.Context, to target, key string, kind pace.Kind, maxWait func(context.Context) time.Duration) (*pace.Slot, error) {
	forgets := t.cache.Forgets()
	entry, err := t.checkRules(ctx, to)
	if err != nil {
		return nil, err
	}
	recheck := func(mayFetch bool) (terms pace.Terms, isCurrent bool, err error) {
		// An entry that was evicted is still valid, but one that Forget dropped is not.
		latest := t.cache.Peek(to.origin)
		if latest == nil && t.cache.Forgets() == forgets {
			latest = entry
		}
		if isCurrent = latest.IsFresh(); isCurrent {
			entry, err = latest, judge(latest, to.url)
		} else if mayFetch {
			forgets, isCurrent = t.cache.Forgets(), true
			entry, err = t.checkRules(ctx, to)
		}
		return t.terms(to.origin, entry), isCurrent, err
	}
	slot, err := t.pacer.Acquire(ctx, key, pace.Request{
		Kind:    kind,
		URL:     hash(to.origin.String() + to.url.RequestURI()),
		Terms:   t.terms(to.origin, entry),
		MaxWait: maxWait(ctx),
		Recheck: recheck,

		// A page that is already fetched cannot be used until tdmrep.json arrives, so that file
		// goes to the front of the queue.
		IsUrgent: to.url.Path == fetch.TDMRepPath,
	})
	if refusal, ok := errors.AsType[*pace.TooSoonError](err); ok {
		return nil, tooSoon(to.url, refusal)
	}
	return slot, err
}

// hash gives the same number in every process, since a Store keeps it.
func hash(text string) uint32 { return crc32.ChecksumIEEE([]byte(text)) }

// requestMaxWait returns how long a request may sleep. It leaves half of the time to the
// deadline for loading the page. Refusing early also keeps the error's type, which an
// http.Client hides once its Timeout has fired.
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

// terms returns the delays and the pause that apply to an origin. The entry may be nil.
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

// paceKey returns the key under which u is paced. See [Transport.PaceKey].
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

// paceKeyOf is paceKey for a URL whose origin has not been worked out. It returns "" if
// the origin is not valid.
func (t *Transport) paceKeyOf(u *url.URL) string {
	origin, err := t.cache.OriginOf(u)
	if err != nil {
		return ""
	}
	return t.paceKey(u, origin)
}
