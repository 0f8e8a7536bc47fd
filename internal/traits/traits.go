// Package traits sums up a path or a pattern in one word, so that most rules are
// dismissed without being read: "/*?sort=" cannot match a path that has no '?'.
//
// If a pattern matches a path, the path has every trait that the pattern needs.
// The reverse need not hold, so the filter only narrows the candidates.
package traits

import (
	"encoding/binary"
	"math/bits"
	"strings"

	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/urlpath"
)

const commonMarks = "?/.=&_-"

// A Set is the traits of a pattern or a path.
type Set uint64

// Bits 0 to 25 each say that a letter occurs, in either case.
const (
	digit Set = 1 << (26 + iota) // The digits share three bits.
	_
	_
	upper
	otherMark
	Query // This is the bit for '?'. Those for the rest of commonMarks follow it.

	// Each of the three bytes after the leading slash has a code of codeBits bits.
	firstCode = Query << len(commonMarks)
	codeBits  = 7
)

// The top bits are flags that describe a rule or a text. A path need not share them.
const (
	Operator Set = 1 << (60 + iota) // The pattern has a * or a final $.
	altered                         // Normalising would change a raw byte.
	percent                         // There is a %, which may start an escape.
	Allow                           // The rule is an Allow.

	flags = Operator | altered | percent | Allow

	// impossible is needed by a pattern that matches nothing. No code has all its bits set.
	impossible = ^flags
)

// Lacked returns the traits that rule out a pattern, for a path that has s.
func (s Set) Lacked() Set { return ^(s | flags) }

var ofByte = func() (table [256]Set) {
	for i := range table {
		c := byte(i)
		switch mark := strings.IndexByte(commonMarks, c); {
		case c == '*':
			table[c] = Operator
			continue
		case c != ascii.Lower(c):
			table[c] = 1<<(c-'A') | upper
		case ascii.IsLetter(c):
			table[c] = 1 << (c - 'a')
		case ascii.IsDigit(c):
			table[c] = digit << (c % 3)
		case mark >= 0:
			table[c] = Query << mark
		default:
			table[c] = otherMark
		}
		if c == '%' {
			table[c] |= percent
		} else if !urlpath.IsLiteral(c) {
			table[c] |= altered
		}
	}
	return table
}()

// Every code has three bits set, so a path has all the bits of a pattern's code
// only if its own code is the same. There are 35, which the bytes take in turn, so
// no two small letters share one.
// The zero byte has none, and stands for no byte at all.
var codeOf = func() (table [256]uint8) {
	var code uint8
	for c := 1; c < len(table); code++ {
		if bits.OnesCount8(code) == 3 && code < 1<<codeBits {
			table[c], c = code, c+1
		}
	}
	return table
}()

// OfPath returns the traits of a normalised path.
func OfPath(path []byte) Set { return codes(startOf(path)) | ofBytes(path) }

// Compile returns the pattern for a rule's value, and the traits that it needs.
// The fast path takes a value that is surely its own pattern, as nearly all are.
// Others go through [urlpath.AppendPattern] and a second round, and a value that is
// not its pattern is also returned as changed.
func Compile(value string, allow bool) (pattern string, needs Set, changed string) {
	var kind Set
	if pattern = value; allow {
		kind = Allow
	}
	if !urlpath.CanMatch(value) {
		return "", impossible | kind, value
	}
	for normalised := false; ; normalised = true {
		text := []byte(pattern)
		if needs = kind; text[len(text)-1] == '$' {
			text, needs = text[:len(text)-1], kind|Operator
		}
		start := startOf(text)
		if needs |= ofBytes(text); needs&(Operator|Query) != 0 {
			// After a star a byte has no fixed position, and in a query it may be decoded.
			open := start.Equal('*') | start.Equal('?')
			start &= (open&-open)>>7 - 1 // This keeps the bytes below the first mark.
		}
		if normalised || isNormalised(text, needs) {
			return pattern, needs | codes(start), changed
		}
		if text := urlpath.AppendPattern(make([]byte, 0, 128), value); string(text) != value {
			pattern, changed = string(text), value
		}
	}
}

// OfPlain is the fast path for a URL. It takes a path that is its own and only
// reading, as most are: one with a leading slash, nothing to normalise or refuse,
// and no "/." that could start a dot segment. Any other must go to [urlpath.Reader].
func OfPlain(path []byte) (has Set, plain bool) {
	var slashDots ascii.Word
	if len(path) < 9 {
		if has = OfPath(path); has&ofByte['.'] != 0 && ascii.Index(path, "/.") >= 0 {
			return 0, false
		}
	} else {
		// This is OfPath, with the search for "/." in the same pass. Each step takes
		// nine bytes, so that it sees the pair that starts at the eighth.
		has, slashDots = ofByte['/']|codes(startOf(path))|ofEight(path[1:9]), slashDotsIn(path[:9])
		for rest := path; len(rest) > 9; rest = rest[:len(rest)-8] {
			nine := (*[9]byte)(rest[len(rest)-9:])
			has, slashDots = has|ofEight(nine[1:]), slashDots|slashDotsIn(nine[:])
		}
	}
	return has, len(path) > 0 && path[0] == '/' && slashDots == 0 && has&Operator == 0 && isNormalised(path, has)
}

func slashDotsIn(nine []byte) ascii.Word {
	return ascii.WordAt(nine, 0).Pairs('/', ascii.WordAt(nine, 1), '.')
}

func isNormalised(text []byte, has Set) bool {
	return has&altered == 0 && (has&percent == 0 || urlpath.KeepsEscapes(text))
}

// startOf returns up to four bytes of text, and zeros after them.
func startOf(text []byte) (w ascii.Word) {
	if len(text) >= 4 {
		return ascii.Word(binary.LittleEndian.Uint32(text))
	}
	for i, c := range text {
		w |= ascii.Word(c) << (8 * i)
	}
	return w
}

func codes(start ascii.Word) Set {
	return (Set(codeOf[byte(start>>8)]) | Set(codeOf[byte(start>>16)])<<codeBits | Set(codeOf[byte(start>>24)])<<(2*codeBits)) * firstCode
}

func ofBytes(text []byte) (s Set) {
	if len(text) < 8 {
		for _, c := range text {
			s |= ofByte[c]
		}
		return s
	}
	// The first eight bytes overlap those after, which spares a loop for the rest.
	for s = ofEight(text[:8]); len(text) > 8; text = text[:len(text)-8] {
		s |= ofEight(text[len(text)-8:])
	}
	return s
}

func ofEight(b []byte) Set {
	of := &ofByte
	return of[b[7]] | of[b[6]] | of[b[5]] | of[b[4]] | of[b[3]] | of[b[2]] | of[b[1]] | of[b[0]]
}
