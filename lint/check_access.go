package lint

// What search engines can reach. Each such check finds the blocks for one engine
// at a time, and reports a rule once for all the engines that it blocks.

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/crawlers"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/outline"
	"github.com/robots/robots/internal/urlpath"
)

var accessChecks = []check{
	{
		code: BlocksEverything, topic: AboutAccess, severity: Error, run: findShutOut,
		mistake: "A rule keeps Googlebot or Bingbot from the home page, and from all else that no Allow opens, so the site drops out of search. It is a warning if only other crawlers are shut out, if the home page alone is open, or if `Disallow: /*/` closes every folder.",
		advice:  "Replace the rule with the paths that are to stay closed, or with an empty `Disallow:` if none is. If it was written for another crawler, mend the User-agent lines instead. If the site means it, write `# robots-lint: ignore blocks-everything` above the rule.",
	},
	{
		code: Reopens, topic: AboutAccess, severity: Warning, run: findReopened,
		mistake: "A search or AI crawler has a group of its own with no Disallow. A crawler obeys only one group, so this one may fetch all that `*` closes. It is a note if a search crawler's group repeats only some of the `*` rules. Nothing is reported where `*` closes the whole site.",
		advice:  "If those pages should be closed to this crawler too, repeat the `*` rules in its group. Keep open the scripts, images and sitemaps that it needs.",
	},
	{
		code: BlocksAssets, topic: AboutAccess, severity: Warning, run: findBlockedAssets,
		mistake: "A rule keeps Googlebot, Bingbot or `*` from a `.css` file, from `*.js`, or from a folder that commonly holds them, such as `/static/`. A search engine then sees your pages without their layout or content.",
		advice:  "Remove the rule, or add a longer Allow for the files that pages load, such as `Allow: /static/*.css`.",
	},
	{
		code: BlockedSitemap, topic: AboutAccess, severity: Warning, run: findBlockedSitemaps,
		mistake: "A rule keeps Googlebot or Bingbot from the sitemap that this file lists, so it misses the pages there. For a local file, the site is taken to be the host that most of its sitemaps are on.",
		advice:  "Add an Allow for the sitemap's path, such as `Allow: /sitemap.xml$`.",
	},
}

// enginesAndEveryone are the crawlers that a site seldom means to shut out. Many shut
// out regional engines on purpose.
var enginesAndEveryone = []string{"Googlebot", "Bingbot", agent.Everyone}

// An audience is some of enginesAndEveryone, in order.
type audience []string

func (a audience) String() string {
	names := slices.Clone(a)
	if last := len(names) - 1; names[last] == agent.Everyone {
		names[last] = "every crawler that the file does not name"
		if last > 0 {
			names[last] = "every other crawler that the file does not name"
		}
	}
	return inWords(names)
}

// A block is a URL that a rule disallows, and the line on which to report it.
type block struct {
	line int
	url  string
	rule robots.Rule
}

// blockOf reports whether policy disallows url.
func blockOf(policy *outline.Policy, url string) (block, bool) {
	decision, ok := policy.Judge(url)
	return block{decision.Rule.Line, url, decision.Rule}, ok && !decision.Allowed
}

// eachBlock calls find for some crawlers. It then describes each line that was found, with all whom it concerns.
func (p *pass) eachBlock(names []string, find func(*outline.Policy) []block, describe func(block, audience) Finding) (findings []Finding) {
	var blocks []block
	audiences := map[int]audience{}
	for _, name := range names {
		for _, b := range find(p.Lookup(name).Policy) {
			if audiences[b.line] == nil {
				blocks = append(blocks, b)
			}
			audiences[b.line] = slices.Compact(append(audiences[b.line], name))
		}
	}
	for _, b := range blocks {
		findings = append(findings, describe(b, audiences[b.line]).shownBy(audiences[b.line][0], b.url, false))
	}
	return findings
}

// These stand for the pages that a rule for the whole site, or for every folder, closes.
const homePage, otherPage, pageInFolder = "/", "/page", "/folder/page"

func findShutOut(p *pass) []Finding {
	return p.eachBlock(enginesAndEveryone, closedSite, func(b block, who audience) Finding {
		severity, extent := Warning, "the site"
		switch policy := p.Lookup(who[0]).Policy; {
		case b.url == pageInFolder:
			extent = "every folder of the site"
		case b.url == otherPage:
			extent += ", but for its home page"
		case len(policy.Openings(policy.Blanket())) > 0:
			extent += ", but for what Allow rules open"
		}
		if b.url == homePage && who[0] != agent.Everyone {
			severity = Error
		}
		return findingAt(p.At(b.line), `the rule shuts %v out of %s%s; if that is meant, write "# robots-lint: ignore %s" above it`,
			who, extent, p.sharedGroupHint(b.line, who[0]), BlocksEverything).as(severity)
	})
}

