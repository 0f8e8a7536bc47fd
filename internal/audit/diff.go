package audit

// A lint.Report in words, so that the command and the web page say the same.

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/robots/robots/crawlers"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/lint"
)

// A Passage is what an edit changes for some crawlers.
type Passage struct {
	Who   string `json:"who,omitempty"` // empty for the sitemaps
	Items []Item `json:"items"`
}

// An Item is one change, such as "now blocked: /a" with the rule on each side.
type Item struct {
	Now     string   `json:"now,omitempty"` // "allowed" or "blocked", if Text is a URL whose verdict has turned
	Text    string   `json:"text"`
	Grounds []string `json:"grounds,omitempty"`
}

// Describe puts a report into words.
func Describe(r *lint.Report) (passages []Passage) {
	for _, access := range r.Access {
		p := Passage{Who: describeAgents(access.Agents, access.Except)}
		for _, c := range access.Changes {
			p.Items = append(p.Items, Item{VerdictWord(c.Allowed), c.URL, []string{"old: " + cite(c.Old), "new: " + cite(c.New)}})
		}
		for _, e := range access.Unproven {
			p.Items = append(p.Items, Item{Text: "may differ, though no example was found:", Grounds: []string{Side(e) + ": " + cite(e.Citation)}})
		}
		passages = append(passages, p)
	}
	for _, delay := range r.Delays {
		text := fmt.Sprintf("Crawl-delay was %v, is now %v%s", delay.Old, delay.New, whoIgnoresDelay(delay.Agents))
		passages = append(passages, Passage{describeAgents(delay.Agents, nil), []Item{{Text: text}}})
	}
	for _, change := range r.Records {
		p := Passage{Who: describeAgents(change.Agents, change.Except)}
		for _, c := range change.Removed {
			p.Items = append(p.Items, Item{Text: "removed: " + cite(c)})
		}
		for _, c := range change.Added {
			p.Items = append(p.Items, Item{Text: "added:   " + cite(c)})
		}
		passages = append(passages, p)
	}
	var sitemaps Passage
	for _, url := range r.RemovedSitemaps {
		sitemaps.Items = append(sitemaps.Items, Item{Text: "Sitemap removed: " + url})
	}
	for _, url := range r.AddedSitemaps {
		sitemaps.Items = append(sitemaps.Items, Item{Text: "Sitemap added: " + url})
	}
	if sitemaps.Items != nil {
		passages = append(passages, sitemaps)
	}
	if len(r.Unfinished) > 0 {
		passages = append(passages, Passage{describeAgents(r.Unfinished, nil), []Item{{Text: "too intricate to compare in full; more may have changed"}}})
	}
	return passages
}

// ExplainHabits explains, for each way to read a file, the first crawler that it sets apart in r.
func ExplainHabits(r *lint.Report) (notes []string) {
	seen := map[string]bool{}
	for _, access := range r.Access {
		for _, name := range slices.Concat(access.Agents, access.Except) {
			c := NewCrawler(name)
			way := fmt.Sprint(c.Known.Operator, c.Known.Fallbacks)
			if (c.Known.Fallbacks != nil || c.Known.Has(crawlers.IgnoresEveryone) && !c.Known.Has(crawlers.ControlOnly)) && !seen[way] {
				notes, seen[way] = append(notes, c.Habits()), true
			}
		}
	}
	return notes
}

// VerdictWord returns "allowed" or "blocked".
func VerdictWord(allowed bool) string {
	if allowed {
		return "allowed"
	}
	return "blocked"
}

// Side returns the file that has an edit's rule: "old" or "new".
func Side(e lint.Edit) string {
	if e.Added {
		return "new"
	}
	return "old"
}

// Excerpt returns the start of a file's text, to stand within a line.
func Excerpt(text string) string {
	start := fmt.Sprintf("%.200s", text)
	if len(start) < len(text) {
		start += "..."
	}
	return strings.ReplaceAll(start, "\t", " ")
}

func describeAgents(agents, except []string) string {
	if agents == nil {
		return "The whole file"
	}
	names := slices.Clone(agents)
	if i := slices.Index(names, agent.Everyone); i >= 0 && except == nil {
		names[i] = "* (any crawler not named)"
	} else if i >= 0 {
		names[i] = "* (any crawler not named, except " + strings.Join(except, ", ") + ")"
	}
	return strings.Join(names, ", ")
}

func whoIgnoresDelay(agents []string) string {
	var tokens []string
	for _, name := range agents {
		if c, _ := crawlers.Lookup(name); c.Has(crawlers.IgnoresDelay) && !slices.Contains(tokens, c.Token) {
			tokens = append(tokens, c.Token)
		}
	}
	if slices.Contains(agents, agent.Everyone) {
		tokens = append(tokens, "some that go by *, such as Google's")
	}
	if tokens == nil {
		return ""
	}
	return " (ignored by " + strings.Join(tokens, ", ") + ")"
}

func cite(c lint.Citation) string {
	if c.Rule == "" {
		return "no rule matches"
	}
	return fmt.Sprintf("%s (%s)", Excerpt(c.Rule), ListLines(c.Lines, len(c.Lines)))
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
