package audit

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	"net/url"
	"time"

	"github.com/robots/robots/internal/fetch"
	"github.com/robots/robots/sitemap"
)

const (
	maxSitemaps     = 50_000 // as many as the protocol lets one index list
	maxIndexDepth   = 3
	downloadTimeout = 2 * time.Minute
)

// A Target is a URL to judge.
type Target struct {
	URL    string
	lister string // the origin whose sitemap chose it; empty if the owner did
}

// guardListed keeps a site from steering a request to a private address other than its own.
func guardListed(ctx context.Context, lister, origin string) context.Context {
	if lister == "" || origin == lister {
		return ctx
	}
	return fetch.WithGuard(ctx, fetch.GuardName)
}

// FollowURLs is [ReadURLs] for an owner's own file, and also fetches the sitemaps
// that an index lists. It stops at the first that it cannot read.
func FollowURLs(ctx context.Context, client fetch.Client, r io.Reader) iter.Seq2[Target, error] {
	return func(yield func(Target, error) bool) {
		w := &walk{client: client, yield: yield, seen: map[string]bool{}}
		w.finish(w.read(ctx, r, 0))
	}
}

// FetchURLs is [FollowURLs] for the file at a URL. The owner asks, and no crawler,
// so robots.txt has no say. A sitemap that is listed on another origin must be at
// a public address.
func FetchURLs(ctx context.Context, client fetch.Client, address string) iter.Seq2[Target, error] {
	return func(yield func(Target, error) bool) {
		w := &walk{client: client, yield: yield, seen: map[string]bool{}}
		if u, err := url.Parse(address); err == nil {
			w.lister = originOf(u)
		}
		w.finish(w.fetch(ctx, address, 0))
	}
}

// A walk goes through an index and all that it lists.
type walk struct {
	client fetch.Client
	yield  func(Target, error) bool
	lister string // the origin of the first file that was fetched; empty while a local one is read
	seen   map[string]bool
}

var errStopped = errors.New("the caller wants no more")

func (w *walk) finish(err error) {
	if err != nil && !errors.Is(err, errStopped) {
		w.yield(Target{}, err)
	}
}

func (w *walk) read(ctx context.Context, r io.Reader, depth int) error {
	var listed []string
	for entry, err := range ReadURLs(r) {
		switch {
		case err != nil:
			return err
		case !entry.IsSitemap:
			if !w.yield(Target{entry.URL, w.lister}, nil) {
				return errStopped
			}
		case depth == maxIndexDepth:
			return fmt.Errorf("indexes nest more than %d deep", maxIndexDepth)
		case len(w.seen) == maxSitemaps:
			return fmt.Errorf("there are more than %d sitemaps", maxSitemaps)
		case !w.seen[entry.URL]:
			listed, w.seen[entry.URL] = append(listed, entry.URL), true
		}
	}
	for _, address := range listed {
		if err := w.fetch(ctx, address, depth+1); err != nil {
			return fmt.Errorf("%s: %w", fetch.HideUser(address), err)
		}
	}
	return nil
}

func (w *walk) fetch(ctx context.Context, address string, depth int) error {
	u, err := url.Parse(address)
	if err != nil {
		return fetch.ErrMalformedURL
	}
	home, err := fetch.Locate(u)
	if err != nil {
		return err
	}
	// The whole file is read first, so that slow verdicts cannot time the download out.
	body, err := w.download(guardListed(ctx, w.lister, home.String()), fetch.WithoutUser(u))
	if err != nil {
		return err
	}
	if depth > 0 && w.lister == "" { // What a server lists is no longer the owner's choice.
		w.lister = home.String()
		defer func() { w.lister = "" }()
	}
	return w.read(ctx, bytes.NewReader(body), depth)
}

func (w *walk) download(ctx context.Context, u *url.URL) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	resp, err := get(ctx, w.client, u)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("status %d", resp.StatusCode)
	}
	body, err := io.ReadAll(io.LimitReader(resp.Body, sitemap.MaxSize+1))
	if len(body) > sitemap.MaxSize {
		return nil, errTooLarge
	}
	return body, err
}
