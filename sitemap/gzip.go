package sitemap

// This file decompresses a document, and limits it to MaxSize bytes.

import (
	"bufio"
	"fmt"
	"io"

	"github.com/robots/robots/internal/gunzip"
)

// gzipLayers allows for a server that compresses a .gz file again.
const gzipLayers = 2

// uncompress undoes up to gzipLayers of gzip. It limits the size of every layer, because
// gzip data can be endless and still produce no output.
func uncompress(r io.Reader) (_ *bufio.Reader, err error) {
	for layer := 0; ; layer++ {
		buffered := bufio.NewReader(&limiter{r: r, left: MaxSize})
		if !gunzip.Starts(buffered) || layer == gzipLayers {
			return buffered, nil
		}
		if r, err = gunzip.NewReader(buffered); err != nil {
			return nil, err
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
