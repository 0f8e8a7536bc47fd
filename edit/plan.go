package edit

// A group that names only targets is edited in place. A target that shares a group with other
// crawlers, or falls back to a group such as the one for "*", gets a new group at the end of the
// file. The new group has a copy of the rules that the target obeyed. For example, to block /b for
// GPTBot:
//
//	User-agent: Bingbot           User-agent: Bingbot
//	User-agent: GPTBot     ->     Disallow: /a
//	Disallow: /a
//	                              User-agent: GPTBot
//	                              Disallow: /a
//	                              Disallow: /b

import (
	"fmt"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/outline"
	"github.com/robots/robots/lint"
)

// A planner works out the lines to remove and to add.
type planner struct {
	*goal
	file     *outline.Outline
	maySplit bool

	removed  map[int]bool
	added    map[*outline.Group][]string // the new lines for each group that is edited in place
	isOwn    map[*outline.Group]bool     // whether a group names only targets
	bodies   []string                    // the text of each new group, without its User-agent lines
	agentsOf map[string][]string         // the User-agent lines for each of the bodies
}

// plan returns a patch that should meet the goal. If maySplit is false, a target stays in the
// groups that it shares with other crawlers.
func plan(file *outline.Outline, src []byte, g *goal, maySplit bool) lint.Patch {
	p := &planner{
		goal: g, file: file, maySplit: maySplit,
		removed: map[int]bool{}, added: map[*outline.Group][]string{}, isOwn: map[*outline.Group]bool{}, agentsOf: map[string][]string{},
	}
	for _, group := range file.Groups {
		p.isOwn[group] = !slices.ContainsFunc(group.Lines, func(d robots.Directive) bool { return outline.IsAgent(d) && !p.namesOnlyTargets(d) })
	}
	type class struct {
		policy  *outline.Policy
		runs    string
		isNamed bool
		leaves  int
	}
	bodyOf := map[class]string{} // Crawlers of the same class need the same edit, so it is planned once.
	for _, name := range g.names {
		c, own := file.Lookup(name), file.Named(name)
		if g.fallsBackToTarget(name, file) {
			continue
		}
		key := class{policy: c.Policy, isNamed: own != nil && own.Line > 0}
		for _, run := range c.Runs {
			key.runs += fmt.Sprint(run.Start, " ")
		}
		leaves := p.groupsToLeave(c, key.isNamed)
		key.leaves = len(leaves)
		body, ok := bodyOf[key]
		if !ok {
			body = p.planFor(c, leaves, key.isNamed)
			bodyOf[key] = body
		}
		if body != "" {
			p.addToNewGroup(name, body, c, leaves, key.isNamed)
		}
	}
	return p.patch(src)
}

func (p *planner) namesOnlyTargets(d robots.Directive) bool {
	return !slices.ContainsFunc(outline.Names(d.Value), func(name string) bool { return !p.isTarget(name) })
}

// groupsToLeave returns the groups that c will no longer obey. If c shares a User-agent line with
// another crawler, it stays in all its groups.
func (p *planner) groupsToLeave(c *outline.Crawler, isNamed bool) (groups []*outline.Group) {
	for _, line := range c.Lines {
		d := p.file.At(line)
		if group := p.file.GroupOf(d); isNamed && !p.isOwn[group] && (!p.maySplit || len(outline.Names(d.Value)) > 1 || !p.namesOnlyTargets(d)) {
			return nil
		} else if !isNamed || !p.isOwn[group] {
			groups = append(groups, group)
		}
	}
	return slices.Compact(groups)
}

