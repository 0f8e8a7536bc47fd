package input

// These sitemaps are fetched for the site's owner and not for a crawler, so robots.txt is
// not consulted. A URL that a server lists is requested only if it is on an origin that the
// owner named, or at a public address.

import (
	"bytes"
	"context"
	"io"
	"iter"
	"net/http"
	"net/url"

	"github.com/robots/robots/internal/fetch"
	"github.com/robots/robots/sitemap"
)

// A Target is a URL to judge.
type Target struct {
	URL     string
	IsImage bool        // It is an image of the last page.
	Guard   fetch.Guard // for the request for its robots.txt
}

// A Fetcher reads files of URLs, and the sitemaps that they lead to.
type Fetcher struct {
	client fetch.Client
	named  map[string]bool // the origins that the owner chose
	first  *http.Response  // If it is not nil, it answers the next request.
	images map[string]bool // Many pages have the same image.
}

// NewFetcher returns a Fetcher that sends its requests through client.
func NewFetcher(client fetch.Client) *Fetcher {
	client.Timeout = sitemap.DownloadTimeout
	return &Fetcher{client: client, named: map[string]bool{}, images: map[string]bool{}}
}

func (f *Fetcher) guard(url string) fetch.Guard {
	if f.named[OriginOf(url)] {
		return fetch.Unguarded
	}
	return fetch.GuardName
}

// Do sends a request of a walk.
func (f *Fetcher) Do(req *http.Request) (*http.Response, error) {
	if resp := f.first; resp != nil {
		f.first = nil
		return resp, nil
	}
	guard, _ := f.client.Inspect(req)
	ctx := fetch.WithGuard(req.Context(), max(guard, f.guard(req.URL.String())))
	return fetch.Follow(f.client, fetch.NewGet(ctx, fetch.WithoutUser(req.URL)))
}

// yieldPage yields an entry's URL and then its images. A server chose them if isListed is set.
func (f *Fetcher) yieldPage(entry sitemap.Entry, err error, isListed bool, yield func(Target, error) bool) bool {
	target := func(url string, isImage bool) Target {
		if isListed {
			return Target{url, isImage, f.guard(url)}
		}
		return Target{URL: url, IsImage: isImage}
	}
	if !yield(target(entry.URL, false), err) {
		return false
	}
	for image := range entry.Images.All() {
		if isURL(image) && !f.images[image] {
			if f.images[image] = true; !yield(target(image, true), nil) {
				return false
			}
		}
	}
	return true
}

func (f *Fetcher) yieldListed(entries iter.Seq2[sitemap.Entry, error], yield func(Target, error) bool) {
	entries(func(entry sitemap.Entry, err error) bool { return f.yieldPage(entry, err, true, yield) })
}

// Follow yields the URLs of an owner's own file, and walks the sitemaps that it lists if it
// is an index. One of those that fails is a [*sitemap.Error], and the walk goes on.
func (f *Fetcher) Follow(ctx context.Context, entries iter.Seq2[sitemap.Entry, error]) iter.Seq2[Target, error] {
	return func(yield func(Target, error) bool) {
		var sitemaps []*url.URL
		for entry, err := range entries {
			if !entry.IsSitemap {
				if !f.yieldPage(entry, err, false, yield) {
					return
				}
			} else if u, err := fetch.Resolve(new(url.URL), entry.URL); err == nil {
				sitemaps, f.named[OriginOf(u.String())] = append(sitemaps, u), true
			} else if !yield(Target{}, &sitemap.Error{URL: fetch.HideUser(entry.URL), Err: err}) {
				return
			}
		}
		f.yieldListed(sitemap.Walker{Client: f}.Walk(ctx, sitemaps...), yield)
	}
}

// Fetch is [Fetcher.Follow] for the file at a URL.
func (f *Fetcher) Fetch(ctx context.Context, address string) iter.Seq2[Target, error] {
	return func(yield func(Target, error) bool) {
		resp, body, err := f.download(ctx, address)
		if err != nil {
			yield(Target{}, &sitemap.Error{URL: fetch.HideUser(address), Err: err})
			return
		}
		entries := Read(bytes.NewReader(body))
		if text, err := openText(bytes.NewReader(body)); err == nil {
			if _, isXML := sampleOf(text); isXML {
				f.first, resp.Body = resp, io.NopCloser(bytes.NewReader(body))
				entries = sitemap.Walker{Client: f}.Walk(ctx, resp.Request.URL)
			}
		}
		f.yieldListed(entries, yield)
	}
}

// download reads the whole file, so that slow verdicts cannot time it out.
func (f *Fetcher) download(ctx context.Context, address string) (*http.Response, []byte, error) {
	u, err := fetch.Resolve(new(url.URL), address)
	if err != nil {
		return nil, nil, err
	}
	f.named[OriginOf(u.String())] = true
	resp, err := f.Do(fetch.NewGet(ctx, u))
	if err != nil {
		return nil, nil, err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return nil, nil, fetch.StatusError(resp.StatusCode)
	}
	body, err := fetch.ReadFile(resp.Body, sitemap.MaxSize)
	if len(body) > sitemap.MaxSize {
		err = errTooLarge
	}
	return resp, body, err
}
