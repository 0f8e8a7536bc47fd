package edit

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/robots/robots/crawlers"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/outline"
)

// Who selects the crawlers that an edit is for. A crawler is selected if any of the fields selects
// it.
type Who struct {
	All      bool              // "*", and every crawler that the file names
	Purposes crawlers.Purposes // the known crawlers that have one of these
	Names    []string          // product tokens, or "*" for the crawlers that the file does not name
}

// ParseWho parses a comma-separated list. Each item is a purpose such as "training", a name such as
// "GPTBot", or "all".
func ParseWho(list string) (who Who) {
	for item := range strings.SplitSeq(list, ",") {
		item = strings.TrimSpace(item)
		if purpose, err := crawlers.ParsePurpose(item); err == nil {
			who.Purposes |= purpose
		} else if strings.EqualFold(item, "all") {
			who.All = true
		} else {
			who.Names = append(who.Names, item)
		}
	}
	return who
}

var plainName = regexp.MustCompile(`^(\*|\w([\w.-]{0,200}\w)?)$`)

func (g *goal) setTargets(who Who, file *outline.Outline) error {
	g.names, g.targets = nil, map[string]bool{}
	add := func(name string) {
		if !g.isTarget(name) {
			g.names, g.targets[agent.Fold(name)] = append(g.names, name), true
		}
	}
	for _, c := range file.Crawlers {
		if who.All && c.Within == "" {
			add(c.Name)
		}
	}
	for _, c := range outline.KnownCrawlers(file) {
		if c.Serves(who.Purposes) {
			add(c.Token)
		}
	}
	for _, name := range who.Names {
		if !plainName.MatchString(name) {
			return fmt.Errorf("%.200q is not a crawler's name; write all, a purpose, or names, as in Googlebot,Bingbot", name)
		}
		add(outline.Known(name).Token)
	}
	if g.names == nil {
		return errors.New("no crawler is named")
	}
	return nil
}

func (g *goal) isTarget(name string) bool { return g.targets[agent.Fold(name)] }

// fallsBackToTarget reports whether a target falls back to another target's group, and so needs no
// lines of its own.
func (g *goal) fallsBackToTarget(name string, file *outline.Outline) bool {
	for i, next := range outline.Known(name).GroupNames() {
		if i > 0 && g.isTarget(next) && name != agent.Everyone {
			return true
		} else if file.Named(next) != nil {
			return false
		}
	}
	return false
}
