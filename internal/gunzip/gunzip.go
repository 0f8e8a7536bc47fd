// Package gunzip reads gzip data as web servers send it. A gzip.Reader alone takes
// what a server appends, such as a newline, for a damaged member.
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
		// A failure just here may have cost a further member.
		if _, err := m.source.Peek(len(magic)); err != nil || !Starts(m.source) {
			return 0, cmp.Or(err, io.EOF)
		}
		if err := m.member.Reset(m.source); err != nil {
			return 0, err
		}
	}
}
