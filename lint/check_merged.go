package lint

// Only a rule ends a list of agents, so a block with just a Crawl-delay looks like
// a group of its own and is part of the next.

import (
	"fmt"
	"slices"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/lint/internal/analysis"
)

// blocksOf returns the stretches of User-agent lines in a group that other records part.
func blocksOf(group []robots.Directive) (blocks [][]robots.Directive) {
	if startsWithBareEveryone(group) {
		blocks, group = append(blocks, group[:1]), group[1:]
	}
	open := false
	for _, d := range group {
		if isAgent(d) {
			if !open {
				blocks = append(blocks, nil)
			}
			blocks[len(blocks)-1] = append(blocks[len(blocks)-1], d)
		}
		if d.Kind != robots.KindComment && d.Kind != robots.KindIgnored {
			open = isAgent(d)
		}
	}
	return blocks
}

// startsWithBareEveryone reports whether only a blank line parts "User-agent: *" from
// another crawler's ban. In other lists, blank lines are there for ease of reading.
func startsWithBareEveryone(group []robots.Directive) bool {
	rule := slices.IndexFunc(group, isRule)
	if rule < 0 || group[0].Value != agent.Everyone || group[rule].Kind != robots.KindDisallow || !isWholeSite(group[rule].Value) {
		return false
	}
	next := 1 + slices.IndexFunc(group[1:], isAgent)
	isDoubleSpaced := group[rule].Line > group[rule-1].Line+1
	return next > 0 && group[next].Line > group[0].Line+next && !isDoubleSpaced
}

// checkMerged reports the blocks of a group that look closed but take on the last one's rules.
func (c *checker) checkMerged(group []robots.Directive) {
	blocks, entries := blocksOf(group), c.outline.Groups[group[0].Group].Entries
	if len(blocks) < 2 || len(entries) == 0 {
		return
	}
	last := blocks[len(blocks)-1]
	meant := map[string]bool{}
	for _, d := range last {
		for _, name := range analysis.Names(d.Value) {
			meant[agent.Fold(name)] = true
		}
	}
	// To take on the rules for everyone, or only Allow rules, is seldom against the owner's wish.
	severity := Warning
	if !meant[agent.Everyone] && slices.ContainsFunc(entries, func(e *analysis.Entry) bool { return !e.Allow }) {
		severity = Error
	}
	above := group[:slices.Index(group, last[0])]
	d, name, ok := firstName(above, func(name string) bool { return !meant[agent.Fold(name)] })
	if !ok {
		return
	}
	subject := "this block has no rule, so it takes"
	if len(blocks) > 2 {
		subject = fmt.Sprintf("this block is one of %d with no rule, which take", len(blocks)-1)
	}
	f := c.report(d, severity, MergedGroups, "%s on those for %s on line %d; only a rule ends a list of agents", subject, quote(last[0].Value), last[0].Line)
	if rules, ok := c.rulesMeantFor(above, meant); ok {
		for _, next := range blocks[1:] {
			end := slices.Index(group, next[0])
			f.Patch, group = append(f.Patch, insertionAfter(endOfRecords(group[:end]), rules...)), group[end:]
		}
	}
	for url := range c.outline.Lookup(name).Policy.Blocks(entries) {
		f.Agent, f.URL = name, url
		break
	}
}

// rulesMeantFor returns the rules with which to end some blocks of a group. Agents
// that have rules elsewhere need none, and the others were meant to obey those for
// "*". It reports false if the blocks have both sorts, or those rules would do harm.
func (c *checker) rulesMeantFor(blocks []robots.Directive, inLastBlock map[string]bool) ([]string, bool) {
	group := blocks[0].Group
	hasRules := func(name string) bool {
		return inLastBlock[agent.Fold(name)] || c.outline.Named(name).Policy.HasRuleOutside(group)
	}
	_, _, someHave := firstName(blocks, func(name string) bool { return name != agent.Everyone && hasRules(name) })
	_, _, someLack := firstName(blocks, func(name string) bool { return name != agent.Everyone && !hasRules(name) })
	if !someLack {
		return []string{emptyRule}, true
	}
	if inLastBlock[agent.Everyone] {
		group = 0 // This group's rules are for "*", so they are copied too.
	}
	rules, ok := c.everyonesRules(group)
	if rules == nil {
		return []string{emptyRule}, ok && !someHave
	}
	if someHave || !isLetIn(c.outline.Everyone().Policy) {
		return nil, false
	}
	// Agents that are merged with "*" obey its rules already.
	_, _, hurt := firstName(blocks, c.isHurtByEveryonesRules)
	return rules, !hurt || group == 0
}

// firstName returns the first wanted name among some lines, and its line.
func firstName(lines []robots.Directive, wanted func(name string) bool) (robots.Directive, string, bool) {
	for _, d := range lines {
		if !isAgent(d) {
			continue
		}
		for _, name := range analysis.Names(d.Value) {
			if wanted(name) {
				return d, name, true
			}
		}
	}
	return robots.Directive{}, "", false
}
