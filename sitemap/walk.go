package sitemap

// A walk is depth first, and downloads each document before reading it. So it holds one
// document for each level and needs no queue, and no connection is open while the caller
// handles an entry.

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"iter"
	"net/http"
	"net/url"
	"time"

	"github.com/robots/robots/internal/fetch"
)

const (
	// MaxSitemaps is how many sitemaps one walk requests: as many as the protocol lets one index list.
	MaxSitemaps = 50_000

	// MaxIndexDepth is how far a walk follows indexes. A sitemap that it starts from is
	// at depth 1. The protocol needs only 2, but sites nest their indexes.
	MaxIndexDepth = 5

	// DownloadTimeout is the default time limit of a download. It is enough for 50 MB at 1.4 Mbit/s.
	DownloadTimeout = 5 * time.Minute
)

var (
	errDeepIndex    = fmt.Errorf("%w: indexes nest more than %d deep", ErrTooLarge, MaxIndexDepth)
	errTooMany      = fmt.Errorf("sitemap: the site is %w: it lists more than %d sitemaps", ErrTooLarge, MaxSitemaps)
	errResolvedSize = fmt.Errorf("%w: its URLs come to more than %d MiB once they are absolute", ErrTooLarge, MaxSize>>20)
)

// A Doer sends a request and follows its redirects, as an [http.Client] does.
type Doer interface {
	Do(*http.Request) (*http.Response, error)
}

// A Walker fetches sitemaps, and those that their indexes list. It neither reads robots.txt
// nor waits or retries: a crawler calls package polite's Transport.Sitemaps, which does.
// The zero Walker is ready to use.
type Walker struct {
	// Client sends the requests. With nil or an *http.Client, a public site cannot lead the
	// walk to a private address, and each download has DownloadTimeout. For any other Doer,
	// the walk can refuse only a listed URL that is plainly private, such as 10.0.0.1.
	Client Doer

	// Skip, if it is set, is called for each sitemap that an index lists. If it returns true,
	// that sitemap is not fetched. The entry has an absolute URL, and a LastMod if the index
	// gave one.
	Skip func(sitemap Entry) bool
}

// An Error says why one sitemap was not read in full.
type Error struct {
	URL string // the sitemap's, as it was listed but without user info
	Err error  // an error of [Read], or why the download failed
}

// Error returns one line, in which the URL is quoted.
func (e *Error) Error() string { return fmt.Sprintf("sitemap %.200q: %v", e.URL, e.Err) }

// Unwrap returns e's Err.
func (e *Error) Unwrap() error { return e.Err }

// Walk yields the pages under the given sitemaps, and reads each sitemap once. A page's URL
// is an absolute http or https URL on any host, and may come more than once. Each document
// is downloaded before its pages are yielded, a large one to a temporary file, so the
// caller may be as slow as it likes.
//
// For a sitemap that fails, Walk yields the pages that it could read and then one
// [*Error], and goes on. The walk ends with another kind of error if ctx ends, or after
// [MaxSitemaps] requests.
func (w Walker) Walk(ctx context.Context, sitemaps ...*url.URL) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		walk := &walk{Walker: w, yield: yield, claimed: map[sitemapID]bool{}}
		walk.Client = guarded(w.Client)
		// The starting sitemaps are claimed first, so that each is read at depth 1 even if an
		// index lists it too.
		var roots []*url.URL
		for _, u := range sitemaps {
			if walk.claim(u) {
				roots = append(roots, u)
			}
		}
		for i := 0; i < len(roots) && !walk.ended; i++ {
			walk.visit(ctx, roots[i], 1)
		}
	}
}

// guarded adds the private address check and DownloadTimeout to a nil Doer or to a copy
// of an *http.Client. It returns any other Doer unchanged.
func guarded(doer Doer) Doer {
	given, ok := doer.(*http.Client)
	if doer != nil && !ok {
		return doer
	}
	var client http.Client
	if given != nil {
		client = *given
	}
	client.Transport = fetch.Client{Base: client.Transport, Timeout: DownloadTimeout}
	return &client
}

// A walk is the state of one call to Walker.Walk.
type walk struct {
	Walker
	yield     func(Entry, error) bool
	claimed   map[sitemapID]bool // These are the sitemaps that have been or will be read.
	requested int
	ended     bool
}

// A sitemapID is a hash of a URL, which may be long.
type sitemapID [sha256.Size]byte

// idOf returns the ID of u. Different spellings of one origin give the same ID.
func idOf(u *url.URL) sitemapID {
	location, err := fetch.Locate(u)
	if err != nil {
		return sitemapID{}
	}
	return sha256.Sum256([]byte(location.String() + u.RequestURI()))
}

// claim marks u as seen, and reports whether it was new to the walk.
func (w *walk) claim(u *url.URL) bool {
	id := idOf(u)
	isNew := !w.claimed[id]
	w.claimed[id] = true
	return isNew
}

// visit yields the pages under the sitemap at u, and then its error.
func (w *walk) visit(ctx context.Context, u *url.URL, depth int) {
	if w.requested++; w.requested > MaxSitemaps {
		w.endWith(errTooMany)
		return
	}
	switch err := w.read(ctx, u, depth); {
	case err == nil || w.ended:
	case ctx.Err() != nil:
		w.endWith(ctx.Err())
	default:
		w.ended = !w.yield(Entry{}, &Error{URL: fetch.WithoutUser(u).String(), Err: err})
	}
}

func (w *walk) endWith(err error) {
	w.ended = true
	w.yield(Entry{}, err)
}

func (w *walk) get(ctx context.Context, u *url.URL) (*http.Response, error) {
	req := fetch.NewGet(ctx, u)
	if _, err := (fetch.Client{}).Inspect(req); err != nil {
		return nil, err
	}
	resp, err := w.Client.Do(req)
	if wrapper, ok := err.(*url.Error); ok {
		return nil, wrapper.Err // The wrapper shows the user name.
	} else if err == nil && resp.Request == nil {
		resp.Request = req
	}
	return resp, err
}

// read yields the pages under the sitemap at u, and returns the error for visit to yield.
// It skips bad entries, and reports them in one error at the end.
func (w *walk) read(ctx context.Context, u *url.URL, depth int) (problem error) {
	resp, err := w.get(ctx, u)
	if err != nil {
		return err
	}
	body, err := newDownload(resp)
	if err != nil {
		return err
	}
	defer body.discard()
	r := resolver{base: fetch.WithoutUser(resp.Request.URL), download: body}
	if idOf(r.base) != idOf(u) && !w.claim(r.base) {
		return nil // It redirects to a sitemap that is read under its own name.
	}
	for entry, err := range Read(body) {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		switch entry, target := r.entry(entry); {
		case r.size > MaxSize:
			return errResolvedSize
		case target == nil:
		case !entry.IsSitemap:
			w.ended = !w.yield(entry, nil)
		case w.claimed[idOf(target)] || w.Skip != nil && w.Skip(entry):
		case depth == MaxIndexDepth:
			problem = errDeepIndex
		default:
			w.claim(target)
			w.visit(fetch.WithGuard(ctx, fetch.GuardFor(resp, target)), target, depth+1)
		}
		if w.ended {
			return nil
		}
	}
	if r.bad > 0 {
		return fmt.Errorf("skipped %d of its URLs for not being one http or https URL, such as %.200q", r.bad, r.firstBad)
	}
	return problem
}
