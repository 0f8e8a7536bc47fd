package robots

// A source decodes a reader's bytes as they arrive, and hands out whole lines, so
// that the lexer never sees half of one. It always reads full chunks, which is
// why the way that the reader splits its bytes cannot change a result.

import (
	"bufio"
	"bytes"
	"io"
	"slices"

	"golang.org/x/text/transform"

	"github.com/robots/robots/internal/ascii"
)

const chunkSize = 16 << 10

type source struct {
	limited      io.LimitedReader
	raw          *bufio.Reader
	decoder      transform.Transformer
	text         []byte // This is all that is decoded so far.
	begun, ended bool
	err          error
}

// start points s at r. The one byte past MaxSize tells whether the file goes on,
// and whether its last line is whole.
func (s *source) start(r io.Reader) {
	s.limited = io.LimitedReader{R: r, N: MaxSize + 1}
	s.raw.Reset(&s.limited)
	s.decoder.Reset()
}

func (s *source) truncated() bool { return s.limited.N == 0 }

// refill reads until the text has a whole line beyond its first have bytes. It returns the text
// up to the last line end. At the end of the input, or after an error, that may add nothing.
func (s *source) refill(have int) []byte {
	for searched := have; !s.ended; searched = max(len(s.text)-1, have) {
		if s.decodeChunk(); s.err != nil {
			break
		}
		if s.ended && !s.truncated() && !bytes.HasSuffix(s.text, []byte("\n")) {
			s.text = append(s.text, '\n')
		}
		for i := len(s.text) - 1; i >= searched; i-- {
			// A CR at the very end may yet be followed by its LF.
			if c := s.text[i]; c == '\n' || c == '\r' && (i+1 < len(s.text) || s.ended) {
				return s.text[:i+1]
			}
		}
	}
	return s.text[:have]
}

// decodeChunk reads a chunk and appends it to s.text.
func (s *source) decodeChunk() {
	chunk, err := s.raw.Peek(chunkSize)
	if s.ended = err != nil; err != io.EOF && !s.truncated() {
		s.err = err
	}
	// The spare capacity lets the lexer load a whole block, however near the end.
	s.text = slices.Grow(s.text, 2*len(chunk)+2*blockSize)
	// With this much room, the only possible error is a character that the chunk
	// cuts. Its bytes stay in s.raw for the next call.
	written, used, _ := s.decoder.Transform(s.text[len(s.text):cap(s.text)], chunk, s.ended)
	if s.text = s.text[:len(s.text)+written]; !s.begun {
		// The decoder drops a whole UTF-8 byte-order mark, and this drops a part of one.
		const mark = "\xEF\xBB\xBF"
		part := ascii.SharedLength(string(chunk[:min(len(chunk), len(mark))]), mark) % len(mark)
		s.text, s.begun = slices.Delete(s.text, 0, part), true
	}
	s.raw.Discard(used)
}