// planFor plans the edits to c's own groups. If c needs a new group, it returns that group's body.
func (p *planner) planFor(c *outline.Crawler, leaves []*outline.Group, isNamed bool) (body string) {
	if p.isMet(c.Policy) {
		return ""
	}
	var kept []robots.Rule
	var lines []string
	var destination *outline.Group // the last group that can take new rules
	for _, group := range c.Policy.Groups {
		isLeaving := slices.Contains(leaves, group)
		isEdited := !isLeaving && p.isOwn[group]
		if isLeaving {
			lines = append(lines, recordsIn(group, c)...)
		} else if isEdited && !wouldLookMerged(group) {
			destination = group
		}
		for _, rule := range p.rulesOf(group) {
			switch {
			case rule.isCovered && isEdited && rule.Allow != p.allow:
				p.removed[rule.Line] = true
			case rule.isCovered && isLeaving: // The new rule replaces this one, so it is not copied.
			case isLeaving:
				kept, lines = append(kept, rule.Rule), append(lines, copyOf(rule.Rule))
			default:
				kept = append(kept, rule.Rule)
			}
		}
	}
	additions := p.additions(c.Policy.With(kept...))
	if isNamed && leaves == nil && (destination != nil || additions == nil) {
		if destination != nil {
			p.added[destination] = append(p.added[destination], additions...)
		}
		return ""
	}
	lines = distinct(append(lines, additions...))
	if !slices.ContainsFunc(lines, startsAsRule) {
		lines = append(lines, p.openRule())
	}
	return strings.Join(lines, "\n")
}

func startsAsRule(line string) bool {
	return strings.HasPrefix(line, "Allow:") || strings.HasPrefix(line, "Disallow:")
}

// A coveredRule is a rule, and whether the goal's patterns match all that it does.
type coveredRule struct {
	robots.Rule
	isCovered bool
}

func (p *planner) rulesOf(group *outline.Group) (rules []coveredRule) {
	for _, e := range group.Entries {
		if last := len(rules) - 1; last >= 0 && rules[last].Line == e.Line {
			rules[last].isCovered = rules[last].isCovered && p.covers(e)
		} else {
			rules = append(rules, coveredRule{e.Rule, p.covers(e)})
		}
	}
	return rules
}

// recordsIn returns the delays and other records that a group has for c.
func recordsIn(group *outline.Group, c *outline.Crawler) (lines []string) {
	for _, d := range group.Lines {
		if d.Kind == robots.KindCrawlDelay && c.Owns(d) {
			lines = append(lines, d.Kind.String()+": "+d.Value)
		} else if d.Kind == robots.KindOther && c.Owns(d) {
			lines = append(lines, d.Key+": "+d.Value)
		}
	}
	return lines
}

// copyOf returns a rule as it was written, unless Google would read that differently.
func copyOf(rule robots.Rule) string {
	if strings.ContainsFunc(rule.Pattern, func(c rune) bool { return c <= ' ' || c > '~' }) {
		rule.Pattern = formatPattern(rule.Pattern)
	}
	return rule.String()
}

// wouldLookMerged reports whether a group has several runs and has rules, none of which blocks
// anything. Its runs look like separate groups, so a new Disallow would seem to apply only to the
// last run.
func wouldLookMerged(group *outline.Group) bool {
	return group.HasRule && group.Lines[len(group.Lines)-1].Run != group.Line &&
		!slices.ContainsFunc(group.Entries, func(e *outline.Entry) bool { return !e.Allow })
}

// addToNewGroup names a crawler in the new group with this body, and removes its User-agent lines
// from the groups that it leaves.
func (p *planner) addToNewGroup(name, body string, c *outline.Crawler, leaves []*outline.Group, isNamed bool) {
	if p.agentsOf[body] == nil {
		p.bodies = append(p.bodies, body)
	}
	p.agentsOf[body] = append(p.agentsOf[body], robots.KindUserAgent.String()+": "+name)
	for _, line := range c.Lines {
		if isNamed && slices.Contains(leaves, p.file.GroupOf(p.file.At(line))) {
			p.removed[line] = true
		}
	}
}

// distinct removes repeated lines, and keeps the first of each.
func distinct(lines []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(lines, func(line string) bool {
		isRepeat := seen[line]
		seen[line] = true
		return isRepeat
	})
}
