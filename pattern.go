package robots

// A rule's value is compiled into a pattern: normalised literal pieces,
// with a * between them and perhaps a $ at the end.
//
//	/shop/*/cart*.php$   prefix "/shop/", middle "/cart", suffix ".php"
//
// The prefix and the suffix each have one possible position. A middle piece is
// taken where it first occurs, which leaves the most room for the rest, so
// matching never backtracks.

import (
	"strings"

	"github.com/robots/robots/internal/ascii"
)

// A pattern is a compiled value; see urlpath.AppendPattern. Its length is the
// rule's length. A rule that can never match has the empty one, which is never tried.
type pattern string

// split returns the parts of p. The middle is pieces with stars between them.
// An exact pattern has no star, and its prefix must be the whole path.
func (p pattern) split() (prefix, middle, suffix string, exact bool) {
	text, anchored := string(p), p[len(p)-1] == '$'
	if anchored {
		text = text[:len(text)-1]
	}
	first := 1
	if !strings.HasPrefix(text, "/*") {
		first = strings.IndexByte(text, '*')
	}
	switch {
	case first < 0:
		return text, "", "", anchored
	case !anchored:
		return text[:first], text[first+1:], "", false
	}
	last := strings.LastIndexByte(text, '*')
	return text[:first], text[min(first+1, last):last], text[last+1:], false
}

// matchEnds reports whether path has p's prefix and suffix, with no overlap. If
// so, what remains is to find the middle in path[from:to].
func (p pattern) matchEnds(path []byte) (middle string, from, to int, ok bool) {
	prefix, middle, suffix, exact := p.split()
	from, to = len(prefix), len(path)-len(suffix)
	return strings.TrimLeft(middle, "*"), from, to, (from == to || from < to && !exact) &&
		(prefix == "/" || string(path[:from]) == prefix) &&
		(suffix == "" || string(path[to:]) == suffix)
}

// hasPieces reports whether the pieces of a middle, which does not start with a
// star, occur in text in order.
func hasPieces(text []byte, middle string) bool {
	for middle != "" {
		var piece string
		piece, middle, _ = strings.Cut(middle, "*")
		middle = strings.TrimLeft(middle, "*")
		at := ascii.Index(text, piece)
		if at < 0 {
			return false
		}
		text = text[at+len(piece):]
	}
	return true
}

// piecesCost bounds the work of hasPieces, in steps of a few nanoseconds. At
// worst each byte of the text starts a comparison, of 64 bytes to a step.
func piecesCost(text []byte, middle string) int64 {
	return int64(len(middle)) + int64(len(text))*int64(1+len(middle)/64)
}
