package lint

// Faults in the value of a User-agent line.

import (
	"regexp"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/crawlers"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/mistyped"
	"github.com/robots/robots/lint/internal/analysis"
)

const everyoneLine = "User-agent: " + agent.Everyone

func (c *checker) checkAgent(d robots.Directive) {
	value := agent.PlainHyphens(d.Value)
	switch listed, named := severalNames(value), analysis.Names(value); {
	case value == "":
		c.report(d, Error, AgentName, "the line names no crawler; write a name, or * for all")
	case listed != nil:
		c.report(d, Error, AgentName, "Google reads only the first name on a line; give each its own User-agent line").
			Fix = withValues(d, listed...)
	case value[0] == '*' && agent.FirstWord(value) != agent.Everyone:
		c.report(d, Error, AgentName, "the line names no crawler, as * is no wildcard in a name; write the whole name, or * alone for all")
	case strings.IndexAny(value, quotes) == 0:
		f := c.report(d, Error, AgentName, "the line names no crawler; write the name without quotes or brackets")
		if bare := strings.Trim(value, quotes+">] "); bare != "" {
			f.Fix = withValues(d, bare)
		}
	case ascii.HasPrefixFold(value, "Mozilla/") || len(named) > 1 && ascii.IndexFold(value, "compatible;") >= 0:
		f := c.report(d, Warning, AgentName, "Google and others look for their name alone, not for their whole User-Agent header")
		// A tool that poses as Googlebot puts its own name after the brackets.
		if len(named) == 1 && crawlerName.MatchString(named[0]) && strings.HasSuffix(value, ")") {
			f.Fix = withValues(d, named[0])
		}
	case len(named) > 1 && !strings.ContainsAny(value, "([/"):
		c.report(d, Warning, AgentName, "some crawlers read a name after each comma, and Google only the first; give each name its own User-agent line")
	case value != d.Value:
		c.report(d, Error, AgentName, "the name has a typographic dash, at which Google and others cut it short; type a plain hyphen").
			Fix = withValues(d, value)
	case len(named) == 1:
		c.checkSpelling(d, named[0])
	}
}

// quotes are the quotes and brackets that may open a name.
const quotes = `"'“”‘’<[`

// checkSpelling reports a near miss of a known crawler, unless the file has the right name too.
func (c *checker) checkSpelling(d robots.Directive, name string) {
	meant, ok := mistyped.Crawler(name)
	if !ok || c.outline.Named(meant.Token) != nil {
		return
	}
	instead := ""
	if other, ok := crawlers.Lookup(name); ok {
		instead = ", and " + other.Token + " may take it for its own"
	} else if slices.ContainsFunc(meant.Fallbacks, func(fallback string) bool { return ascii.EqualFold(fallback, agent.FirstWord(name)) }) {
		return // "Yandex Bot" names Yandex, to which YandexBot answers.
	}
	loses, now := "", c.outline.Lookup(meant.Agents()...)
	obeysEveryone := now == c.outline.Everyone() && !meant.Has(crawlers.IgnoresEveryone)
	if obeysEveryone && c.hasDisallow(now.Policy) && isLetIn(c.outline.Lookup(name).Policy) {
		loses = " It would then obey this group, and no longer the rules for *"
	}
	c.report(d, Warning, UnknownAgent, "%s does not answer to %s%s; did you mean %q?%s", meant.Token, quote(name), instead, meant.Token, loses).
		Fix = withValues(d, meant.Token)
}

var (
	crawlerName = regexp.MustCompile(`(?i)^(\*|slurp|yandex|[\w-]{2,}(bot|spider|crawler)[\w-]*)$`)
	nameList    = regexp.MustCompile(`^[\w*][\w.!* -]*(/[\d.]+)?(\s*[,;|]\s*[A-Za-z*][\w.!* -]*(/[\d.]+)?)+[,;]?$`)
)

// severalNames splits a value that lists crawlers. Many real names have spaces,
// so those part it only if every word looks like a name of its own.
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
