// Package pagecheck fetches a page as a crawler would, and reports what it may be used for.
package pagecheck

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/cmd/robots/internal/input"
	"github.com/robots/robots/cmd/robots/internal/live"
	"github.com/robots/robots/internal/fetch"
	"github.com/robots/robots/page"
)

// pageTimeout is longer than the timeout for robots.txt, so that a robots.txt that never
// answers is reported as unreachable, and not as a slow page.
const pageTimeout = 2 * fetch.Timeout

// A Checker visits pages as the crawler of its Sites.
type Checker struct {
	Sites *live.Sites
	Owner bool         // fetch a page even if robots.txt blocks it
	Draft *robots.File // if not nil, it is used instead of the robots.txt of the URL's origin

	tdmReps map[string]tdmRep // by origin
}

type tdmRep struct {
	data []byte
	err  error
}

// A visit holds everything that was learnt by requesting one page. It is also the
// http.RoundTripper for that request and its redirects. It records the robots.txt verdict
// on each URL, and refuses a blocked URL unless Owner is set. The check for redirects to
// private addresses applies even if Owner is set.
type visit struct {
	*Checker
	hops []hop // the last is the page itself

	status int // 0 if the page was not fetched
	uses   page.Uses
	links  links
	unread error // why the page, though fetched, was not read in full
}

// A hop is one URL in a chain of redirects.
type hop struct {
	url      *url.URL   // without user info
	site     *live.Site // nil if the URL was refused before its robots.txt was read
	isDraft  bool
	decision robots.Decision
}

func (h hop) isBlocked() bool { return h.site.Unreachable != nil || !h.decision.Allowed }

func (v *visit) last() hop { return v.hops[len(v.hops)-1] }

var errBlocked = errors.New("robots.txt keeps the crawler away")

func (v *visit) RoundTrip(req *http.Request) (*http.Response, error) {
	v.hops = append(v.hops, hop{url: fetch.WithoutUser(req.URL)})
	h := &v.hops[len(v.hops)-1]
	robotsURL, err := fetch.Locate(req.URL)
	if err != nil {
		return nil, err
	}
	guard, err := v.Sites.Client.Inspect(req)
	if err != nil {
		return nil, err
	}
	h.isDraft = v.Draft != nil && input.OriginOf(robotsURL.String()) == input.OriginOf(v.hops[0].url.String())
	if h.isDraft {
		h.site = &live.Site{Found: true, File: v.Draft, Group: v.Sites.Crawler.Group(v.Draft)}
	} else {
		h.site = v.Sites.Site(fetch.WithGuard(req.Context(), guard), robotsURL.String())
	}
	if err := live.CheckAccess(h.site.Status); err != nil && v.Sites.Crawler.Known.Token != "" {
		return nil, fmt.Errorf("%s: %w", robotsURL, err)
	}
	h.decision = h.site.Group.ExplainURL(req.URL)
	switch {
	case h.decision.Reason.Refused():
		return nil, errors.New(h.decision.Reason.String())
	case h.isBlocked() && !v.Owner:
		return nil, errBlocked
	}
	return v.Sites.Client.RoundTrip(req)
}

// Check fetches a page as the crawler, and reports what it may be used for. It
// fails if the page gives no answer, but not if robots.txt blocks the page.
func (c *Checker) Check(ctx context.Context, u *url.URL) (Report, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, pageTimeout, fmt.Errorf("no complete answer within %v", pageTimeout))
	defer cancel()
	v := &visit{Checker: c}
	resp, err := fetch.Follow(v, fetch.NewGet(ctx, u))
	switch {
	case err == nil:
		defer resp.Body.Close()
	case v.hops == nil:
		return Report{}, err
	case err != errBlocked:
		return Report{}, fmt.Errorf("fetching %s: %w", cmp.Or(v.last().url.String(), "a redirect's target"), err)
	}
	v.read(ctx, resp)
	return v.report(), nil
}

func (v *visit) isGone() bool { return v.status == http.StatusNotFound || v.status == http.StatusGone }

// read works out what may be done with the page. If the page was not fetched, resp is nil,
// and the answers come from robots.txt alone.
func (v *visit) read(ctx context.Context, resp *http.Response) {
	var header http.Header
	var body io.Reader
	var seen bytes.Buffer
	if resp != nil {
		v.status = resp.StatusCode
		if v.status/100 == 2 {
			header, body = resp.Header, io.TeeReader(resp.Body, &seen)
		} else if !v.isGone() { // An error page's directives say nothing about the real page.
			v.unread = fmt.Errorf("the page answered with status %d", v.status)
		}
	}
	h := v.last()
	policy := page.PolicyFor(h.site.File, v.Sites.Crawler.Reader())
	if v.status/100 == 2 {
		policy = policy.WithTDMRep(v.tdmRep(ctx, resp))
	}
	var err error
	if v.uses, err = policy.Uses(h.url.String(), header, body); err != nil {
		v.unread = fmt.Errorf("reading the page: %s", strings.TrimPrefix(err.Error(), "page: "))
	}
	v.links = findLinks(h.url, header, &seen)
}

// tdmRep returns the tdmrep.json of the site that sent resp. It is fetched once, as a crawler would.
func (v *visit) tdmRep(ctx context.Context, resp *http.Response) ([]byte, error) {
	h, origin := v.last(), input.OriginOf(v.last().url.String())
	file, ok := v.tdmReps[origin]
	if !ok {
		guard, _ := v.Sites.Client.Inspect(resp.Request)
		asCrawler := &visit{Checker: &Checker{Sites: v.Sites}}
		if h.isDraft {
			asCrawler.Draft = v.Draft
		}
		file.data, file.err = fetch.TDMRep(fetch.WithGuard(ctx, guard), asCrawler, h.url)
		if file.err == errBlocked && asCrawler.last().site.Unreachable == nil {
			file.err = nil
		}
		v.tdmReps = map[string]tdmRep{origin: file} // URLs are usually grouped by site, so only the latest file is kept.
	}
	return file.data, file.err
}
