package audit

import (
	"slices"

	"github.com/robots/robots/crawlers"
	"github.com/robots/robots/internal/outline"
)

// An Expectation is what an owner wants for the crawlers of some purposes.
type Expectation struct{ Blocked, Allowed crawlers.Purposes }

// A Result is how a file meets an Expectation.
type Result struct {
	Entries []Entry

	// These are the crawlers that fail.
	NotBlocked, NotAllowed, HomePageOnly []string

	// PartlyOpen are those that pass for blocked since only / was tested.
	PartlyOpen []string
}

// Fails reports whether a crawler is among the failures.
func (r *Result) Fails(agent string) bool {
	return slices.Contains(slices.Concat(r.NotBlocked, r.NotAllowed, r.HomePageOnly), agent)
}

// Passes reports whether no crawler fails.
func (r *Result) Passes() bool { return len(r.NotBlocked)+len(r.NotAllowed)+len(r.HomePageOnly) == 0 }

// Test judges urls, or else "/", for the known crawlers that x is about. If a crawler has
// one purpose that should be blocked and another that should be allowed, it should be blocked.
func (x Expectation) Test(o *outline.Outline, urls []string) (r *Result, err error) {
	who := slices.DeleteFunc(Everyone(o), func(c Crawler) bool { return !c.Known.Serves(x.Blocked | x.Allowed) })
	isForSite := len(urls) == 0
	if r = new(Result); isForSite {
		urls = []string{"/"}
	}
	r.Entries, err = Audit(o, who, urls)
	for _, e := range r.Entries {
		wantsBan := e.known.Serves(x.Blocked)
		switch fails := slices.ContainsFunc(e.Verdicts, func(v Verdict) bool { return v.Allowed == wantsBan }); {
		case fails && wantsBan:
			r.NotBlocked = append(r.NotBlocked, e.Agent)
		case fails:
			r.NotAllowed = append(r.NotAllowed, e.Agent)
		case isForSite && !wantsBan && e.Policy.HasOnlyHomePage():
			r.HomePageOnly = append(r.HomePageOnly, e.Agent)
		case isForSite && wantsBan:
			if reach, _ := e.Policy.Reach(); reach != outline.Blocked {
				r.PartlyOpen = append(r.PartlyOpen, e.Agent)
			}
		}
	}
	return r, err
}
