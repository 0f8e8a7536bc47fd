package polite

// This file decides whether a request is allowed. When it may be sent is decided in
// turn.go.

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/fetch"
	"github.com/robots/robots/polite/internal/cache"
)

// strictest disallows everything that a robots.txt can disallow, so a URL that it allows
// needs no rules. An empty Group cannot be used to find such URLs: it treats
// /private/../robots.txt as robots.txt itself, although a rule can disallow that URL.
var strictest = robots.NewGroup([]robots.Rule{{Pattern: "/"}})

// A target is a URL that has passed the checks which need no robots.txt.
type target struct {
	url    *url.URL
	origin cache.Origin
	guard  fetch.Guard
}

// requestFor returns a GET request for u, for the methods that are given only a URL.
func requestFor(ctx context.Context, u *url.URL) *http.Request {
	return (&http.Request{Method: http.MethodGet, URL: u}).WithContext(ctx)
}

// locate sets t up if need be, and returns req's origin and guard. It fails if the origin
// is invalid or is visibly a forbidden private address.
func (t *Transport) locate(req *http.Request) (to target, err error) {
	if err := t.ready(req.Context()); err != nil {
		return target{}, err
	}
	to.url = req.URL
	if to.guard, err = t.client.Inspect(req); err == nil {
		to.origin, err = t.cache.OriginOf(req.URL)
	}
	if err != nil {
		return target{}, disallowedBecause(req.URL, err)
	}
	return to, nil
}

// precheck makes the checks that need no robots.txt. If req passes them, needsRules is
// true unless req is for robots.txt itself.
func (t *Transport) precheck(req *http.Request) (to target, needsRules bool, err error) {
	if to, err = t.locate(req); err != nil {
		return to, false, err
	}
	u := req.URL
	decision := strictest.ExplainURL(u)
	if decision.Reason.Refused() {
		return to, false, disallowed(u, "", decision)
	}
	if req.Host != "" && !to.hasHost(req.Host) {
		return to, false, disallowedBecause(u, errOtherHost)
	}
	// net/http sends such an Opaque as an absolute URL, whose host overrides the Host header.
	if rest, ok := strings.CutPrefix(u.Opaque, "//"); ok {
		if host, _, _ := strings.Cut(rest, "/"); !to.hasHost(host) {
			return to, false, disallowedBecause(u, errOpaqueHost)
		}
	}
	return to, !decision.Allowed, nil
}

// hasHost reports whether host is the target's, in any spelling.
func (to target) hasHost(host string) bool {
	if host == to.url.Host {
		return true
	}
	other, err := cache.OriginOf(&url.URL{Scheme: to.url.Scheme, Host: host})
	return err == nil && other == to.origin
}

// entryFor returns a fresh cache entry for the target's origin, fetching robots.txt if
// need be. It fails if the entry has no usable rules.
func (t *Transport) entryFor(ctx context.Context, to target) (*cache.Entry, error) {
	entry, err := t.cache.Get(ctx, to.origin, to.guard)
	switch {
	case errors.Is(err, ErrPrivateAddress):
		return nil, disallowedBecause(to.url, err)
	case err != nil:
		return nil, err
	case !entry.HasRules():
		return nil, unreachable(to.url, entry)
	}
	return entry, nil
}

// rulesFor is entryFor for a call that concerns u's whole origin. It counts a refusal.
func (t *Transport) rulesFor(ctx context.Context, u *url.URL) (cache.Origin, *cache.Entry, error) {
	to, err := t.locate(requestFor(ctx, u))
	var entry *cache.Entry
	if err == nil {
		entry, err = t.entryFor(ctx, to)
	}
	return to.origin, entry, t.counters.note(err)
}

// checkRules is like entryFor, but also fails if the rules disallow the target's URL.
func (t *Transport) checkRules(ctx context.Context, to target) (*cache.Entry, error) {
	entry, err := t.entryFor(ctx, to)
	if err != nil {
		return nil, err
	}
	return entry, judge(entry, to.url)
}

// judge returns nil if entry allows u.
func judge(entry *cache.Entry, u *url.URL) error {
	if !entry.HasRules() {
		return unreachable(u, entry)
	}
	if decision := entry.Good.Group.ExplainURL(u); !decision.Allowed {
		return disallowed(u, entry.Good.Group.Agent(), decision)
	}
	return nil
}
