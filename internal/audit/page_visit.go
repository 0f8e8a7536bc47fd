package audit

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/crawlers"
	"github.com/robots/robots/internal/fetch"
	"github.com/robots/robots/page"
)

// pageTimeout outlasts a robots.txt that never answers, so that is reported as such.
const pageTimeout = 2 * fetch.Timeout

// PageOptions say how to visit a page.
type PageOptions struct {
	Owner bool         // fetch it even if robots.txt keeps the crawler away
	Draft *robots.File // if not nil, it stands in for the robots.txt of the URL's origin
}

// A visit is all that was learnt by asking for one page. As an http.RoundTripper
// it notes what robots.txt says of each request, and lets an owner's through
// regardless. The guard on redirects holds for owners too.
type visit struct {
	PageOptions
	sites *Sites
	hops  []hop // the last is the page itself

	status         int       // 0 if the page was not fetched
	inFile, inPage page.Uses // what robots.txt says, and what the response does
	canonical      *url.URL
	unread         error // why the page, though fetched, was not read in full
}

// A hop is a URL that was asked for.
type hop struct {
	url      *url.URL // without user info
	site     *Site    // nil if the URL was refused before that
	isDraft  bool
	decision robots.Decision
}

func (h hop) isBlocked() bool { return h.site.unreachable != nil || !h.decision.Allowed }

func (v *visit) last() hop { return v.hops[len(v.hops)-1] }

var errBlocked = errors.New("robots.txt keeps the crawler away")

func (v *visit) RoundTrip(req *http.Request) (*http.Response, error) {
	v.hops = append(v.hops, hop{url: fetch.WithoutUser(req.URL)})
	h := &v.hops[len(v.hops)-1]
	home, err := fetch.Locate(req.URL)
	if err != nil {
		return nil, err
	}
	guard, err := v.sites.client.Inspect(req)
	if err != nil {
		return nil, err
	}
	h.isDraft = v.Draft != nil && home.String() == originOf(v.hops[0].url)
	if h.isDraft {
		h.site = &Site{Found: true, file: v.Draft, group: v.sites.crawler.Group(v.Draft)}
	} else {
		h.site = v.sites.site(fetch.WithGuard(req.Context(), guard), home.String())
	}
	h.decision = h.site.group.ExplainURL(req.URL)
	switch {
	case h.decision.Reason.Refused():
		return nil, errors.New(h.decision.Reason.String())
	case h.isBlocked() && !v.Owner:
		return nil, errBlocked
	}
	return v.sites.client.RoundTrip(req)
}

// Page fetches a page as the crawler, and reports what it may be used for. It
// fails if the page gives no answer, but not if robots.txt keeps the crawler from it.
func (s *Sites) Page(ctx context.Context, u *url.URL, options PageOptions) (PageReport, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, pageTimeout, fmt.Errorf("no complete answer within %v", pageTimeout))
	defer cancel()
	v := &visit{PageOptions: options, sites: s}
	resp, err := get(ctx, v, u)
	switch {
	case err == nil:
		defer resp.Body.Close()
	case v.hops == nil:
		return PageReport{}, err
	case err != errBlocked:
		return PageReport{}, fmt.Errorf("fetching %s: %w", cmp.Or(v.last().url.String(), "a redirect's target"), err)
	}
	v.read(resp)
	return v.report(), nil
}

func (v *visit) isGone() bool { return v.status == http.StatusNotFound || v.status == http.StatusGone }

// read asks what may be done with the page. Without one, resp is nil, and
// robots.txt may still have a say.
func (v *visit) read(resp *http.Response) {
	var header http.Header
	var body io.Reader
	var seen bytes.Buffer
	if resp != nil {
		v.status = resp.StatusCode
		if v.status/100 == 2 {
			header, body = resp.Header, io.TeeReader(resp.Body, &seen)
		} else if !v.isGone() { // What an error page asks is not what the page asks.
			v.unread = fmt.Errorf("the page answered with status %d", v.status)
		}
	}
	c, at := v.sites.crawler, v.last().url
	var fileErr, pageErr error
	v.inFile, fileErr = page.NewPolicy(v.last().site.file, c.agents...).Uses(at.String(), nil, nil)
	v.inPage, pageErr = page.NewPolicy(new(robots.File), c.pageAgents()...).Uses(at.String(), header, body)
	if err := cmp.Or(fileErr, pageErr); err != nil {
		v.unread = fmt.Errorf("reading the page: %s", strings.TrimPrefix(err.Error(), "page: "))
	}
	v.canonical = otherCanonical(at, header, &seen)
}

// pageAgents returns the names that c answers to on a page. Applebot borrows
// Googlebot's group in robots.txt, but a tag for Google is not for Apple.
func (c Crawler) pageAgents() []string {
	agents := slices.Clone(c.agents[:len(c.agents)-len(c.Known.Fallbacks)])
	for _, fallback := range c.Known.Fallbacks {
		if other, ok := crawlers.Lookup(fallback); !ok || other.Operator == c.Known.Operator {
			agents = append(agents, fallback)
		}
	}
	return agents
}
