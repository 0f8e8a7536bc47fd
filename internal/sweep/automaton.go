package sweep

// An automaton (Aho and Corasick, 1975) reads a text once and knows, after each
// byte, the longest piece that ends there. The other pieces that end there are
// that piece's suffixes, and there can be a thousand: a, aa, aaa and so on.
//
// So pieces are numbered to make those cheap to list. Linked to its longest
// suffix, each is a node in a forest. Numbers run down the heaviest branches,
// and the way from any piece to its root is a few ranges of numbers: at most
// log2 of the number of pieces.

import (
	"bytes"
	"slices"
	"strings"

	"github.com/robots/robots/internal/ascii"
)

const noPiece = -1

// An automaton has its states in breadth-first order, and an extra one at the
// end, so that a state's children end where those of the next state start.
type automaton struct {
	states []state
	labels []byte // the byte that leads to each state
	pieces []piece
}

// A state is the start of one or more pieces. State 0 is the empty one.
type state struct {
	firstChild int32
	fallback   int32 // the longest proper suffix that is a state
	longest    int32 // the longest suffix that is a piece, or noPiece
}

// A piece's suffixes are the pieces from top up to itself, then above and the
// suffixes of that.
type piece struct{ length, top, above int32 }

// step returns the state after reading c.
func (a *automaton) step(at int32, c byte) int32 {
	for {
		first, end := a.states[at].firstChild, a.states[at+1].firstChild
		if first < end && a.labels[first] == c {
			return first
		}
		if first+1 < end {
			if child := bytes.IndexByte(a.labels[first:end], c); child >= 0 {
				return first + int32(child)
			}
		}
		if at == 0 {
			return 0
		}
		at = a.states[at].fallback
	}
}

// newAutomaton builds the automaton for distinct, non-empty words, and returns
// the number that it gave to each.
func newAutomaton(words []string) (a automaton, numbers []int32) {
	shortestFirst, suffixOf := a.addStates(words)
	numbers = a.numberPieces(words, shortestFirst, suffixOf)
	for i := range a.states {
		if s := &a.states[i]; s.longest != noPiece {
			s.longest = numbers[s.longest]
		}
	}
	return a, numbers
}

// addStates builds the states, with pieces known by their index in words. It
// reads one byte of every word in each round. The words are sorted, so each
// state's children come out side by side.
func (a *automaton) addStates(words []string) (shortestFirst, suffixOf []int32) {
	type cursor struct {
		rest     string
		word, at int32
	}
	cursors := make([]cursor, len(words))
	for i, word := range words {
		cursors[i] = cursor{rest: word, word: int32(i)}
	}
	slices.SortFunc(cursors, func(a, b cursor) int { return strings.Compare(a.rest, b.rest) })
	size, previous := 1, ""
	for _, c := range cursors {
		size += len(c.rest) - ascii.SharedLength(c.rest, previous)
		previous = c.rest
	}
	a.states, a.labels = make([]state, size+1), make([]byte, 1, size)
	a.states[0].longest, a.states[size].longest = noPiece, noPiece
	suffixOf = make([]int32, len(words))

	var opened int32 // how many states know their first child
	openUpTo := func(last int32) {
		for ; opened <= last; opened++ {
			a.states[opened].firstChild = int32(len(a.labels))
		}
	}
	for len(cursors) > 0 {
		unfinished, parent, child := cursors[:0], int32(-1), int32(0)
		for _, c := range cursors {
			if label := c.rest[0]; c.at != parent || label != a.labels[child] {
				parent, child = c.at, int32(len(a.labels))
				openUpTo(parent)
				a.labels = append(a.labels, label)
				var fallback int32
				if parent != 0 {
					fallback = a.step(a.states[parent].fallback, label)
				}
				a.states[child] = state{fallback: fallback, longest: a.states[fallback].longest}
			}
			if len(c.rest) > 1 {
				unfinished = append(unfinished, cursor{c.rest[1:], c.word, child})
				continue
			}
			suffixOf[c.word], a.states[child].longest = a.states[child].longest, c.word
			shortestFirst = append(shortestFirst, c.word)
		}
		cursors = unfinished
	}
	openUpTo(int32(size))
	return shortestFirst, suffixOf
}

// numberPieces fills a.pieces, and returns each word's index in it.
func (a *automaton) numberPieces(words []string, shortestFirst, suffixOf []int32) (numbers []int32) {
	below := make([]int32, len(words)) // how many words end in this one
	heaviest := slices.Repeat([]int32{noPiece}, len(words))
	for _, word := range slices.Backward(shortestFirst) {
		if suffix := suffixOf[word]; suffix != noPiece {
			below[suffix] += below[word] + 1
			if heaviest[suffix] == noPiece || below[word] > below[heaviest[suffix]] {
				heaviest[suffix] = word
			}
		}
	}
	a.pieces, numbers = make([]piece, 0, len(words)), make([]int32, len(words))
	for _, word := range shortestFirst {
		top, above := int32(len(a.pieces)), int32(noPiece)
		if suffix := suffixOf[word]; suffix != noPiece {
			if heaviest[suffix] == word {
				continue // numbered with its suffix
			}
			above = numbers[suffix]
		}
		for ; word != noPiece; word = heaviest[word] {
			numbers[word] = int32(len(a.pieces))
			a.pieces = append(a.pieces, piece{int32(len(words[word])), top, above})
		}
	}
	return numbers
}
