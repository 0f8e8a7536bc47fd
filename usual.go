package robots

// The lexer's shortcut. A line that starts with a usual key and its colon, and
// goes on to its end with no blank, comment or non-ASCII byte, has nothing to
// split or to trim. Any other line is left to lexLine.

import "github.com/robots/robots/internal/ascii"

// A window is the start of a line. No index of type uint8 is out of its bounds,
// even for a word, which spares the checks.
type window [slack]byte

// lexUsual fills in tokens for as long as lines are usual or empty, which nine
// in ten are, and returns how many.
func (l *lexer) lexUsual(tokens []token) (n int) {
	pos, usual := l.pos, &noOpening
	for ; n < len(tokens) && pos < l.end; n++ {
		line := (*window)(l.text[pos:])
		// Betting on the last line's opening lets the processor run ahead.
		if !usual.opens(line) {
			if usual = openingOf(line); !usual.opens(line) {
				break
			}
		}
		end := line.visibleEnd(usual.size)
		t, start := &tokens[n], uint32(pos)
		t.kind, t.noColon, t.start = usual.kind, false, start
		t.key, t.value = span{start, start + uint32(usual.keySize)}, span{start + uint32(usual.size), start + uint32(end)}
		if line[end] == '\n' {
			pos += int(end) + 1
		} else if line[end] == '\r' && line[end+1] == '\n' {
			pos += int(end) + 2
		} else {
			break
		}
	}
	l.pos = pos
	return n
}

// visibleEnd returns where the run of ASCII above '#' that starts at i ends or,
// if that is far off, some place inside it.
func (line *window) visibleEnd(i uint8) uint8 {
	for ; i < 240; i += 8 {
		if marks := wordAt(line[:], int(i)).outside('#' + 1); marks != 0 {
			return i + uint8(marks.first())
		}
	}
	return i - 1
}

// An opening is how a usual line starts, such as "Disallow: ", in the form of
// two words that a line is compared with at once, in any letter case.
type opening struct {
	want, mask    [2]word
	keySize, size uint8
	kind          Kind
}

func newOpening(kind Kind, key, colon string) opening {
	var want, mask [16]byte
	for i, c := range []byte(key + colon) {
		mask[i] = 0xFF
		if ascii.IsLetter(c) {
			mask[i] &^= 'a' - 'A'
		}
		want[i] = c & mask[i]
	}
	return opening{twoWords(want[:]), twoWords(mask[:]), uint8(len(key)), uint8(len(key + colon)), kind}
}

func twoWords(b []byte) [2]word { return [2]word{wordAt(b, 0), wordAt(b, 8)} }

var (
	noOpening            = opening{want: [2]word{1}} // with its empty mask, no line has it
	lfOpening, crOpening = blankOpening("\n"), blankOpening("\r")

	spacedOpenings, tightOpenings = keyOpenings(": "), keyOpenings(":")
)

func blankOpening(ending string) opening {
	o := newOpening(kindBlank, "", ending)
	o.size = 0
	return o
}

func keyOpenings(colon string) (table [KindOther]opening) {
	for kind := KindUserAgent; kind < KindOther; kind++ {
		table[kind] = newOpening(kind, kind.String(), colon)
	}
	return table
}

// openingOf returns the one opening that line may have.
func openingOf(line *window) *opening {
	kind := kindByInitial[line[0]]
	switch {
	case line[0] == '\n':
		return &lfOpening
	case line[0] == '\r':
		return &crOpening
	case kind == KindIgnored:
		return &noOpening
	case line[tightOpenings[kind].size] == ' ':
		return &spacedOpenings[kind]
	}
	return &tightOpenings[kind]
}

func (o *opening) opens(line *window) bool {
	return (wordAt(line[:], 0)&o.mask[0]^o.want[0])|(wordAt(line[:], 8)&o.mask[1]^o.want[1]) == 0
}
