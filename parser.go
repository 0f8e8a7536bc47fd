package robots

// The lexer turns lines into records. It knows nothing of groups, and no line
// is an error: one that it cannot read is KindIgnored.
//
//	"  Disalow /tmp # old"  ->  KindDisallow, key "Disalow", value "/tmp"

import (
	"bytes"
	"io"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Parse reads a robots.txt file from r. It streams, and reads at most
// [MaxSize]+1 bytes. No content is an error, but a failed read is: the missing
// part could hold a Disallow, so there is no File then.
func Parse(r io.Reader) (*File, error) {
	l := newLexer(r)
	defer l.release()
	file := readFile(l)
	if l.source.err != nil {
		return nil, l.source.err
	}
	return file, nil
}

// ParseBytes is [Parse] for a file in memory. It keeps no reference to b.
func ParseBytes(b []byte) *File {
	l := newBytesLexer(b)
	defer l.release()
	return readFile(l)
}

type lexer struct {
	source  source
	memory  bytes.Reader // the source's reader, for a file in memory
	lines   []byte       // whole lines, with slack in their capacity
	start   int          // where in lines the last line read starts
	pos     int          // where the next one does
	line    int          // the number of the last line read
	noColon int          // the number of the last line that lacked its colon
}

var lexers = sync.Pool{New: func() any {
	return &lexer{source: source{
		decoder: unicode.BOMOverride(transform.Nop),
		raw:     make([]byte, 0, chunkSize),
	}}
}}

func newLexer(r io.Reader) *lexer {
	l := lexers.Get().(*lexer)
	l.source.reset(r)
	l.lines, l.pos, l.line, l.noColon = nil, 0, 0, 0
	return l
}

func newBytesLexer(b []byte) *lexer {
	l := newLexer(nil)
	l.memory.Reset(b)
	l.source.reader = &l.memory
	return l
}

func (l *lexer) release() {
	l.memory.Reset(nil)
	l.source.reader = nil
	lexers.Put(l)
}

// next reads one line. The key and value are valid until the next call.
func (l *lexer) next() (kind Kind, key, value []byte) {
	if l.pos >= len(l.lines) {
		if l.lines, l.pos = l.source.refill(), 0; len(l.lines) == 0 {
			return kindEnd, nil, nil
		}
	}
	l.line++
	l.start = l.pos
	text := l.lines[l.pos:cap(l.lines)]

	// Nine lines in ten have a usual key and a value with no blank, comment or
	// non-ASCII byte in it. Those need no splitting and no trimming.
	if usual := openingOf(text[0]); usual.opens(text) {
		start := usual.keySize + 1
		if text[start] == ' ' {
			start++
		}
		if end := start + visibleRun(text[start:]); isLineEnd(text[end]) {
			l.skipLine(text, end)
			return usual.kind, text[:usual.keySize], text[start:end]
		}
	}

	content, end := measureLine(text)
	l.skipLine(text, end)
	if record := bytes.TrimSpace(text[:content]); len(record) > 0 {
		return l.split(record)
	}
	switch text[content] {
	case '#':
		return KindComment, nil, nil
	case 0:
		return KindIgnored, nil, nil
	}
	return kindBlank, nil, nil
}

// skipLine moves past the line that starts text and ends at text[end].
func (l *lexer) skipLine(text []byte, end int) {
	l.pos += end + 1
	if text[end] == '\r' && text[end+1] == '\n' {
		l.pos++
	}
}

// split reads a trimmed line as "key: value" or, failing that, "key value".
func (l *lexer) split(record []byte) (kind Kind, key, value []byte) {
	if colon := bytes.IndexByte(record, ':'); colon >= 0 {
		key = bytes.TrimSpace(record[:colon])
		if kind = kindOf(key); kind != KindIgnored {
			return kind, key, bytes.TrimSpace(record[colon+1:])
		}
	}
	const blanks = " \t"
	if openingOf(record[0]).kind == KindIgnored {
		return KindIgnored, nil, nil
	}
	if gap := bytes.IndexAny(record, blanks); gap >= 0 {
		key, value = bytes.TrimSpace(record[:gap]), bytes.TrimLeft(record[gap:], blanks)
		if kind = kindOf(key); kind != KindIgnored && kind != KindOther && !bytes.ContainsAny(value, blanks) {
			l.noColon = l.line
			return kind, key, bytes.TrimSpace(value)
		}
	}
	return KindIgnored, nil, nil
}

func isLineEnd(c byte) bool { return c == '\n' || c == '\r' }

// visibleRun returns the length of the run of ASCII above '#' that starts text.
func visibleRun(text []byte) int {
	for i := 0; ; i += 8 {
		w := wordAt(text, i)
		if marks := w.below('#'+1) | w.nonASCII(); marks != 0 {
			return i + marks.first()
		}
	}
}

// measureLine returns where the content of text's first line ends, which is at
// a '#' or NUL if it has one, and where the line does.
func measureLine(text []byte) (content, end int) {
	content = len(text)
	for {
		w := wordAt(text, end)
		marks := w.below('\r'+1) | w.equal('#')
		if marks == 0 {
			end += 8
			continue
		}
		end += marks.first()
		switch text[end] {
		case '\n', '\r':
			return min(content, end), end
		case '#', 0:
			content = min(content, end)
		}
		end++
	}
}
