package outline

import (
	"iter"
	"slices"
	"strings"

	"github.com/robots/robots"
)

// A Policy is the rules of all the groups that some crawlers obey.
type Policy struct {
	Groups []*Group
	budget *Budget

	// Compile sets these.
	entries       []*Entry
	set           *ruleSet
	wildcards     int // the number of rules that the matcher may have to try on any URL
	repeatedStars int // an upper bound on the stars that are next to another star

	matcher *robots.Group // Matcher sets this.
}

// Compile prepares the policy for questions, and reports whether the budget allowed that.
func (p *Policy) Compile() bool {
	if p.set != nil || p.budget.Exhausted() {
		return p.set != nil
	}
	for _, g := range p.Groups {
		p.entries = append(p.entries, g.Entries...)
	}
	p.budget.Spend(len(p.Groups) + compileCost)
	for _, e := range p.entries {
		p.budget.Spend(compileCost + len(e.Pattern))
		if !e.plain {
			p.wildcards++
		}
		p.repeatedStars += 2 * strings.Count(e.Pattern, "**")
	}
	p.set = newRuleSet(p.entries, p.budget)
	return true
}

// Judge asks the matcher about url. It reports false if the budget does not
// allow that, or if the matcher refuses url.
func (p *Policy) Judge(url string) (robots.Decision, bool) {
	if !p.Compile() || len(url) > robots.MaxURLSize {
		return robots.Decision{}, false
	}
	if !p.budget.Spend(exampleCost + len(url) + p.repeatedStars/bytesPerStep + p.wildcards*(1+len(url)/bytesPerStep)) {
		return robots.Decision{}, false
	}
	decision := p.Matcher().Explain(url)
	return decision, !decision.Reason.Refused()
}

// Matcher returns the policy's rules as a Group. Asking it about URLs spends no budget.
func (p *Policy) Matcher() *robots.Group {
	if p.matcher == nil {
		var rules []robots.Rule
		for _, g := range p.Groups {
			for _, e := range g.Entries {
				rules = appendNew(rules, e.Rule)
			}
		}
		p.matcher = robots.NewGroup(rules)
	}
	return p.matcher
}

// Size returns about how many rules p has.
func (p *Policy) Size() (rules int) {
	for _, g := range p.Groups {
		rules += len(g.Entries)
	}
	return rules
}

// Entries returns the rules of a compiled policy, in file order.
func (p *Policy) Entries() []*Entry { return p.entries }

// Strongest returns the highest-ranking rule that matches every URL that e matches. The policy must
// be compiled.
func (p *Policy) Strongest(e *Entry) *Entry { return p.set.strongest(e.shape) }

// DefaultRule returns the rule that decides the URLs that no narrower rule matches, such as
// "Disallow: /". If there is none, it returns an Allow on line 0. The policy must be compiled.
func (p *Policy) DefaultRule() *Entry { return p.set.find(everything) }

// Has reports whether p has the group that starts on a line.
func (p *Policy) Has(line int) bool {
	_, ok := searchGroups(p.Groups, line)
	return ok
}

// HasRuleOutside reports whether p has a rule, even an empty one, outside the group that starts on
// line.
func (p *Policy) HasRuleOutside(line int) bool {
	return slices.ContainsFunc(p.Groups, func(g *Group) bool { return g.HasRule && g.Line != line })
}

// Blocks yields an example URL and a line number for each Disallow among entries. It skips a
// Disallow if another rule of p decides the example.
func (p *Policy) Blocks(entries []*Entry) iter.Seq2[string, int] {
	return func(yield func(url string, line int) bool) {
		for _, e := range entries {
			if !p.budget.spendOnText(string(e.shape)) {
				return
			}
			if !e.Allow {
				url := e.Example()
				if decision, _ := p.Judge(url); decision.Rule.Line == e.Line && !yield(url, e.Line) {
					return
				}
			}
		}
	}
}
