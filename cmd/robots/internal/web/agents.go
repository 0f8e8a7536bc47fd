package web

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/robots/robots/cmd/robots/internal/audit"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/ascii"
)

const maxAgentSize = 1 << 10

var errNoName = errors.New("that names no crawler, and nor does a browser's header; type a name such as ExampleBot")

type agentsQuestion struct {
	Agents []string `json:"agents"`
	Typed  string   `json:"typed"` // some names, or one header
}

// addAgents returns the owner's crawlers, with those that were just typed.
func addAgents(q agentsQuestion) ([]string, error) {
	names := audit.ListedTokens(q.Typed)
	if names == nil {
		names = audit.SplitNames(strings.TrimSpace(q.Typed))
	}
	names = slices.DeleteFunc(names, func(name string) bool { return name == "" })
	for _, name := range names {
		if len(q.Agents) <= maxOwnAgents && !slices.ContainsFunc(q.Agents, func(other string) bool { return ascii.EqualFold(other, name) }) {
			q.Agents = append(q.Agents, name)
		}
	}
	if len(names) == 0 {
		return nil, errNoName
	}
	_, err := ownCrawlers(q.Agents)
	return q.Agents, err
}

func ownCrawlers(agents []string) (own []audit.Crawler, err error) {
	if len(agents) > maxOwnAgents {
		return nil, fmt.Errorf("you can add %d crawlers at most", maxOwnAgents)
	}
	for _, name := range agents {
		if len(name) > maxAgentSize {
			return nil, fmt.Errorf("a crawler's name or header can have %d bytes at most", maxAgentSize)
		}
		if err := agent.Check(name); errors.Is(err, agent.ErrBrowser) || errors.Is(err, agent.ErrNoName) {
			return nil, errNoName
		} else if err != nil {
			return nil, fmt.Errorf("%q: %w", name, err)
		}
		own = append(own, audit.NewCrawler(name))
	}
	return own, nil
}

// nearMisses warns of names that would be allowed where the crawler that they mean is not.
func nearMisses(agents []string) (notes []string) {
	for _, name := range agents {
		if note := audit.NearMiss(name); note != "" {
			notes = append(notes, note)
		}
	}
	return notes
}
