package audit

// The owner asks for these sitemaps, and no crawler, so robots.txt has no say. What a
// server lists is requested only on an origin that the owner named, or at a public address.

import (
	"bytes"
	"context"
	"io"
	"iter"
	"net/http"
	"net/url"
	"strings"

	"github.com/robots/robots/internal/fetch"
	"github.com/robots/robots/sitemap"
)

// A Target is a URL to judge.
type Target struct {
	URL   string
	guard fetch.Guard // for the request for its robots.txt
}

// An ownerClient sends the requests of one walk.
type ownerClient struct {
	client fetch.Client
	named  map[string]bool // the origins that the owner chose
	first  *http.Response  // If it is not nil, it answers the next request.
}

func (c *ownerClient) guard(u *url.URL) fetch.Guard {
	if c.named[originOf(u)] {
		return fetch.Unguarded
	}
	return fetch.GuardName
}

func (c *ownerClient) Do(req *http.Request) (*http.Response, error) {
	if resp := c.first; resp != nil {
		c.first = nil
		return resp, nil
	}
	c.client.Timeout = sitemap.DownloadTimeout
	guard, _ := c.client.Inspect(req)
	return fetch.Follow(c.client, fetch.NewGet(fetch.WithGuard(req.Context(), max(guard, c.guard(req.URL))), fetch.WithoutUser(req.URL)))
}

func (c *ownerClient) walk(ctx context.Context, sitemaps []*url.URL, yield func(Target, error) bool) {
	for entry, err := range (sitemap.Walker{Client: c}).Walk(ctx, sitemaps...) {
		u, _ := url.Parse(entry.URL)
		if !yield(Target{entry.URL, c.guard(u)}, err) {
			return
		}
	}
}

// FollowURLs is [ReadURLs] for an owner's own file, and also walks the sitemaps that an index lists.
func FollowURLs(ctx context.Context, client fetch.Client, r io.Reader) iter.Seq2[Target, error] {
	return func(yield func(Target, error) bool) {
		c := &ownerClient{client: client, named: map[string]bool{}}
		var sitemaps []*url.URL
		for entry, err := range ReadURLs(r) {
			if !entry.IsSitemap {
				if !yield(Target{URL: entry.URL}, err) {
					return
				}
			} else if u, err := fetch.Resolve(new(url.URL), entry.URL); err == nil {
				sitemaps, c.named[originOf(u)] = append(sitemaps, u), true
			} else if !yield(Target{}, &sitemap.Error{URL: fetch.HideUser(entry.URL), Err: err}) {
				return
			}
		}
		c.walk(ctx, sitemaps, yield)
	}
}

// FetchURLs is [FollowURLs] for the file at a URL.
func FetchURLs(ctx context.Context, client fetch.Client, address string) iter.Seq2[Target, error] {
	return func(yield func(Target, error) bool) {
		u, err := fetch.Resolve(new(url.URL), address)
		c := &ownerClient{client: client, named: map[string]bool{originOf(u): true}}
		var body []byte
		if err == nil {
			body, err = c.download(ctx, u)
		}
		if err != nil {
			yield(Target{}, err)
			return
		}
		if isXML(bytes.NewReader(body)) {
			c.walk(ctx, []*url.URL{u}, yield)
			return
		}
		for entry, err := range ReadURLs(bytes.NewReader(body)) {
			listed, _ := url.Parse(entry.URL)
			if !yield(Target{entry.URL, c.guard(listed)}, err) {
				return
			}
		}
	}
}

// download reads the whole file, so that slow verdicts cannot time it out, and keeps it for a walk.
func (c *ownerClient) download(ctx context.Context, u *url.URL) ([]byte, error) {
	resp, err := c.Do(fetch.NewGet(ctx, u))
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return nil, fetch.StatusError(resp.StatusCode)
	}
	body, err := fetch.ReadFile(resp.Body, sitemap.MaxSize)
	if len(body) > sitemap.MaxSize {
		return nil, errTooLarge
	}
	c.first, resp.Body = resp, io.NopCloser(bytes.NewReader(body))
	return body, err
}

func isXML(r io.Reader) bool {
	text, err := openText(r)
	return err == nil && strings.HasPrefix(firstLine(text), "<")
}
