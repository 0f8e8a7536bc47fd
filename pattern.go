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

// The parts of a pattern.
type parts struct {
	prefix string
	middle string // pieces with stars between them
	suffix string
	exact  bool // there is no star, and the prefix must be the whole path
}

func (p pattern) parts() parts {
	text, anchored := strings.CutSuffix(string(p), "$")
	first := strings.IndexByte(text, '*')
	switch {
	case first < 0:
		return parts{prefix: text, exact: anchored}
	case !anchored:
		return parts{prefix: text[:first], middle: text[first+1:]}
	}
	last := strings.LastIndexByte(text, '*')
	return parts{prefix: text[:first], middle: text[min(first+1, last):last], suffix: text[last+1:]}
}

// endsMatch reports whether path has p's prefix and suffix, with no overlap.
func (p *parts) endsMatch(path []byte) bool {
	room := len(path) - len(p.prefix) - len(p.suffix)
	return (room == 0 || room > 0 && !p.exact) &&
		string(path[:len(p.prefix)]) == p.prefix &&
		string(path[len(path)-len(p.suffix):]) == p.suffix
}

// middleMatches reports whether the middle pieces occur, in order, between the
// ends of a path whose ends match.
func (p *parts) middleMatches(path []byte) bool {
	path = path[len(p.prefix) : len(path)-len(p.suffix)]
	for piece, rest := nextPiece(p.middle); piece != ""; piece, rest = nextPiece(rest) {
		at := indexPiece(path, piece)
		if at < 0 {
			return false
		}
		path = path[at+len(piece):]
	}
	return true
}

// middleCost bounds the work of middleMatches, in steps of a few nanoseconds.
// At worst each byte of the path starts a comparison, of 64 bytes to a step.
func (p *parts) middleCost(path []byte) int64 {
	return int64(len(p.middle)) + int64(len(path))*int64(1+len(p.middle)/64)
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
