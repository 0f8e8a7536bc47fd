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

	// The two bytes after the leading slash each set one bit in a range of their own.
	secondByte, secondBits = hasSlash << len(commonMarks), 14
	thirdByte, thirdBits   = secondByte << secondBits, 8
)

// The top bits are notes, which a path need not share.
const (
	hasOperator traits = 1 << (60 + iota) // a * or a final $
	hasOdd                                // a byte that respelling changes
	hasPercent
	isRespelt // the rule's pattern is stored apart from its value

	notes = hasOperator | hasOdd | hasPercent | isRespelt

	// impossible is what a rule that can never match needs: no path has more than
	// one second byte.
	impossible = ^notes
)

// lacked returns the traits that rule out a rule for a path that has t.
func (t traits) lacked() traits { return ^(t | notes) }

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
		if c == '%' {
			table[c] |= hasPercent
		} else if spellingOf[c].raw != c || c == 0 {
			table[c] |= hasOdd
		}
	}
	return table
}()

var traitsOfSecond, traitsOfThird = func() (second, third [256]traits) {
	for c := range 256 {
		if c != '*' {
			second[c], third[c] = secondByte<<(c%secondBits), thirdByte<<(c%thirdBits)
		}
	}
	return second, third
}()

// patternTraits returns what a pattern needs of a path.
func patternTraits(p []byte) traits {
	switch {
	case len(p) == 0:
		return impossible
	case p[len(p)-1] == '$':
		return traitsOf(p[:len(p)-1]) | hasOperator
	}
	return traitsOf(p)
}

// traitsOf sums up a path, or a pattern without its final $.
func traitsOf(text []byte) traits {
	t := traitsOfStart(text)
	if len(text) < 8 {
		for _, c := range text {
			t |= traitsOfByte[c]
		}
		return t
	}
	// The last eight bytes overlap those before, which spares a loop for the rest.
	t |= traitsOfEight(text[len(text)-8:])
	for i := 0; i+8 < len(text); i += 8 {
		t |= traitsOfEight(text[i : i+8])
	}
	return t
}

func traitsOfStart(text []byte) (t traits) {
	if len(text) > 1 && text[0] == '/' {
		t = traitsOfSecond[text[1]]
		// After a star the third byte has no fixed place, and in a query it may be decoded.
		if len(text) > 2 && text[1] != '*' && text[1] != '?' {
			t |= traitsOfThird[text[2]]
		}
	}
	return t
}

func traitsOfEight(b []byte) traits {
	of := &traitsOfByte
	return of[b[7]] | of[b[6]] | of[b[5]] | of[b[4]] | of[b[3]] | of[b[2]] | of[b[1]] | of[b[0]]
}
