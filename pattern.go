package robots

// A rule's value is compiled into a pattern: literal pieces in the one spelling,
// with a * between them and perhaps a $ at the end.
//
//	/shop/*/cart*.php$   prefix "/shop/", middle "/cart", suffix ".php"
//
// The prefix and the suffix each have one possible place. A middle piece is
// taken where it first occurs, which leaves the most room for the rest, so
// matching never backtracks.

import (
	"strings"
)

// A pattern is a compiled value. Its length is the rule's length. The empty
// pattern stands for a rule that can never match, and is never tried.
type pattern string

// appendPattern appends the pattern for a rule's value.
func appendPattern(dst []byte, value string) []byte {
	if !canMatch(value) {
		return dst
	}
	start := len(dst)
	value, anchored := strings.CutSuffix(value, "$")
	for piece := range strings.SplitSeq(value, "*") {
		dst = append(appendRespelt(dst, piece), '*')
	}
	dst = dst[:len(dst)-1]
	if anchored {
		dst = append(dst, '$')
	}
	return dst[:start+len(decodeQuery(dst[start:]))]
}

// canMatch reports whether value can match a path, which starts with a slash.
func canMatch(value string) bool { return value != "" && (value[0] == '/' || value[0] == '*') }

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
	return middle, from, to, (from == to || from < to && !exact) &&
		(prefix == "/" || string(path[:from]) == prefix) &&
		(suffix == "" || string(path[to:]) == suffix)
}

// hasPieces reports whether the pieces of a middle occur in text, in order.
func hasPieces(text []byte, middle string) bool {
	for middle != "" {
		var piece string
		if piece, middle = nextPiece(middle); piece == "" {
			break
		}
		at := indexPiece(text, piece)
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

// nextPiece splits off the first piece of middle, or "" if it has none.
func nextPiece(middle string) (piece, rest string) {
	for middle != "" && middle[0] == '*' {
		middle = middle[1:]
	}
	if end := strings.IndexByte(middle, '*'); end >= 0 {
		return middle[:end], middle[end+1:]
	}
	return middle, ""
}

// indexPiece is bytes.Index for a piece that is a string. It is also plain Go,
// which lets the compiler see that path is only read; see Group.judgeText.
func indexPiece(path []byte, piece string) int {
	end := len(piece) - 1
	for at := 0; at+end < len(path); at++ {
		for ; at+end+8 < len(path); at += 8 {
			if marks := wordAt(path, at).pairs(piece[0], wordAt(path, at+end), piece[end]); marks != 0 {
				at += marks.first()
				break
			}
		}
		if path[at] == piece[0] && string(path[at:at+len(piece)]) == piece {
			return at
		}
	}
	return -1
}
