// Package page reads what a page asks of crawlers in its X-Robots-Tag headers
// and robots meta tags: whether to index it, follow its links, quote it or
// train on it. A [Policy] adds what robots.txt and the other headers say, and
// gives one answer for each use.
//
// Unlike the groups of robots.txt, rules for everyone and rules for a named
// crawler add up, and the strictest wins. Bad content is never an error: a value
// that does not parse is ignored, and the rules around it still count.
package page

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/robots/robots/ext"
	"github.com/robots/robots/internal/agent"
)

const (
	// MaxSize is how many bytes of a body count. Google reads a page's first 2 MB.
	// Past it, reading stops and [Directives].Truncated is set.
	MaxSize = 2 << 20

	// MaxHeaderSize is how many bytes the X-Robots-Tag lines may have together.
	// More is an error.
	MaxHeaderSize = ext.MaxHeaderSize

	// MaxHiddenTags is how many fragments of a page may hide a meta tag from an HTML
	// tokenizer, as <noscript> or an unclosed quote does. Each fragment needs a tokenizer of
	// its own, so a page with more is an error.
	MaxHiddenTags = 1000

	// MaxSources limits the sources that [Explain] lists. After this many, a source is listed
	// only if it has a kind of rule that no earlier source had.
	MaxSources = 100
)

// Read returns what a response asks of the crawler with these agents, each a
// product token or a whole User-Agent header. The rules for everyone and for all
// of the agents add up.
//
// The body is HTML, with any Content-Encoding undone. Read streams at most
// MaxSize+1 bytes of it and does not close it. With a nil body, as for a PDF,
// only the header is read.
//
// Read fails if reading the body fails, if the response exceeds MaxHeaderSize or
// MaxHiddenTags, or if an agent is a browser's User-Agent header, which names no crawler.
// It returns what it found along with the error.
func Read(header http.Header, body io.Reader, agents ...string) (Directives, error) {
	var r reader
	err := r.read(header, body, agents)
	return r.total, err
}

// A Source is one header line or meta tag that has an effect on the crawler.
type Source struct {
	Line       int        // the line of the body on which the tag starts, or 0 for a header
	Text       string     // the tag as written, or "X-Robots-Tag: " and the header's value
	Directives Directives // what it alone asks of the crawler
}

// Explain is like [Read], and also returns the sources of the directives: header lines
// first, then tags in the order of the page.
func Explain(header http.Header, body io.Reader, agents ...string) (Directives, []Source, error) {
	r := reader{explain: true}
	err := r.read(header, body, agents)
	return r.total, r.sources, err
}

// A reader collects the directives of one response.
type reader struct {
	names   []string // the names that address the crawler, in lower case
	total   Directives
	explain bool // count lines and keep sources
	sources []Source

	noArchive []Source // the first MaxSources sources that say noarchive, and not just nocache
	tdmWaived bool     // A tag says that no rights are reserved.

	openSVG, openMath int // how many such elements are open
	hiddenTags        int // how many times readFragment has been called
}

const headerName = "X-Robots-Tag"

func (r *reader) read(header http.Header, body io.Reader, agents []string) error {
	err := r.setNames(agents)
	size := 0
	for _, value := range header.Values(headerName) {
		if size += max(len(value), 1); size > MaxHeaderSize {
			err = fmt.Errorf("page: the %s header has more than %d KiB", headerName, MaxHeaderSize>>10)
			break
		}
		r.add(0, headerName+": "+value, parseList(value, r.names, true))
	}
	if body == nil {
		return err
	}
	return cmp.Or(r.readBody(body, strings.Join(header.Values("Content-Type"), ", ")), err)
}

func (r *reader) setNames(agents []string) (err error) {
	r.names = []string{"robots", "*"}
	for _, given := range agents {
		if agent.IsBrowser(given) {
			err = fmt.Errorf("page: agent %q: %w", given, agent.ErrBrowser)
			continue
		}
		names := agent.AppendNames(nil, given)
		if agent.IsHeader(given) {
			names = append(names, agent.Words(given)...)
		}
		for _, name := range names {
			r.names = append(r.names, agent.Fold(name))
		}
	}
	r.names = slices.Compact(r.names)
	return err
}

// add records what one header line or meta tag asks.
func (r *reader) add(line int, text string, asked ruleList) {
	source, before := Source{line, text, asked.Directives}, r.total
	if asked.saysNoArchive && len(r.noArchive) < MaxSources {
		r.noArchive = append(r.noArchive, source)
	}
	r.total.add(source.Directives)
	if r.explain && source.Directives != (Directives{}) && (len(r.sources) < MaxSources || r.total.kinds() != before.kinds()) {
		r.sources = append(r.sources, source)
	}
}
