package lint

// These checks are about what search engines can reach. Most of them find the blocked URLs for one
// engine at a time, and report a rule once for all the engines that it blocks.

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

// enginesAndEveryone are the crawlers that a site seldom means to shut out. Regional search engines
// are not listed, because many sites block them on purpose.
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
	return joinNames(names)
}

// A blockedURL is a URL that a rule disallows, and the line on which to report it.
type blockedURL struct {
	line int
	url  string
	rule robots.Rule
}

// findBlockingRule returns url with the rule that decides it, and reports whether policy disallows
// url.
func findBlockingRule(policy *outline.Policy, url string) (blockedURL, bool) {
	decision, ok := policy.Judge(url)
	return blockedURL{decision.Rule.Line, url, decision.Rule}, ok && !decision.Allowed
}

// reportBlocked calls find with the policy of each named crawler. It then calls describe once for
// each line that was found, with all the crawlers that the line affects.
func (p *pass) reportBlocked(names []string, find func(*outline.Policy) []blockedURL, describe func(blockedURL, audience) Finding) (findings []Finding) {
	var found []blockedURL
	audiences := map[int]audience{}
	for _, name := range names {
		for _, b := range find(p.Lookup(name).Policy) {
			if audiences[b.line] == nil {
				found = append(found, b)
			}
			audiences[b.line] = slices.Compact(append(audiences[b.line], name))
		}
	}
	for _, b := range found {
		findings = append(findings, describe(b, audiences[b.line]).withExample(audiences[b.line][0], b.url, false))
	}
	return findings
}

// These stand for the pages that a rule for the whole site, or for every folder, closes.
const homePage, otherPage, pageInFolder = "/", "/page", "/folder/page"

func findShutOut(p *pass) []Finding {
	return p.reportBlocked(enginesAndEveryone, closedSite, func(b blockedURL, who audience) Finding {
		severity, extent := Warning, "the site"
		switch policy := p.Lookup(who[0]).Policy; {
		case b.url == pageInFolder:
			extent = "every folder of the site"
		case b.url == otherPage:
			extent += ", but for its home page"
		case len(policy.AllowsOutranking(policy.DefaultRule())) > 0:
			extent += ", but for what Allow rules open"
		}
		if b.url == homePage && who[0] != agent.Everyone {
			severity = Error
		}
		return findingAt(p.At(b.line), `the rule shuts %v out of %s%s; if that is meant, write "# robots-lint: ignore %s" above it`,
			who, extent, p.sharedGroupHint(b.line, who[0]), BlocksEverything).as(severity)
	})
}

// closedSite returns an example URL if policy closes the whole site, everything but the home page,
// or every folder.
func closedSite(policy *outline.Policy) []blockedURL {
	url := pageInFolder
	if policy.IsShutOut() {
		url = homePage
	} else if policy.HasOnlyHomePage() {
		url = otherPage
	}
	b, blocked := findBlockingRule(policy, url)
	if url != pageInFolder {
		b.line = policy.DefaultRule().Line
	} else if blocked {
		blocked = policy.IsLetIn() && isWholeSite(b.rule.Pattern) && !policy.OpensPages(outline.EntriesOf(b.rule)[0])
	}
	if !blocked {
		return nil
	}
	return []blockedURL{b}
}

// sharedGroupHint returns a clause that cites the User-agent line which puts a crawler in the group
// of the rule on line. That User-agent line may be the real mistake. The result is "" unless
// another User-agent line comes between it and the rule.
func (p *pass) sharedGroupHint(line int, name string) string {
	group, own := p.GroupOf(p.At(line)).Lines, p.Lookup(name)
	d, _, ok := firstName(group, func(name string) bool { return ascii.EqualFold(name, own.Name) })
	if !ok || !slices.ContainsFunc(group, func(later robots.Directive) bool { return outline.IsAgent(later) && later.Line > d.Line }) {
		return ""
	}
	return fmt.Sprintf(", as line %d puts %s in its group", d.Line, own.Name)
}

// assets are common URLs for CSS and scripts. A rule that blocks one is reported only if its
// pattern contains the clue, since "Disallow: /s" was not written for /static/.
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
	return p.reportBlocked(enginesAndEveryone, blockedAssets, func(b blockedURL, who audience) Finding {
		return findingAt(p.At(b.line), "the rule keeps %v from CSS or scripts, which search engines need to render pages", who)
	})
}

