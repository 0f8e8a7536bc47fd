package outline

// This file works out how much of a site a policy leaves open. /robots.txt does not count, because
// it is always allowed.

import (
	"regexp"
	"slices"

	"github.com/robots/robots"
)

// A Reach is how much of a site a crawler may fetch.
type Reach string

// A reach is Open or Blocked only if that can be proved. Otherwise it is PartlyOpen.
const (
	Open       Reach = "open"
	PartlyOpen Reach = "partly open"
	Blocked    Reach = "blocked"
)

// maxExamples is the number of rules whose example URLs Reach tries before it looks for a proof.
const maxExamples = 100

// Reach returns how much of the site p leaves open, and a rule to cite. That is the rule that
// decides "/" or, if the site is partly open, the first rule that blocks something.
func (p *Policy) Reach() (Reach, robots.Rule) {
	home := p.Matcher().Explain("/")
	someAllowed, blocker := home.Allowed, robots.Rule{}
	if !home.Allowed {
		blocker = home.Rule
	}
	p.Compile()
	for _, e := range p.entries[:min(len(p.entries), maxExamples)] {
		d, ok := p.Judge(e.Example())
		someAllowed = someAllowed || d.Allowed && d.Reason != robots.RobotsTxt
		if ok && !d.Allowed && blocker.Line == 0 {
			blocker = d.Rule
		}
	}
	isProved := func(d Difference) bool { return d.IsEmpty() && !p.budget.Exhausted() }
	switch {
	case blocker.Line == 0 && (p.Size() == 0 || isProved(Compare(p, p.With()))):
		return Open, home.Rule
	case !someAllowed && isProved(Compare(p.With(robots.Rule{Pattern: "/", Line: 1}), p)):
		return Blocked, blocker
	}
	// If no example was blocked, cite the first Disallow.
	for rule := range p.Matcher().Rules() {
		if blocker.Line == 0 && !rule.Allow {
			blocker = rule
		}
	}
	return PartlyOpen, blocker
}

// With returns another policy, of just these rules, that shares p's budget.
func (p *Policy) With(rules ...robots.Rule) *Policy {
	g := new(Group)
	for _, rule := range rules {
		g.Entries = append(g.Entries, EntriesOf(rule)...)
	}
	return &Policy{Groups: []*Group{g}, budget: p.budget}
}

// IsLetIn reports whether p allows the URLs that no specific rule matches.
func (p *Policy) IsLetIn() bool { return p.Compile() && p.DefaultRule().Allow }

// IsShutOut reports whether p blocks the home page, and also the URLs that no specific Allow
// matches.
func (p *Policy) IsShutOut() bool {
	home, ok := p.Judge("/")
	return ok && !home.Allowed && !p.IsLetIn()
}

// AllowsOutranking returns the Allow rules that outrank e. The policy must be compiled.
func (p *Policy) AllowsOutranking(e *Entry) []*Entry {
	return slices.DeleteFunc(slices.Clone(p.entries), func(allow *Entry) bool { return !allow.Allow || !allow.Outranks(e) })
}

// MayFetchSome reports whether p leaves anything open.
func (p *Policy) MayFetchSome() bool {
	return p.IsLetIn() || p.Compile() && len(p.AllowsOutranking(p.DefaultRule())) > 0
}

// homePageExtras matches what a site that shows only its home page also leaves open.
var homePageExtras = regexp.MustCompile(`(?i)^/(\$|\?|(index|default)\.\w+\$?$|favicon|sitemap|\.well-known|[\w-]+\.(txt|xml)\$?$)`)

// OpensPages reports whether an Allow that outranks e opens more than homePageExtras. The policy
// must be compiled.
func (p *Policy) OpensPages(e *Entry) bool {
	return slices.ContainsFunc(p.AllowsOutranking(e), func(allow *Entry) bool { return !homePageExtras.MatchString(allow.Pattern) })
}

// HasOnlyHomePage reports whether the home page is the only page that p leaves open.
func (p *Policy) HasOnlyHomePage() bool {
	return p.Compile() && !p.IsLetIn() && !p.IsShutOut() && !p.OpensPages(p.DefaultRule())
}
