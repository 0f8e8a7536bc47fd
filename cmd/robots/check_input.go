package main

import (
	"bufio"
	"bytes"
	"io"

	"github.com/robots/robots"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A urlReader reads URLs, one to a line. The zero urlReader has met no error.
type urlReader struct{ lines *bufio.Scanner }

// newURLReader flushes out before it waits for input, so that each verdict
// shows at once in a terminal or a pipeline, and in bulk otherwise.
func newURLReader(in io.Reader, out *bufio.Writer) urlReader {
	decoded := transform.NewReader(bufio.NewReaderSize(flushingReader{in, out}, 64<<10), unicode.BOMOverride(transform.Nop))
	lines := bufio.NewScanner(decoded)
	lines.Split(new(lineSplitter).split)
	return urlReader{lines}
}

// all yields the lines that are neither blank nor comments.
func (r urlReader) all(yield func(string) bool) {
	for r.lines.Scan() {
		line := r.lines.Bytes()
		if len(line) <= robots.MaxURLSize {
			line = bytes.TrimSpace(line)
		}
		if len(line) > 0 && line[0] != '#' && !yield(string(line)) {
			return
		}
	}
}

func (r urlReader) err() error {
	if r.lines == nil {
		return nil
	}
	return r.lines.Err()
}

type flushingReader struct {
	in  io.Reader
	out *bufio.Writer
}

func (r flushingReader) Read(p []byte) (int, error) {
	r.out.Flush() // a Writer keeps its error for the next write
	return r.in.Read(p)
}

// A lineSplitter splits at LF and CR. Of a line that is too long for a URL it
// keeps just enough to have it refused.
type lineSplitter struct{ skipping bool }

func (s *lineSplitter) split(data []byte, atEOF bool) (advance int, line []byte, err error) {
	line, _, ended := bytes.Cut(data, []byte("\n"))
	if end := bytes.IndexByte(line, '\r'); end >= 0 {
		line, ended = line[:end], true
	}
	if len(data) == 0 || !ended && !atEOF && len(line) <= robots.MaxURLSize {
		return 0, nil, nil
	}
	advance = min(len(line)+1, len(data))
	if s.skipping {
		line = line[:0]
	}
	s.skipping = !ended
	return advance, line, nil
}
