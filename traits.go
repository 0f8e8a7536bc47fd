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
	hasOperator traits = 1 << (59 + iota) // a * or a final $
	hasOdd                                // a byte that respelling may change
	isRespelt                             // the rule's pattern differs from its value
	isAllow
	// isImpossible is no note but a trait that no path has.
	isImpossible

	notes = hasOperator | hasOdd | isRespelt | isAllow
)

var traitsOfByte = func() (table [256]traits) {
	for i := range table {
		c := byte(i)
		switch mark := strings.IndexByte(commonMarks, c); {
		case c == '*':
			table[c] = hasOperator
			continue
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

var traitsOfSecond = func() (table [256]traits) {
	for c := range table {
		table[c] = secondByte << (c % secondBuckets)
	}
	table['*'] = 0
	return table
}()

// patternTraits returns what a pattern needs of a path.
func patternTraits[Text string | []byte](p Text) traits {
	switch {
	case len(p) == 0:
		return isImpossible
	case p[len(p)-1] == '$':
		return traitsOf(p[:len(p)-1]) | hasOperator
	}
	return traitsOf(p)
}

// traitsOf sums up a path, or a pattern without its final $.
func traitsOf[Text string | []byte](text Text) (t traits) {
	if len(text) > 1 && text[0] == '/' {
		t = traitsOfSecond[text[1]]
	}
	of := &traitsOfByte
	if len(text) < 8 {
		for i := range len(text) {
			t |= of[text[i]]
		}
		return t
	}
	// The last eight bytes overlap those before, which spares a loop for the rest.
	for i, last := 0, len(text)-8; ; i += 8 {
		b := text[min(i, last):][:8]
		t |= of[b[0]] | of[b[1]] | of[b[2]] | of[b[3]] | of[b[4]] | of[b[5]] | of[b[6]] | of[b[7]]
		if i >= last {
			return t
		}
	}
}
