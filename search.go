package robots

// Finding the best rule for a target. The traits and the index only narrow the
// candidates, and one comparison of ranks picks the winner.

import "math"

const (
	// A Group with more than manyRules gets an index at the verdict numbered
	// verdictsBeforeIndex, so that a site visited once never pays for one.
	// BenchmarkRules shows where the index overtakes a scan.
	manyRules           = 96
	verdictsBeforeIndex = 8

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
	*target
	best  rank
	spent int64 // of searchBudget
}

// best returns the highest rank among the rules that match t.
func (g *Group) best(t *target) rank {
	var ix *index
	if len(g.rules) > manyRules {
		ix = g.index.get(verdictsBeforeIndex, g.buildIndex)
	}
	return g.search(&search{target: t}, ix)
}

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
		g.sweep(s.target, func(i int) { s.best = max(s.best, g.rank(i, g.pattern(i))) })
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
	path := s.seenBy(traits)
	if traits&(hasStar|hasOdd) == 0 { // no operator: all of it is prefix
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

// appendLongest appends the index of every rule that matches t and is as long
// as the best. Some may come twice.
func (g *Group) appendLongest(found []int, t target) []int {
	length := g.best(&t).length()
	s := search{target: &t}
	for i, r := range g.rules {
		if r.traits&t.lacks == 0 && len(g.pattern(i)) == length {
			s.best = 0
			if g.try(i, &s); s.best != 0 {
				found = append(found, i)
			}
		}
	}
	if s.spent > searchBudget {
		g.sweep(&t, func(i int) {
			if len(g.pattern(i)) == length {
				found = append(found, i)
			}
		})
	}
	return found
}
