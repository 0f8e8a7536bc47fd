package lint

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/lint/internal/analysis"
)

// A rule that closes the whole site to search engines, or all but its home page.

// homePageExtras matches what a site that shows only its home page also leaves open.
var homePageExtras = regexp.MustCompile(`(?i)^/(\$|\?|(index|default)\.\w+\$?$|favicon|sitemap|\.well-known|[\w-]+\.(txt|xml)\$?$)`)

func findShutOut(_ string, p *analysis.Policy) []block {
	if isLetIn(p) {
		return nil
	}
	b, blocked := blockOf(p, "/")
	opensMore := func(e *analysis.Entry) bool { return !homePageExtras.MatchString(e.Pattern) }
	if !blocked && !slices.ContainsFunc(openings(p), opensMore) {
		b, blocked = blockOf(p, "/page")
	}
	if !blocked {
		return nil
	}
	b.line = p.Blanket().Line
	return []block{b}
}

func (c *checker) reportShutOut(b block, who audience) {
	severity, but := Warning, ""
	if b.url != "/" {
		but = ", but for its home page"
	} else if len(openings(who.policy)) > 0 {
		but = ", but for what Allow rules open"
	}
	if b.url == "/" && who.hasEngine() {
		severity = Error
	}
	f := c.report(c.at(b.line), severity, BlocksEverything,
		`the rule shuts %v out of the site%s%s; if that is meant, write "# robots-lint: ignore %s" above it`, who, but, c.sharedGroupHint(b.line, who), BlocksEverything)
	f.Agent, f.URL = who.names[0], b.url
}

// sharedGroupHint points to the User-agent line that brings who under the rule on
// a line, if the rule stands under another name. That line may be the real mistake.
func (c *checker) sharedGroupHint(line int, who audience) string {
	group, own := c.groups[c.at(line).Group], c.outline.Lookup(who.names[0])
	d, _, ok := firstName(group, func(name string) bool { return ascii.EqualFold(name, own.Name) })
	if !ok || !slices.ContainsFunc(group, func(later robots.Directive) bool { return isAgent(later) && later.Line > d.Line }) {
		return ""
	}
	return fmt.Sprintf(", as line %d puts %s in its group", d.Line, own.Name)
}
