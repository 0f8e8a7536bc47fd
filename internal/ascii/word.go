package ascii

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// A Word is eight bytes that are tested at once, the first one lowest. A test
// marks the bytes that pass it by setting their high bits. The tests subtract,
// and a borrow can spoil the marks after the first, but never that one.
type Word uint64

const (
	everyByte Word = 0x0101010101010101
	highBits       = 0x80 * everyByte
)

// WordAt returns text[i:i+8].
func WordAt(text []byte, i int) Word { return Word(binary.LittleEndian.Uint64(text[i : i+8])) }

// Below marks the bytes that are less than c, which is ASCII.
func (w Word) Below(c byte) Word { return (w - Word(c)*everyByte) &^ w & highBits }

// Equal marks the bytes that are c.
func (w Word) Equal(c byte) Word { return (w ^ Word(c)*everyByte).Below(1) }

// Or returns w with the bits of c set in every byte, so that one test finds
// several bytes that differ only in those bits.
func (w Word) Or(c byte) Word { return w | Word(c)*everyByte }

// Pairs marks the positions at which w has a and other has b.
func (w Word) Pairs(a byte, other Word, b byte) Word {
	return ((w ^ Word(a)*everyByte) | (other ^ Word(b)*everyByte)).Below(1)
}

// First returns the position of the first mark.
func (w Word) First() int { return bits.TrailingZeros64(uint64(w)) / 8 }

// Index is bytes.Index for a string that is not empty. It has no assembly in it,
// so the compiler can see that text is only read, and need not copy a string
// that a caller converts to text.
func Index(text []byte, sub string) int {
	end := len(sub) - 1
	for at := 0; at+end < len(text); at++ {
		for ; at+end+8 < len(text); at += 8 {
			if marks := WordAt(text, at).Pairs(sub[0], WordAt(text, at+end), sub[end]); marks != 0 {
				at += marks.First()
				break
			}
		}
		if text[at] == sub[0] && string(text[at:at+len(sub)]) == sub {
			return at
		}
	}
	return -1
}

// IsPrintable reports whether text has only the bytes from a space to a tilde.
func IsPrintable(text []byte) bool {
	if len(text) < 8 {
		return !slices.ContainsFunc(text, func(c byte) bool { return c < ' ' || c > '~' })
	}
	var marks Word
	for at := 0; at < len(text); at += 8 {
		w := WordAt(text, min(at, len(text)-8)) // The last word overlaps the one before it.
		marks |= w.Below(' ') | w.Equal(0x7F) | w&highBits
	}
	return marks == 0
}

// UpToCR returns a bit for each byte of block, the first one lowest, that is set
// if the byte is a CR or less. That takes in LF, tab and NUL.
func UpToCR(block *[64]byte) uint64 {
	return upToCR(block[:8]) | upToCR(block[8:16])<<8 | upToCR(block[16:24])<<16 | upToCR(block[24:32])<<24 |
		upToCR(block[32:40])<<32 | upToCR(block[40:48])<<40 | upToCR(block[48:56])<<48 | upToCR(block[56:])<<56
}

// upToCR is UpToCR for eight bytes. It sets each byte's high bit before it subtracts, so
// that no byte borrows and every mark is exact. The product then gathers the marks in its top byte.
func upToCR(b []byte) uint64 {
	w := Word(binary.LittleEndian.Uint64(b))
	return uint64(highBits&^((w|highBits)-('\r'+1)*everyByte|w)) * 0x0002040810204081 >> 56
}
