// Package fetch makes one guarded GET, with no cache: it follows redirects,
// keeps a public site from leading them to a private address, and reads a robots.txt
// response as RFC 9309 section 2.3.1 asks. It also says what a status means,
// and hides the user info of URLs that are shown.
package fetch

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/robots/robots"
)

// maxHops is how many redirects are followed (RFC 9309 section 2.3.1.2).
const maxHops = 5

// maxHostSize leaves room for a port after the longest name in the DNS.
const maxHostSize = 255 + len(":65535")

var (
	errTooManyHops = fmt.Errorf("more than %d redirects", maxHops)
	errNotHTTP     = errors.New("the URL does not start with http:// or https://")
	errHostSize    = errors.New("the URL's host is longer than any name can be")
	errURLSize     = errors.New(robots.URLTooLong.String())
)

// Locate returns the URL of the robots.txt that governs u, which must be an
// http or https URL.
func Locate(u *url.URL) (*url.URL, error) {
	if u == nil || !strings.EqualFold(u.Scheme, "http") && !strings.EqualFold(u.Scheme, "https") {
		return nil, errNotHTTP
	}
	text, err := robots.Locate((&url.URL{Scheme: u.Scheme, Host: u.Host, Path: "/"}).String())
	if err != nil {
		return nil, err
	}
	location, err := url.Parse(text)
	if err == nil && len(location.Host) > maxHostSize {
		return nil, errHostSize
	}
	return location, err
}

// NewGet returns a request for u. It has an Accept header, since some firewalls refuse a request with none.
func NewGet(ctx context.Context, u *url.URL) *http.Request {
	req := &http.Request{Method: http.MethodGet, URL: u, Header: http.Header{"Accept": {"*/*"}}}
	if u != nil {
		target := *u
		target.RawQuery = escape(u.RawQuery, unsafeInQuery)
		req.URL = &target
	}
	return req.WithContext(ctx)
}

// A Hop is one request that was answered.
type Hop struct {
	URL    string // without user info
	Status int
}

// get requests rawURL, without its user info, and follows redirects. It calls answered
// with every response, including the last. The caller must close the last response's body.
func (c Client) get(ctx context.Context, rawURL string, header http.Header, answered func(*http.Response)) (*http.Response, error) {
	target, err := Resolve(new(url.URL), rawURL)
	if err != nil {
		return nil, err
	}
	var resp *http.Response
	for range maxHops + 1 {
		req := &http.Request{Method: http.MethodGet, URL: target, Header: header.Clone(), Response: resp}
		if resp, err = c.RoundTrip(req.WithContext(ctx)); err != nil {
			return nil, err
		}
		if err := checkHeaderSize(resp.Header); err != nil {
			resp.Body.Close()
			return nil, err
		}
		answered(resp)
		location := resp.Header.Get("Location")
		if MeaningOf(resp.StatusCode) != Redirected || location == "" {
			return resp, nil
		}
		Discard(resp)
		if target, err = Resolve(target, location); err != nil {
			return nil, fmt.Errorf("%w with an unusable Location: %w", StatusError(resp.StatusCode), err)
		}
	}
	return nil, errTooManyHops
}

// Resolve returns the URL to request for ref, without user info or a fragment.
func Resolve(base *url.URL, ref string) (*url.URL, error) {
	if len(ref) > robots.MaxURLSize {
		return nil, errURLSize
	}
	u, err := base.Parse(Escape(ref))
	if err != nil {
		return nil, ErrMalformedURL
	}
	if _, err := Locate(u); err != nil {
		return nil, err
	}
	u.User, u.Fragment, u.RawFragment = nil, "", ""
	if len(u.String()) > robots.MaxURLSize {
		return nil, errURLSize
	}
	return u, nil
}
