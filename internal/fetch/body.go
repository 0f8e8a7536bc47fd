package fetch

import (
	"cmp"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/gunzip"
)

// maxCompressedSize bounds the input to a decompressor, which may yield nothing for ever.
const maxCompressedSize = 2 << 20

var (
	errCompressedSize = fmt.Errorf("more than %d MiB of compressed data", maxCompressedSize>>20)
	errHiddenGzip     = errors.New("it has a layer of gzip that Content-Encoding does not declare")
)

var decompressors = map[string]func(io.Reader) (io.ReadCloser, error){
	"gzip":    gunzip.NewReader,
	"x-gzip":  gunzip.NewReader,
	"deflate": zlib.NewReader,
}

// otherCodings are the rest of IANA's HTTP Content Coding Registry. We cannot undo them.
var otherCodings = strings.Fields("aes128gcm br compress dcb dcz exi pack200-gzip x-compress zstd")

// readBody reads and decompresses a body. It refuses bytes that are still compressed,
// because they would parse as a file with no rules and allow everything. Servers also send
// a Content-Encoding that names no real coding, such as "utf-8" or "none". That is ignored
// if the body is text.
func readBody(body io.Reader, header http.Header, limit int64) ([]byte, error) {
	var coding, oddLabel string
	for label := range listItems(header, "Content-Encoding") {
		switch known := decompressors[label] != nil; {
		case known && coding == "":
			coding = label
		case known || slices.Contains(otherCodings, label):
			return nil, unsupportedCoding(label)
		case label != "identity":
			oddLabel = label
		}
	}
	text, err := decompress(body, coding, limit)
	if err != nil {
		return nil, err
	}
	switch kind := http.DetectContentType(text); {
	case oddLabel != "" && !strings.HasPrefix(kind, "text/"):
		return nil, unsupportedCoding(oddLabel)
	case kind == "application/x-gzip":
		return nil, errHiddenGzip
	}
	return text, nil
}

func unsupportedCoding(label string) error {
	return fmt.Errorf("unsupported Content-Encoding %.40q", label)
}

func decompress(body io.Reader, coding string, limit int64) ([]byte, error) {
	if coding == "" {
		return ReadFile(body, limit)
	}
	input := &io.LimitedReader{R: body, N: maxCompressedSize + 1}
	var text []byte
	output, err := decompressors[coding](input)
	if err == nil {
		text, err = ReadFile(output, limit)
	} else if err == io.EOF { // Servers label empty bodies too.
		return nil, nil
	}
	if input.N == 0 {
		return nil, errCompressedSize
	}
	return text, err
}

// ReadFile reads up to limit+1 bytes. The extra byte tells the parser that the file is
// over the limit. A limit of 0 means robots.MaxSize.
func ReadFile(r io.Reader, limit int64) ([]byte, error) {
	return io.ReadAll(io.LimitReader(r, cmp.Or(limit, robots.MaxSize)+1))
}

// A body that is not needed is still read if it is small and arrives quickly, since HTTP/1
// can reuse a connection only after the whole body is read.
const (
	maxDrainSize = 64 << 10
	maxDrainTime = 250 * time.Millisecond
)

// Discard drains and closes resp's body.
func Discard(resp *http.Response) {
	closeBody := sync.OnceFunc(func() { resp.Body.Close() })
	defer closeBody()
	if resp.ContentLength <= maxDrainSize {
		defer time.AfterFunc(maxDrainTime, closeBody).Stop()
		io.CopyN(io.Discard, resp.Body, maxDrainSize+1)
	}
}
