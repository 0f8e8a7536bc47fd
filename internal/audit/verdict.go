package audit

import (
	"fmt"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/fetch"
)

// A Verdict says whether a crawler may fetch a URL, and why.
type Verdict struct {
	URL     string  `json:"url"` // without user info
	Allowed bool    `json:"allowed"`
	Outcome Outcome `json:"verdict"`
	Reason  string  `json:"reason"`
	Group   string  `json:"group,omitempty"`
	Rule    string  `json:"rule,omitempty"`
	Line    int     `json:"line,omitempty"`
}

// An Outcome is a verdict in one word.
type Outcome string

// The outcomes.
const (
	Allowed     Outcome = "allowed"
	Disallowed  Outcome = "disallowed"
	Refused     Outcome = "refused"     // The URL cannot be judged.
	Unreachable Outcome = "unreachable" // The site's robots.txt cannot be had.
)

// Judge returns the verdict of a group on a URL or a path.
func Judge(group *robots.Group, url string) Verdict {
	d := group.Explain(url)
	v := Verdict{URL: fetch.HideUser(url), Allowed: d.Allowed, Outcome: Disallowed, Reason: d.Reason.String(), Group: group.Agent()}
	switch {
	case d.Allowed:
		v.Outcome = Allowed
	case d.Reason.Refused():
		v.Outcome, v.Group = Refused, ""
	}
	if d.Reason == robots.URLTooLong {
		v.URL = fmt.Sprintf("%.200s...", v.URL)
	}
	if d.Reason == robots.Matched {
		v.Rule, v.Line = d.Rule.String(), d.Rule.Line
	}
	return v
}

// Refusal reports whether no file can judge a URL, with the verdict that says why.
func Refusal(url string) (Verdict, bool) {
	v := Judge(noRules, url)
	return v, v.Outcome == Refused
}

var noRules = new(robots.Group)

// checkURLs reports the first of urls that no file can judge.
func checkURLs(urls []string) error {
	for _, url := range urls {
		if v, refused := Refusal(url); refused {
			return fmt.Errorf("%s: %s", v.URL, v.Reason)
		}
	}
	return nil
}

// OtherSites warns of the urls that the robots.txt at home does not govern, or
// returns "". If home is no URL, the site of the first whole URL stands in for it.
func OtherSites(home string, urls []string) string {
	home, _ = robots.Locate(home)
	others := 0
	for _, url := range urls {
		if location, err := robots.Locate(url); err == nil && home == "" {
			home = location
		} else if err == nil && location != home {
			others++
		}
	}
	if others == 0 {
		return ""
	}
	return fmt.Sprintf("%s does not govern %d of the URLs, as each scheme and host has a file of its own; they are judged as if it did", home, others)
}
