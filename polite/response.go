package polite

import (
	"net/http"
	"net/url"
	"time"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/fetch"
	"github.com/robots/robots/polite/internal/cache"
)

// ReadResponse turns the response to a request for robots.txt into rules, for
// a crawler with a fetcher or a cache of its own. It closes the body.
//
// A 2xx response other than 206 is parsed. A 4xx other than 407, 408, 421, 425
// and 429 gives an empty File, which allows everything. The File is good until
// expires. Anything else, including a redirect that was not followed or a body
// that cannot be read in full, is an [*Error] that matches [ErrUnreachable].
func ReadResponse(resp *http.Response) (file *robots.File, expires time.Time, err error) {
	result, err := fetch.Read(resp)
	if err != nil {
		var u *url.URL
		if resp.Request != nil {
			u = resp.Request.URL
		}
		return nil, time.Time{}, unreachable(u, cache.Failed(nil, resp.StatusCode, resp.Header, err))
	}
	return robots.ParseBytes(result.Body), time.Now().Add(result.Lifetime), nil
}
