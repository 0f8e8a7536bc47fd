package lint

// A crawler with a group of its own inherits nothing from "*". Owners add one to
// welcome it or to slow it down, and so open all that they had closed.

import (
	"regexp"
	"slices"

	"github.com/robots/robots"
	"github.com/robots/robots/crawlers"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/lint/internal/analysis"
)

// namedFetchers returns the names under which the file speaks to known crawlers
// that have one of some purposes, and that would otherwise obey "*".
func (c *checker) namedFetchers(purposes crawlers.Purposes) (named []*analysis.Crawler) {
	for known := range crawlers.All() {
		if !known.Serves(purposes) || known.Has(crawlers.ControlOnly|crawlers.IgnoresEveryone) {
			continue
		}
		if own := c.outline.Lookup(known.Agents()...); own != c.outline.Everyone() && !slices.Contains(named, own) {
			named = append(named, own)
		}
	}
	slices.SortStableFunc(named, func(a, b *analysis.Crawler) int { return a.Line - b.Line })
	return named
}

// hasDisallow counts a rule that never matches too, as that has a finding of its own.
func (c *checker) hasDisallow(p *analysis.Policy) bool {
	return slices.ContainsFunc(p.Groups, func(g *analysis.Group) bool {
		return slices.ContainsFunc(c.groups[g.Line], func(d robots.Directive) bool { return d.Kind == robots.KindDisallow && d.Value != "" })
	})
}

func (c *checker) checkReopened() {
	everyone := c.outline.Everyone().Policy
	if !isLetIn(everyone) {
		return // A site that is closed to all others evidently means to let these in.
	}
	named := c.namedFetchers(crawlers.Search | crawlers.AI)
	for i, own := range named {
		p := own.Policy
		sharesPolicy := func(other *analysis.Crawler) bool { return other.Policy == p }
		if slices.ContainsFunc(named[:i], sharesPolicy) || c.hasDisallow(p) || !p.Compile() || c.isUnaddressed(own) {
			continue
		}
		url, line, ok := reopenedURL(everyone, p)
		if !ok {
			continue
		}
		var names []string
		for _, other := range named[i:] {
			if sharesPolicy(other) {
				names = append(names, other.Name)
			}
		}
		f := c.report(c.at(own.Line), Warning, Reopens,
			"the group has no Disallow and inherits none from *, so %s may fetch all that is closed to others, as on line %d; repeat those rules here", inWords(names), line)
		f.Agent, f.URL = own.Name, url
		if slices.ContainsFunc(names, c.isHurtByEveryonesRules) || losesAssets(p, everyone) {
			f.Message += ", but keep open the scripts, images or sitemaps that it needs"
		} else {
			f.Patch = c.repeatRulesFor(names, c.at(own.Line).Group)
		}
	}
}

// reopenedURL returns a URL that everyone else may not fetch, and that no Allow of p singles out.
func reopenedURL(everyone, p *analysis.Policy) (url string, line int, ok bool) {
	for url, line := range everyone.Blocks(everyone.Entries()) {
		if decision, ok := p.Judge(url); ok && decision.Rule.Line == p.Blanket().Line {
			return url, line, true
		}
	}
	return "", 0, false
}

var (
	imagePattern = regexp.MustCompile(`(?i)\b(images?|imgs?|photos?|pictures|media|uploads|jpe?g|png|gif|webp)\b`)
	assetPattern = regexp.MustCompile(`(?i)\.(css|js)\b`)
)

// losesAssets reports whether own allows CSS or scripts by their ending, and a rule
// for everyone would outrank that, as "Disallow: /modules/" does "Allow: /*.css".
func losesAssets(own, everyone *analysis.Policy) bool {
	var weakest *analysis.Entry
	for _, e := range own.Entries() {
		if assetPattern.MatchString(e.Pattern) && (weakest == nil || weakest.Outranks(e)) {
			weakest = e
		}
	}
	return weakest != nil && slices.ContainsFunc(everyone.Entries(), func(e *analysis.Entry) bool { return !e.Allow && e.Outranks(weakest) })
}

// isHurtByEveryonesRules reports whether the rules for "*" would keep a search engine
// from scripts or a sitemap, or an image crawler from images. Its group may be there
// for just that reason.
func (c *checker) isHurtByEveryonesRules(name string) bool {
	everyone := c.outline.Everyone().Policy
	if ascii.EqualFold(name, "Googlebot-Image") || ascii.EqualFold(name, "YandexImages") {
		return slices.ContainsFunc(everyone.Entries(), func(e *analysis.Entry) bool { return !e.Allow && imagePattern.MatchString(e.Pattern) })
	}
	if !slices.ContainsFunc(searchEngines, func(engine string) bool { return ascii.EqualFold(engine, name) }) {
		return false
	}
	return findBlockedAssets(name, everyone) != nil || c.findBlockedSitemaps(name, everyone) != nil
}

// repeatRulesFor gives some agents of a group the rules for "*". If others share the
// group, they are left as they are: the rules go into a new group, above it.
func (c *checker) repeatRulesFor(names []string, group int) Patch {
	rules, ok := c.everyonesRules(0)
	if !ok {
		return nil
	}
	isOther := func(name string) bool {
		return !slices.ContainsFunc(names, func(own string) bool { return ascii.EqualFold(own, name) })
	}
	lines := c.groups[group]
	if _, _, shared := firstName(lines, isOther); !shared {
		return Patch{insertionAfter(endOfRecords(lines), rules...)}
	}
	var agents []string
	for _, name := range names {
		agents = append(agents, record(robots.KindUserAgent.String(), name, ""))
	}
	// The first line is replaced by itself, as a byte-order mark may stand before it.
	return Patch{{group, 1, slices.Concat(agents, rules, []string{"", lines[0].Text})}}
}
