package polite

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"time"

	"github.com/robots/robots/internal/fetch"
)

// maxGivingWay is how long past the host's next turn a listed URL lets others go first.
const maxGivingWay = time.Minute

// getListed requests u, which the site of from has listed, as in a sitemap. The
// guard takes it for a redirect from that site. It waits as Wait does, and follows
// redirects. Each hop has Timeout, or else timeout, from sending to the end of its body.
func (t *Transport) getListed(ctx context.Context, from, u *url.URL, timeout time.Duration) (*http.Response, error) {
	var guard fetch.Guard
	if err := t.withRules(ctx, from, func(_ key, s *state) { guard = s.good.guard }); err != nil {
		return nil, t.counters.note(err)
	}
	client := t.client
	client.Timeout = cmp.Or(max(t.Timeout, 0), timeout)
	req := requestFor(fetch.WithGuard(ctx, guard), u)
	req.Header = http.Header{}
	resp, err := (&http.Client{Transport: patientTransport{t, client}}).Do(req)
	if wrapper, ok := err.(*url.Error); ok {
		err = wrapper.Err // The wrapper shows the user name.
	}
	return resp, err
}

// A patientTransport lets a request wait for its turn as long as its context lasts.
type patientTransport struct {
	transport *Transport
	client    fetch.Client
}

func (p patientTransport) RoundTrip(req *http.Request) (resp *http.Response, err error) {
	if req.Response == nil { // A later hop keeps its place ahead of the callers of Wait.
		err = p.giveWay(req)
	}
	if err == nil {
		resp, err = p.transport.send(req, p.client, untilDeadline)
	}
	return resp, p.transport.counters.note(err)
}

// giveWay waits as Wait does, but not for ever: a busy crawl may never leave the
// host's line empty. After that, req joins the line like any other request.
func (p patientTransport) giveWay(req *http.Request) error {
	ctx, cancel := context.WithCancel(req.Context())
	defer cancel()
	defer time.AfterFunc(time.Until(p.transport.Peek(req.URL).Turn.Add(maxGivingWay)), cancel).Stop()
	if err := p.transport.wait(req.WithContext(ctx)); err != context.Canceled {
		return err
	}
	return req.Context().Err()
}
