package lint

// Faults in Content-Signal and Content-Usage lines. Owners mean them for the whole
// site, but like rules they speak only to the agents above them.

import (
	"regexp"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/crawlers"
	"github.com/robots/robots/ext"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/lint/internal/analysis"
)

func isPreference(d robots.Directive) bool {
	return d.Kind == robots.KindOther && ext.Labels(d.Key) != nil
}

func (c *checker) checkPreferences() {
	stated := map[*analysis.Group][]robots.Directive{}
	for _, d := range c.lines {
		if isPreference(d) {
			g := c.outline.Groups[d.Group] // This is nil above every group.
			stated[g] = append(stated[g], d)
		}
	}
	if len(stated) == 0 {
		return
	}
	statedTo := func(own *analysis.Crawler) (lines []robots.Directive) {
		for _, g := range own.Policy.Groups {
			lines = append(lines, stated[g]...)
		}
		return lines
	}
	spread := c.spreader()
	for _, d := range stated[nil] {
		c.report(d, Warning, MisplacedPreference, "above every group, the line speaks to no crawler; put it in each group that it is meant for").
			Patch = spread(d)
	}
	general := statedTo(c.outline.Everyone())
	c.checkLastGroup(general, spread)
	if general == nil {
		return
	}
	for _, own := range c.namedFetchers(crawlers.AI) {
		if statedTo(own) == nil && mayFetchSome(own.Policy) && !c.isUnaddressed(own) {
			c.reportMissed(own, general)
		}
	}
}

var saysNo = regexp.MustCompile(`(?i)=\W*no?\b`)

func (c *checker) reportMissed(own *analysis.Crawler, general []robots.Directive) {
	severity := Note // To miss a yes costs nothing.
	var lines []string
	for _, d := range general[:min(len(general), maxCopied)] {
		lines = append(lines, record(d.Key, d.Value, ""))
		if saysNo.MatchString(d.Value) {
			severity = Warning
		}
	}
	f := c.report(c.at(own.Line), severity, MisplacedPreference,
		"%s has a group of its own, so the %s for * on line %d does not speak to it; repeat that here", own.Name, general[0].Key, general[0].Line)
	if len(lines) == len(general) {
		f.Patch = Patch{insertionAfter(own.RunEnd, lines...)}
	}
}

// checkLastGroup reports the preferences that were added at the end of the file for
// the whole site, and fell into a named crawler's group. General has those for "*".
func (c *checker) checkLastGroup(general []robots.Directive, spread func(robots.Directive) Patch) {
	last := c.lines[len(c.lines)-1].Group
	if last == 0 {
		return
	}
	group := c.groups[last]
	stray, areApart := setApart(group), true
	if stray == nil && c.endsWithLonePreference(group) {
		stray, areApart = group[len(group)-1:], false
	}
	isGeneral := map[string]bool{}
	for _, d := range general {
		isGeneral[ascii.ToLower(d.Key)] = true
	}
	for _, d := range stray {
		if isGeneral[ascii.ToLower(d.Key)] {
			continue
		}
		f := c.report(d, Warning, MisplacedPreference, "the line speaks only to %s on line %d, not to the whole site; put it in each group that it is meant for",
			quote(c.at(d.Run).Value), d.Run)
		if areApart { // Otherwise it may be for that crawler, and search=no must not spread.
			f.Patch = spread(d)
		}
	}
}

// endsWithLonePreference reports whether a group ends with the file's only preference,
// straight after a ban. A crawler that may fetch nothing has no use for it.
func (c *checker) endsWithLonePreference(group []robots.Directive) bool {
	end := len(group) - 1
	return slices.IndexFunc(c.lines, isPreference) == len(c.lines)-1 && len(c.outline.Groups) > 1 &&
		group[end-1].Kind == robots.KindDisallow && group[end-1].Value == "/" && len(c.outline.Groups[group[0].Line].Entries) == 1
}

// setApart returns the preferences that end a group, after a blank line or a Sitemap.
func setApart(group []robots.Directive) (stray []robots.Directive) {
	apart, hasRule := false, false
	for i, d := range group[1:] {
		afterBlank := d.Line > group[i].Line+1
		apart = apart || afterBlank || d.Kind == robots.KindSitemap
		switch {
		case needsGroup(d) && afterBlank && isAgent(group[i]):
			return nil // The file is double-spaced, so a blank line sets nothing apart.
		case isAgent(d) || needsGroup(d):
			apart, stray, hasRule = false, nil, hasRule || needsGroup(d)
		case apart && hasRule && isPreference(d):
			stray = append(stray, d)
		}
	}
	return stray
}

// runsLetIn returns the last User-agent line of a run for "*", and of one for each
// crawler that may fetch something.
func (c *checker) runsLetIn() (ends []int) {
	letIn := map[*analysis.Policy]bool{}
	for _, own := range c.outline.Crawlers {
		if _, ok := letIn[own.Policy]; !ok {
			letIn[own.Policy] = mayFetchSome(own.Policy)
		}
		if own.Line != 0 && (letIn[own.Policy] && !c.isUnaddressed(own) || own == c.outline.Everyone()) {
			ends = append(ends, own.RunEnd)
		}
	}
	slices.Sort(ends)
	return slices.Compact(ends)
}

// maxSpread is the most groups that a fix puts a preference into.
const maxSpread = 30

// spreader returns a function that moves a preference into the group of each
// crawler that is let in, and into a new "*" group if the file has none.
func (c *checker) spreader() func(robots.Directive) Patch {
	runs, lastRecord := c.runsLetIn(), map[int]int{}
	for _, d := range c.lines {
		if isInstruction(d) {
			lastRecord[d.Group] = d.Line
		}
	}
	return func(d robots.Directive) Patch {
		if len(runs) > maxSpread {
			return nil
		}
		patch, text := Patch{removal(d.Line)}, strings.TrimSpace(d.Text)
		if c.outline.Everyone().Line == 0 {
			// The new group must not take in records below it, nor agents above it that lack a rule.
			if d.Line != lastRecord[d.Group] || d.Group != 0 && !c.outline.Groups[d.Group].HasRule {
				return nil
			}
			patch[0].Insert = []string{everyoneLine, text, emptyRule}
		}
		for _, end := range runs {
			patch = append(patch, insertionAfter(end, text))
		}
		return patch
	}
}
