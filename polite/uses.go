package polite

import (
	"bytes"
	"context"
	"errors"
	"net/http"

	"github.com/robots/robots/page"
)

// Uses says what the crawler may do with a response: index it, follow its links,
// train on it or give it to a model. It combines the robots.txt of the URL that
// answered, the header and, for HTML, the body, as [page.Policy.Uses] does.
//
// The body is what was read from resp.Body, of which the first [page.MaxSize] bytes
// count. After an error no use is allowed.
func (t *Transport) Uses(ctx context.Context, resp *http.Response, body []byte) (page.Uses, error) {
	if resp == nil || resp.Request == nil {
		return page.Uses{}, errors.New("polite: Uses needs a response with its Request, to know the URL")
	}
	origin, entry, err := t.rulesFor(ctx, resp.Request.URL)
	if err != nil {
		return page.Uses{}, err
	}
	return t.cache.Policy(origin, entry.Good).Uses(resp.Request.URL.String(), resp.Header, bytes.NewReader(body))
}
