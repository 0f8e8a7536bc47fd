package polite

// Whether a request may be sent at all, whatever the pace.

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

// strictest allows only what no file can disallow. An empty Group would not do:
// it calls /private/../robots.txt the robots.txt, though a rule can stop that.
var strictest = robots.NewGroup([]robots.Rule{{Pattern: "/"}})

// A target is a URL that has passed the checks which need no robots.txt.
type target struct {
	url    *url.URL
	origin cache.Origin
	guard  fetch.Guard
}

// requestFor returns the request that is judged when a caller gives only a URL.
func requestFor(ctx context.Context, u *url.URL) *http.Request {
	return (&http.Request{Method: http.MethodGet, URL: u}).WithContext(ctx)
}

// locate checks req's origin, and that t is ready for it.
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

// screen judges req as far as can be done without a robots.txt. With no error
// and needsRules false, it is for the robots.txt itself.
func (t *Transport) screen(req *http.Request) (to target, needsRules bool, err error) {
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

// entryFor returns the fresh entry of the target's origin, if that has rules to go by.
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

// permit returns the fresh entry of the target's origin, if that allows the URL.
func (t *Transport) permit(ctx context.Context, to target) (*cache.Entry, error) {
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
