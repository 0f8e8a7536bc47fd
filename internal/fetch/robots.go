package fetch

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"
)

// Timeout bounds one fetch of a robots.txt: every hop, and the body.
const Timeout = 30 * time.Second

// A Result is what a request for a robots.txt got.
type Result struct {
	Hops     []Hop         // every request that was answered, in order
	Header   http.Header   // of the final response; nil if the redirects led to none
	Found    bool          // the status means [Found], and the body was read
	Body     []byte        // decompressed; at most one byte past the size limit
	Lifetime time.Duration // how long the answer lasts: the least that any hop allows
	Guard    Guard         // for the URLs that the file lists
}

// Last returns the last request that was answered, or the zero Hop.
func (r Result) Last() Hop {
	if len(r.Hops) == 0 {
		return Hop{}
	}
	return r.Hops[len(r.Hops)-1]
}

// Robots fetches the robots.txt at exactly rawURL, within [Timeout], or
// c.Timeout if that is shorter.
//
// An error means that the file is unreachable, so nothing may be crawled. The Result still
// says how far the fetch got. If there is no error and Found is false, the site has no
// file ([Missing], or too many redirects), so everything may be crawled.
func (c Client) Robots(ctx context.Context, rawURL string) (Result, error) {
	timeout := Timeout
	if c.Timeout > 0 {
		timeout = min(timeout, c.Timeout)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, timeoutError(timeout))
	defer cancel()
	header := http.Header{
		// Some firewalls answer 403 or 406 without this, which would read as no rules.
		"Accept": {"text/plain, */*;q=0.8"},
		// If net/http added this header itself, it would undo one coding and hide any others.
		"Accept-Encoding": {"gzip"},
	}
	result := Result{Lifetime: MaxLifetime}
	resp, err := c.get(ctx, rawURL, header, func(resp *http.Response) {
		result.Hops = append(result.Hops, Hop{resp.Request.URL.String(), resp.StatusCode})
		result.Lifetime = min(result.Lifetime, lifetime(resp.Header))
		result.Guard = max(result.Guard, guardAfter(resp))
	})
	if errors.Is(err, errTooManyHops) {
		return result, nil
	}
	if err == nil {
		err = result.read(resp, c.MaxFileSize)
	}
	if err != nil && ctx.Err() != nil {
		return result, context.Cause(ctx)
	}
	return result, sanitizeError(ctx, err)
}

// Read is the last step of [Client.Robots]: it reads a final response and
// closes its body. The Result has no Hops and no Guard.
func Read(resp *http.Response) (Result, error) {
	if resp.Body == nil {
		resp = &http.Response{StatusCode: resp.StatusCode, Header: resp.Header, Body: http.NoBody}
	}
	result := Result{Lifetime: lifetime(resp.Header)}
	err := result.read(resp, 0)
	return result, err
}

func (r *Result) read(resp *http.Response, limit int64) error {
	r.Header = resp.Header
	meaning := MeaningOf(resp.StatusCode)
	if meaning == Found {
		defer resp.Body.Close()
		text, err := readBody(resp.Body, resp.Header, limit)
		if err != nil {
			return fmt.Errorf("reading the body: %w", err)
		}
		r.Found, r.Body = true, text
		return nil
	}
	Discard(resp)
	switch meaning {
	case Missing:
		return nil
	case Redirected:
		return fmt.Errorf("%w, a redirect that was not followed", StatusError(resp.StatusCode))
	}
	return StatusError(resp.StatusCode)
}
