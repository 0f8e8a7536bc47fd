package lint

// Fixes as edits that a program can make.

import (
	"bytes"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/robots/robots"
)

// A Patch is the edits that mend one finding, in the order of their lines. Its
// line numbers are those of the file that was checked, so check the file again
// before you apply another.
type Patch []Splice

// A Splice takes Remove lines out of a file, from Line on, and puts Insert in
// their place. Line may be one past the last.
type Splice struct {
	Line   int      `json:"line"`
	Remove int      `json:"remove,omitempty"`
	Insert []string `json:"insert,omitempty"`
}

// Apply returns src with the edits made, in UTF-8 with no byte-order mark. Other
// lines stay as they are, and new ones end as the first line does.
func (p Patch) Apply(src []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), src) // Neither decoder can fail.
	newline := "\n"
	if end, _ := nextLineEnd(text); end != nil {
		newline = string(end)
	}
	var out []byte
	line := 1
	takeUpTo := func(end int) []byte {
		start := text
		for ; line < end && len(text) > 0; line++ {
			_, text = nextLineEnd(text)
		}
		return start[:len(start)-len(text)]
	}
	for _, s := range p {
		out = append(out, takeUpTo(s.Line)...)
		takeUpTo(s.Line + s.Remove)
		if len(out) > 0 && !bytes.ContainsAny(out[len(out)-1:], "\r\n") {
			out = append(out, newline...)
		}
		for _, inserted := range s.Insert {
			out = append(append(out, inserted...), newline...)
		}
	}
	return append(out, text...)
}

// nextLineEnd returns the first LF, CR or CRLF in text, if any, and what follows it.
func nextLineEnd(text []byte) (end, rest []byte) {
	i := bytes.IndexAny(text, "\r\n")
	switch {
	case i < 0:
		return nil, nil
	case bytes.HasPrefix(text[i:], []byte("\r\n")):
		return text[i : i+2], text[i+2:]
	}
	return text[i : i+1], text[i+1:]
}

func removal(line int) Splice { return Splice{Line: line, Remove: 1} }

func insertionAfter(line int, lines ...string) Splice { return Splice{Line: line + 1, Insert: lines} }

// emptyRule ends a list of agents, and blocks nothing.
const emptyRule = "Disallow:"

// maxPatchBytes bounds the text of all patches, since many may copy the same rules.
const maxPatchBytes = 4 * robots.MaxSize

// completePatches gives each Fix its Patch. It withdraws a fix that would push
// rules over the size limit, or pull in some that are beyond it.
func (c *checker) completePatches(findings []Finding) {
	total := 0
	for i := range findings {
		f := &findings[i]
		if f.Fix != "" {
			f.Patch = Patch{{f.Line, 1, strings.Split(f.Fix, "\n")}}
		}
		slices.SortStableFunc(f.Patch, func(a, b Splice) int { return a.Line - b.Line })
		added := 0
		for _, s := range f.Patch {
			for _, line := range s.Insert {
				added += len(line) + len("\r\n")
			}
		}
		if total += added; f.Fix != "" {
			added -= len(f.Source)
		}
		if total > maxPatchBytes || len(c.src)+max(added, 0) > robots.MaxSize {
			f.Fix, f.Patch = "", nil
		}
	}
}

// maxCopied is the most lines that a fix repeats elsewhere in the file.
const maxCopied = 500

// everyonesRules returns the rules for "*", apart from those of one group, as lines
// to copy. It reports false if they are too many.
func (c *checker) everyonesRules(exceptGroup int) (lines []string, ok bool) {
	everyone := c.outline.Everyone().Policy
	if !everyone.Compile() || len(everyone.Entries()) > maxCopied {
		return nil, false
	}
	if !everyone.Has(exceptGroup) {
		exceptGroup = 0
	}
	if _, done := c.copies[exceptGroup]; !done {
		for _, e := range everyone.Entries() {
			if c.at(e.Line).Group != exceptGroup {
				lines = append(lines, e.Rule.String())
			}
		}
		c.copies[exceptGroup] = slices.Clip(slices.Compact(lines))
	}
	return c.copies[exceptGroup], true
}

// endOfRecords returns the last of some lines of a group that is an agent or speaks to one.
func endOfRecords(lines []robots.Directive) int {
	for _, d := range slices.Backward(lines) {
		if isAgent(d) || needsGroup(d) {
			return d.Line
		}
	}
	return lines[0].Line
}
