package audit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/lint"
)

// An Extent says how much of a site a crawler may fetch, apart from robots.txt.
type Extent struct {
	Reach Reach  `json:"reach"`
	Rule  string `json:"rule,omitempty"` // the rule for "/" or, if partly open, the first that blocks something
	Line  int    `json:"line,omitempty"`
	Rules int    `json:"rules"` // how many the crawler has in all
}

// OtherRules returns what to say after Rule if it is not the whole story, such as " and 3 more".
func (e Extent) OtherRules() string {
	if e.Reach != PartlyOpen || e.Rules <= 1 {
		return ""
	}
	return fmt.Sprintf(" and %d more", e.Rules-1)
}

// A Reach is an extent in a word or two.
type Reach string

// Open and Blocked are proved. What cannot be is PartlyOpen.
const (
	Open       Reach = "open"
	PartlyOpen Reach = "partly open"
	Blocked    Reach = "blocked"
)

// mostExamples is how many rules are tried for an example before a proof is sought.
const mostExamples = 100

// longProof is the number of rules from which a proof may use all its steps.
const longProof = 500

var withoutWildcards = strings.NewReplacer("*", "", "$", "")

// extentOf also returns a text that is the same for groups that fare alike.
func extentOf(group *robots.Group, rules []robots.Rule, work *int) (Extent, string) {
	home := group.Explain("/")
	someAllowed, blocker := home.Allowed, robots.Rule{}
	if !home.Allowed {
		blocker = home.Rule
	}
	text := []byte("User-agent: *\n")
	for i, rule := range rules {
		text = append(append(text, rule.String()...), '\n')
		if i >= mostExamples {
			continue
		}
		d := group.Explain("/" + strings.TrimPrefix(withoutWildcards.Replace(rule.Canonical()), "/"))
		if someAllowed = someAllowed || d.Allowed && d.Reason != robots.RobotsTxt; !d.Allowed && blocker.Line == 0 {
			blocker = d.Rule
		}
	}
	provedSameAs := func(other string) bool {
		*work += min(len(rules), longProof) * min(len(rules), longProof) // A proof is quadratic, up to its own budget.
		return lint.Diff([]byte(other), text).Same()
	}
	has := func(allow bool) bool {
		return slices.ContainsFunc(rules, func(r robots.Rule) bool { return r.Allow == allow })
	}

	reach, decider := PartlyOpen, blocker
	switch {
	case blocker.Line == 0 && (!has(false) || provedSameAs("")):
		reach, decider = Open, home.Rule
	case !someAllowed && (!has(true) && home.Rule.Canonical() == "/" || provedSameAs("User-agent: *\nDisallow: /")):
		reach = Blocked
	case blocker.Line == 0: // No example was found, so the first Disallow has to do.
		decider = rules[slices.IndexFunc(rules, func(r robots.Rule) bool { return !r.Allow })]
	}
	extent := Extent{Reach: reach, Line: decider.Line, Rules: len(rules)}
	if decider.Line > 0 {
		extent.Rule = decider.String()
	}
	if reach == PartlyOpen {
		return extent, string(text)
	}
	return extent, string(reach) + extent.Rule
}
