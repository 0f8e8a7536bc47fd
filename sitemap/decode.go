package sitemap

// From the bytes that a site serves to UTF-8 text that starts at its first character.

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/encoding/htmlindex"
	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	gzipMagic = "\x1f\x8b"
	// gzipLayers allows for a server that compresses a .gz file again.
	gzipLayers = 2
	// declarationSize is more than any XML declaration needs.
	declarationSize = 256
)

var declaredCharset = regexp.MustCompile(`^<\?xml\s[^>]*?encoding\s*=\s*["']([^"'>]+)`)

// decode returns the text of r. The error is io.EOF if there is none.
func decode(r io.Reader) (text io.Reader, isXML bool, err error) {
	raw, err := uncompress(r)
	if err != nil {
		return nil, false, err
	}
	mark, _ := raw.Peek(1) // The limiter repeats any error.
	hasMark := len(mark) > 0 && mark[0] >= 0xEF
	decoded := bufio.NewReader(transform.NewReader(raw, textunicode.BOMOverride(unmarked(raw))))
	blankLines, err := skipBlanks(decoded)
	if err != nil {
		return nil, false, err
	}
	head, _ := decoded.Peek(declarationSize)
	if head[0] != '<' {
		return io.MultiReader(io.LimitReader(newlines{}, blankLines), decoded), false, nil
	}
	// A byte-order mark overrules the declaration. One that could be read as ASCII
	// is not in UTF-16, whatever it says, and most URLs survive an unknown charset.
	if m := declaredCharset.FindSubmatch(head); m != nil && !hasMark {
		charset, err := htmlindex.Get(string(m[1]))
		if name, _ := htmlindex.Name(charset); err == nil && !strings.HasPrefix(name, "utf-") {
			return charset.NewDecoder().Reader(decoded), true, nil
		}
	}
	return decoded, true, nil
}

// unmarked returns the decoder for a document without a byte-order mark. Every
// format starts with an ASCII character, which in UTF-16 has a zero byte.
func unmarked(raw *bufio.Reader) transform.Transformer {
	start, _ := raw.Peek(2)
	switch bytes.IndexByte(start, 0) {
	case 0:
		return textunicode.UTF16(textunicode.BigEndian, textunicode.IgnoreBOM).NewDecoder()
	case 1:
		return textunicode.UTF16(textunicode.LittleEndian, textunicode.IgnoreBOM).NewDecoder()
	}
	return transform.Nop
}

// uncompress limits every layer, since gzip data can go on for ever and hold nothing.
func uncompress(r io.Reader) (*bufio.Reader, error) {
	for layer := 0; ; layer++ {
		buffered := bufio.NewReader(&limiter{r: r, left: MaxSize})
		if !isGzip(buffered) || layer == gzipLayers {
			return buffered, nil
		}
		member, err := gzip.NewReader(buffered)
		if err != nil {
			return nil, err
		}
		r = &gzipMembers{member: member, source: buffered}
	}
}

func isGzip(r *bufio.Reader) bool {
	magic, _ := r.Peek(len(gzipMagic)) // The limiter repeats any error.
	return string(magic) == gzipMagic
}

// gzipMembers reads gzip data up to the end of its last member. A gzip.Reader alone
// would take what a server appends, such as a newline, for a damaged member.
type gzipMembers struct {
	member *gzip.Reader
	source *bufio.Reader
}

func (g *gzipMembers) Read(p []byte) (int, error) {
	for {
		g.member.Multistream(false)
		n, err := g.member.Read(p)
		if err != io.EOF {
			return n, err
		}
		if n > 0 {
			return n, nil
		}
		// A failure just here may have cost a further member.
		if _, err := g.source.Peek(len(gzipMagic)); err != nil || !isGzip(g.source) {
			return 0, cmp.Or(err, io.EOF)
		}
		if err := g.member.Reset(g.source); err != nil {
			return 0, err
		}
	}
}

// skipBlanks skips what a template leaves before its output: white space and
// stray byte-order marks.
func skipBlanks(r *bufio.Reader) (lines int64, err error) {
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

// newlines gives a text sitemap its blank lines back, so that errors name the right line.
type newlines struct{}

func (newlines) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = '\n'
	}
	return len(p), nil
}

// A limiter fails if its reader has more than MaxSize bytes. Once it has failed it
// repeats the error, which a bufio.Reader would report only once.
type limiter struct {
	r    io.Reader
	left int
	err  error
}

func (l *limiter) Read(p []byte) (n int, err error) {
	if l.err != nil {
		return 0, l.err
	}
	n, l.err = l.r.Read(p[:min(len(p), l.left+1)])
	if l.left -= n; l.left < 0 {
		n, l.err = n-1, fmt.Errorf("%w: the document has more than %d MiB, uncompressed", ErrTooLarge, MaxSize>>20)
	}
	return n, l.err
}
