package lint

// Faults in Sitemap lines. A sitemap is a URL like any other, so besides being
// wrong it may be blocked by a rule.

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/urlpath"
	"github.com/robots/robots/lint/internal/analysis"
)

func (c *checker) checkSitemap(d robots.Directive) {
	urls := strings.Fields(strings.ReplaceAll(d.Value, ", ", " "))
	switch {
	case d.Value == "":
		c.report(d, Warning, BadValue, "the Sitemap line has no URL")
	case !isWebURL(d.Value):
		c.report(d, Error, BadValue, "a Sitemap must be an absolute URL, such as https://example.com/sitemap.xml")
	case len(urls) > 1 && isWebURL(urls[1]):
		c.report(d, Error, BadValue, "a Sitemap line holds one URL; give each its own line").Fix = withValues(d, urls...)
	case isLocalhost(hostOf(d.Value)) && !isLocalhost(c.host):
		c.report(d, Error, BadValue, "no crawler can reach a sitemap on %s; give the site's public URL", quote(hostOf(d.Value)))
	}
}

func (c *checker) findBlockedSitemaps(name string, p *analysis.Policy) (blocks []block) {
	if name == agent.Everyone || isShutOut(p) {
		return nil
	}
	for _, d := range c.sitemaps {
		if c.work.Exhausted() {
			break
		}
		parts := urlpath.Split(d.Value)
		if b, blocked := blockOf(p, parts.Path+parts.Mark+parts.Query); blocked {
			b.line = d.Line
			blocks = append(blocks, b)
		}
	}
	return blocks
}

// fileHost matches the hosts on which sites keep files, apart from their pages.
var fileHost = regexp.MustCompile(`(?:^|[.-])(?:cdn\d*|g?static|assets|s3|storage|blob|cloudfront)[.-]`)

// ownSitemaps returns the Sitemap lines whose URLs this file governs. A file does
// not say where it is served, so the host that it lists most often stands in.
func (c *checker) ownSitemaps() []robots.Directive {
	byHost, own := map[string][]robots.Directive{}, ""
	for _, d := range c.lines {
		if d.Kind == robots.KindSitemap && isWebURL(d.Value) {
			host := hostOf(d.Value)
			byHost[host] = append(byHost[host], d)
			if len(byHost[host]) > len(byHost[own]) && !fileHost.MatchString(host) {
				own = host
			}
		}
	}
	return byHost[cmp.Or(c.host, own)]
}

func (c *checker) reportBlockedSitemap(b block, who audience) {
	f := c.report(c.at(b.line), Warning, BlockedSitemap, "the rule on line %d keeps %v from this sitemap", b.rule.Line, who)
	f.Agent, f.URL = who.names[0], b.url

	// Each engine may have a rule of its own to beat.
	allow := robots.Rule{Allow: true, Pattern: urlpath.Format(urlpath.AppendPattern(nil, strings.ReplaceAll(b.url, "*", "%2A")+"$"))}
	var patch Patch
	for _, name := range who.names {
		own, _ := blockOf(c.outline.Lookup(name).Policy, b.url)
		if own.line == 0 || allow.Length() < own.rule.Length() {
			return
		}
		if len(patch) == 0 || patch[0].Line != own.line+1 {
			patch = append(patch, insertionAfter(own.line, allow.String()))
		}
	}
	f.Patch = patch
}
