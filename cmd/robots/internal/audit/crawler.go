// Package audit says which crawlers can reach what, by a file's outline. It prints
// nothing, and its text comes in part from files and servers, so escape it before it is shown.
package audit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/crawlers"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/mistyped"
)

// A Crawler is one that an owner asks about.
type Crawler struct {
	Name   string           // the token or header, as given
	Known  crawlers.Crawler // its row of the table, or zero
	agents []string         // for File.Group
}

// LiteralCrawler returns a crawler that reads a file by RFC 9309 alone, whatever
// the table says of it.
func LiteralCrawler(name string, fallbacks ...string) Crawler {
	return Crawler{Name: name, agents: append([]string{name}, fallbacks...)}
}

// NewCrawler returns the crawler with a token or a header. If it is a known one,
// it reads a file as its operator says.
func NewCrawler(name string, fallbacks ...string) Crawler {
	c := LiteralCrawler(name, fallbacks...)
	known, ok := crawlers.Lookup(name)
	if !ok {
		return c
	}
	c.Known = known
	if agent.IsHeader(name) {
		// The crawler goes by its token, and not by the other words of its header.
		// A header that starts with another name is tried under that name first.
		if names := agent.AppendNames(nil, name); len(names) == 0 || ascii.EqualFold(names[0], known.Token) {
			c.agents[0] = known.Token
		} else {
			c.agents = slices.Insert(c.agents, 1, known.Token)
		}
	}
	c.agents = append(c.agents, known.Fallbacks...)
	return c
}

// SplitNames returns the crawlers in a list such as "GPTBot,ClaudeBot". A header
// is one crawler, whatever commas it has.
func SplitNames(list string) []string {
	if agent.IsHeader(list) {
		return []string{list}
	}
	names := strings.Split(list, ",")
	for i, name := range names {
		names[i] = strings.TrimSpace(name)
	}
	return names
}

// ListedTokens returns the known crawlers of a list that [SplitNames] does not
// split, such as "GPTBot ClaudeBot", or nil if name is no such list.
func ListedTokens(name string) (tokens []string) {
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return strings.ContainsRune(" \t\n,;|", r) }) {
		token, _, _ := strings.Cut(word, "/")
		known, ok := crawlers.Lookup(token)
		if !ok || !ascii.EqualFold(token, known.Token) {
			return nil
		}
		if !slices.Contains(tokens, known.Token) {
			tokens = append(tokens, known.Token)
		}
	}
	if len(tokens) == 1 {
		return nil
	}
	return tokens
}

// CheckFallback reports why a crawler cannot fall back to another's group. Who
// asks for that means two crawlers, and would get a verdict for only one.
func CheckFallback(name, fallback string) error {
	first, _ := crawlers.Lookup(name)
	second, _ := crawlers.Lookup(fallback)
	isFallback := func(token string) bool {
		return ascii.EqualFold(token, strings.TrimSpace(fallback)) || token == second.Token
	}
	switch {
	case first.Token == "" || slices.ContainsFunc(first.Agents(), isFallback):
		return nil
	case first.Has(crawlers.FallbacksConfirmed), first.Serves(crawlers.Training) && second.Serves(crawlers.Training):
		return errors.New(first.Token + " does not obey the group for " + NewCrawler(fallback).Token())
	}
	return nil
}

// Token returns a short name for c. For a header, it is the name that is recognised in it.
func (c Crawler) Token() string {
	if c.Known.Token != "" || !agent.IsHeader(c.Name) {
		return cmp.Or(c.Known.Token, c.Name)
	}
	// A crawler that poses as a browser puts its own name last.
	words := agent.Words(c.Name)
	slices.Reverse(words)
	return cmp.Or(slices.Concat(agent.AppendNames(nil, c.Name), words, []string{c.Name})...)
}

// Group returns the rules of f that c obeys. Its Agent is empty if there are none.
func (c Crawler) Group(f *robots.File) *robots.Group { return c.Reader().Group(f) }

// Reader returns c's row of the table, with the names that were given.
func (c Crawler) Reader() crawlers.Crawler {
	reader := c.Known
	reader.Token, reader.Fallbacks = c.agents[0], c.agents[1:]
	return reader
}

// NearMiss warns of a name that would be allowed where the crawler that it means is not, or returns "".
func NearMiss(name string) string {
	if meant, ok := mistyped.Crawler(name); ok {
		return fmt.Sprintf("%q is taken for a crawler of its own; did you mean %s?", name, meant.Token)
	} else if next, ok := crawlers.Successor(name); ok {
		return fmt.Sprintf("%q is a retired name; %s took its place", name, next.Token)
	}
	return ""
}

// Habits says in a sentence how c is known to depart from RFC 9309, or is empty.
func (c Crawler) Habits() string {
	var habits []string
	if c.Known.Fallbacks != nil {
		habits = append(habits, "obeys the group for "+strings.Join(c.Known.Fallbacks, " or ")+" if it has none of its own")
	}
	if c.Known.Has(crawlers.IgnoresEveryone) {
		habits = append(habits, "ignores the * group")
	}
	if c.Known.Has(crawlers.MayIgnoreFile) {
		habits = append(habits, "may ignore robots.txt")
	}
	if c.Known.Has(crawlers.ControlOnly) {
		habits = append(habits, "fetches nothing itself: its rules govern the use of what others fetch")
	}
	if c.Known.Has(crawlers.GovernsAIInput) {
		habits = append(habits, "also governs grounding in Gemini, so a ban gives that up too")
	}
	for _, name := range c.agents[1:] {
		if other, ok := crawlers.Lookup(name); ok && c.Known.Token != "" && !slices.Contains(c.Known.Agents(), other.Token) {
			habits = append(habits, fmt.Sprintf("is not known to obey the group for %s, which is only its fallback here (-agent %s,%[1]s judges each)", other.Token, c.Known.Token))
		}
	}
	if habits == nil {
		return ""
	}
	return fmt.Sprintf("%s (%s) %s", c.Known.Token, c.Known.Operator, strings.Join(habits, "; it "))
}
