package audit

import (
	"context"
	"net/url"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/fetch"
)

// A Site is what a crawler got when it asked for a robots.txt.
type Site struct {
	URL       string `json:"url"`
	FinalURL  string `json:"final_url"`
	Status    int    `json:"status"`
	Found     bool   `json:"found"`
	Truncated bool   `json:"truncated"`

	file        *robots.File
	group       *robots.Group
	unreachable error

	hasTDMRep bool // It has been asked for.
	tdmRep    []byte
	tdmErr    error
}

// Sites fetches the robots.txt of each site for one crawler, once. Package polite
// does not fit: it holds every crawler to the * group, which some ignore.
type Sites struct {
	// Fetched, if it is set, is called with each file that is found.
	Fetched func(url string, body []byte)

	client  fetch.Client
	crawler Crawler
	byURL   map[string]*Site
	size    int
}

// All sites are forgotten when they come to maxSitesSize bytes. Each counts as
// its file's size plus siteSize.
const (
	maxSitesSize = 32 << 20
	siteSize     = 1 << 10
)

// NewSites returns an empty Sites, which sends the crawler's name as its User-Agent.
func NewSites(client fetch.Client, crawler Crawler) *Sites {
	client.UserAgent = crawler.Name
	return &Sites{client: client, crawler: crawler, byURL: map[string]*Site{}}
}

func (s *Sites) site(ctx context.Context, home string) *Site {
	if site := s.byURL[home]; site != nil {
		return site
	}
	result, err := s.client.Robots(ctx, home)
	if err != nil || !result.Found {
		result.Body = nil
	} else if s.Fetched != nil {
		s.Fetched(home, result.Body)
	}
	s.size += len(result.Body) + siteSize
	if s.size > maxSitesSize {
		clear(s.byURL)
		s.size = 0
	}
	file := robots.ParseBytes(result.Body)
	s.byURL[home] = &Site{
		URL: home, FinalURL: result.Last().URL, Status: result.Last().Status, Found: result.Found, Truncated: file.Truncated(),
		file: file, group: s.crawler.Group(file), unreachable: err,
	}
	return s.byURL[home]
}

// Judge returns the verdict of a URL's own robots.txt. The Site is nil unless the
// verdict is Allowed or Disallowed.
func (s *Sites) Judge(ctx context.Context, target Target) (Verdict, *Site) {
	text := target.URL
	refuse := func(outcome Outcome, reason string) (Verdict, *Site) {
		return Verdict{URL: fetch.HideUser(text), Outcome: outcome, Reason: reason}, nil
	}
	// What no file can allow needs no fetch.
	if v, refused := Refusal(text); refused {
		return v, nil
	}
	location, err := robots.Locate(text)
	if err != nil && !strings.Contains(text, "://") {
		return refuse(Refused, "a URL without a scheme and host needs -file")
	} else if err != nil {
		return refuse(Refused, err.Error())
	}
	home, err := url.Parse(location)
	if err == nil {
		home, err = fetch.Locate(home)
	}
	if err != nil {
		return refuse(Refused, err.Error())
	}
	site := s.site(fetch.WithGuard(ctx, target.guard), home.String())
	if site.unreachable != nil {
		return refuse(Unreachable, site.URL+": "+site.unreachable.Error())
	}
	return Judge(site.group, text), site
}
