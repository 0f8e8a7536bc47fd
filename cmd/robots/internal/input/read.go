// Package input reads what an owner gives the command besides a robots.txt: lists,
// tables and sitemaps of URLs, and the headers of a login.
package input

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/fetch"
	"github.com/robots/robots/internal/gunzip"
	"github.com/robots/robots/sitemap"
)

// sampleSize is how much of a file is looked at to tell its layout. It holds a
// line that is too long for a URL, so that such a line is refused.
const sampleSize = 4 * robots.MaxURLSize

var errTooLarge = fmt.Errorf("it has more than %d MiB", sitemap.MaxSize>>20)

// A LineError is about one line. The lines after it are still read.
type LineError struct {
	Line       int
	Text, Flaw string
}

func (e *LineError) Error() string {
	return fmt.Sprintf("line %d, %.200q, %s", e.Line, fetch.HideUser(e.Text), e.Flaw)
}

// Read yields the URLs of a list, a table or a sitemap, gzipped or not. A line of a list
// is yielded even if it is no URL, so that the user sees it refused. Any
// error but a [*LineError] comes last. It fetches nothing: see [Fetcher].
func Read(r io.Reader) iter.Seq2[sitemap.Entry, error] { return read(r, readAny) }

// ReadList is [Read] for text that is known to be a list. It yields each line as it comes.
func ReadList(r io.Reader) iter.Seq2[sitemap.Entry, error] { return read(r, readList) }

func read(r io.Reader, format func(*bufio.Reader, func(sitemap.Entry, error) bool) error) iter.Seq2[sitemap.Entry, error] {
	return func(yield func(sitemap.Entry, error) bool) {
		text, err := openText(r)
		if err == nil {
			err = format(text, yield)
		}
		if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
			err = errTooLarge
		}
		if err != nil {
			yield(sitemap.Entry{}, err)
		}
	}
}

// openText returns r uncompressed, in UTF-8 and with LF for line ends.
func openText(r io.Reader) (*bufio.Reader, error) {
	raw := bufio.NewReaderSize(&stickyReader{r: r}, sampleSize)
	// A server may compress a .gz file again.
	for layer := 0; layer < 2 && gunzip.Starts(raw); layer++ {
		unzipped, err := gunzip.NewReader(raw)
		if err != nil {
			return nil, err
		}
		raw = bufio.NewReaderSize(&stickyReader{r: http.MaxBytesReader(nil, unzipped, sitemap.MaxSize)}, sampleSize)
	}
	decoded := transform.NewReader(raw, unicode.BOMOverride(transform.Nop))
	return bufio.NewReaderSize(&lineEndReader{r: decoded}, sampleSize), nil
}

// xmlStart allows for a server's warning before a sitemap.
var xmlStart = regexp.MustCompile(`^[\s\x{FEFF}]*<|<(urlset|sitemapindex)[\s>]`)

// sampleOf returns the whole lines at the start of text, and leaves them unread.
func sampleOf(text *bufio.Reader) (sample string, isXML bool) {
	head, err := text.Peek(sampleSize)
	isXML = bytes.IndexByte(head, '<') >= 0 && xmlStart.Match(head)
	if end := bytes.LastIndexByte(head, '\n'); err != io.EOF {
		head = head[:end+1]
	}
	return string(head), isXML
}

func readAny(text *bufio.Reader, yield func(sitemap.Entry, error) bool) error {
	sample, isXML := sampleOf(text)
	switch {
	case strings.HasPrefix(sample, "PK\x03\x04"):
		return errors.New("it is a workbook or a zip file; save the sheet as CSV")
	case strings.Contains(sample, "\x00"):
		return errors.New("it is not UTF-8 text; save it as CSV in UTF-8")
	case isXML:
		sitemap.Read(text)(yield)
		return nil
	}
	t, isTable, err := findTable(sample)
	switch {
	case err != nil:
		return err
	case isTable:
		return t.read(text, func(url string, err error) bool { return yield(sitemap.Entry{URL: url}, err) })
	}
	return readList(text, yield)
}

func isBlankOrComment(line string) bool { return line == "" || line[0] == '#' }

