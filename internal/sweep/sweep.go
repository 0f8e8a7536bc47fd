// Package sweep matches many wildcard rules in one pass over a text. A site
// writes both its rules and its links, and trying rule after rule would cost
// their number times the length of the path.
//
// A rule is a list of pieces that must occur in order, without overlap: the rule
// {"ab", "b"} matches "xabyb" and not "xab". It waits for one piece at a time. It
// sleeps until the first position at which that piece could end, and then joins
// the piece's queue. When the automaton finds the piece, the whole queue moves
// on to its next pieces. Each piece of each rule is so handled once, and each
// byte of the text once.
package sweep

import (
	"math/bits"
	"slices"
	"sync"
)

// A Sweeper is a compiled set of rules. It is immutable.
type Sweeper struct {
	automaton
	rules []sweptRule
	steps []int32 // each rule's pieces, then noPiece
}

type sweptRule struct{ id, firstStep int32 }

// New compiles the rules from 0 to count-1, and leaves out those that have no
// pieces. No piece may be empty.
func New(count int, piecesOf func(rule int) []string) *Sweeper {
	s := new(Sweeper)
	var words []string
	known := map[string]int32{}
	for id := range count {
		pieces := piecesOf(id)
		if len(pieces) == 0 {
			continue
		}
		s.rules = append(s.rules, sweptRule{int32(id), int32(len(s.steps))})
		for _, word := range pieces {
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
	return &Sweeper{automaton, slices.Clone(s.rules), slices.Clone(s.steps)}
}

// A waiter is a rule on its way through the text.
type waiter struct {
	rule  int32
	step  int32 // the index in Sweeper.steps of the piece that it waits for
	piece int32
	limit int32 // where its last piece must have ended
	next  int32 // the next waiter in the list that it is on
}

// queues is the scratch space of a sweep. Lists are linked through waiters,
// and end at waiter 0, which is not used.
type queues struct {
	waiters  []waiter
	sleeping []int32  // a list for each position in the text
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

// Run calls matched for each rule whose pieces occur in text[from:to], where
// within gives that range for a rule, or reports false to leave the rule out.
func (s *Sweeper) Run(text []byte, within func(rule int) (from, to int, ok bool), matched func(rule int)) {
	q := queuePool.Get().(*queues)
	defer queuePool.Put(q)
	*q = queues{
		waiters:  append(q.waiters[:0], waiter{}),
		sleeping: zeroed(q.sleeping, len(text)+1),
		queued:   zeroed(q.queued, len(s.pieces)),
		awaited:  zeroed(q.awaited, len(s.pieces)/64+1),
	}
	for _, r := range s.rules {
		if from, to, ok := within(int(r.id)); ok {
			q.waiters = append(q.waiters, waiter{rule: r.id, step: r.firstStep - 1, limit: int32(to)})
			s.proceed(q, int32(len(q.waiters)-1), int32(from), matched)
		}
	}
	var at int32
	for i := 0; i < len(text) && q.finished < len(q.waiters)-1; i++ {
		end := int32(i + 1)
		q.wake(end)
		at = s.step(at, text[i])
		for p := s.states[at].longest; p != noPiece; p = s.pieces[p].above {
			s.serve(q, s.pieces[p].top, p, end, matched)
		}
	}
}

// proceed moves a list of waiters on to their next pieces. Their earlier ones
// all end by position.
func (s *Sweeper) proceed(q *queues, id, position int32, matched func(rule int)) {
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
func (s *Sweeper) serve(q *queues, first, last, position int32, matched func(rule int)) {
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
