package pace

// A host's Shared is stored under "pace:" and its key. Version 2 is, in order:
//
//	"pace 2\n"
//	the fields of its State, its Lease and each Waiter, as big-endian integers
//	the CRC-32 (IEEE, big-endian) of all of the above

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
)

const (
	keyPrefix = "pace:"
	magic     = "pace 2\n"
)

// A header is the part of a Shared that has a fixed size.
type header struct {
	State State
	Lease Lease
}

func (s *Shared) encode() []byte {
	// Append fails only for a type that has no fixed size.
	data, _ := binary.Append([]byte(magic), binary.BigEndian, header{s.State, s.Lease})
	data, _ = binary.Append(data, binary.BigEndian, s.Queue)
	return binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

// decode returns the zero Shared for damaged data. Returning an error instead would block
// the host until the data expired.
func decode(data []byte) Shared {
	end := len(data) - crc32.Size
	if end < len(magic) || !bytes.HasPrefix(data, []byte(magic)) || binary.BigEndian.Uint32(data[end:]) != crc32.ChecksumIEEE(data[:end]) {
		return Shared{}
	}
	var h header
	n, err := binary.Decode(data[len(magic):end], binary.BigEndian, &h)
	if err != nil {
		return Shared{}
	}
	rest := data[len(magic)+n : end]
	queue := make([]Waiter, len(rest)/binary.Size(Waiter{}))
	binary.Decode(rest, binary.BigEndian, queue) // There are enough bytes for it.
	return Shared{h.State, h.Lease, queue}
}
