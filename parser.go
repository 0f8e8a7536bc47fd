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

// A lexer reads lines in batches, which keeps its loop and its caller's tight.
type lexer struct {
	source source
	memory bytes.Reader // the source's reader, for a file in memory
	text   []byte       // whole lines, and the source's slack after them
	pos    int          // where in text the next line starts
	end    int          // where the lines end
	tokens []token      // one for each line of the batch
	before int          // how many lines came before the batch
}

const batchSize = 256

// A token is what a line means.
type token struct {
	kind       Kind
	noColon    bool
	start      uint32 // of the line, in lexer.text
	key, value span
}

// A span is a range of bytes, or of rules.
type span struct{ start, end uint32 }

func (l *lexer) at(s span) []byte { return l.text[s.start:s.end] }

// spanOf returns the span of a slice of l.text.
func (l *lexer) spanOf(part []byte) span {
	if len(part) == 0 {
		return span{}
	}
	start := cap(l.text) - cap(part)
	return span{uint32(start), uint32(start + len(part))}
}

var lexers = sync.Pool{New: func() any {
	return &lexer{source: source{
		decoder: unicode.BOMOverride(transform.Nop),
		raw:     make([]byte, 0, chunkSize),
	}, tokens: make([]token, 0, batchSize)}
}}

func newLexer(r io.Reader) *lexer {
	l := lexers.Get().(*lexer)
	l.source.reset(r)
	l.pos, l.end, l.tokens, l.before = 0, 0, l.tokens[:0], 0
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

// next lexes a batch of lines, and reports whether there were any.
func (l *lexer) next() bool {
	l.before += len(l.tokens)
	if l.pos >= l.end {
		lines := l.source.refill()
		l.text, l.pos, l.end = lines[:cap(lines)], 0, len(lines)
	}
	tokens := l.tokens[:batchSize]
	n := l.lexUsual(tokens)
	for n < len(tokens) && l.pos < l.end {
		l.lexLine(&tokens[n])
		n += 1 + l.lexUsual(tokens[n+1:])
	}
	l.tokens = tokens[:n]
	return n > 0
}

// lexLine fills in the token for the next line, whatever it is.
func (l *lexer) lexLine(t *token) {
	text := l.text[l.pos:]
	content, end := measureLine(text)
	*t = token{}
	t.kind, t.start = kindBlank, uint32(l.pos)
	switch record := bytes.TrimSpace(text[:content]); {
	case len(record) > 0:
		kind, key, value, noColon := split(record)
		t.kind, t.key, t.value, t.noColon = kind, l.spanOf(key), l.spanOf(value), noColon
	case text[content] == '#':
		t.kind = KindComment
	case text[content] == 0:
		t.kind = KindIgnored
	}
	if l.pos += end + 1; text[end] == '\r' && text[end+1] == '\n' {
		l.pos++
	}
}

// split reads a trimmed line as "key: value" or, failing that, "key value".
func split(record []byte) (kind Kind, key, value []byte, noColon bool) {
	if colon := bytes.IndexByte(record, ':'); colon >= 0 {
		key = bytes.TrimSpace(record[:colon])
		if kind = kindOf(key); kind != KindIgnored {
			return kind, key, bytes.TrimSpace(record[colon+1:]), false
		}
	}
	const blanks = " \t"
	if kindByInitial[record[0]] == KindIgnored {
		return KindIgnored, nil, nil, false
	}
	if gap := bytes.IndexAny(record, blanks); gap >= 0 {
		key, value = bytes.TrimSpace(record[:gap]), bytes.TrimLeft(record[gap:], blanks)
		if kind = kindOf(key); kind != KindIgnored && kind != KindOther && !bytes.ContainsAny(value, blanks) {
			return kind, key, bytes.TrimSpace(value), true
		}
	}
	return KindIgnored, nil, nil, false
}

// measureLine returns where the content of text's first line ends, which is at
// a '#' or NUL if it has one, and where the line does.
func measureLine(text []byte) (content, end int) {
	for {
		w := wordAt(text, content)
		marks := w.below('\r'+1) | w.equal('#')
		if marks == 0 {
			content += 8
			continue
		}
		switch content += marks.first(); text[content] {
		case '\n', '\r', '#', 0:
			return content, lineEnd(text, content)
		}
		content++
	}
}

// lineEnd returns the position of the first CR or LF from i on.
func lineEnd(text []byte, i int) int {
	for ; ; i += 8 {
		w := wordAt(text, i)
		if marks := w.equal('\n') | w.equal('\r'); marks != 0 {
			return i + marks.first()
		}
	}
}
