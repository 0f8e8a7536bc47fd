package lint

// Faults of the file as a whole.

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/robots/robots"
)

var htmlTag = regexp.MustCompile(`(?i)^\s*<(!doctype|\?xml|\?php|/?(html|head|body|meta|title|link|script|style|div|span|pre|center|h1|p|br)([\s/>]|$))`)

// lineEndTag is how a record ends in a file that was written as a web page.
var lineEndTag = regexp.MustCompile(`(?i)<(br\s*/?|/p|/div|/pre)>$`)

// checkFile reports whether the lines are worth checking one by one.
func (c *checker) checkFile() bool {
	if bytes.HasPrefix(c.src, []byte(`{\rtf`)) {
		c.report(firstLine, Error, NotUTF8, "the file is rich text (RTF), whose markup crawlers take as part of each line; save it as plain UTF-8 text")
		return false
	}
	hasRules := slices.ContainsFunc(c.lines, func(d robots.Directive) bool { return isRule(d) && d.Group != 0 })
	if i := slices.IndexFunc(c.lines, isMarkup); i >= 0 {
		if !hasRules {
			c.report(c.lines[i], Error, HTML, "this is a web page, not a robots.txt: crawlers find no rules in it and may fetch everything")
			return false
		}
		c.markup = true
		c.report(c.lines[i], Error, HTML, "the file holds HTML: crawlers miss or misread every record that shares its line with a tag")
	}
	switch {
	case bytes.HasPrefix(c.src, []byte("\xFF\xFE")) || bytes.HasPrefix(c.src, []byte("\xFE\xFF")):
		c.report(firstLine, Error, NotUTF8, "the file is UTF-16, in which Google finds no rules; save it as UTF-8")
	case bytes.IndexByte(c.src, 0) >= 0 && !slices.ContainsFunc(c.lines, isStandard):
		c.report(firstLine, Error, NotUTF8, "the file is compressed, binary, or UTF-16 with no byte-order mark: crawlers find no rules in it; save it as UTF-8 text")
		return false
	}
	if c.outline.File.Truncated() {
		c.report(c.firstLost(), Error, TooLarge, "Google stops reading here, after %d KiB, and any crawler may; shorten the file with wildcards or shorter prefixes", robots.MaxSize>>10)
	}
	return true
}

func isMarkup(d robots.Directive) bool {
	if !strings.Contains(d.Text, "<") {
		return false
	}
	return d.Kind == robots.KindIgnored && htmlTag.MatchString(d.Text) || isStandard(d) && lineEndTag.MatchString(d.Value)
}

// firstLost returns the first line that the size limit drops, as far as it was read.
func (c *checker) firstLost() robots.Directive {
	lost := firstLine
	if n := len(c.lines); n > 0 {
		lost.Line = c.lines[n-1].Line + 1
	}
	for d := range robots.Directives(c.src[:robots.MaxSize]) {
		if d.Line >= lost.Line {
			return d
		}
	}
	return lost
}
