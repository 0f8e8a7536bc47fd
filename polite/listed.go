package polite

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"time"

	"github.com/robots/robots/internal/fetch"
)

// getListed requests u, which the site of from has listed, as in a sitemap. The
// guard takes it for a redirect from that site. It waits as long as ctx lasts, and follows
// redirects. Each hop has Timeout, or else timeout, from sending to the end of its body.
func (t *Transport) getListed(ctx context.Context, from, u *url.URL, timeout time.Duration) (*http.Response, error) {
	_, entry, err := t.rulesFor(ctx, from)
	if err != nil {
		return nil, err
	}
	req := fetch.NewGet(fetch.WithGuard(ctx, entry.Good.Guard), u)
	resp, err := (&http.Client{Transport: sender{t, cmp.Or(max(t.Timeout, 0), timeout), untilDeadline}}).Do(req)
	if wrapper, ok := err.(*url.Error); ok {
		err = wrapper.Err // The wrapper shows the user name.
	}
	return resp, err
}
