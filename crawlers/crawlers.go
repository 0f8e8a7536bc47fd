// Package crawlers is a table of well-known crawlers: what each is for, and how it
// reads a robots.txt beyond RFC 9309.
//
// Use it to ask what a file means to somebody else's crawler. [robots.File.Group]
// follows the RFC alone, so it does not know that Googlebot-Image obeys Googlebot's group,
// or that AdsBot-Google ignores "*". [Crawler.Group] does.
package crawlers

import (
	"iter"
	"slices"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/agent"
)

// A Crawler is a row of the table. A Crawler with only a Token follows RFC 9309 alone.
type Crawler struct {
	Token    string // its name in a User-agent line
	Operator string
	Purposes Purposes
	Habits   Habits
	// Fallbacks are the names whose groups it obeys, in order, if a file does not name it.
	Fallbacks []string
	// TrainingToken is the token whose group says whether what it fetches may train
	// a model, such as Google-Extended for Googlebot. Most crawlers have none.
	TrainingToken string
}

// Habits is a set of the ways in which a crawler is known to read a file.
type Habits uint16

// The habits.
const (
	IgnoresEveryone       Habits = 1 << iota // It obeys only a group that names it, and never "*".
	MayIgnoreFile                            // Its operator says that rules may not apply, mostly because it fetches at a person's request.
	IgnoresDelay                             // It does not obey Crawl-delay.
	ControlOnly                              // It fetches nothing: its rules govern the use of what another crawler fetched.
	FallbacksConfirmed                       // Its operator lists its fallbacks, so there are no others.
	GovernsAIInput                           // A ban on this training token also keeps pages out of its operator's AI answers.
	NoSnippetBansAIInput                     // Its operator reads a page's nosnippet as a no to use in AI answers.
	NoArchiveBansAIInput                     // Its operator reads noarchive as a no to use in AI answers.
	NoArchiveBansTraining                    // Its operator reads noarchive as a no to training.
)

// Has reports whether c has at least one of the given habits.
func (c Crawler) Has(habit Habits) bool { return c.Habits&habit != 0 }

// Serves reports whether c has at least one of the given purposes.
func (c Crawler) Serves(purposes Purposes) bool { return c.Purposes&purposes != 0 }

// Agents returns c's token and then its fallbacks, as [robots.File.Group] takes them.
func (c Crawler) Agents() []string { return append([]string{c.Token}, c.Fallbacks...) }

// GroupNames returns the names that c looks for in a file, in order. It obeys the
// groups of the first name that the file has. The last name is "*", unless c ignores "*".
func (c Crawler) GroupNames() []string {
	if c.Has(IgnoresEveryone) {
		return c.Agents()
	}
	return append(c.Agents(), agent.Everyone)
}

// Group returns the rules of f that c obeys. Its Agent is empty if there are none.
func (c Crawler) Group(f *robots.File) *robots.Group {
	g := f.Group(c.Agents()...)
	if g.Agent() == agent.Everyone && !slices.Contains(c.GroupNames(), agent.Everyone) {
		return new(robots.Group)
	}
	return g
}

// All yields the known crawlers, those of one operator together.
func All() iter.Seq[Crawler] {
	return func(yield func(Crawler) bool) {
		for i := 0; i < len(table) && yield(row(i)); i++ {
		}
	}
}

// row returns a copy of table[i], with its operator's opt-outs added. The caller may change it.
func row(i int) Crawler {
	c := table[i]
	c.Fallbacks, c.Habits = slices.Clone(c.Fallbacks), c.Habits|optOuts[c.Operator]
	return c
}

var tokens, rowOf = func() ([]string, map[string]int) {
	tokens, rowOf := make([]string, len(table)), map[string]int{}
	for i, c := range table {
		tokens[i], rowOf[agent.Fold(c.Token)] = c.Token, i
	}
	return tokens, rowOf
}()

// Lookup returns the known crawler that a product token or a User-Agent header
// stands for. It interprets its argument as [robots.File.Group] does.
func Lookup(tokenOrHeader string) (Crawler, bool) {
	names := agent.AppendNames(make([]string, 0, 5), tokenOrHeader)
	if agent.IsHeader(tokenOrHeader) {
		names = append(names, agent.Find(tokenOrHeader, tokens))
	}
	for _, name := range names {
		if i, ok := rowOf[agent.Fold(name)]; ok {
			return row(i), true
		}
	}
	return Crawler{}, false
}

// Successor returns the crawler that replaced a retired name, as ClaudeBot replaced
// anthropic-ai. The new crawler does not obey a group for the old name.
func Successor(retired string) (Crawler, bool) {
	return Lookup(successors[agent.Fold(agent.Product(retired))])
}
