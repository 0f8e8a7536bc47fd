package lint

// These checks are about how lines are divided into groups.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/outline"
)

var groupChecks = []check{
	{
		code: MergedGroups, topic: AboutGroups, severity: Error, run: findMergedGroups,
		mistake: "Only an Allow or a Disallow ends a list of crawlers. A block with just a Crawl-delay or the like is part of the next group, so its crawlers obey rules that were written for others. So does a bare `User-agent: *` above a ban. It is a warning if those are the `*` rules, or all Allow.",
		advice:  "End the block with the rules that it is to obey, which are usually a copy of those for `*`. An empty `Disallow:` would open all that `*` closes.",
	},
	{
		code: EmptyGroup, topic: AboutGroups, severity: Warning, run: findEmptyGroup,
		mistake: "The file ends with crawlers' names and nothing under them. Those crawlers may fetch everything, whatever `*` says.",
		advice:  "Remove the lines, and the crawlers obey `*`. Or add their rules: `Disallow: /` shuts them out of the site.",
	},
	{
		code: OutsideGroup, topic: AboutGroups, severity: Error, run: findOutsideGroups,
		mistake: "A rule or a delay stands above every User-agent line, so no crawler obeys it.",
		advice:  "Move it below the User-agent line that it was meant for, or put `User-agent: *` above it.",
	},
	{
		code: BlankLine, topic: AboutGroups, severity: Note, onRequest: true, run: findBlankLines,
		mistake: "A blank line stands inside a group. Older crawlers end the group there, and miss the rules below.",
		advice:  "Remove the blank line.",
	},
}

// blocksOf splits a group's User-agent lines into blocks. A block is a sequence of User-agent lines
// that looks to a reader like the start of a group, usually because another record comes before it.
func blocksOf(group []robots.Directive) (blocks [][]robots.Directive) {
	if startsWithBareEveryone(group) {
		blocks, group = append(blocks, group[:1]), group[1:]
	}
	open := false
	for _, d := range group {
		if outline.IsAgent(d) {
			if !open {
				blocks = append(blocks, nil)
			}
			blocks[len(blocks)-1] = append(blocks[len(blocks)-1], d)
		}
		if d.Kind != robots.KindComment && d.Kind != robots.KindIgnored {
			open = outline.IsAgent(d)
		}
	}
	return blocks
}

// startsWithBareEveryone reports whether only a blank line separates "User-agent: *" from another
// crawler's ban. In other lists of agents, blank lines are there for ease of reading.
func startsWithBareEveryone(group []robots.Directive) bool {
	rule := slices.IndexFunc(group, outline.IsRule)
	if rule < 0 || group[0].Value != agent.Everyone || group[rule].Kind != robots.KindDisallow || !isWholeSite(group[rule].Value) {
		return false
	}
	next := 1 + slices.IndexFunc(group[1:], outline.IsAgent)
	isDoubleSpaced := group[rule].Line > group[rule-1].Line+1
	return next > 0 && group[next].Line > group[0].Line+next && !isDoubleSpaced
}

// findMergedGroups reports the blocks that look like separate groups, but share the rules of their
// group's last block.
func findMergedGroups(p *pass) (findings []Finding) {
	for _, g := range p.Groups {
		if blocks := blocksOf(g.Lines); len(blocks) > 1 && len(g.Entries) > 0 {
			if f := p.mergedGroup(g, blocks); f.Message != "" {
				findings = append(findings, f)
			}
		}
	}
	return findings
}

func (p *pass) mergedGroup(g *outline.Group, blocks [][]robots.Directive) Finding {
	last := blocks[len(blocks)-1]
	meant := map[string]bool{}
	for _, d := range last {
		for _, name := range outline.Names(d.Value) {
			meant[agent.Fold(name)] = true
		}
	}
	above := g.Lines[:slices.Index(g.Lines, last[0])]
	d, name, ok := firstName(above, func(name string) bool { return !meant[agent.Fold(name)] })
	if !ok {
		return Finding{}
	}
	subject := "this block has no rule, so it takes"
	if len(blocks) > 2 {
		subject = fmt.Sprintf("this block is one of %d with no rule, which take", len(blocks)-1)
	}
	f := findingAt(d, "%s on those for %s on line %d; only a rule ends a list of agents", subject, quote(last[0].Value), last[0].Line)
	// Sharing the rules for "*", or only Allow rules, is seldom against the owner's wish.
	if meant[agent.Everyone] || isExplicitlyOpen(g) {
		f.Severity = Warning
	}
	for url := range p.Named(name).Policy.Blocks(g.Entries) {
		f = f.withExample(name, url, false)
		break
	}
	rules, ok := p.rulesMeantFor(above, meant)
	if !ok {
		return f.withoutFix("it is not clear which rules these crawlers were meant to obey")
	} else if isExplicitlyOpen(g) && rules[0] != emptyRule {
		return f.withoutFix(whyExplicitlyOpen)
	}
	lines := g.Lines
	for _, next := range blocks[1:] {
		end := slices.Index(lines, next[0])
		f.Patch, lines = append(f.Patch, insertionAfter(endOfRecords(lines[:end]), rules...)), lines[end:]
	}
	return f
}