func closedSite(policy *outline.Policy) []block {
	url := pageInFolder
	if policy.IsShutOut() {
		url = homePage
	} else if policy.HasOnlyHomePage() {
		url = otherPage
	}
	b, blocked := blockOf(policy, url)
	if url != pageInFolder {
		b.line = policy.Blanket().Line
	} else if blocked {
		blocked = policy.IsLetIn() && isWholeSite(b.rule.Pattern) && !policy.OpensPages(outline.EntriesOf(b.rule)[0])
	}
	if !blocked {
		return nil
	}
	return []block{b}
}

// sharedGroupHint points to the User-agent line that brings a crawler under the rule on
// a line, if the rule stands under another name. That line may be the real mistake.
func (p *pass) sharedGroupHint(line int, name string) string {
	group, own := p.GroupOf(p.At(line)).Lines, p.Lookup(name)
	d, _, ok := firstName(group, func(name string) bool { return ascii.EqualFold(name, own.Name) })
	if !ok || !slices.ContainsFunc(group, func(later robots.Directive) bool { return isAgent(later) && later.Line > d.Line }) {
		return ""
	}
	return fmt.Sprintf(", as line %d puts %s in its group", d.Line, own.Name)
}

// assets are common places for CSS and scripts. A rule that blocks one counts
// only if it has the clue, since Disallow: /s was not written for /static/.
var assets = []struct{ url, clue string }{
	{"/style.css", ".css"},
	{"/app.js", ".js"},
	{"/css/style.css", "css"},
	{"/js/app.js", "js"},
	{"/styles/style.css", "styles"},
	{"/stylesheets/style.css", "stylesheets"},
	{"/javascript/app.js", "javascript"},
	{"/javascripts/app.js", "javascript"},
	{"/assets/style.css", "assets"},
	{"/assets/css/style.css", "assets"},
	{"/assets/js/app.js", "assets"},
	{"/static/style.css", "static"},
	{"/static/css/style.css", "static"},
	{"/static/js/app.js", "static"},
	{"/_next/static/chunks/main.js", "_next"},
	{"/_nuxt/entry.js", "_nuxt"},
	{"/wp-content/plugins/plugin/style.css", "/wp-"},
	{"/wp-includes/js/jquery/jquery.min.js", "/wp-"},
	{"/wp-content/themes/site/style.css", "/wp-"},
	{"/wp-content/plugins/plugin/script.js", "/wp-"},
	{"/wp-content/themes/site/script.js", "/wp-"},
}

var stylesheet = regexp.MustCompile(`(?i)\.css[$*?]*$`)

func findBlockedAssets(p *pass) []Finding {
	return p.eachBlock(enginesAndEveryone, blockedAssets, func(b block, who audience) Finding {
		return findingAt(p.At(b.line), "the rule keeps %v from CSS or scripts, which search engines need to render pages", who)
	})
}

func blockedAssets(policy *outline.Policy) (blocks []block) {
	if policy.IsShutOut() {
		return nil
	}
	for _, asset := range assets {
		if b, blocked := blockOf(policy, asset.url); blocked && strings.Contains(b.rule.Pattern, asset.clue) {
			blocks = append(blocks, b)
		}
	}
	isOther := func(e *outline.Entry) bool {
		return ascii.IndexFold(e.Pattern, ".css") < 0 || !stylesheet.MatchString(e.Pattern)
	}
	for url, line := range policy.Blocks(slices.DeleteFunc(slices.Clone(policy.Entries()), isOther)) {
		blocks = append(blocks, block{line: line, url: url})
	}
	return blocks
}

// blockedNeeds returns the styles, scripts and sitemaps that a search engine's policy blocks.
func (p *pass) blockedNeeds(policy *outline.Policy) []block {
	return append(blockedAssets(policy), p.blockedSitemaps(policy)...)
}

func findBlockedSitemaps(p *pass) []Finding {
	return p.eachBlock(enginesAndEveryone[:2], p.blockedSitemaps, func(b block, who audience) Finding {
		f := findingAt(p.At(b.line), "the rule on line %d keeps %v from this sitemap", b.rule.Line, who)
		// Each engine may have a rule of its own to beat.
		allow := robots.Rule{Allow: true, Pattern: urlpath.Format(urlpath.AppendPattern(nil, strings.ReplaceAll(b.url, "*", "%2A")+"$"))}
		for _, name := range who {
			own, _ := blockOf(p.Lookup(name).Policy, b.url)
			if own.line == 0 || allow.Length() < own.rule.Length() {
				return f.withoutFix("the Disallow is longer than an Allow for the sitemap, and so would still win")
			}
			if len(f.Patch) == 0 || f.Patch[0].Line != own.line+1 {
				f.Patch = append(f.Patch, insertionAfter(own.line, allow.String()))
			}
		}
		return f
	})
}

