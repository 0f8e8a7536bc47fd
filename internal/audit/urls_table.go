package audit

// A URL may hold a comma or a semicolon, so one of those does not make a table.
// A header does, and so does a cell that can be no part of a URL, such as a date.
// Where nothing tells, the reader stops: half a URL and a URL with a cell stuck to
// it both get wrong verdicts.

import (
	"encoding/csv"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/robots/robots/internal/ascii"
)

const delimiters = "\t,;|"

// A layout says where a file has its URLs. The zero layout is a plain list.
type layout struct {
	delimiter  rune // 0 for a list
	column     int
	headerLine int // the last line to skip
	width      int // the header's number of cells, or 0
}

// urlHeadings are what spreadsheets and SEO tools call the column, the surest first.
var urlHeadings = []string{"url", "urls", "address", "loc", "page url", "full url", "page", "pages", "top pages", "landing page", "page path", "path", "paths", "uri", "link", "links", "adresse"}

// nextCell matches a delimiter and the start of what is no part of a URL.
var nextCell = regexp.MustCompile(`[,;|](\s|"|$|[,;]|\d{4}-\d\d-\d\d($|[ T,;|])|\d\d?[./]\d\d?[./]\d{4}($|[ ,;|])|[^/?=]* )`)

// spacedCell matches a column that spaces set off: a wide gap, a date, another URL,
// or anything after a file's extension. One space may be a URL's own, as in "/my file.pdf".
var spacedCell = regexp.MustCompile(`  | \d{4}-\d\d-\d\d($|[ T])| \d\d?[./]\d\d?[./]\d{4}($| )|^[^?]* (/|https?://|\d{3}$)|^[^?]*(\.[a-z]{2,4}|/) `)

func looksLikeURL(cell string) bool {
	return strings.HasPrefix(cell, "/") || ascii.HasPrefixFold(cell, "http://") || ascii.HasPrefixFold(cell, "https://")
}

func headingRank(cell string) int {
	return slices.Index(urlHeadings, strings.ReplaceAll(ascii.ToLower(cell), "_", " "))
}

func ambiguousLine(number int) error {
	return fmt.Errorf(`line %d may be one URL or a row of a table; start the file with a header: "URL" for a list, or such as "URL,Date" for a table`, number)
}

func newCSVReader(text io.Reader, delimiter rune) *csv.Reader {
	r := csv.NewReader(text)
	r.Comma, r.FieldsPerRecord = delimiter, -1
	// Tools that write tabs often leave quotes as they are.
	r.LazyQuotes, r.TrimLeadingSpace = delimiter == '\t', delimiter != '\t'
	return r
}

// A row is a record of the sample.
type row struct {
	line  int
	cells []string
}

func sampleRows(sample string, delimiter rune) (rows []row) {
	r := newCSVReader(strings.NewReader(sample), delimiter)
	r.LazyQuotes = true
	for {
		cells, err := r.Read()
		if err != nil {
			return rows
		}
		for i, cell := range cells {
			cells[i] = trim(cell)
		}
		if line, _ := r.FieldPos(0); !isCommentRow(cells) && strings.Join(cells, "") != "" {
			rows = append(rows, row{line, cells})
		}
	}
}

// isCommentRow tells a comment from a header whose first column is "#".
func isCommentRow(cells []string) bool {
	return strings.HasPrefix(cells[0], "#") && (len(cells) == 1 || strings.HasPrefix(cells[0], "# ") || looksLikeURL(cells[0][1:]))
}

// A split is the sample as one delimiter cuts it.
type split struct {
	delimiter   rune
	above, data []row // data starts at the first row with a URL
}

func newSplit(sample string, delimiter rune) split {
	rows := sampleRows(sample, delimiter)
	start := slices.IndexFunc(rows, func(r row) bool { return slices.ContainsFunc(r.cells, looksLikeURL) })
	if start < 0 {
		return split{delimiter: delimiter, above: rows}
	}
	return split{delimiter, rows[:start], rows[start:]}
}

// header returns the row above the data that names a URL column, or else the
// last one if it reads like a header.
func (s split) header() (row, bool) {
	for _, r := range slices.Backward(s.above) {
		if slices.ContainsFunc(r.cells, func(cell string) bool { return headingRank(cell) >= 0 }) {
			return r, true
		}
	}
	if len(s.above) > 0 && len(s.data) > 0 {
		last := s.above[len(s.above)-1]
		return last, len(last.cells) > 1 && len(last.cells) >= len(s.data[0].cells) && !strings.Contains(strings.Join(last.cells, ""), "/")
	}
	return row{}, false
}

// findLayout tells a file's layout from its start.
func findLayout(sample string) (layout, error) {
	var splits []split
	for _, delimiter := range delimiters {
		s := newSplit(sample, delimiter)
		if header, ok := s.header(); ok && len(header.cells) > 1 {
			return s.layout(header)
		}
		splits = append(splits, s)
	}
	if header, ok := splits[0].header(); ok { // A header of one cell starts a list.
		return layout{headerLine: header.line}, nil
	}
	return layoutWithoutHeader(splits)
}

