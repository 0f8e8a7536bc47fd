package outline

// How much of a site a policy leaves open. /robots.txt, which is always allowed, does not count.

import (
	"regexp"
	"slices"

	"github.com/robots/robots"
)

// A Reach is how much of a site a crawler may fetch.
type Reach string

// Open and Blocked are proved. What cannot be is PartlyOpen.
const (
	Open       Reach = "open"
	PartlyOpen Reach = "partly open"
	Blocked    Reach = "blocked"
)

// mostExamples is how many rules are tried for an example before a proof is sought.
const mostExamples = 100

// Reach also returns the rule for "/" or, if the site is partly open, the first that blocks something.
func (p *Policy) Reach() (Reach, robots.Rule) {
	home := p.Matcher().Explain("/")
	someAllowed, blocker := home.Allowed, robots.Rule{}
	if !home.Allowed {
		blocker = home.Rule
	}
	p.Compile()
	for _, e := range p.entries[:min(len(p.entries), mostExamples)] {
		d, ok := p.Judge(e.Example())
		if someAllowed = someAllowed || d.Allowed && d.Reason != robots.RobotsTxt; ok && !d.Allowed && blocker.Line == 0 {
			blocker = d.Rule
		}
	}
	isProved := func(d Difference) bool { return d.IsEmpty() && !p.work.Exhausted() }
	switch {
	case blocker.Line == 0 && (p.Size() == 0 || isProved(Compare(p, p.With()))):
		return Open, home.Rule
	case !someAllowed && isProved(Compare(p.With(robots.Rule{Pattern: "/", Line: 1}), p)):
		return Blocked, blocker
	}
	// With no example, the first Disallow has to do.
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
	return &Policy{Groups: []*Group{g}, work: p.work}
}

// IsLetIn reports whether p leaves the site open, but for what its rules single out.
func (p *Policy) IsLetIn() bool { return p.Compile() && p.Blanket().Allow }

// IsShutOut reports whether p closes the home page and all that no Allow singles out.
func (p *Policy) IsShutOut() bool {
	home, ok := p.Judge("/")
	return ok && !home.Allowed && !p.IsLetIn()
}

// Openings returns the Allow rules of a compiled policy that beat e.
func (p *Policy) Openings(e *Entry) []*Entry {
	return slices.DeleteFunc(slices.Clone(p.entries), func(allow *Entry) bool { return !allow.Allow || !allow.Outranks(e) })
}

// MayFetchSome reports whether p leaves anything open.
func (p *Policy) MayFetchSome() bool {
	return p.IsLetIn() || p.Compile() && len(p.Openings(p.Blanket())) > 0
}

// homePageExtras matches what a site that shows only its home page also leaves open.
var homePageExtras = regexp.MustCompile(`(?i)^/(\$|\?|(index|default)\.\w+\$?$|favicon|sitemap|\.well-known|[\w-]+\.(txt|xml)\$?$)`)

// OpensPages reports whether an Allow of a compiled policy beats e on more than the home page and its like.
func (p *Policy) OpensPages(e *Entry) bool {
	return slices.ContainsFunc(p.Openings(e), func(allow *Entry) bool { return !homePageExtras.MatchString(allow.Pattern) })
}

// HasOnlyHomePage reports whether the home page is the only page that p leaves open.
func (p *Policy) HasOnlyHomePage() bool {
	return p.Compile() && !p.IsLetIn() && !p.IsShutOut() && !p.OpensPages(p.Blanket())
}
