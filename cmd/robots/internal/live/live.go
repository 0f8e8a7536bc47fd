// Package live judges URLs by the robots.txt that each site serves.
package live

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/cmd/robots/internal/audit"
	"github.com/robots/robots/cmd/robots/internal/input"
	"github.com/robots/robots/internal/fetch"
)

// A Site is what a crawler got when it asked for a robots.txt.
type Site struct {
	URL       string `json:"url"`
	FinalURL  string `json:"final_url"`
	Status    int    `json:"status"`
	Found     bool   `json:"found"`
	Truncated bool   `json:"truncated"`

	File        *robots.File  `json:"-"`
	Group       *robots.Group `json:"-"`
	Unreachable error         `json:"-"`
	judge       audit.Judge
}

// Sites fetches the robots.txt of each site for one crawler, once. Package polite
// does not fit: it holds every crawler to the * group, which some ignore.
type Sites struct {
	// Fetched, if it is set, is called with each file that is found.
	Fetched func(url string, body []byte)

	Client  fetch.Client
	Crawler audit.Crawler

	// WasDenied says that Judge has met a site that [CheckAccess] refuses.
	WasDenied bool

	byURL map[string]*Site
	size  int
}

// All sites are forgotten when they come to maxSitesSize bytes. Each counts as
// its file's size plus siteSize.
const (
	maxSitesSize = 32 << 20
	siteSize     = 1 << 10
)

// NewSites returns an empty Sites, which sends the crawler's name as its User-Agent.
func NewSites(client fetch.Client, crawler audit.Crawler) *Sites {
	client.UserAgent = crawler.Name
	return &Sites{Client: client, Crawler: crawler, byURL: map[string]*Site{}}
}

// Site returns the robots.txt at home.
func (s *Sites) Site(ctx context.Context, home string) *Site {
	if site := s.byURL[home]; site != nil {
		return site
	}
	result, err := s.Client.Robots(ctx, home)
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
	group := s.Crawler.Group(file)
	s.byURL[home] = &Site{
		URL: home, FinalURL: result.Last().URL, Status: result.Last().Status, Found: result.Found, Truncated: file.Truncated(),
		File: file, Group: group, Unreachable: err, judge: audit.NewJudge(group),
	}
	return s.byURL[home]
}

// Judge returns the verdict of a URL's own robots.txt. The Site is nil unless the
// verdict is Allowed or Disallowed.
func (s *Sites) Judge(ctx context.Context, target input.Target) (audit.Verdict, *Site) {
	text := target.URL
	refuse := func(outcome audit.Outcome, reason string) (audit.Verdict, *Site) {
		return audit.Verdict{URL: fetch.HideUser(text), Outcome: outcome, Reason: reason}, nil
	}
	// What no file can allow needs no fetch.
	if v, refused := audit.Refusal(text); refused {
		return v, nil
	}
	location, err := robots.Locate(text)
	if err != nil && !strings.Contains(text, "://") {
		return refuse(audit.Refused, "a URL without a scheme and host needs -file")
	} else if err != nil {
		return refuse(audit.Refused, err.Error())
	}
	home, err := url.Parse(location)
	if err == nil {
		home, err = fetch.Locate(home)
	}
	if err != nil {
		return refuse(audit.Refused, err.Error())
	}
	site := s.Site(fetch.WithGuard(ctx, target.Guard), home.String())
	if site.Unreachable != nil {
		return refuse(audit.Unreachable, site.URL+": "+site.Unreachable.Error())
	}
	if err := CheckAccess(site.Status); err != nil && s.Crawler.Known.Token != "" {
		s.WasDenied = true
		return refuse(audit.Unreachable, site.URL+": "+err.Error())
	}
	return site.judge.Verdict(text), site
}

// CheckAccess fails for a status that is likely to come from a login or a firewall. By RFC 9309
// such a site is open, but a real crawler may be let through, and get a file that we cannot see.
func CheckAccess(status int) error {
	if status != http.StatusUnauthorized && status != http.StatusForbidden {
		return nil
	}
	return fmt.Errorf("%w: a login or a firewall refuses this request, so what real crawlers get is unknown; "+
		"save the file from your browser and give its path, or send a login with -header", fetch.StatusError(status))
}
