package input

// A URL may hold a comma or a semicolon, so one of those does not make a table. Tabs do,
// and so does a header: a row with no URL, above rows that have one.
//
//	URL;Clicks;CTR, %                   Both ; and , split every row as they split the
//	https://example.com/a;10;1,5        header, and ; leaves the shorter URLs.

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/robots/robots/internal/ascii"
)

const separators = "\t,;|"

// maxRowSize bounds a row of a table, which is held whole.
const maxRowSize = 1 << 20

var (
	errAmbiguous = errors.New(`every line has a comma or a semicolon, so it is ambiguous whether this is a list of URLs or a table; ` +
		`add a first line that says "URL" for a list, or that names the columns of a table, such as "URL,Date"`)
	errUneven = errors.New("its header and its rows have different numbers of cells; put quotes around a cell that holds the separator")
)

var (
	urlHeading = regexp.MustCompile(`(?i)(^|[\W_])((urls?|images?)($|[\W_])|(uri|address|adresse|loc|links?|pages?|paths?|src)$)`)
	// A shop's export may list several images in one cell.
	nextURL = regexp.MustCompile(`[\s,;|]+(https?://)`)
	// A URL that lacks its scheme must be refused where the user sees it, and not skipped as a heading or a total.
	schemeless = regexp.MustCompile(`^([\w-]+\.)+[A-Za-z]{2,}/`)
)

func isURL(cell string) bool {
	return strings.HasPrefix(cell, "/") || ascii.HasPrefixFold(cell, "http://") || ascii.HasPrefixFold(cell, "https://") ||
		strings.Contains(cell, "/") && schemeless.MatchString(cell)
}

// A table says where a file has its URLs.
type table struct {
	separator rune
	firstLine int      // of its first row with a URL
	header    []string // nil if it has none
	columns   []int    // those that are headed as URLs; nil for all

	// These are about the rows of the sample that have a URL.
	even, uneven int // how many have as many cells as the header, and how many do not
	urlBytes     int // the length of the first URL in each
}

func newCSVReader(text io.Reader, separator rune) *csv.Reader {
	r := csv.NewReader(text)
	r.Comma, r.FieldsPerRecord = separator, -1
	// Tools that write tabs often leave quotes as they are.
	r.LazyQuotes, r.TrimLeadingSpace = separator == '\t', separator != '\t'
	return r
}

// split returns the table that one separator makes of a file's start.
func split(sample string, separator rune) table {
	t, r := table{separator: separator}, newCSVReader(strings.NewReader(sample), separator)
	r.LazyQuotes = true
	for cells, err := r.Read(); err == nil; cells, err = r.Read() {
		for i, cell := range cells {
			cells[i] = trim(cell)
		}
		first := slices.IndexFunc(cells, isURL)
		// A header's first column may be "#".
		isComment := strings.HasPrefix(cells[0], "#") && (len(cells) == 1 || strings.HasPrefix(cells[0], "# ") || isURL(cells[0][1:]))
		if t.firstLine == 0 && (isComment || first < 0) {
			if !isComment && strings.Join(cells, "") != "" {
				t.header = cells
			}
			continue
		} else if first < 0 {
			continue
		}
		if line, _ := r.FieldPos(0); t.firstLine == 0 {
			t.firstLine = line
		}
		if t.urlBytes += len(cells[first]); len(cells) == len(t.header) {
			t.even++
		} else {
			t.uneven++
		}
		for i, heading := range t.header[:min(len(t.header), len(cells))] {
			if isURL(cells[i]) && !slices.Contains(t.columns, i) && urlHeading.MatchString(heading) {
				t.columns = append(t.columns, i)
			}
		}
	}
	slices.Sort(t.columns)
	return t
}

// findTable reports false for a list.
func findTable(sample string) (best table, ok bool, err error) {
	for _, separator := range separators {
		t := split(sample, separator)
		switch {
		case t.firstLine == 0:
		case separator == '\t' && hasTabs(sample, t):
			return t, true, nil
		case t.header == nil:
		case len(t.header) == 1 && strings.ContainsAny(t.header[0], separators):
			// Another separator splits this header, or finds a URL in it.
		case t.even == 0:
			err = errUneven
		case !ok || cmp.Or(t.uneven-best.uneven, t.urlBytes-best.urlBytes) < 0:
			best, ok = t, true
		}
	}
	if ok {
		return best, true, nil
	}
	return table{}, false, cmp.Or(err, checkList(sample))
}

// hasTabs leaves out a tab that is inside a quoted cell of another kind of table.
func hasTabs(sample string, t table) bool {
	return strings.Contains(sample, "\t") && (len(t.header) != 1 || !strings.ContainsAny(t.header[0], separators))
}

func checkList(sample string) (err error) {
	for line := range strings.Lines(sample) {
		if line = trim(line); isBlankOrComment(line) {
			continue
		} else if !strings.ContainsAny(line, ",;") {
			return nil
		}
		err = errAmbiguous
	}
	if err != nil && !strings.Contains(sample, "/") {
		return errors.New("there is no URL in it")
	}
	return err
}

// read yields the URLs in the table's columns, and passes over the other cells.
func (t table) read(text io.Reader, yield func(string, error) bool) error {
	row := &io.LimitedReader{R: text}
	r := newCSVReader(row, t.separator)
	r.ReuseRecord = true
	for {
		row.N = maxRowSize
		cells, err := r.Read()
		if row.N == 0 {
			return fmt.Errorf("a row has more than %d MiB", maxRowSize>>20)
		} else if err == io.EOF {
			return nil
		} else if bad, ok := errors.AsType[*csv.ParseError](err); ok && bad.Line < t.firstLine {
			continue // A title need not be CSV.
		} else if errors.Is(err, csv.ErrBareQuote) || errors.Is(err, csv.ErrQuote) {
			return fmt.Errorf("line %d has a stray quote; put quotes around that cell, and double those inside it", bad.StartLine)
		} else if err != nil {
			return err
		}
		line, _ := r.FieldPos(0)
		if slices.ContainsFunc(cells, func(cell string) bool { return strings.Contains(cell, "\n") && strings.Contains(cell, "\t") }) {
			return fmt.Errorf("line %d opens a quote that takes in the rows below it", line)
		} else if line >= t.firstLine && !t.readRow(cells, line, yield) {
			return nil
		}
	}
}

func (t table) readRow(cells []string, line int, yield func(string, error) bool) bool {
	var hasURL, hasWanted bool
	isTooLong := t.separator != '\t' && len(cells) > len(t.header)
	for i, cell := range cells {
		url := trim(cell)
		if !isURL(url) {
			continue
		}
		if hasURL = true; !isTooLong && (t.columns == nil || slices.Contains(t.columns, i)) {
			if hasWanted = true; strings.Count(url, "://") > 1 {
				url = nextURL.ReplaceAllString(url, "\x00$1")
			}
			for url := range strings.SplitSeq(url, "\x00") {
				if !yield(url, checkEncoding(url, line)) {
					return false
				}
			}
		}
	}
	// The URL of a row that does not fit the header may be cut, or stand in another column.
	if hasURL && !hasWanted && len(cells) != len(t.header) {
		text := strings.Join(cells, string(t.separator))
		return yield(text, &LineError{line, text, "has another number of cells than the header; put quotes around a cell that holds the separator"})
	}
	return true
}
