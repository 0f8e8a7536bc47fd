// Package phrase puts answers into an owner's words, so that the command and the web
// page say the same. Its text comes in part from files, so escape it before it is shown.
package phrase

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/robots/robots/cmd/robots/internal/audit"
	"github.com/robots/robots/crawlers"
	"github.com/robots/robots/internal/agent"
)

// bestKnown are the crawlers that a short list names first.
var bestKnown = strings.Fields("Googlebot Bingbot GPTBot ClaudeBot Google-Extended CCBot OAI-SearchBot PerplexityBot ChatGPT-User Applebot DuckDuckBot YandexBot")

// A Lister lists crawlers. The zero Lister names the best known, and counts the rest.
type Lister struct {
	All bool     // It names every one.
	Own []string // These come first.
}

// A list of more than mostNames crawlers is cut to shownNames, or to the owner's own.
const mostNames, shownNames = 4, 2

// Names returns, for example, "Googlebot, Bingbot and 48 others".
func (l Lister) Names(names []string) string {
	first := slices.Concat(l.Own, bestKnown)
	rank := func(name string) int {
		if name == agent.Everyone {
			return len(first) + 1
		}
		return slices.IndexFunc(append(first, name), func(other string) bool { return strings.EqualFold(other, name) })
	}
	names, shown := slices.Clone(names), shownNames
	slices.SortStableFunc(names, func(a, b string) int { return rank(a) - rank(b) })
	for i, name := range names {
		if names[i] = Excerpt(name); name == agent.Everyone {
			names[i] = "any crawler that the file does not name"
		} else if rank(name) < len(l.Own) {
			shown = max(shown, i+1)
		}
	}
	if len(names) > max(mostNames, shown+1) && !l.All {
		names = append(names[:shown], fmt.Sprint(len(names)-shown, " others"))
	}
	return List(names)
}

// List joins words as a sentence does.
func List(words []string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + " and " + words[last]
}

// Counted returns a number and its noun, as in "1 URL" and "2 URLs".
func Counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Group names the group that a crawler obeys.
func Group(e audit.Entry) string {
	switch {
	case e.Group == "":
		return "no group applies"
	case e.HasOwnGroup():
		return "own group"
	}
	return "group " + Excerpt(e.Group)
}

// Audience returns, for example, "line 2: Content-Signal: ai-train=no (for group *)".
func Audience(a audit.Audience) string {
	who := "every crawler above"
	if a.Groups != nil {
		who = "group " + Excerpt(strings.Join(a.Groups, ", "))
	}
	return fmt.Sprintf("line %d: %s (for %s)", a.Line, Excerpt(a.Text), who)
}

// VerdictWord returns "allowed" or "blocked".
func VerdictWord(allowed bool) string {
	if allowed {
		return "allowed"
	}
	return "blocked"
}

// Excerpt returns the start of a file's text, to stand within a line.
func Excerpt(text string) string {
	start := fmt.Sprintf("%.200s", text)
	if len(start) < len(text) {
		start += "..."
	}
	return strings.ReplaceAll(start, "\t", " ")
}

// ListLines returns "line 4" or, with two shown, "lines 4, 9 and 3 more".
func ListLines(lines []int, shown int) string {
	var numbers []string
	for _, line := range lines[:min(len(lines), shown)] {
		numbers = append(numbers, strconv.Itoa(line))
	}
	switch list := strings.Join(numbers, ", "); {
	case len(lines) == 1:
		return "line " + list
	case len(lines) > shown:
		return fmt.Sprintf("lines %s and %d more", list, len(lines)-shown)
	default:
		return "lines " + list
	}
}

// UnknownName warns of a name in an edit that may be a mistake, or returns "".
func UnknownName(name string) string {
	if _, isKnown := crawlers.Lookup(name); isKnown || name == agent.Everyone {
		return ""
	}
	return cmp.Or(audit.NearMiss(name), fmt.Sprintf("%q is no purpose and no well-known crawler, so it is taken as a crawler's name", name))
}
