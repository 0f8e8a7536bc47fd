package cache

// Verdicts need only a Group, which is a small part of most files. So the cache
// keeps a file's bytes compressed, and parses them again for a caller who wants
// the File. That halves what a real site costs.

import (
	"bytes"
	"compress/flate"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"weak"

	"github.com/robots/robots"
	"github.com/robots/robots/page"
)

// minCompressed is the size below which compression saves too little for its time.
const minCompressed = 256

var compressors = sync.Pool{New: func() any {
	w, _ := flate.NewWriter(nil, flate.BestSpeed) // Only a bad level is an error.
	return w
}}

// deflate appends a DEFLATE stream of src, which is in memory, so nothing can fail.
func deflate(dst *bytes.Buffer, src io.Reader) {
	w := compressors.Get().(*flate.Writer)
	defer compressors.Put(w)
	w.Reset(dst)
	io.Copy(w, src)
	w.Close()
}

// A fileText is the bytes of a robots.txt, and what is made from them on demand.
type fileText struct {
	data       string
	compressed bool
	sitemaps   atomic.Pointer[sized[[]string]]
	policy     atomic.Pointer[sized[*page.Policy]]

	mu     sync.Mutex
	parsed weak.Pointer[robots.File]
}

// newFileText returns the fileText for body. file is body already parsed, which saves the
// first caller from parsing it again.
func newFileText(body []byte, file *robots.File) *fileText {
	t := &fileText{compressed: len(body) >= minCompressed, parsed: weak.Make(file)}
	if t.compressed {
		var data bytes.Buffer
		deflate(&data, bytes.NewReader(body))
		body = data.Bytes()
	}
	t.data = string(body)
	return t
}

// file returns the parsed text. Callers share one File until the garbage collector takes it.
func (t *fileText) file() *robots.File {
	t.mu.Lock()
	defer t.mu.Unlock()
	if file := t.parsed.Value(); file != nil {
		return file
	}
	file, _ := robots.Parse(t.reader()) // Only reading can fail, and we wrote these bytes.
	t.parsed = weak.Make(file)
	return file
}

func (t *fileText) reader() io.Reader {
	if t.compressed {
		return flate.NewReader(strings.NewReader(t.data))
	}
	return strings.NewReader(t.data)
}