// layoutWithoutHeader goes by the data alone. A tab is a sure delimiter. Of the
// others, the likeliest is the one that ends the first URL soonest.
func layoutWithoutHeader(splits []split) (layout, error) {
	splits = slices.DeleteFunc(splits, func(s split) bool { return len(s.data) == 0 || len(s.data[0].cells) == 1 })
	if len(splits) > 0 && splits[0].delimiter == '\t' {
		return splits[0].layout(row{})
	}
	splits = slices.DeleteFunc(splits, split.isPartOfURLs)
	if len(splits) == 0 {
		return layout{}, nil
	}
	s := slices.MinFunc(splits, func(a, b split) int { return len(a.firstURL()) - len(b.firstURL()) })
	if !s.hasSureCells() && !s.hasEvenRows() {
		return layout{}, ambiguousLine(s.data[0].line)
	}
	return s.layout(row{})
}

func (s split) firstURL() string {
	return s.data[0].cells[slices.IndexFunc(s.data[0].cells, looksLikeURL)]
}

// hasSureCells reports whether some row cannot be one URL.
func (s split) hasSureCells() bool {
	return slices.ContainsFunc(s.data, func(r row) bool {
		return len(r.cells) > 1 && (!looksLikeURL(r.cells[0]) || nextCell.MatchString(","+strings.Join(r.cells[1:], ",")))
	})
}

// isPartOfURLs reports whether the delimiter is only in some lines, and may be in their URLs.
func (s split) isPartOfURLs() bool {
	return !s.hasSureCells() && slices.ContainsFunc(s.data, func(r row) bool { return len(r.cells) == 1 })
}

// hasEvenRows reports whether there are several rows, all with the same number of
// cells. Parameters and coordinates do not count: "/a;id=1" and "/?ids=1,2" are whole URLs.
func (s split) hasEvenRows() bool {
	return len(s.data) > 1 &&
		!slices.ContainsFunc(s.data, func(r row) bool { return len(r.cells) != len(s.data[0].cells) }) &&
		slices.ContainsFunc(s.data, func(r row) bool { return !strings.ContainsAny(r.cells[0]+r.cells[1], "=@") })
}

// layout picks the URL column of a table. The header is zero if there is none.
func (s split) layout(header row) (layout, error) {
	l := layout{delimiter: s.delimiter, headerLine: header.line, width: len(header.cells)}
	var withURLs []int
	seen := map[int]bool{}
	for _, r := range s.data {
		for i, cell := range r.cells {
			if looksLikeURL(cell) && !seen[i] {
				withURLs, seen[i] = append(withURLs, i), true
			}
		}
	}
	best := len(urlHeadings)
	for i, cell := range header.cells {
		if rank := headingRank(cell); rank >= 0 && rank < best && (seen[i] || len(seen) == 0) {
			l.column, best = i, rank
		}
	}
	switch {
	case best < len(urlHeadings):
	case len(withURLs) > 1:
		return l, fmt.Errorf(`columns %d and %d both hold URLs; give the one to read the header "URL"`, withURLs[0]+1, withURLs[1]+1)
	default:
		l.column = withURLs[0]
	}
	// Without a header, titles are skipped, but not what may be a mistyped URL.
	for _, r := range s.above {
		if header.line > 0 || l.column < len(r.cells) && strings.ContainsAny(r.cells[l.column], "/.") {
			break
		}
		l.headerLine = r.line
	}
	return l, nil
}

// readTable reads the URL column.
func (l layout) readTable(text io.Reader, yield func(string) bool) error {
	r := newCSVReader(text, l.delimiter)
	r.ReuseRecord = true
	for {
		cells, err := r.Read()
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		line, _ := r.FieldPos(0)
		if slices.ContainsFunc(cells, func(cell string) bool { return strings.Contains(cell, "\n") && strings.Contains(cell, "\t") }) {
			return fmt.Errorf("line %d opens a quote that takes in the rows below it", line)
		}
		if line <= l.headerLine || isCommentRow(cells) || trim(strings.Join(cells, "")) == "" {
			continue
		}
		if l.column >= len(cells) {
			return fmt.Errorf("line %d has no column %d, where the URLs are", line, l.column+1)
		}
		if l.width > 0 && len(cells) > l.width && trim(strings.Join(cells[l.width:], "")) != "" {
			return fmt.Errorf("line %d has more cells than the header; put quotes around a cell that holds %q", line, l.delimiter)
		}
		url := trim(cells[l.column])
		if err := checkEncoding(url, line); err != nil {
			return err
		}
		if url != "" && !yield(url) {
			return nil
		}
	}
}
