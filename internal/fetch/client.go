package fetch

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"time"
)

// errFollowed can be detected only after the unchecked request has been sent.
var errFollowed = errors.New("the Base transport followed a redirect itself, unchecked; it must return redirects, as an http.Transport does")

// A Client sends guarded requests. The zero Client is ready to use.
type Client struct {
	// Base sends the requests. If it is nil, [DefaultBase] does.
	Base http.RoundTripper
	// UserAgent is sent with every request that has none.
	UserAgent string
	// PublicOnly puts every request under [GuardAll].
	PublicOnly bool
	// Timeout, if positive, bounds each request from sending to the end of its body. With no
	// Timeout and no deadline, a request fails after waiting a minute for the site's next
	// byte.
	Timeout time.Duration
	// MaxFileSize replaces robots.MaxSize in [Client.Robots], for an editor that needs the whole file.
	MaxFileSize int64
}

// RoundTrip sends one request, unless the guard refuses it. It makes a Client
// an [http.RoundTripper] that guards the redirects of an [http.Client].
func (c Client) RoundTrip(req *http.Request) (*http.Response, error) {
	host, guard, err := c.inspect(req)
	if err != nil {
		CloseBody(req)
		return nil, err
	}
	req = c.withUserAgent(req)
	x := newExchange(req.Context(), c.Timeout)
	watch := &peerWatch{host: host, guard: guard, cancel: x.cancel}
	resp, err := c.send(x.request(req, watch))
	if err != nil {
		defer x.end()
		if refusal := watch.failed(err); refusal != nil {
			return nil, cmp.Or(req.Context().Err(), refusal)
		}
		return nil, x.callerError(err)
	}
	peer, refusal := watch.answered()
	if refusal == nil && followedRedirect(req, resp) {
		refusal = errFollowed
	}
	if refusal != nil {
		defer x.end()
		resp.Body.Close()
		return nil, refusal
	}
	// The next hop is judged by resp.Request, which Base may omit or rewrite.
	resp.Request = req.WithContext(withPeer(req.Context(), resp, peer))
	x.wrapBody(resp)
	if location := resp.Header.Get("Location"); resp.StatusCode/100 == 3 && Escape(location) != location {
		resp.Header = resp.Header.Clone()
		resp.Header.Set("Location", Escape(location)) // An http.Client would send it as it is.
	}
	return resp, nil
}

func (c Client) withUserAgent(req *http.Request) *http.Request {
	if c.UserAgent == "" || req.Header.Get("User-Agent") != "" {
		return req
	}
	req = req.Clone(req.Context())
	if req.Header == nil {
		req.Header = http.Header{}
	}
	req.Header.Set("User-Agent", c.UserAgent)
	return req
}

// send returns a response that has a body, or an error.
func (c Client) send(req *http.Request) (*http.Response, error) {
	resp, err := c.base().RoundTrip(req)
	switch {
	case err != nil:
		return nil, err
	case resp == nil:
		return nil, fmt.Errorf("%T returned neither a response nor an error", c.Base)
	case resp.Body == nil: // http.Client tolerates this, so mocks do it.
		resp.Body = http.NoBody
	}
	return resp, nil
}

// followedRedirect reports whether resp answers a later hop than req. A Base that
// only rewrites the URL leaves the request's Response as it was.
func followedRedirect(req *http.Request, resp *http.Response) bool {
	return resp.Request != nil && resp.Request.Response != nil && resp.Request.Response != req.Response
}

// CloseIdleConnections closes the idle connections of the base transport, if it has such a
// method.
func (c Client) CloseIdleConnections() {
	(&http.Client{Transport: c.base()}).CloseIdleConnections()
}

func (c Client) base() http.RoundTripper {
	if c.Base == nil {
		return DefaultBase
	}
	return c.Base
}

// CloseBody closes the body of a request that will not be sent, as an
// [http.RoundTripper] must.
func CloseBody(req *http.Request) {
	if req.Body != nil {
		req.Body.Close()
	}
}
