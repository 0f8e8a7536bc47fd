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
	"strings"

	"github.com/robots/robots"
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

	status    int // 0 if the page was not fetched
	uses      page.Uses
	canonical *url.URL
	unread    error // why the page, though fetched, was not read in full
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
	resp, err := fetch.Follow(v, fetch.NewGet(ctx, u))
	switch {
	case err == nil:
		defer resp.Body.Close()
	case v.hops == nil:
		return PageReport{}, err
	case err != errBlocked:
		return PageReport{}, fmt.Errorf("fetching %s: %w", cmp.Or(v.last().url.String(), "a redirect's target"), err)
	}
	v.read(ctx, resp)
	return v.report(), nil
}

func (v *visit) isGone() bool { return v.status == http.StatusNotFound || v.status == http.StatusGone }

// read asks what may be done with the page. Without one, resp is nil, and
// robots.txt may still have a say.
func (v *visit) read(ctx context.Context, resp *http.Response) {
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
	h := v.last()
	policy := page.PolicyFor(h.site.file, v.sites.crawler.reader())
	if v.status/100 == 2 {
		policy = policy.WithTDMRep(v.tdmRep(ctx, resp))
	}
	var err error
	if v.uses, err = policy.Uses(h.url.String(), header, body); err != nil {
		v.unread = fmt.Errorf("reading the page: %s", strings.TrimPrefix(err.Error(), "page: "))
	}
	v.canonical = otherCanonical(h.url, header, &seen)
}

// tdmRep returns the tdmrep.json of the site that sent resp. It is fetched once, as a crawler would.
func (v *visit) tdmRep(ctx context.Context, resp *http.Response) ([]byte, error) {
	h := v.last()
	if site := h.site; !site.hasTDMRep {
		guard, _ := v.sites.client.Inspect(resp.Request)
		asCrawler := &visit{sites: v.sites}
		if h.isDraft {
			asCrawler.Draft = v.Draft
		}
		site.tdmRep, site.tdmErr = fetch.TDMRep(fetch.WithGuard(ctx, guard), asCrawler, h.url)
		if site.hasTDMRep = true; site.tdmErr == errBlocked && asCrawler.last().site.unreachable == nil {
			site.tdmErr = nil
		}
	}
	return h.site.tdmRep, h.site.tdmErr
}
