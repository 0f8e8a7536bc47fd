package lint

import (
	"slices"

	"github.com/robots/robots"
	"github.com/robots/robots/crawlers"
	"github.com/robots/robots/internal/outline"
)

// A pass is what the checks know of one file. No check changes it, so none depends on
// another. They share only the budget, which matters once it has run out.
type pass struct {
	*outline.Outline
	src      []byte
	response *Response // nil for a file that was not fetched
	host     string    // where it is served, if that is known
	work     *outline.Budget

	isText  bool // Its lines are worth checking one by one.
	markup  int  // the first line that is HTML, or 0
	bareRun int  // If the file ends with agents and no record for them, this is their first line.

	// A line has one fault at most: the first thing that keeps it from being read as it was meant.
	faults   map[int]Code
	faulty   map[Code][]int
	readable []*robots.Directive // the lines that are neither garbled nor comments

	idle []defeat // the rules that decide nothing
}

func newPass(src []byte, response *Response) *pass {
	p := &pass{src: src, response: response, work: outline.NewBudget(), faults: map[int]Code{}, faulty: map[Code][]int{}}
	p.Outline = outline.New(src, p.work)
	if response != nil && isWebURL(response.URL) {
		p.host = hostOf(response.URL)
	}
	if i := slices.IndexFunc(p.Lines, isMarkup); i >= 0 {
		p.markup = p.Lines[i].Line
	}
	if p.isText = p.isServed() && !p.isRichText() && !p.isWebPage() && !p.isBinary(); !p.isText {
		return p
	}
	for i, d := range p.Lines {
		if d.Line == d.Run {
			p.bareRun = d.Line
		} else if isInstruction(d) {
			p.bareRun = 0
		}
		if p.markup != 0 && !isStandard(d) || d.Text == "\x1a" {
			continue // The one finding on HTML stands for it, or it is the mark with which DOS ended a file.
		}
		fault := garblingOf(d)
		if fault == "" && d.Kind != robots.KindComment {
			p.readable, fault = append(p.readable, &p.Lines[i]), pathFaultOf(d)
		}
		if fault != "" {
			p.faults[d.Line], p.faulty[fault] = fault, append(p.faulty[fault], d.Line)
		}
	}
	p.idle = p.defeats()
	return p
}

// isUnaddressed reports whether a crawler is named only at the end of the file,
// with no record after it.
func (p *pass) isUnaddressed(own *outline.Crawler) bool {
	return own.Line >= p.bareRun && p.bareRun != 0 && !p.File.Truncated()
}

// namedFetchers returns the names under which the file speaks to known crawlers
// that have one of some purposes, and that would otherwise obey "*".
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

// hasDisallow counts a rule that never matches too, as that has a finding of its own.
func hasDisallow(groups ...*outline.Group) bool {
	return slices.ContainsFunc(groups, func(g *outline.Group) bool {
		return slices.ContainsFunc(g.Lines, func(d robots.Directive) bool { return d.Kind == robots.KindDisallow && d.Value != "" })
	})
}

// isWelcome reports whether some groups have rules and no Disallow among them, as with
// "Allow: /" or an empty "Disallow:". The owner means that, so no fix closes anything there.
func isWelcome(groups ...*outline.Group) bool {
	return !hasDisallow(groups...) && slices.ContainsFunc(groups, func(g *outline.Group) bool { return g.HasRule })
}

const whyWelcome = "it would undo rules that let these crawlers in on purpose"

// maxCopied is the most lines that a fix repeats elsewhere in the file.
const maxCopied = 500

// everyonesRules returns the rules for "*", apart from those of one group, as lines
// to copy. It reports false if they are too many.
func (p *pass) everyonesRules(exceptGroup int) (lines []string, ok bool) {
	everyone := p.Everyone().Policy
	if everyone.Size() > maxCopied || !p.work.Spend(everyone.Size()*copyCost) {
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
