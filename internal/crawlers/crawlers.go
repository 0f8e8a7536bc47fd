// Package crawlers knows the crawlers that site owners ask about: what each is
// for, and how it reads a file beyond RFC 9309. To add one, add a line to table.go.
package crawlers

import (
	"iter"
	"slices"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/agent"
)

// A Crawler is a row of the table. Its Fallbacks are shared, and must not be changed.
type Crawler struct {
	Token    string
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
type Habits uint8

// The habits.
const (
	IgnoresEveryone    Habits = 1 << iota // It obeys only a group that names it, and never "*".
	MayIgnoreFile                         // It acts for a person, and its operator says that rules may not apply.
	IgnoresDelay                          // It does not obey Crawl-delay.
	ControlOnly                           // It fetches nothing: its rules govern the use of what another crawler fetched.
	FallbacksConfirmed                    // Its operator lists its fallbacks, so there are no others.
)

// Has reports whether c has a habit.
func (c Crawler) Has(habit Habits) bool { return c.Habits&habit != 0 }

// Serves reports whether c has any of some purposes.
func (c Crawler) Serves(purposes Purposes) bool { return c.Purposes&purposes != 0 }

// Agents returns c's token and then its fallbacks, as File.Group takes them.
func (c Crawler) Agents() []string { return append([]string{c.Token}, c.Fallbacks...) }

// Ignores reports whether c passes over the group that a file has for it. The
// group's name is as Group.Agent gives it.
func (c Crawler) Ignores(group string) bool { return group == agent.Everyone && c.Has(IgnoresEveryone) }

// Group returns the rules of f that c obeys. Its Agent is empty if there are none.
func (c Crawler) Group(f *robots.File) *robots.Group {
	g := f.Group(c.Agents()...)
	if c.Ignores(g.Agent()) {
		return new(robots.Group)
	}
	return g
}

// All yields the known crawlers, those of one operator together.
func All() iter.Seq[Crawler] { return slices.Values(table) }

var tokens, rowOf = func() ([]string, map[string]int) {
	tokens, rowOf := make([]string, len(table)), map[string]int{}
	for i, c := range table {
		tokens[i], rowOf[agent.Fold(c.Token)] = c.Token, i
	}
	return tokens, rowOf
}()

// Lookup returns the known crawler that a product token or a User-Agent header
// stands for. It reads either as File.Group does.
func Lookup(tokenOrHeader string) (Crawler, bool) {
	names := agent.AppendNames(make([]string, 0, 5), tokenOrHeader)
	if agent.IsHeader(tokenOrHeader) {
		names = append(names, agent.Find(tokenOrHeader, tokens))
	}
	for _, name := range names {
		if i, ok := rowOf[agent.Fold(name)]; ok {
			return table[i], true
		}
	}
	return Crawler{}, false
}
