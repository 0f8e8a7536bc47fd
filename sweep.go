package robots

// A site writes both its rules and its links, and trying rule after rule costs
// their number times the length of the path. The sweep matches every rule that
// has middle pieces in one pass over the path instead.
//
// A rule waits for one piece at a time. It sleeps until the first position at
// which that piece could end, and then joins the piece's queue. When the
// automaton finds the piece, the whole queue moves on to its next pieces. Each
// piece of each rule is so handled once, and each byte of the path once.

import (
	"math/bits"
	"slices"
	"sync"
)

// sweepers has one sweeper for each way of seeing the path; see target.
type sweepers struct{ plain, query sweeper }

type sweeper struct {
	automaton
	rules []sweptRule
	steps []int32 // each rule's pieces, then noPiece
}

type sweptRule struct{ index, firstStep int32 }

// sweep calls matched for each rule that has middle pieces and matches the path.
func (g *Group) sweep(t *target, matched func(rule int)) {
	g.sweepOnce.Do(func() { g.sweepers = &sweepers{g.newSweeper(0), g.newSweeper(hasQuery)} })
	q := queuePool.Get().(*queues)
	defer queuePool.Put(q)
	g.sweepers.plain.run(g, t.path, t.lacks, q, matched)
	g.sweepers.query.run(g, t.decoded, t.lacks, q, matched)
}

// newSweeper compiles the rules whose hasQuery trait is as given.
func (g *Group) newSweeper(query traits) (s sweeper) {
	var words []string
	known := map[string]int32{}
	for i, needs := range g.needs {
		if needs&(hasOperator|hasQuery) != hasOperator|query {
			continue
		}
		_, middle, _, _ := g.pattern(i).split()
		if middle == "" {
			continue
		}
		s.rules = append(s.rules, sweptRule{int32(i), int32(len(s.steps))})
		for word, rest := nextPiece(middle); word != ""; word, rest = nextPiece(rest) {
			n, ok := known[word]
			if !ok {
				n = int32(len(words))
				known[word], words = n, append(words, word)
			}
			s.steps = append(s.steps, n)
		}
		s.steps = append(s.steps, noPiece)
	}
	automaton, numbers := newAutomaton(words)
	for i, n := range s.steps {
		if n != noPiece {
			s.steps[i] = numbers[n]
		}
	}
	return sweeper{automaton, exactCopy(s.rules), exactCopy(s.steps)}
}

// A waiter is a rule on its way through the path.
type waiter struct {
	rule  int32
	step  int32 // in sweeper.steps: the piece that it waits for
	piece int32
	limit int32 // where its suffix starts
	next  int32 // in the list that it is on
}

// queues is the scratch space of a sweep. Lists are linked through waiters,
// and end at waiter 0, which is not used.
type queues struct {
	waiters  []waiter
	sleeping []int32  // a list for each position in the path
	queued   []int32  // a list for each piece
	awaited  []uint64 // a bit for each piece whose list is not empty
	finished int      // how many waiters are on no list
}

var queuePool = sync.Pool{New: func() any { return new(queues) }}

func zeroed[T int32 | uint64](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}

func (s *sweeper) run(g *Group, path []byte, lacks traits, q *queues, matched func(rule int)) {
	if len(s.rules) == 0 {
		return
	}
	*q = queues{
		waiters:  append(q.waiters[:0], waiter{}),
		sleeping: zeroed(q.sleeping, len(path)+1),
		queued:   zeroed(q.queued, len(s.pieces)),
		awaited:  zeroed(q.awaited, len(s.pieces)/64+1),
	}
	for _, r := range s.rules {
		if g.needs[r.index]&lacks != 0 {
			continue
		}
		if _, from, to, ok := g.pattern(int(r.index)).matchEnds(path); ok {
			q.waiters = append(q.waiters, waiter{rule: r.index, step: r.firstStep - 1, limit: int32(to)})
			s.proceed(q, int32(len(q.waiters)-1), int32(from), matched)
		}
	}
	var at int32
	for i := 0; i < len(path) && q.finished < len(q.waiters)-1; i++ {
		end := int32(i + 1)
		q.wake(end)
		at = s.step(at, path[i])
		for p := s.states[at].longest; p != noPiece; p = s.pieces[p].above {
			s.serve(q, s.pieces[p].top, p, end, matched)
		}
	}
}

// proceed moves a list of waiters on to their next pieces. Their earlier ones
// all end by position.
func (s *sweeper) proceed(q *queues, id, position int32, matched func(rule int)) {
	waiters, sleeping := q.waiters, q.sleeping
	for id != 0 {
		w := &waiters[id]
		next := w.next
		w.step++
		if w.piece = s.steps[w.step]; w.piece == noPiece {
			if q.finished++; position <= w.limit {
				matched(int(w.rule))
			}
		} else if earliest := position + s.pieces[w.piece].length; earliest <= w.limit {
			w.next, sleeping[earliest] = sleeping[earliest], id
		} else {
			q.finished++
		}
		id = next
	}
}

// wake queues the waiters whose piece could end at position or later.
func (q *queues) wake(position int32) {
	waiters, queued, awaited := q.waiters, q.queued, q.awaited
	for id := q.sleeping[position]; id != 0; {
		w := &waiters[id]
		p := uint32(w.piece)
		awaited[p/64] |= 1 << (p % 64)
		id, w.next, queued[p] = w.next, queued[p], id
	}
}

// serve empties the queues of the pieces from first to last, which all end at position.
func (s *sweeper) serve(q *queues, first, last, position int32, matched func(rule int)) {
	mask := ^uint64(0) << (uint32(first) % 64)
	for word := first / 64; word <= last/64; word, mask = word+1, ^uint64(0) {
		if word == last/64 {
			mask &= ^uint64(0) >> (63 - uint32(last)%64)
		}
		found := q.awaited[word] & mask
		q.awaited[word] &^= found
		for ; found != 0; found &= found - 1 {
			p := word*64 + int32(bits.TrailingZeros64(found))
			s.proceed(q, q.queued[p], position, matched)
			q.queued[p] = 0
		}
	}
}