// rulesMeantFor returns the rules with which to end some blocks of a group. Agents that have rules
// elsewhere need none, and the others were meant to obey the rules for "*". It reports false if the
// blocks have both kinds of agent, or if "*" is shut out.
func (p *pass) rulesMeantFor(blocks []robots.Directive, inLastBlock map[string]bool) ([]string, bool) {
	group := blocks[0].Group
	hasRules := func(name string) bool {
		return inLastBlock[agent.Fold(name)] || p.Named(name).Policy.HasRuleOutside(group)
	}
	_, _, someHave := firstName(blocks, func(name string) bool { return name != agent.Everyone && hasRules(name) })
	_, _, someLack := firstName(blocks, func(name string) bool { return name != agent.Everyone && !hasRules(name) })
	if !someLack {
		return []string{emptyRule}, true
	}
	if inLastBlock[agent.Everyone] {
		group = 0 // This group's rules are for "*", so they are copied too.
	}
	rules, ok := p.everyonesRules(group)
	if rules == nil {
		return []string{emptyRule}, ok && !someHave
	}
	return rules, !someHave && p.Everyone().Policy.IsLetIn()
}

func findEmptyGroup(p *pass) []Finding {
	var names []string
	line := 0
	for _, own := range p.Crawlers[1:] {
		// A line such as "User-agent: a Disallow: /" has a finding that says more.
		if fault := p.faults[own.Line]; own.Within == "" && p.isInEmptyGroup(own) && !strings.Contains(own.Name, ":") && fault != Template && fault != JoinedLines {
			names, line = append(names, quote(own.Name)), cmp.Or(line, own.Line)
		}
	}
	// A list that ends in "*" says that all crawlers are welcome.
	if names == nil || p.Everyone().Policy.Has(p.At(line).Group) {
		return nil
	}
	return []Finding{findingAt(p.At(line), "no rule follows, so %s may fetch everything, whatever the rules for * say", joinNames(names))}
}

func findOutsideGroups(p *pass) (findings []Finding) {
	patch, why := p.groupLooseLines(p.Above.Lines)
	for _, d := range p.Above.Lines {
		if needsGroup(d) && d.Value != "" {
			findings = append(findings, findingAt(d, "the line applies to no crawler, as no User-agent line stands above it").withoutFix(why).patchedBy(patch...))
		}
	}
	return findings
}

// groupLooseLines returns a patch that puts the lines above every group into a group for "*". If
// that is not safe, it returns the reason instead.
func (p *pass) groupLooseLines(lines []robots.Directive) (_ Patch, why string) {
	first, hasRule := slices.IndexFunc(lines, needsGroup), slices.ContainsFunc(lines, outline.IsRule)
	mayNameCrawler := func(d robots.Directive) bool { return !isStandard(d) && !needsGroup(d) && d.Kind != robots.KindComment }
	switch {
	case first < 0 || slices.ContainsFunc(lines, mayNameCrawler):
		return nil, "a line above it may be meant to name a crawler"
	case slices.ContainsFunc(lines, func(d robots.Directive) bool { return outline.IsRule(d) && isWholeSite(d.Value) }):
		return nil, "it would close or open the whole site"
	case hasRule && isExplicitlyOpen(p.Everyone().Policy.Groups...):
		return nil, whyExplicitlyOpen
	}
	patch := Patch{{lines[first].Line, 1, []string{everyoneLine, lines[first].Text}}}
	if !hasRule { // The new group must not merge with the next.
		patch = append(patch, insertionAfter(endOfRecords(lines), emptyRule))
	}
	return patch, ""
}

// findBlankLines notes the first blank line inside each group.
func findBlankLines(p *pass) (findings []Finding) {
	for _, g := range p.Groups {
		blank, blanks, last := 0, 0, g.Lines[0]
		for i, d := range g.Lines[1:] {
			if above := g.Lines[i].Line; blank == 0 && d.Line > above+1 {
				blank, blanks = above+1, d.Line-above-1
			}
			if blank != 0 && (needsGroup(d) || outline.IsAgent(d) && outline.IsAgent(last)) {
				findings = append(findings, findingAt(d, "this line is in the group of line %d, which older crawlers end at the blank line %d", d.Group, blank).
					patchedBy(Splice{Line: blank, Remove: blanks}))
				break
			}
			if outline.IsAgent(d) {
				blank = 0
			}
			if d.Kind != robots.KindComment {
				last = d
			}
		}
	}
	return findings
}
