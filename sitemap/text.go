package sitemap

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/robots/robots/internal/ascii"
)

// readText reads one URL from each line. It skips other lines, and reports them in one
// error at the end.
func readText(text document, yield func(Entry) bool) error {
	source := &endWatcher{r: text}
	lines := bufio.NewScanner(source)
	lines.Buffer(nil, MaxTokenSize)
	// After a failed read, the last line may be half a URL.
	lines.Split(func(data []byte, atEnd bool) (int, []byte, error) { return cutLine(data, atEnd, source.sawEOF) })

	var urls, strays, firstStray int
	for number := text.firstLine; lines.Scan(); number++ {
		switch line := string(bytes.TrimFunc(lines.Bytes(), isBlank)); {
		case line == "" || line[0] == '#':
		case !isURL(line):
			strays, firstStray = strays+1, cmp.Or(firstStray, number)
		case len(line) > MaxURLSize:
			return errLongURL
		case !yield(Entry{URL: line}):
			return nil
		default:
			urls++
		}
	}
	switch err := lines.Err(); {
	case err == bufio.ErrTooLong:
		return fmt.Errorf("%w: a line has more than %d MiB", ErrTooLarge, MaxTokenSize>>20)
	case err != nil:
		return err
	case urls == 0:
		return fmt.Errorf("%w: it is neither XML nor a list of http or https URLs", ErrNotSitemap)
	case strays > 0:
		return fmt.Errorf("%w throughout: skipped %d of its lines, from line %d, for not being one http or https URL", ErrNotSitemap, strays, firstStray)
	}
	return nil
}

func isURL(line string) bool {
	return (ascii.HasPrefixFold(line, "http://") || ascii.HasPrefixFold(line, "https://")) &&
		!strings.ContainsFunc(line, func(c rune) bool { return c < ' ' })
}

// cutLine splits at LF, CR or CRLF. An unterminated last line is returned only if
// isWhole is set, which means that the reader ended with io.EOF.
func cutLine(data []byte, atEnd, isWhole bool) (advance int, line []byte, err error) {
	switch i := bytes.IndexAny(data, "\r\n"); {
	case i < 0 && atEnd && isWhole && len(data) > 0:
		return len(data), data, nil
	case i < 0 || data[i] == '\r' && i+1 == len(data) && !atEnd:
		return 0, nil, nil
	case bytes.HasPrefix(data[i:], []byte("\r\n")):
		return i + 2, data[:i], nil
	default:
		return i + 1, data[:i], nil
	}
}

// An endWatcher tells the end of a reader from its failure, which a bufio.Scanner does not.
type endWatcher struct {
	r      io.Reader
	sawEOF bool
}

func (w *endWatcher) Read(p []byte) (int, error) {
	n, err := w.r.Read(p)
	w.sawEOF = err == io.EOF
	return n, err
}
