package lint

// The table here is the one list of codes. It drives Codes, "robots lint -explain"
// and the table in docs/lint.md, which "go test ./lint -update" writes.

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/spell"
)

// A Code names a kind of finding. [Explain] says what it means.
type Code string

// The codes.
const (
	AgentName           Code = "agent-name"
	BadValue            Code = "bad-value"
	BlankLine           Code = "blank-line"
	BlockedSitemap      Code = "blocked-sitemap"
	BlocksAssets        Code = "blocks-assets"
	BlocksEverything    Code = "blocks-everything"
	ContentType         Code = "content-type"
	EmptyGroup          Code = "empty-group"
	Fragment            Code = "fragment"
	FullURL             Code = "full-url"
	HTML                Code = "html"
	Incomplete          Code = "incomplete"
	InvisibleCharacter  Code = "invisible-character"
	JoinedLines         Code = "joined-lines"
	LongDelay           Code = "long-delay"
	MergedGroups        Code = "merged-groups"
	MisplacedPreference Code = "misplaced-preference"
	MissingColon        Code = "missing-colon"
	Misspelt            Code = "misspelt"
	NoEffect            Code = "no-effect"
	NoLeadingSlash      Code = "no-leading-slash"
	Noindex             Code = "noindex"
	NotARegexp          Code = "not-a-regexp"
	NotUTF8             Code = "not-utf8"
	OutsideGroup        Code = "outside-group"
	Overridden          Code = "overridden"
	ReadAsRule          Code = "read-as-rule"
	Redirect            Code = "redirect"
	Reopens             Code = "reopens"
	SensitivePath       Code = "sensitive-path"
	SpaceInPath         Code = "space-in-path"
	Status              Code = "status"
	Template            Code = "template"
	TooLarge            Code = "too-large"
	UnknownAgent        Code = "unknown-agent"
	UnknownLine         Code = "unknown-line"
	WrongLocation       Code = "wrong-location"
)

// An Explanation says what a code means. Its texts are sentences, with code between backquotes.
type Explanation struct {
	Code      Code     `json:"code"`
	Topic     Topic    `json:"topic"`
	Severity  Severity `json:"severity"`             // Mistake says when a finding has another.
	OnRequest bool     `json:"on_request,omitempty"` // Check reports it only if it is asked to.
	Mistake   string   `json:"mistake"`
	Advice    string   `json:"advice"`
}

// A Topic is a heading under which codes are listed.
type Topic string

// The topics.
const (
	AboutAccess Topic = "Who gets in"
	AboutGroups Topic = "Groups and names"
	AboutPaths  Topic = "Paths"
	AboutLines  Topic = "Lines"
	AboutFile   Topic = "The file and how it is served"
)

// Codes returns every code, in alphabetical order.
func Codes() []Code { return slices.Sorted(maps.Keys(explanationOf)) }

// Explain returns what a code means, and reports whether it is one.
func Explain(code Code) (Explanation, bool) {
	e, ok := explanationOf[code]
	return e, ok
}

// ParseCode returns the code that a person typed. The error suggests what they meant.
func ParseCode(text string) (Code, error) {
	text = ascii.ToLower(strings.TrimSpace(text))
	if _, ok := Explain(Code(text)); ok {
		return Code(text), nil
	}
	if nearest, ok := spell.Nearest(text, codeNames); ok {
		return "", fmt.Errorf("unknown code; did you mean %q?", nearest)
	}
	return "", errUnknownCode
}

var errUnknownCode = errors.New(`unknown code; "robots lint -explain all" lists the codes`)

var explanationOf, codeNames = func() (byCode map[Code]Explanation, names []string) {
	byCode = map[Code]Explanation{}
	for _, e := range explanations {
		byCode[e.Code], names = e, append(names, string(e.Code))
	}
	return byCode, names
}()

