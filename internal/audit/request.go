package audit

import (
	"context"
	"errors"
	"net/http"
	"net/url"

	"github.com/robots/robots/internal/fetch"
)

// What all of an owner's requests share.

// get follows redirects. Its errors quote no URL, which could hold a password.
func get(ctx context.Context, transport http.RoundTripper, u *url.URL) (*http.Response, error) {
	resp, err := (&http.Client{Transport: locationChecker{transport}}).Do(fetch.NewGet(ctx, u))
	return resp, errors.Unwrap(err)
}

// A locationChecker refuses a malformed redirect, which http.Client would quote.
type locationChecker struct{ next http.RoundTripper }

func (l locationChecker) RoundTrip(req *http.Request) (*http.Response, error) {
	resp, err := l.next.RoundTrip(req)
	if err == nil && resp.StatusCode/100 == 3 {
		if _, err := req.URL.Parse(resp.Header.Get("Location")); err != nil {
			resp.Body.Close()
			return nil, errors.New("it redirects to a malformed URL")
		}
	}
	return resp, err
}

// originOf returns a key for u's scheme, host and port, or "" if it has none.
func originOf(u *url.URL) string {
	home, err := fetch.Locate(u)
	if err != nil {
		return ""
	}
	return home.String()
}
