package lint

import (
	"slices"

	"github.com/robots/robots"
	"github.com/robots/robots/crawlers"
	"github.com/robots/robots/internal/outline"
)

// A pass holds what the checks know about one file. The checks do not modify it, so their order
// does not matter unless the budget, which they share, runs out.
type pass struct {
	*outline.Outline
	src      []byte
	response *Response // nil for a file that was not fetched
	host     string    // the host that serves the file, if that is known
	budget   *outline.Budget

	isText         bool // whether crawlers get the file as text, so that its lines are worth checking
	markup         int  // the first line that is HTML, or 0
	emptyGroupLine int  // the first of the User-agent lines that end the file with no record after them, or 0

	// A fault is the first problem that keeps a line from being read as it was meant, so a line has
	// at most one. faults maps a line to its fault, and linesByFault is the reverse.
	faults       map[int]Code
	linesByFault map[Code][]int
	readable     []*robots.Directive // the lines that are neither garbled nor comments

	shadowed []shadowedRule // the rules that never decide a verdict
}

func newPass(src []byte, response *Response) *pass {
	p := &pass{src: src, response: response, budget: outline.NewBudget(), faults: map[int]Code{}, linesByFault: map[Code][]int{}}
	p.Outline = outline.New(src, p.budget)
	if response != nil && isWebURL(response.URL) {
		p.host = hostOf(response.URL)
	}
	if i := slices.IndexFunc(p.Lines, isMarkup); i >= 0 {
		p.markup = p.Lines[i].Line
	}
	p.isText = p.isServed() && !p.isRichText() && !p.isWebPage() && !p.isBinary()
	if !p.isText {
		return p
	}
	for i, d := range p.Lines {
		if d.Line == d.Run {
			p.emptyGroupLine = d.Line
		} else if isInstruction(d) {
			p.emptyGroupLine = 0
		}
		// Markup has a single finding for the whole file, and \x1a is the DOS end-of-file mark.
		if p.markup != 0 && !isStandard(d) || d.Text == "\x1a" {
			continue
		}
		fault := garblingOf(d)
		if fault == "" && d.Kind != robots.KindComment {
			p.readable, fault = append(p.readable, &p.Lines[i]), pathFaultOf(d)
		}
		if fault != "" {
			p.faults[d.Line], p.linesByFault[fault] = fault, append(p.linesByFault[fault], d.Line)
		}
	}
	p.shadowed = p.findShadowedRules()
	return p
}

// isInEmptyGroup reports whether a crawler is named only at the end of the file, with no record
// after it.
func (p *pass) isInEmptyGroup(own *outline.Crawler) bool {
	return own.Line >= p.emptyGroupLine && p.emptyGroupLine != 0 && !p.File.Truncated()
}

// namedFetchers returns the named crawlers of the file that stand for well-known crawlers with one
// of the purposes. It skips those that fetch nothing themselves or that ignore "*".
func (p *pass) namedFetchers(purposes crawlers.Purposes) (named []*outline.Crawler) {
	for known := range crawlers.All() {
		if !known.Serves(purposes) || known.Has(crawlers.ControlOnly|crawlers.IgnoresEveryone) {
			continue
		}
		if own := p.For(known); own != p.Everyone() && !slices.Contains(named, own) {
			named = append(named, own)
		}
	}
	slices.SortStableFunc(named, func(a, b *outline.Crawler) int { return a.Line - b.Line })
	return named
}

// hasDisallow reports whether one of the groups has a Disallow with a value. A rule that can never
// match counts too, because it gets a finding of its own.
func hasDisallow(groups ...*outline.Group) bool {
	return slices.ContainsFunc(groups, func(g *outline.Group) bool {
		return slices.ContainsFunc(g.Lines, func(d robots.Directive) bool { return d.Kind == robots.KindDisallow && d.Value != "" })
	})
}

// isExplicitlyOpen reports whether the groups have rules that block nothing, such as "Allow: /" or
// an empty "Disallow:". The owner chose that, so no fix may close anything there.
func isExplicitlyOpen(groups ...*outline.Group) bool {
	return !hasDisallow(groups...) && slices.ContainsFunc(groups, func(g *outline.Group) bool { return g.HasRule })
}

const whyExplicitlyOpen = "it would undo rules that let these crawlers in on purpose"

// maxCopied is the most lines that a fix repeats elsewhere in the file.
const maxCopied = 500

// everyonesRules returns the rules for "*" as lines to copy, except those of the group that starts
// on line exceptGroup. It reports false if there are too many.
func (p *pass) everyonesRules(exceptGroup int) (lines []string, ok bool) {
	everyone := p.Everyone().Policy
	if everyone.Size() > maxCopied || !p.budget.Spend(everyone.Size()*copyCost) {
		return nil, false
	}
	for _, g := range everyone.Groups {
		for _, e := range g.Entries {
			if g.Line != exceptGroup {
				lines = append(lines, e.Rule.String())
			}
		}
	}
	return slices.Compact(lines), true
}

// copyCost is the steps that it takes to copy one rule into a fix.
const copyCost = 40
