package sitemap

// This file turns the bytes that a site serves into UTF-8 text without leading blanks.

import (
	"bufio"
	"bytes"
	"io"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/net/html/charset"
	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// declarationSize is more than any XML declaration needs.
const declarationSize = 256

var (
	declaredCharset = regexp.MustCompile(`<\?xml\s[^>]*?encoding\s*=\s*["']([^"'>]+)`)
	usualStart      = regexp.MustCompile(`(?i)^(<\?xml|<urlset|<sitemapindex|https?://)`)
	rootTag         = regexp.MustCompile(`(?i)<(\w+:)?(urlset|sitemapindex|rss|rdf|feed)[\s>]`)
)

// A document is text without the blank lines that came before it.
type document struct {
	io.Reader
	firstLine int // the number of the line on which it starts
	isXML     bool
}

// decode returns the text of r. The error is io.EOF if there is none.
func decode(r io.Reader) (document, error) {
	raw, err := uncompress(r)
	if err != nil {
		return document{}, err
	}
	mark, _ := raw.Peek(1) // The limiter repeats any error.
	hasBOM := len(mark) > 0 && mark[0] >= 0xEF
	text := bufio.NewReader(transform.NewReader(raw, textunicode.BOMOverride(decoderWithoutBOM(raw))))
	blankLines, err := skipBlanks(text)
	if err != nil {
		return document{}, err
	}
	head, _ := text.Peek(declarationSize)
	isXML := head[0] == '<'
	if !usualStart.Match(head) { // A server's warning may stand before the document.
		text = bufio.NewReaderSize(text, maxPreamble)
		head, _ = text.Peek(maxPreamble)
		isXML = isXML || rootTag.Match(head)
	}
	d := document{Reader: text, firstLine: blankLines + 1, isXML: isXML}
	// A byte-order mark overrides the declared charset. A declaration that is readable as
	// ASCII cannot be in UTF-16, whatever it says. An unknown charset is ignored, because most
	// URLs are ASCII anyway.
	if m := declaredCharset.FindSubmatch(head); m != nil && !hasBOM {
		if declared, name := charset.Lookup(string(m[1])); declared != nil && !strings.HasPrefix(name, "utf-") {
			d.Reader = declared.NewDecoder().Reader(text)
		}
	}
	return d, nil
}

// decoderWithoutBOM returns the decoder for a document without a byte-order mark. Every
// format starts with an ASCII character, which in UTF-16 has a zero byte.
func decoderWithoutBOM(raw *bufio.Reader) transform.Transformer {
	start, _ := raw.Peek(2)
	switch bytes.IndexByte(start, 0) {
	case 0:
		return textunicode.UTF16(textunicode.BigEndian, textunicode.IgnoreBOM).NewDecoder()
	case 1:
		return textunicode.UTF16(textunicode.LittleEndian, textunicode.IgnoreBOM).NewDecoder()
	}
	return transform.Nop
}

// skipBlanks skips what a template leaves before its output: white space and
// stray byte-order marks.
func skipBlanks(r *bufio.Reader) (lines int, err error) {
	for {
		c, _, err := r.ReadRune()
		if err != nil {
			return lines, err
		}
		if !isBlank(c) {
			return lines, r.UnreadRune()
		}
		if c == '\n' {
			lines++
		}
	}
}

func isBlank(c rune) bool { return unicode.IsSpace(c) || c == '\uFEFF' || c == '\u200B' }
