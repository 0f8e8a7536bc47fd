// Package gunzip reads gzip data as web servers send it. Some servers append bytes, such
// as a newline, to the data. A plain gzip.Reader reports those as a damaged gzip member;
// this package ignores them.
package gunzip

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"io"
)

const magic = "\x1f\x8b"

// Starts reports whether gzip data comes next in r. It waits for no more input than it needs.
func Starts(r *bufio.Reader) bool {
	if first, _ := r.Peek(1); string(first) != magic[:1] {
		return false
	}
	head, _ := r.Peek(len(magic))
	return string(head) == magic
}

// NewReader returns the content of r's gzip members, and ignores what follows the last one.
func NewReader(r io.Reader) (io.ReadCloser, error) {
	source := bufio.NewReader(r)
	member, err := gzip.NewReader(source)
	if err != nil {
		return nil, err
	}
	return io.NopCloser(&members{member, source}), nil
}

// members reads one gzip member after another, for as long as another one follows.
type members struct {
	member *gzip.Reader
	source *bufio.Reader
}

func (m *members) Read(p []byte) (int, error) {
	for {
		m.member.Multistream(false)
		n, err := m.member.Read(p)
		if err != io.EOF {
			return n, err
		}
		if n > 0 {
			return n, nil
		}
		// A read error between members is reported, because another member may have been lost.
		if _, err := m.source.Peek(len(magic)); err != nil || !Starts(m.source) {
			return 0, cmp.Or(err, io.EOF)
		}
		if err := m.member.Reset(m.source); err != nil {
			return 0, err
		}
	}
}
