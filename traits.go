package robots

// Most rules can be dismissed without reading them: "/*?sort=" cannot match a
// path that has no '?'. So each rule and each path is summed up in one word, and
// a rule is tried only if the path has every trait that the rule needs.

import (
	"strings"

	"github.com/robots/robots/internal/ascii"
)

// A traits is a set of facts about a pattern or a path.
type traits uint64

// Bits 0 to 25 each say that a letter occurs, in either case.
const (
	hasDigit traits = 1 << (26 + iota) // three bits, shared among the digits
	_
	_
	hasUpper
	hasOtherMark
	hasSlash // and one bit for each of the marks that follow it in commonMarks
	hasDot
	hasQuery

	commonMarks = "/.?=&_-"

	// One of secondBuckets bits stands for the byte after the leading slash.
	secondByte    = hasSlash << len(commonMarks)
	secondBuckets = 21
)

// The top bits are notes, which a path need not share.
const (
	hasStar   traits = 1 << (59 + iota)
	hasOdd           // a byte that respelling may change
	isRespelt        // the rule's pattern differs from its value
	isAllow
	// isImpossible is no note but a trait that no path has.
	isImpossible

	notes = hasStar | hasOdd | isRespelt | isAllow
)

var traitsOfByte = func() (table [256]traits) {
	for i := range table {
		c := byte(i)
		switch mark := strings.IndexByte(commonMarks, c); {
		case c == '*':
			table[c] = hasStar
			continue
		case c == '$':
		case ascii.IsLetter(c):
			table[c] = 1 << (ascii.Lower(c) - 'a')
			if c != ascii.Lower(c) {
				table[c] |= hasUpper
			}
		case ascii.IsDigit(c):
			table[c] = hasDigit << (c % 3)
		case mark >= 0:
			table[c] = hasSlash << mark
		default:
			table[c] = hasOtherMark
		}
		if spellingOf[c].raw != c || c == '%' || c == 0 {
			table[c] |= hasOdd
		}
	}
	return table
}()

// traitsOf sums up a pattern or a path.
func traitsOf[Text string | []byte](text Text) (t traits) {
	if len(text) > 1 && text[0] == '/' && text[1] != '*' && text[1] != '$' {
		t = secondByte << (text[1] % secondBuckets)
	}
	for ; len(text) >= 4; text = text[4:] {
		t |= traitsOfByte[text[0]] | traitsOfByte[text[1]] | traitsOfByte[text[2]] | traitsOfByte[text[3]]
	}
	for i := range len(text) {
		t |= traitsOfByte[text[i]]
	}
	return t
}
