package robots

// Finding the best rule for a target. The traits and the index only narrow the
// candidates, and one comparison of ranks picks the winner.

import "math"

const (
	// A Group with more than manyRules gets an index at the verdict numbered
	// verdictsBeforeIndex, so that a site visited once never pays for one.
	// BenchmarkRules shows where the index overtakes a scan.
	manyRules           = 256
	verdictsBeforeIndex = 32

	// searchBudget is how much looking for middle pieces, rule by rule, one
	// verdict may do before it turns to the sweep; see parts.middleCost. Real
	// files with real URLs stay far below it, and at worst it is half a millisecond.
	searchBudget = 64 << 10
)

// A rank orders rules by precedence: the longer first, then Allow, then the
// earlier. Zero is no rule.
type rank uint64

func (g *Group) rank(i int, p pattern) rank {
	r := rank(len(p))<<33 | rank(math.MaxUint32-uint32(i))
	if g.rules[i].traits&isAllow != 0 {
		r |= 1 << 32
	}
	return r
}

func (r rank) length() int  { return int(r >> 33) }
func (r rank) allows() bool { return r&(1<<32) != 0 }
func (r rank) index() int   { return int(math.MaxUint32 - uint32(r)) }

// A search is the state of one verdict.
type search struct {
	path    []byte // and query, in the one spelling
	decoded []byte // path as the rules with a '?' see it; see decodeQuery
	lacks   traits // those that path does not have
	best    rank
	spent   int64 // of searchBudget
}

func lacking(has traits) traits { return ^(has | notes) }

// indexIfDue returns g's index, or nil if it is better off without one so far.
func (g *Group) indexIfDue() *index {
	if len(g.rules) <= manyRules {
		return nil
	}
	return g.lazyIndex()
}

func (g *Group) lazyIndex() *index { return g.index.get(verdictsBeforeIndex, g.buildIndex) }

// search tries the candidates from ix or, if that is nil, from all the rules.
func (g *Group) search(s *search, ix *index) rank {
	if ix != nil {
		ix.visit(g, s)
	} else {
		lacks := s.lacks
		for i := range g.rules {
			if g.rules[i].traits&lacks == 0 {
				g.try(i, s)
			}
		}
	}
	if s.spent > searchBudget {
		g.sweep(s, func(i int) { s.best = max(s.best, g.rank(i, g.pattern(i))) })
	}
	return s.best
}

// try makes rule i the best if it outranks the best so far and matches. Once
// the budget is spent, it leaves rules with middle pieces to the sweep.
func (g *Group) try(i int, s *search) {
	p := g.pattern(i)
	r := g.rank(i, p)
	if r <= s.best {
		return
	}
	traits := g.rules[i].traits
	path := s.path
	if traits&hasQuery != 0 {
		path = s.decoded
	}
	if traits&hasOperator == 0 { // all of it is prefix
		if len(p) <= len(path) && pattern(path[:len(p)]) == p {
			s.best = r
		}
		return
	}
	parts := p.parts()
	if !parts.endsMatch(path) {
		return
	}
	if parts.middle != "" {
		if s.spent += parts.middleCost(path); s.spent > searchBudget || !parts.middleMatches(path) {
			return
		}
	}
	s.best = r
}

// longest returns the index of every rule that matches a path and is as long as
// the best. Some may come twice.
func (g *Group) longest(path, decoded []byte, has traits) (found []int) {
	s := search{path: path, decoded: decoded, lacks: lacking(has)}
	length := g.search(&s, g.indexIfDue()).length()
	for i, r := range g.rules {
		if r.traits&s.lacks == 0 && len(g.pattern(i)) == length {
			s.best = 0
			if g.try(i, &s); s.best != 0 {
				found = append(found, i)
			}
		}
	}
	if s.spent > searchBudget {
		g.sweep(&s, func(i int) {
			if len(g.pattern(i)) == length {
				found = append(found, i)
			}
		})
	}
	return found
}
