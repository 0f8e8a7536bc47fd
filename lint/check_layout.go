package lint

// Faults in how lines fall into groups.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/lint/internal/analysis"
)

func (c *checker) checkLayout() {
	c.checkOutside(c.groups[0])
	for _, d := range c.lines {
		if d.Line == d.Group {
			c.checkMerged(c.groups[d.Line])
			c.checkBlankLines(c.groups[d.Line])
		}
	}
	c.checkEmptyGroup()
}

func (c *checker) checkOutside(lines []robots.Directive) {
	patch := c.adoption(lines)
	for _, d := range lines {
		if needsGroup(d) && d.Value != "" {
			c.report(d, Error, OutsideGroup, "the line applies to no crawler, as no User-agent line stands above it").Patch = patch
		}
	}
}

// adoption makes a "*" group of the lines above every group. It returns nil if they
// may be meant for another crawler, or would close or open the whole site.
func (c *checker) adoption(lines []robots.Directive) Patch {
	first := slices.IndexFunc(lines, needsGroup)
	mayNameCrawler := func(d robots.Directive) bool { return !isStandard(d) && !needsGroup(d) && d.Kind != robots.KindComment }
	isForWholeSite := func(d robots.Directive) bool { return isRule(d) && isWholeSite(d.Value) }
	if first < 0 || slices.ContainsFunc(lines, mayNameCrawler) || slices.ContainsFunc(lines, isForWholeSite) {
		return nil
	}
	patch := Patch{{lines[first].Line, 1, []string{everyoneLine, lines[first].Text}}}
	if !slices.ContainsFunc(lines, isRule) { // The new group must not merge with the next.
		patch = append(patch, insertionAfter(endOfRecords(lines), emptyRule))
	}
	return patch
}

// isUnaddressed reports whether a crawler is named only at the end of the file,
// with no record after it.
func (c *checker) isUnaddressed(own *analysis.Crawler) bool {
	return own.Line >= c.bareRun && c.bareRun != 0 && !c.outline.File.Truncated()
}

func (c *checker) checkEmptyGroup() {
	var names []string
	line := 0
	for _, own := range c.outline.Crawlers[1:] {
		// A line such as "User-agent: a Disallow: /" has a finding that says more.
		if own.Within == "" && c.isUnaddressed(own) && !strings.Contains(own.Name, ":") && !c.garbled[own.Line] {
			names, line = append(names, own.Name), cmp.Or(line, own.Line)
		}
	}
	// A list that ends in "*" says that all crawlers are welcome.
	if names == nil || c.outline.Everyone().Policy.Has(c.at(line).Group) {
		return
	}
	for i, name := range names[:min(len(names), mostNames)] {
		names[i] = quote(name)
	}
	c.report(c.at(line), Warning, EmptyGroup, "no rule follows, so %s may fetch everything, whatever the rules for * say", inWords(names))
}

// checkBlankLines notes the first blank line that parts a group's own lines.
func (c *checker) checkBlankLines(group []robots.Directive) {
	blank, blanks, last := 0, 0, group[0]
	for i, d := range group[1:] {
		if above := group[i].Line; blank == 0 && d.Line > above+1 {
			blank, blanks = above+1, d.Line-above-1
		}
		if blank != 0 && (needsGroup(d) || isAgent(d) && isAgent(last)) {
			c.report(d, Note, BlankLine, "this line is in the group of line %d, which older crawlers end at the blank line %d", d.Group, blank).
				Patch = Patch{{Line: blank, Remove: blanks}}
			return
		}
		if isAgent(d) {
			blank = 0
		}
		if d.Kind != robots.KindComment {
			last = d
		}
	}
}
