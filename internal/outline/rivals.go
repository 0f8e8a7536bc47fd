package outline

// What it takes for a new rule to decide all the URLs that it matches.

import (
	"iter"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/urlpath"
)

// Covers reports whether e matches every URL that other does.
func (e *Entry) Covers(other *Entry) bool { return e.shape.covers(other.shape) }

// MayMeet reports false if no URL matches both e and other.
func (e *Entry) MayMeet(other *Entry) bool { return !disjoint(e.shape, other.shape) }

// Rivals yields the rules of p that may give a URL of e the opposite of e's verdict. Among them
// is an Allow on line 0 if no rule may match. If there is none and the budget has lasted, p
// gives all of those URLs e's verdict. p need not have e.
func (p *Policy) Rivals(e *Entry) iter.Seq[*Entry] {
	return func(yield func(*Entry) bool) {
		if !p.Compile() {
			return
		}
		// A rule that a stronger one hides is passed over. If that one is a rival, it is met in its turn.
		covering := p.set.strongest(e.shape)
		for _, other := range p.set.near(e) {
			if other.Allow == e.Allow || covering.Outranks(other) || !p.work.read(string(other.shape)) || !e.MayMeet(other) {
				continue
			}
			shared := other.shape
			if both, ok := Intersection(e, other); ok {
				shared = EntriesOf(both)[0].shape
			}
			if !p.set.strongest(shared).Outranks(other) && !yield(other) {
				return
			}
		}
	}
}

// Intersection returns a rule with e's verdict that matches just the URLs that both e and other
// do, and outranks other. It knows only a prefix and a pattern with one piece after a star:
//
//	/theme/  and  /*.css$  give  /theme/*.css$
func Intersection(e, other *Entry) (rule robots.Rule, ok bool) {
	folder, wild := e, other
	if !folder.plain {
		folder, wild = other, e
	}
	if !folder.plain || folder.shape.exact() || wild.plain || folder.shape.hasQuery() || !strings.HasPrefix(folder.prefix, wild.prefix) {
		return rule, false
	}
	piece, isOpen := strings.CutSuffix(string(wild.shape[len(wild.prefix)+len(gap):]), gap)
	if strings.Contains(piece, gap) {
		return rule, false
	}
	// The piece must not start inside the prefix, or some URLs would have it only there.
	for rest := folder.prefix[len(wild.prefix):]; rest != ""; rest = rest[1:] {
		if strings.HasPrefix(piece, rest) || isOpen && strings.HasPrefix(rest, piece) {
			return rule, false
		}
	}
	if rule = (robots.Rule{Allow: e.Allow, Pattern: folder.prefix + "*" + piece}); !isOpen {
		rule.Pattern += "$"
	}
	rule.Pattern = urlpath.Format([]byte(rule.Pattern))
	return rule, EntriesOf(rule)[0].Outranks(other)
}

// Without returns the rules of p for which other has none that does just the same.
// It returns nil once the budget is exhausted.
func (p *Policy) Without(other *Policy) []*Entry {
	if !p.Compile() || !other.Compile() {
		return nil
	}
	return p.set.without(other.set)
}
