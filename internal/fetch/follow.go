package fetch

// This file has the requests for files other than robots.txt. An http.Client follows their
// redirects.

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"github.com/robots/robots"
)

// Follow sends req and follows its redirects. Its errors quote no URL, which could hold a password.
func Follow(transport http.RoundTripper, req *http.Request) (*http.Response, error) {
	resp, err := (&http.Client{Transport: locationChecker{transport}}).Do(req)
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

// TDMRepPath is where a site may reserve its pages against text and data mining.
const TDMRepPath = "/.well-known/tdmrep.json"

// TDMRep returns the tdmrep.json of u's origin, or nil if there is none.
// An error means that the site may have one.
func TDMRep(ctx context.Context, transport http.RoundTripper, u *url.URL) ([]byte, error) {
	resp, err := Follow(transport, NewGet(ctx, &url.URL{Scheme: u.Scheme, Host: u.Host, Path: TDMRepPath}))
	if err != nil {
		return nil, err
	}
	defer Discard(resp)
	if err := StatusError(resp.StatusCode); IsAbsent(err) {
		return nil, nil
	} else if MeaningOf(resp.StatusCode) != Found {
		return nil, err
	}
	body, err := readBody(resp.Body, resp.Header, robots.MaxSize)
	// Many sites answer every path with a web page.
	if start := bytes.TrimLeft(body, "\ufeff \t\r\n"); err != nil || bytes.IndexAny(start, "[{") != 0 {
		return nil, err
	}
	if len(body) > robots.MaxSize {
		return nil, fmt.Errorf("it has more than %d KiB", robots.MaxSize>>10)
	}
	return body, nil
}
