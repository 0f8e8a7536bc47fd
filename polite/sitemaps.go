package polite

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"net/url"

	"github.com/robots/robots/internal/fetch"
	"github.com/robots/robots/sitemap"
)

const (
	// MaxSitemaps is how many sitemaps [Transport.Sitemaps] requests for one site.
	MaxSitemaps = sitemap.MaxSitemaps

	// MaxSitemapDepth is how far it follows indexes. A sitemap that robots.txt lists is at depth 1.
	MaxSitemapDepth = sitemap.MaxIndexDepth
)

// Sitemaps yields the pages in the sitemaps that the robots.txt of site lists, as
// [sitemap.Walker.Walk] does. If it lists none, Sitemaps tries /sitemap.xml. If that file
// is missing, is disallowed or is not a sitemap, there are no entries and no error.
//
// Its requests are checked and paced like any other, and wait for as long as ctx lasts. As
// with a redirect, a public site's sitemap may not be at a private address.
//
// A sitemap that gets a network error, a 429, 502, 503 or 504 is tried twice more. One whose host's robots.txt
// is unreachable is tried again after each back-off. Less than an hour is spent on a host
// that keeps failing, and its other sitemaps are then skipped.
//
// A sitemap that fails or is skipped yields one [*SitemapError], after any pages that were
// read from it, and the walk goes on. The walk ends with an error if the robots.txt of
// site is unreachable, if ctx ends, or after [MaxSitemaps] sitemaps. Errors about limits
// match [sitemap.ErrTooLarge].
func (t *Transport) Sitemaps(ctx context.Context, site *url.URL) iter.Seq2[sitemap.Entry, error] {
	return t.SitemapsWith(ctx, site, SitemapOptions{})
}

// SitemapOptions change what [Transport.SitemapsWith] reads.
type SitemapOptions struct {
	// Start, if it is not empty, has the sitemaps to read instead of those that the site
	// lists.
	Start []*url.URL

	// Skip, if it is set, is asked about each sitemap that an index lists, before that is fetched.
	Skip func(sitemap sitemap.Entry) bool
}

// SitemapsWith is [Transport.Sitemaps] with options. If they have Start, site is not used.
func (t *Transport) SitemapsWith(ctx context.Context, site *url.URL, options SitemapOptions) iter.Seq2[sitemap.Entry, error] {
	return func(yield func(sitemap.Entry, error) bool) {
		if err := t.ready(ctx); err != nil {
			yield(sitemap.Entry{}, err)
			return
		}
		ctx, start, isGuess := ctx, options.Start, false
		if len(start) == 0 {
			origin, entry, err := t.rulesFor(ctx, site)
			if err != nil {
				yield(sitemap.Entry{}, err)
				return
			}
			ctx = fetch.WithGuard(ctx, entry.Good.Guard)
			for _, listed := range t.cache.Sitemaps(origin, entry.Good) {
				u, _ := url.Parse(listed) // The cache has parsed it before.
				start = append(start, u)
			}
			if isGuess = start == nil; isGuess {
				start = []*url.URL{{Scheme: origin.Scheme, Host: origin.Host, Path: "/sitemap.xml"}}
			}
		}
		walker := sitemap.Walker{Client: &sitemapClient{t, map[string]failingHost{}}, Skip: options.Skip}
		for entry, err := range walker.Walk(ctx, start...) {
			if failure, ok := err.(*sitemap.Error); ok {
				if isGuess && failure.URL == start[0].String() && isNoSitemap(failure.Err) {
					return
				}
				err = &SitemapError{failure.URL, t.asRefusal(failure)}
			}
			if isGuess = false; !yield(entry, err) {
				return
			}
		}
	}
}

func isNoSitemap(err error) bool {
	return fetch.IsAbsent(err) || errors.Is(err, sitemap.ErrNotSitemap) || errors.Is(err, ErrDisallowed)
}

// asRefusal returns the cause of failure. If a listed URL was refused as a private
// address, it wraps the cause in an [*Error], as for a redirect to such an address.
func (t *Transport) asRefusal(failure *sitemap.Error) error {
	if _, ok := errors.AsType[*Error](failure.Err); ok || !errors.Is(failure.Err, ErrPrivateAddress) {
		return failure.Err
	}
	u, _ := url.Parse(failure.URL)
	return t.counters.note(disallowedBecause(u, failure.Err))
}

// A SitemapError says why one sitemap was not read in full.
type SitemapError struct {
	URL string // the sitemap's, as it was listed but without user info
	Err error  // an [*Error], an error of [sitemap.Read], or why the download failed
}

// Error returns one line, in which the URL is quoted.
func (e *SitemapError) Error() string { return fmt.Sprintf("polite: sitemap %.200q: %v", e.URL, e.Err) }

// Unwrap returns e's Err.
func (e *SitemapError) Unwrap() error { return e.Err }
