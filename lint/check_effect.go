package lint

// Faults in what the rules add up to.

import (
	"slices"

	"github.com/robots/robots/lint/internal/analysis"
)

// A defeat is a rule that outranks another wherever that one matches, for one policy.
type defeat struct {
	by     *analysis.Entry
	policy *analysis.Policy
}

// effects say what the rules do, for all the crawlers that obey them.
type effects struct {
	decides   map[int]bool // The key is the rule's line.
	defeats   map[*analysis.Entry]defeat
	unchecked map[*analysis.Group]bool // The budget ran out before some policy that has these.
}

func findEffects(crawlers []*analysis.Crawler) effects {
	found := effects{map[int]bool{}, map[*analysis.Entry]defeat{}, map[*analysis.Group]bool{}}
	done := map[*analysis.Policy]bool{}
	for _, crawler := range crawlers {
		if !done[crawler.Policy] {
			done[crawler.Policy] = true
			found.add(crawler.Policy)
		}
	}
	return found
}

func (found effects) add(p *analysis.Policy) {
	if !p.Compile() {
		for _, g := range p.Groups {
			found.unchecked[g] = true
		}
		return
	}
	for _, e := range p.Entries() {
		if found.decides[e.Line] {
			continue
		}
		if by := p.Strongest(e); by.Line == e.Line {
			found.decides[e.Line] = true
		} else if _, ok := found.defeats[e]; !ok {
			found.defeats[e] = defeat{by, p}
		}
	}
}

// checkEffect reports the rules that decide nothing for any crawler that obeys them.
func (c *checker) checkEffect() {
	found := findEffects(c.outline.Crawlers)
	for _, d := range c.lines {
		if g := c.outline.Groups[d.Line]; g != nil && !found.unchecked[g] {
			c.reportIdleRules(g, found)
		}
	}
}

func (c *checker) reportIdleRules(g *analysis.Group, found effects) {
	// Each removal must be safe along with the others, so one rule has to stay.
	keepOne := !slices.ContainsFunc(g.Entries, func(e *analysis.Entry) bool { return found.decides[e.Line] })
	for i, e := range g.Entries {
		how, isDefeated := found.defeats[e]
		isSecondShape := i > 0 && g.Entries[i-1].Line == e.Line
		if !isDefeated || found.decides[e.Line] || isSecondShape {
			continue
		}
		if how.by.Allow != e.Allow {
			c.reportDefeat(e, how)
		} else {
			c.reportRepeat(e, how.by, keepOne)
			keepOne = false
		}
	}
}

// reportRepeat notes a rule that another makes needless. A group that lost its
// last rule would merge with the next, so that one is only emptied.
func (c *checker) reportRepeat(e, by *analysis.Entry, keep bool) {
	format := "the rule never decides: the one on line %d matches all that it does"
	if by.Repeats(e) {
		format = "the rule never decides: line %d says the same"
	}
	if f := c.report(c.at(e.Line), Note, NoEffect, format, by.Line); keep {
		f.Fix = emptyRule
	} else {
		f.Patch = Patch{removal(e.Line)}
	}
}

// reportDefeat reports a rule that one with the opposite verdict always beats.
func (c *checker) reportDefeat(e *analysis.Entry, how defeat) {
	d, by, why := c.at(e.Line), how.by, "is longer"
	if by.Ties(e) {
		why = "is as long, and Allow wins a tie"
	}
	var f *Finding
	switch {
	case e.Allow:
		f = c.report(d, Warning, NoEffect, "the rule opens nothing: the Disallow on line %d matches all that it does and %s", by.Line, why)
	case e.MatchesAll():
		f = c.report(d, Error, Overridden, "the rule does not close the site, which stays open: the Allow on line %d matches all of it and %s", by.Line, why)
	default:
		f = c.report(d, Warning, Overridden, "%s stays open: the Allow on line %d matches all of it and %s", quote(e.Pattern), by.Line, why)
	}
	url := e.Example()
	if decision, ok := how.policy.Judge(url); ok && decision.Allowed != e.Allow {
		f.Agent, f.URL = how.policy.Agent, url
	}
}
