package robots

// A source turns a reader's bytes into runs of whole lines, so that the lexer
// never sees half of one. It always reads full chunks, which is why the way the
// reader splits its bytes cannot change a result.

import (
	"bytes"
	"io"
	"slices"

	"golang.org/x/text/transform"
)

const (
	chunkSize = 16 << 10
	// slack is the spare capacity after a run of lines. It lets the lexer load
	// whole words near the end; a line end always stops it before they matter.
	slack = 256 + 8
	// maxEmptyReads is when a reader that returns nothing counts as broken.
	maxEmptyReads = 100
)

type source struct {
	reader  io.Reader
	decoder transform.Transformer
	raw     []byte // read, not yet decoded
	text    []byte // decoded: the lines handed out, then an unfinished one
	handed  int    // how much of text was handed out
	size    int    // raw bytes read so far
	ended   bool
	err     error
}

// reset points s at a new reader, and keeps its buffers.
func (s *source) reset(r io.Reader) {
	s.decoder.Reset()
	*s = source{reader: r, decoder: s.decoder, raw: s.raw[:0], text: s.text[:0]}
}

func (s *source) truncated() bool { return s.size > MaxSize }

// refill returns the next lines, each with its line end, or none at the end of
// the input or after an error.
func (s *source) refill() []byte {
	if s.ended {
		return nil
	}
	s.text = s.text[:copy(s.text, s.text[s.handed:])]
	for s.handed = 0; s.handed == 0 && !s.ended; {
		searched := max(len(s.text)-1, 0)
		if s.decodeChunk(); s.err != nil {
			return nil
		}
		if s.ended && !s.truncated() {
			s.text = append(s.text, '\n')
		}
		for i := len(s.text) - 1; i >= searched && s.handed == 0; i-- {
			// A CR at the very end may yet be followed by its LF.
			if c := s.text[i]; c == '\n' || c == '\r' && (i+1 < len(s.text) || s.ended) {
				s.handed = i + 1
			}
		}
	}
	return s.text[:s.handed]
}

// decodeChunk reads a chunk and appends it to s.text.
func (s *source) decodeChunk() {
	first := s.size == 0
	s.readChunk()
	s.text = slices.Grow(s.text, 2*len(s.raw)+2*slack)
	// With this much room, the only possible error is a character that the chunk
	// cuts. Its bytes stay in s.raw for the next call.
	written, used, _ := s.decoder.Transform(s.text[len(s.text):cap(s.text)], s.raw, s.ended)
	s.text = s.text[:len(s.text)+written]
	if first {
		s.text = slices.Delete(s.text, 0, brokenMarkSize(s.raw))
	}
	s.raw = s.raw[:copy(s.raw, s.raw[used:])]
}

// readChunk fills s.raw. It reads one byte past MaxSize, which tells whether
// the file goes on and whether its last line is whole.
func (s *source) readChunk() {
	for empty := 0; len(s.raw) < cap(s.raw) && !s.ended; {
		room := min(cap(s.raw)-len(s.raw), MaxSize+1-s.size)
		n, err := s.reader.Read(s.raw[len(s.raw):][:room])
		s.raw = s.raw[:len(s.raw)+n]
		s.size += n
		switch {
		case err == io.EOF || s.truncated():
			s.ended = true
		case err != nil:
			s.ended, s.err = true, err
		case n > 0:
			empty = 0
		default:
			if empty++; empty == maxEmptyReads {
				s.ended, s.err = true, io.ErrNoProgress
			}
		}
	}
}

// brokenMarkSize returns how much of a UTF-8 byte-order mark starts raw, if it
// is only a part of one. A whole mark is the decoder's to drop.
func brokenMarkSize(raw []byte) int {
	const mark = "\xEF\xBB\xBF"
	for n := len(mark); n > 0; n-- {
		if bytes.HasPrefix(raw, []byte(mark[:n])) {
			return n % len(mark)
		}
	}
	return 0
}
