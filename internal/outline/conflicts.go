package outline

// This file finds the rules that would keep a new rule from deciding all the URLs that it matches.

import (
	"iter"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/urlpath"
)

// Covers reports whether e matches every URL that other does.
func (e *Entry) Covers(other *Entry) bool { return e.shape.covers(other.shape) }

// MayOverlap reports whether a URL might match both e and other. A false result is certain, but a
// true result is not.
func (e *Entry) MayOverlap(other *Entry) bool { return !disjoint(e.shape, other.shape) }

// Conflicts yields the rules of p that may give one of e's URLs the opposite of e's verdict. The
// entry e need not be in p. If e is a Disallow and one of its URLs may match no rule, the results
// include an Allow on line 0.
//
// If Conflicts yields nothing and the budget is not exhausted, p gives e's verdict to all of e's
// URLs.
func (p *Policy) Conflicts(e *Entry) iter.Seq[*Entry] {
	return func(yield func(*Entry) bool) {
		if !p.Compile() {
			return
		}
		// Skip a rule that a stronger rule hides. If the stronger rule conflicts with e, the loop
		// yields it too.
		covering := p.set.strongest(e.shape)
		for _, other := range p.set.candidates(e) {
			if other.Allow == e.Allow || covering.Outranks(other) || !p.budget.spendOnText(string(other.shape)) || !e.MayOverlap(other) {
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

// Intersection returns a rule that has e's verdict, matches exactly the URLs that both e and other
// match, and outranks other. It handles only one case, in which one rule is a prefix and the other
// has a single literal piece after a star:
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
	rule = robots.Rule{Allow: e.Allow, Pattern: folder.prefix + "*" + piece}
	if !isOpen {
		rule.Pattern += "$"
	}
	rule.Pattern = urlpath.Format([]byte(rule.Pattern))
	return rule, EntriesOf(rule)[0].Outranks(other)
}

// Without returns the rules of p that have no equivalent in other. It returns nil once the budget
// is exhausted.
func (p *Policy) Without(other *Policy) []*Entry {
	if !p.Compile() || !other.Compile() {
		return nil
	}
	return p.set.without(other.set)
}
