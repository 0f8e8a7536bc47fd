package polite

// A walk goes depth first, and reads each document from its own copy. So it holds
// one document for each level and no queue, and no connection is open while the
// caller works.

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"iter"
	"net/url"

	"github.com/robots/robots/internal/fetch"
	"github.com/robots/robots/sitemap"
)

const (
	// MaxSitemaps is how many sitemaps [Transport.Sitemaps] requests for one site:
	// as many as the protocol lets one index list.
	MaxSitemaps = 50_000

	// MaxSitemapDepth is how far it follows indexes. A sitemap that robots.txt lists
	// is at depth 1. The protocol needs only 2, but sites nest their indexes.
	MaxSitemapDepth = 5
)

// Sitemaps yields the pages in the sitemaps that the robots.txt of site lists, and
// in those that their indexes list. It reads each sitemap once. A page's URL is an
// absolute http or https URL on any host, and may come more than once.
//
// Its requests are checked and paced like any other. They wait for as long as ctx
// lasts. The site chose the URLs, so the address guard treats them as redirects. Each document is downloaded
// before its pages are yielded, a large one to a temporary file, so the caller may
// be as slow as it likes.
//
// A sitemap that gets a 429 or a 503 is tried twice more, after the host's pause.
// One that fails is one error, after any pages that it gave, and the walk goes
// on. The walk ends with an error if there is no robots.txt to go by, if ctx ends, or
// past [MaxSitemaps]. Errors about limits match [sitemap.ErrTooLarge].
func (t *Transport) Sitemaps(ctx context.Context, site *url.URL) iter.Seq2[sitemap.Entry, error] {
	return func(yield func(sitemap.Entry, error) bool) {
		origin, entry, err := t.rulesFor(ctx, site)
		if err != nil {
			yield(sitemap.Entry{}, err)
			return
		}
		w := &sitemapWalk{transport: t, yield: yield, claimed: map[sitemapID]bool{}}
		w.run(ctx, site, t.cache.Sitemaps(origin, entry.Good))
	}
}

type sitemapWalk struct {
	transport *Transport
	yield     func(sitemap.Entry, error) bool
	claimed   map[sitemapID]bool // These are the sitemaps that have been or will be read.
	requested int
	ended     bool
}

// A sitemapID is a hash of a URL, which may be long.
type sitemapID [sha256.Size]byte

// idOf takes an http or https URL, and ignores how its origin is spelt.
func idOf(u *url.URL) sitemapID {
	location, _ := fetch.Locate(u)
	return sha256.Sum256([]byte(location.String() + u.RequestURI()))
}

// claim reports whether u is new to the walk.
func (w *sitemapWalk) claim(u *url.URL) bool {
	id := idOf(u)
	isNew := !w.claimed[id]
	w.claimed[id] = true
	return isNew
}

func (w *sitemapWalk) run(ctx context.Context, site *url.URL, listed []string) {
	// Claiming these first gives each its full depth, even if an index lists it too.
	var roots []*url.URL
	for _, text := range listed {
		if u, ok := resolveEntry(site, text); ok && w.claim(u) {
			roots = append(roots, u)
		}
	}
	for _, u := range roots {
		w.visit(ctx, site, u, 1)
		if w.ended {
			return
		}
	}
}

// visit yields the pages under the sitemap at u, which from lists, and then its error.
func (w *sitemapWalk) visit(ctx context.Context, from, u *url.URL, depth int) {
	if w.requested++; w.requested > MaxSitemaps {
		w.endWith(fmt.Errorf("polite: the site is %w: it lists more than %d sitemaps", sitemap.ErrTooLarge, MaxSitemaps))
		return
	}
	switch err := w.read(ctx, from, u, depth); {
	case err == nil || w.ended:
	case ctx.Err() != nil:
		w.endWith(ctx.Err())
	default:
		w.ended = !w.yield(sitemap.Entry{}, &SitemapError{URL: fetch.WithoutUser(u).String(), Err: err})
	}
}

func (w *sitemapWalk) endWith(err error) {
	w.ended = true
	w.yield(sitemap.Entry{}, err)
}

// read is visit without the reporting. Bad entries are skipped, and are its error at the end.
func (w *sitemapWalk) read(ctx context.Context, from, u *url.URL, depth int) (problem error) {
	document, err := w.transport.download(ctx, from, u)
	if err != nil {
		return err
	}
	defer document.discard()
	if idOf(document.url) != idOf(u) && !w.claim(document.url) {
		return nil // It redirects to a sitemap that is read under its own name.
	}
	for entry, err := range sitemap.Read(document) {
		if err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		switch target, ok := resolveEntry(document.url, document.toUTF8(entry.URL)); {
		case !ok:
			problem = errBadEntries
		case !entry.IsSitemap:
			entry.URL = target.String()
			w.ended = !w.yield(entry, nil)
		case depth < MaxSitemapDepth:
			if w.claim(target) {
				w.visit(ctx, document.url, target, depth+1)
			}
		case !w.claimed[idOf(target)]:
			problem = errDeepIndex
		}
		if w.ended {
			return nil
		}
	}
	return problem
}

var (
	errBadEntries = errors.New("skipped the entries that are not http or https URLs")
	errDeepIndex  = fmt.Errorf("%w: indexes nest more than %d deep", sitemap.ErrTooLarge, MaxSitemapDepth)
)

// A SitemapError says why one sitemap was not read in full.
type SitemapError struct {
	URL string // the sitemap's, as it was listed but without user info
	Err error  // an [*Error], an error of [sitemap.Read], or why the download failed
}

// Error returns one line, in which the URL is quoted.
func (e *SitemapError) Error() string { return fmt.Sprintf("polite: sitemap %.200q: %v", e.URL, e.Err) }

// Unwrap returns e's Err.
func (e *SitemapError) Unwrap() error { return e.Err }
