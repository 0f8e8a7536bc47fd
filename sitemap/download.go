package sitemap

import (
	"bytes"
	"cmp"
	"io"
	"mime"
	"net/http"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"

	"github.com/robots/robots/internal/fetch"
)

// maxInMemory is how much of a sitemap is kept in memory. The rest goes to a file.
const maxInMemory = 1 << 20

// A download is the body of a sitemap. If the download failed midway, reading it
// fails at the same offset, so the entries before that are not lost.
type download struct {
	charset  encoding.Encoding // nil unless the Content-Type names one other than Unicode's
	head     bytes.Buffer
	tail     *os.File // nil if head is all of it
	unlinked bool     // tail has no name any more
	failure  error
}

// newDownload reads and closes the body of resp.
func newDownload(resp *http.Response) (*download, error) {
	defer resp.Body.Close()
	if fetch.MeaningOf(resp.StatusCode) != fetch.Found {
		return nil, fetch.StatusError(resp.StatusCode)
	}
	d := &download{charset: legacyCharset(resp.Header)}
	// One byte more than MaxSize is kept, so that Read can report ErrTooLarge.
	d.failure = d.fill(io.LimitReader(resp.Body, MaxSize+1))
	return d, nil
}

func legacyCharset(header http.Header) encoding.Encoding {
	_, params, _ := mime.ParseMediaType(header.Get("Content-Type"))
	if e, name := charset.Lookup(params["charset"]); !strings.HasPrefix(name, "utf-") {
		return e
	}
	return nil
}

// toUTF8 decodes an entry by the Content-Type, unless it is UTF-8 already: many
// servers label every file ISO-8859-1, whatever it holds.
func (d *download) toUTF8(entry string) string {
	if d.charset != nil && !utf8.ValidString(entry) {
		entry, _ = d.charset.NewDecoder().String(entry) // A bad byte is replaced, and is no error.
	}
	return entry
}

func (d *download) fill(body io.Reader) error {
	size, err := d.head.ReadFrom(io.LimitReader(body, maxInMemory))
	if err != nil || size < maxInMemory {
		return err
	}
	if d.tail, err = os.CreateTemp("", "sitemap-"); err != nil {
		return err
	}
	// Most systems let an open file be removed, so that not even a crash leaves it behind.
	d.unlinked = os.Remove(d.tail.Name()) == nil
	_, err = io.Copy(d.tail, body)
	_, seekErr := d.tail.Seek(0, io.SeekStart)
	return cmp.Or(err, seekErr)
}

func (d *download) Read(p []byte) (int, error) {
	n, err := d.head.Read(p)
	if err == io.EOF && d.tail != nil {
		n, err = d.tail.Read(p)
	}
	if err == io.EOF && d.failure != nil {
		err = d.failure
	}
	return n, err
}

func (d *download) discard() {
	if d.tail == nil {
		return
	}
	d.tail.Close()
	if !d.unlinked {
		os.Remove(d.tail.Name())
	}
}
