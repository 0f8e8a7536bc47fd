package robots

// Finding the best rule for a target. The traits and the index only narrow the
// candidates, and one comparison of ranks picks the winner.

import (
	"math"
	"strings"
)

const (
	// A Group with more than manyRules gets an index once it has been scanned
	// verdictsBeforeIndex times, so that a short visit never pays for one.
	// BenchmarkRules shows what scanning, the index and building it cost.
	manyRules           = 256
	verdictsBeforeIndex = 32

	// searchBudget is how much looking for middle pieces, rule by rule, one
	// verdict may do before it turns to the sweep; see piecesCost. Real files with
	// ordinary URLs stay far below it.
	searchBudget = 64 << 10
)

// A rank orders rules by precedence: the longer first, then Allow, then the
// earlier. Zero is no rule.
type rank uint64

func (g *Group) rank(i int, p pattern) rank {
	r := rank(len(p))<<33 | rank(math.MaxUint32-uint32(i))
	if g.written.allows(i) {
		r |= 1 << 32
	}
	return r
}

func (r rank) length() int  { return int(r >> 33) }
func (r rank) allows() bool { return r&(1<<32) != 0 }
func (r rank) index() int   { return int(math.MaxUint32 - uint32(r)) }

// A target is what rules are matched against. It is only ever read.
type target struct {
	path    []byte // and query, in the one spelling
	decoded []byte // path as the rules with a '?' see it; see decodeQuery
	lacks   traits // those that path does not have
}

// A progress is how far one search has come.
type progress struct {
	best  rank
	spent int64 // of searchBudget
}

// indexIfDue returns g's index, or nil if it is better off without one so far.
func (g *Group) indexIfDue() *index {
	if len(g.needs) <= manyRules {
		return nil
	}
	return g.lazyIndex()
}

// lazyIndex stands apart so that indexIfDue is inlined.
func (g *Group) lazyIndex() *index { return g.index.get(verdictsBeforeIndex, g.buildIndex) }

// search tries the candidates from ix or, if that is nil, from all the rules.
func (g *Group) search(t *target, s progress, ix *index) progress {
	if ix != nil {
		s = ix.visit(0, g, t, s)
	} else {
		for i := g.nextCandidate(0, t.lacks); i < len(g.needs); i = g.nextCandidate(i+1, t.lacks) {
			s = g.try(i, t, s)
		}
	}
	if s.spent > searchBudget {
		best := s.best
		g.sweep(t, func(i int) { best = max(best, g.rank(i, g.pattern(i))) })
		s.best = best
	}
	return s
}

// nextCandidate returns the first rule from i on that needs none of the traits lacked.
func (g *Group) nextCandidate(i int, lacks traits) int {
	needs := g.needs
	// Two rules to a turn of the loop is measurably faster than one.
	for i < len(needs)-1 && needs[i]&lacks != 0 && needs[i+1]&lacks != 0 {
		i += 2
	}
	for i < len(needs) && needs[i]&lacks != 0 {
		i++
	}
	return i
}

// try makes rule i the best if it outranks the best so far and matches. Once
// the budget is spent, it leaves rules with middle pieces to the sweep.
func (g *Group) try(i int, t *target, s progress) progress {
	return g.tryPattern(i, g.pattern(i), g.needs[i], t, s)
}

func (g *Group) tryPattern(i int, p pattern, needs traits, t *target, s progress) progress {
	r := g.rank(i, p)
	if r <= s.best {
		return s
	}
	path := t.path
	if needs&hasQuery != 0 {
		path = t.decoded
	}
	if needs&hasOperator == 0 { // all of it is prefix
		// Rules that get this far mostly start like the path, so look at the end first.
		if len(p) <= len(path) && path[len(p)-1] == p[len(p)-1] && pattern(path[:len(p)]) == p {
			s.best = r
		}
		return s
	}
	middle, from, to, ok := p.matchEnds(path)
	if !ok {
		return s
	}
	if between := path[from:to]; middle != "" {
		if len(middle) > len(between) && len(middle)-strings.Count(middle, "*") > len(between) {
			return s // before a short path is charged for a long rule
		}
		if s.spent += piecesCost(between, middle); s.spent > searchBudget || !hasPieces(between, middle) {
			return s
		}
	}
	return progress{r, s.spent}
}

// longest returns the index of every rule that matches a path and is as long as
// the best. Some may come twice.
func (g *Group) longest(path, decoded []byte, has traits) (found []int) {
	t := &target{path, decoded, has.lacked()}
	s := g.search(t, progress{}, g.indexIfDue())
	length := s.best.length()
	for i := g.nextCandidate(0, t.lacks); i < len(g.needs); i = g.nextCandidate(i+1, t.lacks) {
		if len(g.pattern(i)) != length {
			continue
		}
		if s = g.try(i, t, progress{spent: s.spent}); s.best != 0 {
			found = append(found, i)
		}
	}
	if s.spent > searchBudget {
		g.sweep(t, func(i int) {
			if len(g.pattern(i)) == length {
				found = append(found, i)
			}
		})
	}
	return found
}
