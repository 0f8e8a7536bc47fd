package robots

// Scanning eight bytes at a time. A word holds them with the first one lowest,
// and a test marks the bytes that pass it by setting their high bits. The tests
// subtract, and a borrow can spoil the marks after the first, but never that one.

import (
	"encoding/binary"
	"math/bits"
)

type word uint64

const (
	everyByte word = 0x0101010101010101
	highBits       = 0x80 * everyByte
)

func wordAt(text []byte, i int) word { return word(binary.LittleEndian.Uint64(text[i : i+8])) }

func (w word) below(c word) word { return (w - c*everyByte) &^ w & highBits }
func (w word) equal(c word) word { return (w ^ c*everyByte).below(1) }

// outside marks the bytes that are below c or not ASCII.
func (w word) outside(c word) word { return ((w - c*everyByte) | w) & highBits }

// pairs marks the positions at which w has a and other has b.
func (w word) pairs(a byte, other word, b byte) word {
	return ((w ^ word(a)*everyByte) | (other ^ word(b)*everyByte)).below(1)
}

// first returns the position of the first mark.
func (w word) first() int { return bits.TrailingZeros64(uint64(w)) / 8 }
