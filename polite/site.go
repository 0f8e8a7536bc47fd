package polite

import (
	"context"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/fetch"
)

// A Site is what a [Transport] goes by for one origin. It is the caller's own copy.
type Site struct {
	URL      string // of the origin's robots.txt, as [robots.Locate] spells it
	FinalURL string // the URL that answered, after any redirects
	Status   int    // its HTTP status; 3xx means that there were too many redirects
	Found    bool   // the status is 2xx; if not, File is empty and everything is allowed

	File     *robots.File  // never nil
	Group    *robots.Group // the crawler's rules; never nil
	Delay    time.Duration // between pages at this moment: Crawl-delay, Request-rate or MinDelay, whichever is slowest
	Sitemaps []string      // the file's http and https sitemaps, resolved against URL

	Fetched time.Time // when the answer came
	Expires time.Time // when the site will next be asked
	Stale   error     // nil, or why the latest fetch failed and this older answer still stands
}

// Site returns the robots.txt that governs u, fetching it if need be. Only u's
// scheme and host matter. If there are no rules to go by, the error matches
// [ErrUnreachable].
func (t *Transport) Site(ctx context.Context, u *url.URL) (site *Site, err error) {
	err = t.withRules(ctx, u, func(k key, s *state) {
		site = &Site{
			URL:      k.robotsURL().String(),
			FinalURL: s.good.source.URL,
			Status:   s.good.source.Status,
			Found:    s.good.found(),
			File:     s.good.text.file(),
			Group:    s.good.group,
			Delay:    t.terms(k, s).delay(),
			Sitemaps: slices.Clone(s.good.sitemapsOf(k)),
			Fetched:  s.good.fetched,
			Expires:  s.expires,
			Stale:    s.failure,
		}
	})
	return site, t.counters.note(err)
}

// A sitemapList is a file's resolved sitemaps, and the bytes that they hold.
type sitemapList struct {
	urls []string
	size int
}

// sitemapsOf resolves them on first use, so they take no room in the cache of a crawler that never asks.
func (g *goodCopy) sitemapsOf(k key) []string {
	list := g.text.sitemaps.Load()
	if list == nil {
		const perList, perURL = 32, 32
		list = &sitemapList{resolveSitemaps(k.robotsURL(), g.text.file()), perList}
		for _, u := range list.urls {
			list.size += perURL + allocated(len(u))
		}
		g.text.sitemaps.Store(list)
	}
	return list.urls
}

// resolveSitemaps takes the first URL as the base, not the one that answered: a
// file is read in the context of the initial authority (RFC 9309 section 2.3.1.2).
func resolveSitemaps(base *url.URL, file *robots.File) []string {
	var sitemaps []string
	seen := map[string]bool{}
	for _, ref := range file.Sitemaps() {
		u, err := base.Parse(ref)
		if err != nil {
			continue
		}
		if _, err := fetch.Locate(u); err == nil && !seen[u.String()] {
			text := strings.Clone(u.String()) // String leaves spare capacity.
			seen[text], sitemaps = true, append(sitemaps, text)
		}
	}
	return sitemaps
}