func blockedAssets(policy *outline.Policy) (found []blockedURL) {
	if policy.IsShutOut() {
		return nil
	}
	for _, asset := range assets {
		if b, blocked := findBlockingRule(policy, asset.url); blocked && strings.Contains(b.rule.Pattern, asset.clue) {
			found = append(found, b)
		}
	}
	isOther := func(e *outline.Entry) bool {
		return ascii.IndexFold(e.Pattern, ".css") < 0 || !stylesheet.MatchString(e.Pattern)
	}
	for url, line := range policy.Blocks(slices.DeleteFunc(slices.Clone(policy.Entries()), isOther)) {
		found = append(found, blockedURL{line: line, url: url})
	}
	return found
}

// blockedResources returns the styles, scripts and sitemaps that a search engine's policy blocks.
func (p *pass) blockedResources(policy *outline.Policy) []blockedURL {
	return append(blockedAssets(policy), p.blockedSitemaps(policy)...)
}

func findBlockedSitemaps(p *pass) []Finding {
	return p.reportBlocked(enginesAndEveryone[:2], p.blockedSitemaps, func(b blockedURL, who audience) Finding {
		f := findingAt(p.At(b.line), "the rule on line %d keeps %v from this sitemap", b.rule.Line, who)
		// Each engine may have a rule of its own to beat.
		allow := robots.Rule{Allow: true, Pattern: urlpath.Format(urlpath.AppendPattern(nil, strings.ReplaceAll(b.url, "*", "%2A")+"$"))}
		for _, name := range who {
			own, _ := findBlockingRule(p.Lookup(name).Policy, b.url)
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

func (p *pass) blockedSitemaps(policy *outline.Policy) (found []blockedURL) {
	if policy.IsShutOut() {
		return nil
	}
	for _, d := range p.ownSitemaps() {
		parts := urlpath.Split(d.Value)
		if b, blocked := findBlockingRule(policy, parts.Path+parts.Mark+parts.Query); blocked {
			b.line = d.Line
			found = append(found, b)
		}
	}
	return found
}

// fileHost matches the hosts on which sites keep files, apart from their pages.
var fileHost = regexp.MustCompile(`(?:^|[.-])(?:cdn\d*|g?static|assets|s3|storage|blob|cloudfront)[.-]`)

// ownSitemaps returns the Sitemap lines whose URLs this file governs. If the file's host is not
// known, it assumes the host that the Sitemap lines list most often.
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

// findReopened finds the groups that owners add to allow a crawler or to slow it down, and that
// also let it fetch everything that "*" closes.
func findReopened(p *pass) (findings []Finding) {
	everyone := p.Everyone().Policy
	if !everyone.IsLetIn() {
		return nil // A site that is closed to all others evidently means to let these in.
	}
	named, engines := p.namedFetchers(crawlers.Search|crawlers.AI), p.namedFetchers(crawlers.Search)
	for i, own := range named {
		sharesPolicy := func(other *outline.Crawler) bool { return other.Policy == own.Policy }
		isPartial := hasDisallow(own.Policy.Groups...)
		if slices.ContainsFunc(named[:i], sharesPolicy) || !own.Policy.Compile() || p.isInEmptyGroup(own) ||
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
		f := findingAt(p.At(own.Line), "the group has no Disallow and inherits none from *, so %s may fetch all that is closed to others, as on line %d", joinNames(names), line)
		switch {
		case isPartial:
			f = findingAt(p.At(own.Line), "the group repeats only some of the rules for *, so %s may fetch what line %d closes to others", joinNames(names), line).as(Note)
		case isExplicitlyOpen(own.Policy.Groups...):
			f = f.withoutFix(whyExplicitlyOpen)
		default:
			f.Patch = p.repeatRulesFor(names, p.GroupOf(p.At(own.Line)))
		}
		findings = append(findings, f.withExample(own.Name, url, true))
	}
	return findings
}

// repeatsSome reports whether the policies own and everyone have a Disallow in common.
func repeatsSome(own, everyone *outline.Policy) bool {
	return slices.ContainsFunc(own.Entries(), func(e *outline.Entry) bool { return !e.Allow && everyone.Strongest(e).Repeats(e) })
}

// reopenedURL returns a URL that the policy everyone blocks, and that own allows only by default.
// It also returns the line that blocks the URL.
func reopenedURL(everyone, own *outline.Policy) (url string, line int, ok bool) {
	for url, line := range everyone.Blocks(everyone.Entries()) {
		if decision, _ := own.Judge(url); decision.Allowed && decision.Rule.Line == own.DefaultRule().Line {
			return url, line, true
		}
	}
	return "", 0, false
}

// repeatRulesFor returns a patch that gives some agents of a group the rules for "*". If other
// agents share the group, the rules go into a new group above it, so that those agents are not
// affected.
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
		agents = append(agents, formatRecord(robots.KindUserAgent.String(), name, ""))
	}
	// Replace the first line with itself, because a byte-order mark may come before it.
	return Patch{{group.Line, 1, slices.Concat(agents, rules, []string{"", group.Lines[0].Text})}}
}
