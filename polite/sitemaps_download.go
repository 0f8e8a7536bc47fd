package polite

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"

	"github.com/robots/robots/internal/fetch"
	"github.com/robots/robots/polite/internal/pace"
	"github.com/robots/robots/sitemap"
)

const (
	// maxInMemory is how much of a sitemap is kept in memory. The rest goes to a file.
	maxInMemory = 1 << 20
	// sitemapTries is how often a sitemap is requested while it gets a 429 or a 503.
	sitemapTries = 3
	// sitemapTimeout lets 50 MB through at 1.4 Mbit/s.
	sitemapTimeout = 5 * time.Minute
)

// A document is a downloaded sitemap. If the download failed midway, reading it
// fails at the same place, so the entries before that are not lost.
type document struct {
	url      *url.URL          // the one that answered
	charset  encoding.Encoding // nil unless the Content-Type names one other than Unicode's
	head     bytes.Buffer
	tail     *os.File // nil if head is all of it
	unlinked bool     // tail has no name any more
	failure  error
}

func (t *Transport) download(ctx context.Context, from, u *url.URL) (*document, error) {
	resp, err := t.getListed(ctx, from, u, sitemapTimeout)
	for try := 1; try < sitemapTries && err == nil && pace.IsRefusal(resp.StatusCode); try++ {
		resp.Body.Close() // The answer has paused the host, and the next try waits for that.
		resp, err = t.getListed(ctx, from, u, sitemapTimeout)
	}
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if fetch.MeaningOf(resp.StatusCode) != fetch.Found {
		return nil, fmt.Errorf("status %d", resp.StatusCode)
	}
	d := &document{url: resp.Request.URL, charset: legacyCharset(resp.Header)}
	// The byte past the limit lets sitemap.Read report it.
	d.failure = d.fill(io.LimitReader(resp.Body, sitemap.MaxSize+1))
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
func (d *document) toUTF8(entry string) string {
	if d.charset != nil && !utf8.ValidString(entry) {
		entry, _ = d.charset.NewDecoder().String(entry) // A bad byte is replaced, and is no error.
	}
	return entry
}

func (d *document) fill(body io.Reader) error {
	size, err := d.head.ReadFrom(io.LimitReader(body, maxInMemory))
	if err != nil || size < maxInMemory {
		return err
	}
	if d.tail, err = os.CreateTemp("", "sitemap-"); err != nil {
		return err
	}
	// Where an open file can lose its name, not even a crash leaves it behind.
	d.unlinked = os.Remove(d.tail.Name()) == nil
	_, err = io.Copy(d.tail, body)
	_, seekErr := d.tail.Seek(0, io.SeekStart)
	return cmp.Or(err, seekErr)
}

func (d *document) Read(p []byte) (int, error) {
	n, err := d.head.Read(p)
	if err == io.EOF && d.tail != nil {
		n, err = d.tail.Read(p)
	}
	if err == io.EOF && d.failure != nil {
		err = d.failure
	}
	return n, err
}

func (d *document) discard() {
	if d.tail == nil {
		return
	}
	d.tail.Close()
	if !d.unlinked {
		os.Remove(d.tail.Name())
	}
}
