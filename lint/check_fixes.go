package lint

import (
	"slices"
	"strings"

	"github.com/robots/robots"
)

// What the checks share to make their fixes, and the limits on those.

func removal(line int) Splice { return Splice{Line: line, Remove: 1} }

func insertionAfter(line int, lines ...string) Splice { return Splice{Line: line + 1, Insert: lines} }

// emptyRule ends a list of agents, and blocks nothing.
const emptyRule = "Disallow:"

// maxPatchBytes bounds the text of all patches, since many may copy the same rules.
const maxPatchBytes = 4 * robots.MaxSize

// completePatches gives each Fix its Patch. It withdraws a fix that would push
// rules over the size limit, or pull in some that are beyond it.
func (c *checker) completePatches(findings []Finding) {
	total := 0
	for i := range findings {
		f := &findings[i]
		if f.Fix != "" {
			f.Patch = Patch{{f.Line, 1, strings.Split(f.Fix, "\n")}}
		}
		slices.SortStableFunc(f.Patch, func(a, b Splice) int { return a.Line - b.Line })
		added := 0
		for _, s := range f.Patch {
			for _, line := range s.Insert {
				added += len(line) + len("\r\n")
			}
		}
		total += added
		if f.Fix != "" {
			added -= len(f.Source)
		}
		if total > maxPatchBytes || len(c.src)+max(added, 0) > robots.MaxSize {
			f.Fix, f.Patch = "", nil
		}
	}
}

// maxCopied is the most lines that a fix repeats elsewhere in the file.
const maxCopied = 500

// everyonesRules returns the rules for "*", apart from those of one group, as lines
// to copy. It reports false if they are too many.
func (c *checker) everyonesRules(exceptGroup int) (lines []string, ok bool) {
	everyone := c.outline.Everyone().Policy
	if !everyone.Compile() || len(everyone.Entries()) > maxCopied {
		return nil, false
	}
	if !everyone.Has(exceptGroup) {
		exceptGroup = 0
	}
	if _, done := c.copies[exceptGroup]; !done {
		for _, e := range everyone.Entries() {
			if c.at(e.Line).Group != exceptGroup {
				lines = append(lines, e.Rule.String())
			}
		}
		c.copies[exceptGroup] = slices.Clip(slices.Compact(lines))
	}
	return c.copies[exceptGroup], true
}

// endOfRecords returns the last of some lines of a group that is an agent or speaks to one.
func endOfRecords(lines []robots.Directive) int {
	for _, d := range slices.Backward(lines) {
		if isAgent(d) || needsGroup(d) {
			return d.Line
		}
	}
	return lines[0].Line
}
