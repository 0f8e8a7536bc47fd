package polite

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/fetch"
)

// strictest allows only what no file can disallow. An empty Group would not do:
// it calls /private/../robots.txt the robots.txt, though a rule can stop that.
var strictest = robots.NewGroup([]robots.Rule{{Pattern: "/"}})

// A visit is one caller's business with one URL. It holds the URL's origin in the cache.
type visit struct {
	transport *Transport
	origin    *origin
	url       *url.URL
	guard     fetch.Guard
}

// requestFor returns the request that is judged when a caller gives only a URL.
func requestFor(ctx context.Context, u *url.URL) *http.Request {
	return (&http.Request{Method: http.MethodGet, URL: u}).WithContext(ctx)
}

// screen judges req as far as can be done without a robots.txt. With no error
// and needsRules false, it is for the robots.txt itself.
func (t *Transport) screen(req *http.Request) (guard fetch.Guard, needsRules bool, err error) {
	u := req.URL
	if guard, err = t.client.Inspect(req); err != nil {
		return guard, false, disallowedBecause(u, err)
	}
	decision := strictest.ExplainURL(u)
	if decision.Reason.Refused() {
		return guard, false, disallowed(u, "", decision)
	}
	if req.Host != "" && !isHostOf(u, req.Host) {
		return guard, false, disallowedBecause(u, errOtherHost)
	}
	// net/http sends such an Opaque as an absolute URL, whose host overrides the Host header.
	if rest, ok := strings.CutPrefix(u.Opaque, "//"); ok {
		if host, _, _ := strings.Cut(rest, "/"); !isHostOf(u, host) {
			return guard, false, disallowedBecause(u, errOpaqueHost)
		}
	}
	return guard, !decision.Allowed, nil
}

// isHostOf reports whether host is u's, in any spelling.
func isHostOf(u *url.URL, host string) bool {
	if host == u.Host {
		return true
	}
	own, ownErr := fetch.Locate(u)
	other, otherErr := fetch.Locate(&url.URL{Scheme: u.Scheme, Host: host})
	return ownErr == nil && otherErr == nil && keyOf(own) == keyOf(other)
}

// withPage calls do with a visit to req's URL, unless screen alone can judge it.
func (t *Transport) withPage(req *http.Request, do func(visit) error) error {
	if err := t.ready(req.Context()); err != nil {
		return err
	}
	guard, needsRules, err := t.screen(req)
	if !needsRules {
		return err
	}
	return t.withVisit(req.URL, guard, do)
}

// withRules calls do with the state of u's origin, if that has rules to go by.
// The origin is held meanwhile, so the cache counts whatever do adds to it.
func (t *Transport) withRules(ctx context.Context, u *url.URL, do func(key, *state)) error {
	if err := t.ready(ctx); err != nil {
		return err
	}
	guard, err := t.client.Inspect(requestFor(ctx, u))
	if err != nil {
		return disallowedBecause(u, err)
	}
	return t.withVisit(u, guard, func(v visit) error {
		s, err := v.currentState(ctx)
		if err != nil {
			return err
		}
		if !s.hasRules() {
			return unreachable(u, s)
		}
		do(v.origin.key, s)
		return nil
	})
}

func (t *Transport) withVisit(u *url.URL, guard fetch.Guard, do func(visit) error) error {
	o, err := t.cache.hold(u)
	if err != nil {
		return disallowedBecause(u, err)
	}
	defer t.cache.release(o)
	return do(visit{t, o, u, guard})
}

// permit returns the origin's current state, if that allows the URL.
func (v visit) permit(ctx context.Context) (*state, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	s, err := v.currentState(ctx)
	if err != nil {
		return nil, err
	}
	return s, s.judge(v.url)
}
