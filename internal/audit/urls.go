package audit

// An owner's URLs come as a list, a table or a sitemap. The content says which:
//
//	/a.pdf                 a list, which is answered line by line as it comes
//	/a.pdf,2026-12-01      a table; see urls_table.go
//	<urlset>               a sitemap or an index

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/gunzip"
	"github.com/robots/robots/sitemap"
)

// sampleSize is how much of a file is looked at to tell its layout. It holds a
// line that is too long for a URL, so that such a line is refused.
const sampleSize = 2 * robots.MaxURLSize

const zipMagic = "PK\x03\x04"

var errTooLarge = fmt.Errorf("it has more than %d MiB", sitemap.MaxSize>>20)

// ReadURLs yields the URLs of a list, a CSV or TSV file or a sitemap, gzipped or
// not. What stands in a URL's place is yielded even if it is none, to be refused
// in plain view. An error comes last. It fetches nothing: see [FetchURLs].
func ReadURLs(r io.Reader) iter.Seq2[sitemap.Entry, error] {
	return func(yield func(sitemap.Entry, error) bool) {
		err := readURLs(r, func(e sitemap.Entry) bool { return yield(e, nil) })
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
		raw = bufio.NewReaderSize(http.MaxBytesReader(nil, unzipped, sitemap.MaxSize), sampleSize)
	}
	if startsWith(raw, zipMagic) {
		return nil, errors.New("it is a workbook or a zip file; save the sheet as CSV")
	}
	decoded := transform.NewReader(raw, unicode.BOMOverride(transform.Nop))
	return bufio.NewReaderSize(&lineEndReader{r: decoded}, sampleSize), nil
}

func readURLs(r io.Reader, yield func(sitemap.Entry) bool) error {
	text, err := openText(r)
	if err != nil {
		return err
	}
	yieldURL := func(url string) bool { return yield(sitemap.Entry{URL: url}) }

	switch first := firstLine(text); {
	case strings.HasPrefix(first, "<"):
		for entry, err := range sitemap.Read(text) {
			if err != nil || !yield(entry) {
				return err
			}
		}
		return nil
	case looksLikeURL(first) && !strings.ContainsAny(first, delimiters):
		return layout{}.readList(text, yieldURL)
	}
	sample, err := text.Peek(sampleSize)
	if err == nil {
		sample = sample[:bytes.LastIndexByte(sample, '\n')+1]
	}
	if bytes.IndexByte(sample, 0) >= 0 {
		return errors.New("it is not UTF-8 text; save it as CSV in UTF-8")
	}
	l, err := findLayout(string(sample))
	switch {
	case err != nil:
		return err
	case l.delimiter == 0:
		return l.readList(text, yieldURL)
	}
	return l.readTable(text, yieldURL)
}

// startsWith waits for no more input than it needs.
func startsWith(r *bufio.Reader, magic string) bool {
	for n := 1; n <= len(magic); n++ {
		if head, _ := r.Peek(n); string(head) != magic[:n] {
			return false
		}
	}
	return true
}

// firstLine returns the first line that is neither blank nor a comment, and
// leaves it unread. It waits for no more input than that.
func firstLine(r *bufio.Reader) string {
	for start, size := 0, 1; ; size++ {
		head, err := r.Peek(size)
		if err == nil && head[size-1] != '\n' {
			continue
		}
		if line := trim(string(head[start:])); err != nil || !isBlankOrComment(line) {
			return line
		}
		start = size
	}
}

func isBlankOrComment(line string) bool { return line == "" || line[0] == '#' }

// trim also drops the invisible marks that come with pasted or joined text.
func trim(text string) string {
	return strings.TrimSpace(strings.Trim(strings.TrimSpace(text), "\ufeff\u200b"))
}

// readList reads one URL from each line.
func (l layout) readList(text *bufio.Reader, yield func(string) bool) error {
	for number := 1; ; number++ {
		data, err := text.ReadSlice('\n')
		line := strings.TrimSuffix(string(data), "\n")
		for err == bufio.ErrBufferFull {
			_, err = text.ReadSlice('\n')
		}
		if err != nil && err != io.EOF {
			return err // The line may be half a URL.
		}
		if len(line) <= robots.MaxURLSize {
			line = trim(line)
		}
		if number > l.headerLine && !isBlankOrComment(line) {
			url, lineErr := l.listedURL(line, number)
			if lineErr != nil || url != "" && !yield(url) {
				return lineErr
			}
		}
		if err == io.EOF {
			return nil
		}
	}
}

func (l layout) listedURL(line string, number int) (string, error) {
	switch {
	case len(line) > robots.MaxURLSize, isBareURL(line):
		return line, nil
	case len(line) > 1 && line[0] == '"' && line[len(line)-1] == '"':
		line = trim(strings.ReplaceAll(line[1:len(line)-1], `""`, `"`))
		return line, checkEncoding(line, number)
	}
	line = withoutComment(line)
	switch {
	case strings.Contains(line, "\t"), l.headerLine == 0 && strings.Contains(line, " ") && spacedCell.MatchString(line):
		return "", fmt.Errorf(`line %d seems to hold more than a URL; save a table as CSV with a header, or write a URL's spaces as %%20`, number)
	case l.headerLine == 0 && strings.ContainsAny(line, delimiters) && nextCell.MatchString(line):
		return "", ambiguousLine(number)
	}
	return line, checkEncoding(line, number)
}

// isBareURL is the fast path of listedURL. It takes a line of ASCII with no blank,
// quote or delimiter, which the rest would return as it is.
func isBareURL(line string) bool {
	for i := range len(line) {
		if !isBare[line[i]] {
			return false
		}
	}
	return true
}

var isBare = func() (table [256]bool) {
	for c := '!'; c <= '~'; c++ {
		table[c] = !strings.ContainsRune(`"`+delimiters, c)
	}
	return table
}()

// withoutComment cuts a line at a # that follows a blank, which would otherwise
// stay at the end of the path.
func withoutComment(line string) string {
	if before, _, found := strings.Cut(line, "#"); found && trim(before) != before {
		return trim(before)
	}
	return line
}

// checkEncoding refuses a URL in a legacy charset, which would miss the rules for it.
func checkEncoding(url string, line int) error {
	if !utf8.ValidString(url) {
		return fmt.Errorf("line %d is not UTF-8; save the file as UTF-8", line)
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
