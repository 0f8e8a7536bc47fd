package polite

import (
	"context"
	"net/url"
	"slices"
	"time"

	"github.com/robots/robots"
)

// A Site describes the robots.txt that a [Transport] is using for one origin. Each call of
// [Transport.Site] returns a new one.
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

// Site returns the robots.txt that governs u, fetching it if need be. Only u's scheme and
// host matter. If the fetch fails and there is no earlier copy to use, the error matches
// [ErrUnreachable].
func (t *Transport) Site(ctx context.Context, u *url.URL) (*Site, error) {
	origin, entry, err := t.rulesFor(ctx, u)
	if err != nil {
		return nil, err
	}
	good := entry.Good
	return &Site{
		URL:      origin.RobotsURL().String(),
		FinalURL: good.Source.URL,
		Status:   good.Source.Status,
		Found:    good.Found(),
		File:     good.File(),
		Group:    good.Group,
		Delay:    t.terms(origin, entry).Spacing(),
		Sitemaps: slices.Clone(t.cache.Sitemaps(origin, good)),
		Fetched:  good.Fetched,
		Expires:  entry.Expires,
		Stale:    entry.Failure,
	}, nil
}