var explanations = []Explanation{
	{
		Code: BlocksEverything, Topic: AboutAccess, Severity: Error,
		Mistake: "Googlebot or Bingbot may not fetch the home page, nor anything else that no Allow opens. A warning if only other crawlers are shut out, or if the home page alone is open.",
		Advice:  "Replace the rule with the paths that are to stay closed, or with an empty `Disallow:` if none is. If it was written for another crawler, mend the User-agent lines instead. If the site means it, write `# robots-lint: ignore blocks-everything` above the rule.",
	},
	{
		Code: Reopens, Topic: AboutAccess, Severity: Warning,
		Mistake: "A well-known search or AI crawler has a group with no Disallow. It inherits nothing from `*`, so it may fetch all that `*` closes. Not reported where `*` closes the whole site.",
		Advice:  "Repeat the `*` rules in its group, but keep open the scripts, images and sitemaps that it needs.",
	},
	{
		Code: Overridden, Topic: AboutAccess, Severity: Warning,
		Mistake: "An Allow always beats a Disallow, so its paths are open. An error if that is the whole site, as when a CDN adds `Allow: /` to a staging site's file.",
		Advice:  "To close the paths, make the Disallow longer than the Allow by adding `*` to it: `Disallow: /*` beats `Allow: /`. If it ends in `$`, narrow the Allow instead. If they are meant to be open, empty the Disallow's value.",
	},
	{
		Code: BlocksAssets, Topic: AboutAccess, Severity: Warning,
		Mistake: "Googlebot, Bingbot or `*` is kept from `*.css`, `*.js` or a folder that commonly holds them, such as `/static/`, `/_nuxt/` or `/wp-content/plugins/`.",
		Advice:  "Add longer Allow rules for the files that pages load.",
	},
	{
		Code: BlockedSitemap, Topic: AboutAccess, Severity: Warning,
		Mistake: "Googlebot or Bingbot is let in, but not to the file's own sitemap. A local file's host is taken to be the one that most of its sitemaps have, CDNs aside.",
		Advice:  "Add an Allow for the sitemap's path.",
	},
	{
		Code: NoEffect, Topic: AboutAccess, Severity: Note,
		Mistake: "The rule decides nothing for any crawler, as another says the same. A warning for an Allow that a Disallow always beats.",
		Advice:  "Remove a repeat; if it is its group's only rule, leave an empty `Disallow:`, or the group merges with the next. To make an Allow win, add `*` to it until it is as long as the Disallow, unless it ends in `$`.",
	},
	{
		Code: LongDelay, Topic: AboutAccess, Severity: Warning,
		Mistake: "A Crawl-delay is over ten minutes. A note if it is given to a crawler that ignores it, such as Googlebot or Yandex.",
		Advice:  "Give a few seconds.",
	},
	{
		Code: MisplacedPreference, Topic: AboutAccess, Severity: Warning,
		Mistake: "A Content-Signal or Content-Usage stands above every group, or at the end under a named crawler, set apart from it or after its ban. Or it is for `*`, and misses an AI crawler that has its own group and is let in (a note if it only says yes).",
		Advice:  "Put it in the `*` group, and in the group of each crawler that is let in.",
	},
	{
		Code: MergedGroups, Topic: AboutGroups, Severity: Error,
		Mistake: "Only a rule ends a list of agents. A block with only a Crawl-delay or the like takes on the next block's rules, and so does a bare `User-agent: *` above a ban. A warning if those are the `*` rules, or all Allow.",
		Advice:  "End the block with the rules that it is to obey, which are usually a copy of those for `*`. An empty `Disallow:` would open all that `*` closes.",
	},
	{
		Code: EmptyGroup, Topic: AboutGroups, Severity: Warning,
		Mistake: "The file ends with named agents that have no rule, delay or record anywhere, so they may fetch everything.",
		Advice:  "Remove the lines, and they obey `*`. Or add their rules: `Disallow: /` shuts them out of the site.",
	},
	{
		Code: OutsideGroup, Topic: AboutGroups, Severity: Error,
		Mistake: "A rule or delay stands above every User-agent line.",
		Advice:  "Move it into the group that it was meant for.",
	},
	{
		Code: AgentName, Topic: AboutGroups, Severity: Error,
		Mistake: "The name is empty, quoted, a list or a wildcard such as `*bot`, or has a typographic dash. A whole header is a warning. This library reads lists, dashes and headers as they were meant, but Google does not.",
		Advice:  "Write one plain name on each User-agent line.",
	},
	{
		Code: UnknownAgent, Topic: AboutGroups, Severity: Warning,
		Mistake: "The name is a near miss of a well-known crawler's, as `GTPBot` and `Google Extended` are, and the file lacks the right one.",
		Advice:  "Use the spelling given. The crawler then obeys that group in place of `*`, so repeat any `*` rules that it is to keep.",
	},
	{
		Code: BlankLine, Topic: AboutGroups, Severity: Note, OnRequest: true,
		Mistake: "A blank line stands inside a group, where older crawlers end it. Noted once for each group.",
		Advice:  "Remove the blank line.",
	},
	{
		Code: NoLeadingSlash, Topic: AboutPaths, Severity: Error,
		Mistake: "`Disallow: admin/` never matches.",
		Advice:  "Write `/admin/`, or `/*admin/` for any depth.",
	},
	{
		Code: FullURL, Topic: AboutPaths, Severity: Error,
		Mistake: "`Disallow: https://example.com/a` never matches.",
		Advice:  "Write the path alone, in that host's own robots.txt, but beware that `/` is the whole site. No fix is offered for what may be another host, such as a subdomain.",
	},
	{
		Code: SpaceInPath, Topic: AboutPaths, Severity: Error,
		Mistake: "Several paths share a line, as in `/a /b`, `/a,/b` or `/a;/b`. One path with a space is a warning: Google does not match it with `%20`.",
		Advice:  "Give each path a line, and write a space as `%20`.",
	},
	{
		Code: Fragment, Topic: AboutPaths, Severity: Warning,
		Mistake: "`#` starts a comment, so `/faq#prices` is all of `/faq`. An error if only `/` is left.",
		Advice:  "If it is a comment, put a space before it. If it is a fragment, which crawlers never request, empty the rule's value.",
	},
	{
		Code: NotARegexp, Topic: AboutPaths, Severity: Error,
		Mistake: "`\\`, `^`, `[0-9]` and alternatives in brackets match only themselves. A `$` in the middle is a warning, and Shopify's stock `-remote` rules are notes.",
		Advice:  "Use `*` and a final `$`, with a rule for each alternative.",
	},
	{
		Code: SensitivePath, Topic: AboutPaths, Severity: Warning,
		Mistake: "The file advertises `/backup-2019/` or `.env`. It is public and protects nothing.",
		Advice:  "Require a login for the path, or take it off the server.",
	},
	{
		Code: Misspelt, Topic: AboutLines, Severity: Error,
		Mistake: "A key is close to a known one, and most crawlers ignore it. A warning if this library accepts it, or if it is an extension's.",
		Advice:  "Use the spelling given.",
	},
	{
		Code: MissingColon, Topic: AboutLines, Severity: Error,
		Mistake: "No colon follows the key. A warning for the two-word form, which some crawlers accept.",
		Advice:  "Add the colon.",
	},
	{
		Code: JoinedLines, Topic: AboutLines, Severity: Error,
		Mistake: "Several records share a line, perhaps with a literal `\\n` between them.",
		Advice:  "Give each a line.",
	},
	{
		Code: Template, Topic: AboutLines, Severity: Error,
		Mistake: "`{{ x }}`, `${X}`, `/[locale]/`, `/:id/` or a host named `undefined` was left in. A warning in a rule, since some sites block links that have such leftovers. The line gets no other finding.",
		Advice:  "Mend whatever writes the file. In a path, `*` stands for a part that varies.",
	},
	{
		Code: ReadAsRule, Topic: AboutLines, Severity: Warning,
		Mistake: "Google's parser obeys any key that starts like a rule's or like User-agent, so `DisallowAITraining: /` closes the site there. An error if it blocks a path in a group that Googlebot obeys.",
		Advice:  "Use the standard key if it is meant as a rule. To refuse training alone, write `Content-Usage: train-ai=n`, in a group that has a rule.",
	},
	{
		Code: UnknownLine, Topic: AboutLines, Severity: Warning,
		Mistake: "The line means nothing.",
		Advice:  "Give it a key, or start it with `#` if it is a comment.",
	},
	{
		Code: Noindex, Topic: AboutLines, Severity: Error,
		Mistake: "A Noindex line has no effect at Google or Bing.",
		Advice:  "Use a robots meta tag or an `X-Robots-Tag` header, and let the page be crawled.",
	},
	{
		Code: BadValue, Topic: AboutLines, Severity: Error,
		Mistake: "A Sitemap is not one absolute URL, or is on localhost; a Crawl-delay is no number; an extension's value does not parse, or nearly has a label, as in `ai-training=no`. A warning for an empty Sitemap, or a `robots-lint` comment with the wrong form or an unknown code.",
		Advice:  "Follow the form in the message.",
	},
	{
		Code: InvisibleCharacter, Topic: AboutLines, Severity: Error,
		Mistake: "A zero-width space, a no-break space or a control character stands outside a comment.",
		Advice:  "Type the line again.",
	},
	{
		Code: HTML, Topic: AboutFile, Severity: Error,
		Mistake: "It is a web page, or its records end in tags such as `<br>`. There is one finding, not one for each line of markup.",
		Advice:  "Serve plain text, or a 404 if there are no rules.",
	},
	{
		Code: NotUTF8, Topic: AboutFile, Severity: Error,
		Mistake: "It is UTF-16, RTF or binary, or a line is in Latin-1 or the like (a warning if that line is no standard record). Comments do not count.",
		Advice:  "Save it as UTF-8.",
	},
	{
		Code: TooLarge, Topic: AboutFile, Severity: Error,
		Mistake: "Google stops at this line, after 500 KiB, and any crawler may. No finding in such a file has a fix, as an edit moves the cut.",
		Advice:  "Replace lists of pages with prefixes or wildcards.",
	},
	{
		Code: WrongLocation, Topic: AboutFile, Severity: Error,
		Mistake: "The URL is not `/robots.txt` at the root of its origin.",
		Advice:  "Move the rules there, with paths from the root.",
	},
	{
		Code: Status, Topic: AboutFile, Severity: Error,
		Mistake: "With 5xx or 429, crawlers fetch nothing or go by an old copy; Google crawls freely after about 12 hours if it has none. Crawlers differ on 206, 407, 408, 421 and 425. Any other 4xx, even 403, lets them fetch everything, and is a warning.",
		Advice:  "Answer 200, with an empty file if there are no rules.",
	},
	{
		Code: Redirect, Topic: AboutFile, Severity: Note,
		Mistake: "The file comes from another URL. An error past five redirects, where crawlers may give up and fetch everything.",
		Advice:  "Serve the file directly.",
	},
	{
		Code: ContentType, Topic: AboutFile, Severity: Warning,
		Mistake: "It is not served as `text/plain`.",
		Advice:  "Send `text/plain; charset=utf-8`.",
	},
	{
		Code: Incomplete, Topic: AboutFile, Severity: Note,
		Mistake: "The check reached its limit of steps, so findings on the rules' effect may be missing.",
		Advice:  "Use fewer wildcard rules or overlapping groups.",
	},
}
