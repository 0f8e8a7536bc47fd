package lint

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/robots/robots"
	"github.com/robots/robots/lint/internal/analysis"
)

// Check returns the mistakes in a robots.txt file, in the order of their lines.
// Pass at least [robots.MaxSize]+1 bytes of a longer file, or it cannot tell that
// the file is too large.
//
// It leaves out what a "# robots-lint: ignore CODE" comment names, and the codes
// that show only on request, unless they are among requested.
func Check(src []byte, requested ...Code) []Finding {
	c := newChecker(src)
	c.checkAll()
	return c.result(requested)
}

type checker struct {
	src      []byte
	lines    []robots.Directive
	groups   map[int][]robots.Directive // The key is Directive.Group.
	sitemaps []robots.Directive         // These Sitemap lines are on the host that the file governs.
	outline  *analysis.Outline
	work     *analysis.Budget
	host     string           // This is where the file is served, if that is known.
	bareRun  int              // If the file ends with agents and no record for them, this is their first line.
	markup   bool             // Records stand among HTML.
	garbled  map[int]bool     // These lines are not what was meant, so their effect is beside the point.
	copies   map[int][]string // This keeps the results of everyonesRules.
	findings []Finding
}

func newChecker(src []byte) *checker {
	c := &checker{
		src: src, work: analysis.NewBudget(),
		groups: map[int][]robots.Directive{}, garbled: map[int]bool{}, copies: map[int][]string{},
	}
	c.outline = analysis.NewOutline(src, c.work)
	c.lines = slices.Collect(c.outline.File.Directives())
	for i, d := range c.lines {
		start := i - len(c.groups[d.Group]) // A group's lines stand together, so they need no copy.
		c.groups[d.Group] = c.lines[start : i+1]
		if d.Line == d.Run {
			c.bareRun = d.Line
		} else if isInstruction(d) {
			c.bareRun = 0
		}
	}
	return c
}

func (c *checker) checkAll() {
	if c.checkFile() {
		c.sitemaps = c.ownSitemaps()
		for _, d := range c.lines {
			c.checkLine(d)
		}
		c.checkReach()
		c.checkReopened()
		c.checkLayout()
		c.checkIgnoredDelays()
		c.checkPreferences()
		c.checkEffect()
	}
	if c.work.Exhausted() || c.outline.Partial() {
		c.report(firstLine, Note, Incomplete, "the file is too intricate to check in full, so some findings or their examples may be missing")
	}
}

// result returns the findings that are to be shown.
func (c *checker) result(requested []Code) []Finding {
	ignored := c.readIgnores()
	findings := slices.DeleteFunc(c.findings, func(f Finding) bool {
		about, _ := Explain(f.Code)
		if about.Topic == AboutFile {
			return ignored.anywhere[f.Code]
		}
		notRequested := about.OnRequest && !slices.Contains(requested, f.Code)
		followsFromGarbling := c.garbled[f.Line] && f.Code != Template && f.Code != JoinedLines
		return ignored.covers(f) || notRequested || followsFromGarbling
	})
	if len(findings) == 0 {
		return nil
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(a.Line, b.Line) })
	c.completePatches(findings)
	c.warnOfBans(findings)
	return findings
}

// firstLine is where a finding on the whole file stands.
var firstLine = robots.Directive{Line: 1}

// report adds a finding. The result is valid until the next call.
func (c *checker) report(d robots.Directive, severity Severity, code Code, format string, args ...any) *Finding {
	c.findings = append(c.findings, Finding{
		Line: d.Line, Severity: severity, Code: code, Message: fmt.Sprintf(format, args...), Source: d.Text,
	})
	return &c.findings[len(c.findings)-1]
}

// at returns the directive on a line that has one.
func (c *checker) at(line int) robots.Directive {
	i, _ := slices.BinarySearchFunc(c.lines, line, func(d robots.Directive, line int) int { return cmp.Compare(d.Line, line) })
	return c.lines[i]
}

func (c *checker) checkLine(d robots.Directive) {
	// A line with one of these faults cannot be read any further.
	if c.markup && !isStandard(d) || c.checkTemplate(d) || c.checkEscapedLineEnds(d) ||
		d.Kind == robots.KindComment || c.checkCharacters(d) || c.checkJoined(d) {
		return
	}
	c.checkKey(d)
	switch d.Kind {
	case robots.KindUserAgent:
		c.checkAgent(d)
	case robots.KindAllow, robots.KindDisallow:
		c.checkPath(d)
		c.checkFragment(d)
		c.checkSensitive(d)
	case robots.KindSitemap:
		c.checkSitemap(d)
	case robots.KindCrawlDelay:
		c.checkDelay(d)
	case robots.KindOther:
		c.checkExtension(d)
	}
}
