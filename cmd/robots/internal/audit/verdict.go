package audit

import (
	"fmt"
	"slices"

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

// A Judge gives the verdicts of one group. It is not safe for concurrent use.
type Judge struct {
	group *robots.Group
	texts map[int]string // of the rules that have decided, by line; a long list meets few
}

// NewJudge returns a Judge for a group.
func NewJudge(group *robots.Group) Judge { return Judge{group, map[int]string{}} }

// Verdict returns the verdict on a URL or a path.
func (j Judge) Verdict(url string) Verdict {
	d := j.group.Explain(url)
	v := Verdict{URL: fetch.HideUser(url), Allowed: d.Allowed, Outcome: Disallowed, Reason: d.Reason.String(), Group: j.group.Agent()}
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
		if v.Rule, v.Line = j.texts[d.Rule.Line], d.Rule.Line; v.Rule == "" {
			v.Rule = d.Rule.String()
			j.texts[v.Line] = v.Rule
		}
	}
	return v
}

// Refusal reports whether no file can judge a URL, with the verdict that says why.
func Refusal(url string) (Verdict, bool) {
	v := noRules.Verdict(url)
	return v, v.Outcome == Refused
}

var noRules = Judge{group: new(robots.Group)}

// A Tally is the URLs that one rule decides, or that none matches.
type Tally struct {
	Allowed bool
	Rule    string
	Line    int
	URLs    []string
	First   int // where its first verdict stands among all
}

// Tallies sorts verdicts by their deciding rules: those that block come first, and then the largest.
func Tallies(verdicts []Verdict) (tallies []Tally) {
	index := map[int]int{}
	for at, v := range verdicts {
		i, ok := index[v.Line]
		if !ok {
			i, index[v.Line] = len(tallies), len(tallies)
			tallies = append(tallies, Tally{Allowed: v.Allowed, Rule: v.Rule, Line: v.Line, First: at})
		}
		tallies[i].URLs = append(tallies[i].URLs, v.URL)
	}
	slices.SortStableFunc(tallies, func(a, b Tally) int {
		if a.Allowed == b.Allowed {
			return len(b.URLs) - len(a.URLs)
		} else if a.Allowed {
			return 1
		}
		return -1
	})
	return tallies
}

// checkURLs reports the first of urls that no file can judge.
func checkURLs(urls []string) error {
	for _, url := range urls {
		if v, refused := Refusal(url); refused {
			return fmt.Errorf("%s: %s", v.URL, v.Reason)
		}
	}
	return nil
}
