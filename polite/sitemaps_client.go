package polite

// This file has the waits and retries of a walk through sitemaps.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/robots/robots/internal/fetch"
	"github.com/robots/robots/polite/internal/clock"
	"github.com/robots/robots/polite/internal/pace"
	"github.com/robots/robots/sitemap"
)

const (
	// sitemapTries is the most times that one sitemap is requested. The failures that are
	// retried are the same as for a Queue.
	sitemapTries = 3

	// maxFailing is how long a walk spends on a host that keeps failing. It leaves the
	// last download time to end within the hour.
	maxFailing = 50 * time.Minute
)

// A sitemapClient sends the requests of one walk.
type sitemapClient struct {
	transport *Transport
	failing   map[string]failingHost // the hosts that have failed since their last good response
}

type failingHost struct {
	spent time.Duration // time spent on failed requests and the waits for them, without the caller's own time
	last  error
}

// Do sends req, follows its redirects, and retries after a temporary failure.
func (c *sitemapClient) Do(req *http.Request) (*http.Response, error) {
	t, ctx, host := c.transport, req.Context(), req.URL.Host
	start, spent := time.Now(), c.failing[host].spent
	left := func() time.Duration { return maxFailing - spent - time.Since(start) }
	origin, _ := t.cache.OriginOf(req.URL)
	maxWait := func(ctx context.Context) time.Duration {
		if c.failing[host].last == nil {
			return untilDeadline(ctx)
		}
		delay := t.terms(origin, t.cache.Peek(origin)).Spacing() // The site's own delay is not a failure, so it is always waited for.
		return min(untilDeadline(ctx), max(left(), delay))
	}
	if spent >= maxFailing {
		return nil, fmt.Errorf("skipped, since its host keeps failing: %w", c.failing[host].last)
	}
	for tries := 1; ; {
		resp, err := fetch.Follow(sender{t, cmp.Or(max(t.Timeout, 0), sitemap.DownloadTimeout), maxWait}, req)
		failure := err
		switch {
		case errors.Is(err, ErrDisallowed):
			return nil, err
		case err == nil && resp.StatusCode < 500 && !pace.IsThrottle(resp.StatusCode):
			delete(c.failing, host)
			return resp, nil
		case err == nil:
			failure = fetch.StatusError(resp.StatusCode)
			fetch.Discard(resp)
		}
		if last := c.failing[host].last; last != nil && errors.Is(err, ErrTooSoon) {
			return nil, fmt.Errorf("skipped, since its host keeps failing (%v): %w", last, err)
		}
		c.failing[host] = failingHost{maxFailing - left(), failure}
		switch refusal, _ := errors.AsType[*Error](err); {
		case ctx.Err() != nil || left() <= 0 && tries > 1:
			return nil, failure
		case err == nil && pace.IsThrottle(resp.StatusCode) && tries < sitemapTries:
			tries++ // The answer has paused the host, and the next try waits for that.
		case refusal == nil && (err != nil || slices.Contains(retryStatuses, resp.StatusCode)) && tries < sitemapTries:
			clock.Await(ctx.Done(), retryWaits[tries-1])
			tries++
		case refusal != nil && refusal.Kind == ErrUnreachable && time.Until(refusal.RetryAt) < maxWait(ctx):
			clock.Await(ctx.Done(), time.Until(refusal.RetryAt))
		default:
			return nil, failure
		}
	}
}
