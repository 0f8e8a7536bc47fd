package lint

// These checks are about the value of a User-agent line.

import (
	"regexp"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/crawlers"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/mistyped"
	"github.com/robots/robots/internal/outline"
)

var nameChecks = []check{
	{
		code: AgentName, topic: AboutGroups, severity: Error, run: eachLine(badName),
		mistake: "The name is empty, in quotes, a list, a wildcard such as `*bot`, or has a typographic dash. Google and others then do not find their name, and ignore the rules below it. A whole User-Agent header in place of a name is a warning.",
		advice:  "Write one plain name on each User-agent line, as in `User-agent: Googlebot`.",
	},
	{
		code: UnknownAgent, topic: AboutGroups, severity: Warning, run: eachLine(misspeltName),
		mistake: "The name is nearly that of a well-known crawler, as `GTPBot` and `Google Extended` are. That crawler ignores the rules below it.",
		advice:  "Use the spelling given. The crawler then obeys that group in place of `*`, so repeat any `*` rules that it is to keep.",
	},
	{
		code: RetiredAgent, topic: AboutGroups, severity: Warning, run: findRetiredNames,
		mistake: "The file bans a name that is no longer in use, such as `anthropic-ai`. The crawler that took its place does not answer to it, and gets in.",
		advice:  "Add the new name below the old one, as in `User-agent: ClaudeBot`.",
	},
}

const everyoneLine = "User-agent: " + agent.Everyone

// quotes are the quotes and brackets that may open a name.
const quotes = `"'“”‘’<[`

func badName(_ *pass, d robots.Directive) Finding {
	if !outline.IsAgent(d) {
		return Finding{}
	}
	value := agent.PlainHyphens(d.Value)
	switch listed, named := severalNames(value), outline.Names(value); {
	case value == "":
		return findingAt(d, "the line names no crawler; write a name, or * for all")
	case listed != nil:
		return findingAt(d, "Google reads only the first name on a line; give each its own User-agent line").fixedBy(withValues(d, listed...))
	case value[0] == '*' && agent.FirstWord(value) != agent.Everyone:
		return findingAt(d, "the line names no crawler, as * is no wildcard in a name; write the whole name, or * alone for all")
	case strings.IndexAny(value, quotes) == 0:
		f := findingAt(d, "the line names no crawler; write the name without quotes or brackets")
		if bare := strings.Trim(value, quotes+">] "); bare != "" {
			f.Fix = withValues(d, bare)
		}
		return f
	case ascii.HasPrefixFold(value, "Mozilla/") || len(named) > 1 && ascii.IndexFold(value, "compatible;") >= 0:
		f := findingAt(d, "Google and others look for their name alone, not for their whole User-Agent header").as(Warning)
		// A tool that poses as Googlebot puts its own name after the brackets.
		if len(named) == 1 && crawlerName.MatchString(named[0]) && strings.HasSuffix(value, ")") {
			f.Fix = withValues(d, named[0])
		}
		return f
	case len(named) > 1 && !strings.ContainsAny(value, "([/"):
		return findingAt(d, "some crawlers read a name after each comma, and Google only the first; give each name its own User-agent line").as(Warning)
	case value != d.Value:
		return findingAt(d, "the name has a typographic dash, at which Google and others cut it short; type a plain hyphen").fixedBy(withValues(d, value))
	}
	return Finding{}
}

// misspeltName reports a near miss of a known crawler, unless the file has the right name too.
func misspeltName(p *pass, d robots.Directive) Finding {
	if !outline.IsAgent(d) {
		return Finding{}
	}
	named := outline.Names(d.Value)
	if len(named) != 1 {
		return Finding{}
	}
	name, instead := named[0], ""
	meant, ok := mistyped.Crawler(name)
	if !ok || p.Named(meant.Token) != nil || badName(p, d).Message != "" {
		return Finding{}
	}
	if other, ok := crawlers.Lookup(name); ok {
		instead = ", and " + other.Token + " may take it for its own"
	} else if slices.ContainsFunc(meant.Fallbacks, func(fallback string) bool { return ascii.EqualFold(fallback, agent.FirstWord(name)) }) {
		return Finding{} // "Yandex Bot" names Yandex, to which YandexBot answers.
	}
	return findingAt(d, "%s does not answer to %s%s; did you mean %q?%s", meant.Token, quote(name), instead, meant.Token, sideEffect(meant)).fixedBy(withValues(d, meant.Token))
}

// sideEffect returns what else an owner gives up by banning a crawler, as a sentence to append.
func sideEffect(c crawlers.Crawler) string {
	if c.Has(crawlers.GovernsAIInput) {
		return " A ban on it also gives up grounding in Gemini."
	}
	return ""
}

// findRetiredNames reports a ban on a retired name that does not stop the crawler's successor. It
// skips a successor that the file names, since the owner knows about it.
func findRetiredNames(p *pass) (findings []Finding) {
	reported := map[string]bool{}
	for _, own := range p.Crawlers {
		next, ok := crawlers.Successor(own.Name)
		if !ok || reported[next.Token] || p.Named(next.Token) != nil || !own.Policy.IsShutOut() || !p.For(next).Policy.Matcher().Allowed(homePage) {
			continue
		}
		reported[next.Token] = true
		findings = append(findings, findingAt(p.At(own.Line), "%s is a retired name, so this ban does not stop %s, which took its place", own.Name, next.Token).
			patchedBy(insertionAfter(own.Line, formatRecord(robots.KindUserAgent.String(), next.Token, ""))).withExample(next.Token, homePage, true))
	}
	return findings
}

var (
	crawlerName = regexp.MustCompile(`(?i)^(\*|slurp|yandex|[\w-]{2,}(bot|spider|crawler)[\w-]*)$`)
	nameList    = regexp.MustCompile(`^[\w*][\w.!* -]*(/[\d.]+)?(\s*[,;|]\s*[A-Za-z*][\w.!* -]*(/[\d.]+)?)+[,;]?$`)
)

// severalNames splits a value that lists several crawlers, and returns nil for any other value.
// Many real names contain spaces, so it splits at spaces only if every word looks like a crawler's
// name.
func severalNames(value string) []string {
	if strings.ContainsAny(value, ",;|") && nameList.MatchString(value) {
		names := strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(",;|", r) })
		for i := range names {
			names[i] = strings.TrimSpace(names[i])
		}
		return names
	}
	words := strings.Fields(value)
	if len(words) < 2 {
		return nil
	}
	for _, word := range words {
		if !crawlerName.MatchString(word) {
			return nil
		}
	}
	return words
}
