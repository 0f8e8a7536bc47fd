package lint

// What search engines can reach. Each such check finds the blocks for one engine
// at a time, and reports a rule once for all the engines that it blocks.

import (
	"slices"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/lint/internal/analysis"
)

// searchEngines are the crawlers that a site seldom means to shut out. Many shut
// out regional engines on purpose.
var searchEngines = []string{"Googlebot", "Bingbot"}

// An audience is some search engines, or everyone else, with the same rules.
type audience struct {
	names  []string
	policy *analysis.Policy
}

func (a audience) hasEngine() bool { return a.names[0] != agent.Everyone }

func (a audience) String() string {
	names := slices.Clone(a.names)
	if last := len(names) - 1; names[last] == agent.Everyone {
		names[last] = "every crawler that the file does not name"
		if last > 0 {
			names[last] = "every other crawler that the file does not name"
		}
	}
	return inWords(names)
}

// forEachBlock calls find for each search engine and for everyone else. It then
// calls report once for each line that was found, with all whom it concerns.
func (c *checker) forEachBlock(find func(name string, p *analysis.Policy) []block, report func(block, audience)) {
	var blocks []block
	audiences := map[int]audience{}
	for _, name := range append(slices.Clone(searchEngines), agent.Everyone) {
		p := c.outline.Lookup(name).Policy
		if !p.Compile() {
			continue
		}
		for _, b := range find(name, p) {
			who, seen := audiences[b.line]
			if !seen {
				blocks, who.policy = append(blocks, b), p
			}
			if !slices.Contains(who.names, name) {
				who.names = append(who.names, name)
			}
			audiences[b.line] = who
		}
	}
	for _, b := range blocks {
		report(b, audiences[b.line])
	}
}

// A block is a URL that a rule disallows, and the line on which to report it.
type block struct {
	line int
	url  string
	rule robots.Rule
}

// blockOf reports whether p disallows url.
func blockOf(p *analysis.Policy, url string) (block, bool) {
	decision, ok := p.Judge(url)
	return block{decision.Rule.Line, url, decision.Rule}, ok && !decision.Allowed
}

// isLetIn reports whether p leaves the site open, but for what its rules single out.
func isLetIn(p *analysis.Policy) bool { return p.Compile() && p.Blanket().Allow }

// isShutOut reports whether p closes the home page and all that no Allow singles out.
func isShutOut(p *analysis.Policy) bool {
	_, homeBlocked := blockOf(p, "/")
	return homeBlocked && !isLetIn(p)
}

// openings returns the Allow rules that beat p's blanket rule.
func openings(p *analysis.Policy) []*analysis.Entry {
	blanket := p.Blanket()
	return slices.DeleteFunc(slices.Clone(p.Entries()), func(e *analysis.Entry) bool { return !e.Allow || !e.Outranks(blanket) })
}

// mayFetchSome reports whether p leaves anything open.
func mayFetchSome(p *analysis.Policy) bool { return isLetIn(p) || p.Compile() && len(openings(p)) > 0 }

func (c *checker) checkReach() {
	c.forEachBlock(findShutOut, c.reportShutOut)
	c.forEachBlock(findBlockedAssets, c.reportBlockedAssets)
	c.forEachBlock(c.findBlockedSitemaps, c.reportBlockedSitemap)
}
