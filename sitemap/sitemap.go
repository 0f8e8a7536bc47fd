// Package sitemap reads the documents of sitemaps.org's protocol: URL sets,
// indexes, plain text, RSS and Atom, gzipped or not.
//
// It tolerates the mistakes that real sites make, so it is not a validator. [Read] reads
// one document, and a [Walker] fetches documents and follows their indexes. Package
// polite's Transport.Sitemaps walks the sitemaps of a site, obeying its robots.txt and its
// delay.
package sitemap

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"time"

	"github.com/robots/robots/internal/urlpath"
)

// Past any of these limits, [Read] stops with an error that matches [ErrTooLarge].
const (
	// MaxSize is the protocol's 50 MB, in bytes once uncompressed.
	MaxSize = 50 << 20
	// MaxURLSize is the longest URL, in bytes. It is the longest that package
	// robots accepts; the protocol asks for fewer than 2,048 characters.
	MaxURLSize = urlpath.MaxSize
	// MaxDepth is how deeply elements may nest.
	MaxDepth = 100
	// MaxAttributes is how many attributes a tag may have.
	MaxAttributes = 100
	// MaxTokenSize bounds one tag, comment or run of text, in bytes, and so the
	// memory that Read holds.
	MaxTokenSize = 2 << 20
)

// maxPreamble is how many bytes, such as a server's warning, may precede the root element.
const maxPreamble = 64 << 10

// Each error of [Read] matches one of these through [errors.Is], unless it comes
// from the io.Reader or from damaged gzip data.
var (
	// ErrNotSitemap reports an empty document, an HTML page or any other format,
	// and the lines of a text sitemap that are not URLs.
	ErrNotSitemap = errors.New("not a sitemap")
	// ErrTooLarge reports a document that goes past one of the limits.
	ErrTooLarge = errors.New("too large")
	// ErrCutShort reports a document that ends before it is complete. It matches
	// [io.ErrUnexpectedEOF] too.
	ErrCutShort = fmt.Errorf("the document is cut short: %w", io.ErrUnexpectedEOF)
)

var errLongURL = fmt.Errorf("%w: a URL has more than %d bytes", ErrTooLarge, MaxURLSize)

// An Entry is one URL that a sitemap lists.
type Entry struct {
	// URL is as the site wrote it, without XML's escapes and the white space
	// around it. It is never empty, but may be relative, malformed or on any host.
	// A walk gives it as an absolute URL.
	URL string
	// LastMod is when it last changed, in UTC. It is zero if the site gave no date
	// or a bad one.
	LastMod time.Time
	// IsSitemap says that the entry is from an index: URL is a sitemap, not a page.
	IsSitemap bool

	// Images are the page's images, and Alternates its versions in other languages.
	Images     Images
	Alternates Alternates
}

// Images is a list of URLs. It is a string, with a line for each, so that an Entry is comparable.
type Images string

// All yields the URLs in order.
func (list Images) All() iter.Seq[string] {
	return strings.FieldsFuncSeq(string(list), func(c rune) bool { return c == '\n' })
}

// Alternates is a list of languages and URLs. It is a string, with a line for each
// pair, so that an Entry is comparable.
type Alternates string

// All yields each hreflang value, such as "de" or "x-default", and its URL.
func (list Alternates) All() iter.Seq2[string, string] {
	return func(yield func(language, url string) bool) {
		for line := range Images(list).All() {
			if language, url, _ := strings.Cut(line, " "); !yield(language, url) {
				return
			}
		}
	}
}

// Read yields the entries of the document in r, in order, as it reads them. It
// tells the format from the content, and does not close r.
//
// An error comes last, with a zero Entry, after all the complete entries.
// The sequence can be used once.
func Read(r io.Reader) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		err := read(r, func(e Entry) bool { return yield(e, nil) })
		if errors.Is(err, io.ErrUnexpectedEOF) {
			err = ErrCutShort
		}
		if err != nil {
			yield(Entry{}, fmt.Errorf("sitemap: %w", err))
		}
	}
}

// read returns nil as soon as yield returns false.
func read(r io.Reader, yield func(Entry) bool) error {
	text, err := decode(r)
	switch {
	case err == io.EOF:
		return fmt.Errorf("%w: the document is empty", ErrNotSitemap)
	case err != nil:
		return err
	case text.isXML:
		return readXML(text, yield)
	}
	return readText(text, yield)
}
