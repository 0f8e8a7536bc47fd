package polite

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/fetch"
	"github.com/robots/robots/page"
	"github.com/robots/robots/polite/internal/cache"
)

// Uses says what the crawler may do with a response: index it, follow its links,
// train on it or give it to a model. It combines the robots.txt of the URL that
// answered, the header and, for HTML, the body, as [page.Policy.Uses] does.
//
// The body is what was read from resp.Body, of which the first [page.MaxSize] bytes
// count. After an error no use is allowed.
//
// The first call for an origin also fetches its /.well-known/tdmrep.json, and keeps that
// file for a day. The request is checked and paced like a page. If it fails, or if its
// turn is further away than MaxWait, Uses does not allow Train and gives the reason. The
// other uses are not affected.
func (t *Transport) Uses(ctx context.Context, resp *http.Response, body []byte) (page.Uses, error) {
	if resp == nil || resp.Request == nil {
		return page.Uses{}, errors.New("polite: Uses needs a response with its Request, to know the URL")
	}
	u := resp.Request.URL
	origin, entry, err := t.rulesFor(ctx, u)
	if err != nil {
		return page.Uses{}, err
	}
	// Another caller may be fetching the file. Wait at least a second for its response, even
	// if MaxWait is shorter.
	maxWait := max(t.requestMaxWait(ctx), time.Second)
	policy, err := t.cache.WithTDMRep(ctx, origin, t.cache.Policy(origin, entry.Good), maxWait, func() ([]byte, error) {
		guard, _ := t.client.Inspect(resp.Request)
		return t.fetchTDMRep(fetch.WithGuard(ctx, guard), origin)
	})
	if err != nil {
		return page.Uses{}, err
	}
	return policy.Uses(u.String(), resp.Header, bytes.NewReader(body))
}

func (t *Transport) fetchTDMRep(ctx context.Context, origin cache.Origin) ([]byte, error) {
	data, err := fetch.TDMRep(ctx, sender{t, cmp.Or(max(t.Timeout, 0), fetch.Timeout), t.requestMaxWait}, origin.RobotsURL())
	switch refusal, ok := errors.AsType[*Error](err); {
	case ok && refusal.Decision.Reason == robots.Matched:
		return nil, nil
	case ok && refusal.Kind == ErrTooSoon:
		return nil, cache.Postponed{Err: err}
	}
	return data, err
}