func (p *pass) blockedSitemaps(policy *outline.Policy) (blocks []block) {
	if policy.IsShutOut() {
		return nil
	}
	for _, d := range p.ownSitemaps() {
		parts := urlpath.Split(d.Value)
		if b, blocked := blockOf(policy, parts.Path+parts.Mark+parts.Query); blocked {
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
func (p *pass) ownSitemaps() []robots.Directive {
	byHost, own := map[string][]robots.Directive{}, ""
	for _, d := range p.Lines {
		if d.Kind == robots.KindSitemap && isWebURL(d.Value) {
			host := hostOf(d.Value)
			byHost[host] = append(byHost[host], d)
			if len(byHost[host]) > len(byHost[own]) && !fileHost.MatchString(host) {
				own = host
			}
		}
	}
	return byHost[cmp.Or(p.host, own)]
}

// findReopened finds the groups that owners add to welcome a crawler or to slow it
// down, and that also let it into all that they had closed.
func findReopened(p *pass) (findings []Finding) {
	everyone := p.Everyone().Policy
	if !everyone.IsLetIn() {
		return nil // A site that is closed to all others evidently means to let these in.
	}
	named, engines := p.namedFetchers(crawlers.Search|crawlers.AI), p.namedFetchers(crawlers.Search)
	for i, own := range named {
		sharesPolicy := func(other *outline.Crawler) bool { return other.Policy == own.Policy }
		isPartial := hasDisallow(own.Policy.Groups...)
		if slices.ContainsFunc(named[:i], sharesPolicy) || !own.Policy.Compile() || p.isUnaddressed(own) ||
			isPartial && !(slices.ContainsFunc(engines, sharesPolicy) && repeatsSome(own.Policy, everyone)) {
			continue
		}
		url, line, ok := reopenedURL(everyone, own.Policy)
		if !ok {
			continue
		}
		var names []string
		for _, other := range named[i:] {
			if sharesPolicy(other) {
				names = append(names, other.Name)
			}
		}
		f := findingAt(p.At(own.Line), "the group has no Disallow and inherits none from *, so %s may fetch all that is closed to others, as on line %d", inWords(names), line)
		switch {
		case isPartial:
			f = findingAt(p.At(own.Line), "the group repeats only some of the rules for *, so %s may fetch what line %d closes to others", inWords(names), line).as(Note)
		case isWelcome(own.Policy.Groups...):
			f = f.withoutFix(whyWelcome)
		default:
			f.Patch = p.repeatRulesFor(names, p.GroupOf(p.At(own.Line)))
		}
		findings = append(findings, f.shownBy(own.Name, url, true))
	}
	return findings
}

// repeatsSome reports whether own has a Disallow that everyone has too.
func repeatsSome(own, everyone *outline.Policy) bool {
	return slices.ContainsFunc(own.Entries(), func(e *outline.Entry) bool { return !e.Allow && everyone.Strongest(e).Repeats(e) })
}

// reopenedURL returns a URL that everyone else may not fetch, and that own allows though no rule singles it out.
func reopenedURL(everyone, own *outline.Policy) (url string, line int, ok bool) {
	for url, line := range everyone.Blocks(everyone.Entries()) {
		if decision, _ := own.Judge(url); decision.Allowed && decision.Rule.Line == own.Blanket().Line {
			return url, line, true
		}
	}
	return "", 0, false
}

// repeatRulesFor gives some agents of a group the rules for "*". If others share the
// group, they are left as they are: the rules go into a new group, above it.
func (p *pass) repeatRulesFor(names []string, group *outline.Group) Patch {
	rules, ok := p.everyonesRules(0)
	if !ok {
		return nil
	}
	isOther := func(name string) bool {
		return !slices.ContainsFunc(names, func(own string) bool { return ascii.EqualFold(own, name) })
	}
	if _, _, shared := firstName(group.Lines, isOther); !shared {
		return Patch{insertionAfter(endOfRecords(group.Lines), rules...)}
	}
	var agents []string
	for _, name := range names {
		agents = append(agents, record(robots.KindUserAgent.String(), name, ""))
	}
	// The first line is replaced by itself, as a byte-order mark may stand before it.
	return Patch{{group.Line, 1, slices.Concat(agents, rules, []string{"", group.Lines[0].Text})}}
}