// trim also drops the invisible marks that come with pasted or joined text.
func trim(text string) string {
	return strings.TrimSpace(strings.Trim(strings.TrimSpace(text), "\ufeff\u200b"))
}

// readList reads one URL from each line.
func readList(text *bufio.Reader, yield func(sitemap.Entry, error) bool) error {
	for number := 0; ; {
		lines, err := nextLines(text)
		if err != nil && err != io.EOF {
			return err // The line may be half a URL.
		}
		for line := range strings.SplitSeq(lines, "\n") {
			number++
			var lineErr error
			// The fast path takes printable ASCII with no blank or quote, which listedURL would return as it is.
			if strings.IndexByte(line, ' ') >= 0 || strings.HasPrefix(line, `"`) || !ascii.IsPrintable([]byte(line)) {
				line, lineErr = listedURL(trim(line), number)
			}
			if !isBlankOrComment(line) && !yield(sitemap.Entry{URL: line}, lineErr) {
				return nil
			}
		}
		if err == io.EOF {
			return nil
		}
	}
}

// nextLines waits for one line, and returns it with the whole lines that came in behind it,
// to save an allocation for each. A line that is longer than the buffer is cut.
func nextLines(text *bufio.Reader) (string, error) {
	first, err := text.ReadSlice('\n')
	more, _ := text.Peek(text.Buffered())
	more = more[:bytes.LastIndexByte(more, '\n')+1]
	lines := string(first) + string(more)
	text.Discard(len(more))
	for err == bufio.ErrBufferFull {
		_, err = text.ReadSlice('\n')
	}
	return strings.TrimSuffix(lines, "\n"), err
}

// spacedCell matches a column that blanks set off: a wide gap, a date, another URL,
// or anything after a file's extension. One space may be a URL's own, as in "/my file.pdf".
var spacedCell = regexp.MustCompile(`\t|  | \d{4}-\d\d-\d\d($|[ T])| \d\d?[./]\d\d?[./]\d{4}($| )|^[^?]* (/|https?://|\d{3}$)|^[^?]*(\.[a-z]{2,4}|/) `)

func listedURL(line string, number int) (string, error) {
	if len(line) > robots.MaxURLSize || isBlankOrComment(line) {
		return line, nil
	}
	if len(line) > 1 && line[0] == '"' && line[len(line)-1] == '"' {
		line = trim(strings.ReplaceAll(line[1:len(line)-1], `""`, `"`))
		return line, checkEncoding(line, number)
	}
	// A # after a blank starts a comment. The blank would otherwise stay at the end of the path.
	if before, _, found := strings.Cut(line, "#"); found && trim(before) != before {
		line = trim(before)
	}
	if spacedCell.MatchString(line) {
		return line, &LineError{number, line, "seems to hold more than a URL; give a table to -urls as CSV with a header, or write a URL's spaces as %20"}
	}
	return line, checkEncoding(line, number)
}

// checkEncoding refuses a URL in a legacy charset, which would miss the rules for it.
func checkEncoding(url string, line int) error {
	if !utf8.ValidString(url) {
		return &LineError{line, url, "is not UTF-8; save the file as UTF-8"}
	}
	return nil
}

// A stickyReader repeats an error, which a bufio.Reader's Peek would swallow.
type stickyReader struct {
	r   io.Reader
	err error
}

func (s *stickyReader) Read(p []byte) (n int, err error) {
	if s.err == nil {
		n, s.err = s.r.Read(p)
	}
	return n, s.err
}

// A lineEndReader turns CR and CRLF into LF.
type lineEndReader struct {
	r       io.Reader
	afterCR bool
}

func (l *lineEndReader) Read(p []byte) (int, error) {
	n, err := l.r.Read(p)
	if !l.afterCR && bytes.IndexByte(p[:n], '\r') < 0 {
		return n, err
	}
	kept := p[:0]
	for _, c := range p[:n] {
		if c == '\r' {
			kept = append(kept, '\n')
		} else if c != '\n' || !l.afterCR {
			kept = append(kept, c)
		}
		l.afterCR = c == '\r'
	}
	return len(kept), err
}
