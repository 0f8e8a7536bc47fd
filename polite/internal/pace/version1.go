package pace

// Version 1 of a host's pace was a lease under "turn:" and the host's key, which dirstore
// wrote as JSON and redisstore as MessagePack. It is read if there is no version 2, and never written.

import (
	"encoding/binary"
	"encoding/json"
	"time"

	"github.com/robots/robots/internal/fetch"
	"github.com/robots/robots/polite/internal/clock"
)

const version1KeyPrefix = "turn:"

// decodeVersion1 converts a version 1 lease, and keeps its delay and pause. It drops the
// owner and the queue, since workers of that version have been stopped. Like decode, it
// returns the zero Shared for damaged data.
func decodeVersion1(data []byte) Shared {
	var lease struct {
		Ends, Paused time.Time
		Delay        time.Duration
	}
	if json.Unmarshal(data, &lease) != nil {
		numbers := map[string]int64{} // These are in microseconds.
		if _, ok := readMessagePack(data, 0, numbers); !ok || numbers["version"] != 1 {
			return Shared{}
		}
		lease.Ends, lease.Paused = time.UnixMicro(numbers["ends"]), time.UnixMicro(numbers["paused"])
		lease.Delay = time.Duration(numbers["delay"]) * time.Microsecond
	}
	convert := func(t time.Time) clock.Time { return clock.Time(max(t.Sub(time.Unix(0, 0)), 0)) }
	return Shared{State: State{
		Finished:    convert(lease.Ends),
		Delay:       min(lease.Delay, fetch.MaxLifetime),
		Longest:     lease.Delay,
		PausedUntil: convert(lease.Paused),
	}}
}

// A packed is one MessagePack value: a string, a number, or neither.
type packed struct {
	text   string
	number int64
	rest   []byte // what follows the value
}

// readMessagePack reads one value, and puts the numbers of the outermost map in
// numbers. It knows only the types that a lease of version 1 has.
func readMessagePack(data []byte, depth int, numbers map[string]int64) (value packed, ok bool) {
	const maxDepth = 3 // a lease, its queue, a waiter, and the waiter's fields
	if len(data) == 0 || depth > maxDepth {
		return packed{}, false
	}
	tag, data := data[0], data[1:]
	var size, items int // how many bytes, and then how many values, follow the tag
	switch {
	case tag < 0x80: // a small number
		return packed{number: int64(tag), rest: data}, true
	case tag < 0x90: // a small map
		items = 2 * int(tag-0x80)
	case tag < 0xa0: // a small array
		items = int(tag - 0x90)
	case tag < 0xc0: // a short string
		size = int(tag - 0xa0)
	case tag >= 0xcc && tag <= 0xcf: // a number of 1, 2, 4 or 8 bytes
		size = 1 << (tag - 0xcc)
	case tag == 0xdc && len(data) >= 2: // a larger array
		size, items = 2, int(binary.BigEndian.Uint16(data))
	default:
		return packed{}, false
	}
	if len(data) < size {
		return packed{}, false
	}
	value = packed{text: string(data[:size]), rest: data[size:]}
	for _, b := range data[:size] {
		value.number = value.number<<8 | int64(b)
	}
	var key string
	for i := range items {
		item, ok := readMessagePack(value.rest, depth+1, numbers)
		if !ok {
			return packed{}, false
		}
		if depth == 0 && i%2 == 1 {
			numbers[key] = item.number
		}
		key, value.rest = item.text, item.rest
	}
	return value, true
}
