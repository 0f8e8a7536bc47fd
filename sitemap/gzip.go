package sitemap

// From the bytes that a site serves to at most MaxSize uncompressed ones.

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"fmt"
	"io"
)

const (
	gzipMagic = "\x1f\x8b"
	// gzipLayers allows for a server that compresses a .gz file again.
	gzipLayers = 2
)

// uncompress limits every layer, since gzip data can go on for ever and hold nothing.
func uncompress(r io.Reader) (*bufio.Reader, error) {
	for layer := 0; ; layer++ {
		buffered := bufio.NewReader(&limiter{r: r, left: MaxSize})
		if !isGzip(buffered) || layer == gzipLayers {
			return buffered, nil
		}
		member, err := gzip.NewReader(buffered)
		if err != nil {
			return nil, err
		}
		r = &gzipMembers{member: member, source: buffered}
	}
}

func isGzip(r *bufio.Reader) bool {
	magic, _ := r.Peek(len(gzipMagic)) // The limiter repeats any error.
	return string(magic) == gzipMagic
}

// gzipMembers reads gzip data up to the end of its last member. A gzip.Reader alone
// would take what a server appends, such as a newline, for a damaged member.
type gzipMembers struct {
	member *gzip.Reader
	source *bufio.Reader
}

func (g *gzipMembers) Read(p []byte) (int, error) {
	for {
		g.member.Multistream(false)
		n, err := g.member.Read(p)
		if err != io.EOF {
			return n, err
		}
		if n > 0 {
			return n, nil
		}
		// A failure just here may have cost a further member.
		if _, err := g.source.Peek(len(gzipMagic)); err != nil || !isGzip(g.source) {
			return 0, cmp.Or(err, io.EOF)
		}
		if err := g.member.Reset(g.source); err != nil {
			return 0, err
		}
	}
}

// A limiter fails if its reader has more than MaxSize bytes. Once it has failed it
// repeats the error, which a bufio.Reader would report only once.
type limiter struct {
	r    io.Reader
	left int
	err  error
}

func (l *limiter) Read(p []byte) (n int, err error) {
	if l.err != nil {
		return 0, l.err
	}
	n, l.err = l.r.Read(p[:min(len(p), l.left+1)])
	if l.left -= n; l.left < 0 {
		n, l.err = n-1, fmt.Errorf("%w: the document has more than %d MiB, uncompressed", ErrTooLarge, MaxSize>>20)
	}
	return n, l.err
}
