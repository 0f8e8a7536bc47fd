package robots

// The lexer turns lines into tokens. It knows nothing of groups, and no line is
// an error: one that it cannot read is KindIgnored. A token copies nothing; its
// value is a span of the file's text.
//
//	"  Disalow /tmp # old"  ->  KindDisallow, value "/tmp"

import (
	"bufio"
	"bytes"
	"io"
	"math/bits"
	"slices"
	"sync"
	"unicode"
	"unicode/utf8"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/robots/robots/internal/ascii"
)

// Parse reads a robots.txt file from r. It streams, and reads at most
// [MaxSize]+1 bytes. Bad content is no error, but a failed read is: the missing
// part could hold a Disallow, so there is no File then.
func Parse(r io.Reader) (*File, error) { return newLexer(0).readFile(r) }

// ParseBytes is [Parse] for a file in memory. It keeps no reference to b.
func ParseBytes(b []byte) *File {
	l := newLexer(min(len(b), MaxSize))
	// The fast path takes a file that starts with ASCII and is within the limit, so
	// that there is nothing to decode or to cut. Any other is read as a stream.
	if len(b) > 0 && b[0] < utf8.RuneSelf && len(b) <= MaxSize {
		return l.takeFile(b, false)
	}
	file, _ := l.readFile(bytes.NewReader(b)) // Reading from memory cannot fail.
	return file
}

// A token is a line that is not blank: its kind, its number, and where its value
// starts and ends in the text. Each number has 20 bits, which maxTextSize fits in.
type token uint64

const fieldMask = 1<<20 - 1

func newToken(kind Kind, line, start, end int) token {
	return token(kind)<<60 | token(line)<<40 | token(start)<<20 | token(end)
}

func (t token) kind() Kind       { return Kind(t >> 60) }
func (t token) line() int        { return int(t >> 40 & fieldMask) }
func (t token) start() int       { return int(t >> 20 & fieldMask) }
func (t token) end() int         { return int(t & fieldMask) }
func (t token) isRule() bool     { return t.kind() == KindAllow || t.kind() == KindDisallow }
func (t token) hasPattern() bool { return t.isRule() && t.start() < t.end() }

// An excerpt is some of a file's tokens, and the whole text that they point into.
type excerpt struct {
	text   string
	tokens []token
}

func (e *excerpt) value(t token) string { return e.text[t.start():t.end()] }

func (e *excerpt) rule(t token) Rule { return Rule{t.kind() == KindAllow, e.value(t), t.line()} }

// Line ends are found a block at a time, and a key is looked for in a line's head.
const blockSize, headSize = 64, 16

type lexer struct {
	source source
	tokens []token
	line   int // This is the number of the last line that was lexed.
	hash   int // This is the offset of the next '#', or the text's length if there is none.
	cut    int // A line is read up to this offset, which is hash or that of an earlier NUL.
}

var lexers = sync.Pool{New: func() any {
	return &lexer{source: source{decoder: textunicode.BOMOverride(transform.Nop), raw: bufio.NewReaderSize(nil, chunkSize)}}
}}

// newLexer returns a lexer for one file. Its size is a hint, as growing step by step
// would copy a large one five times over.
func newLexer(size int) *lexer {
	l := lexers.Get().(*lexer)
	l.source.text, l.tokens = slices.Grow(l.source.text, size+3*chunkSize), slices.Grow(l.tokens, size/16)
	return l
}

// readFile lexes lines as the source gets them.
func (l *lexer) readFile(r io.Reader) (*File, error) {
	defer l.release()
	l.source.start(r)
	var text []byte
	for !l.source.ended {
		lexed := len(text)
		text = l.source.refill(lexed)
		l.lex(text, lexed)
	}
	if l.source.err != nil {
		return nil, l.source.err
	}
	return newFile(string(text), l.tokens, l.source.truncated()), nil
}

// takeFile lexes a whole file that is decoded and cut already. The lexer reads past
// the end, so it works on a copy in the room that newLexer has made.
func (l *lexer) takeFile(decoded []byte, truncated bool) *File {
	defer l.release()
	var text string
	if bytes.HasSuffix(decoded, []byte("\n")) {
		text = string(decoded)
	} else {
		text = string(decoded) + "\n"
	}
	l.lex(append(l.source.text, text...), 0)
	return newFile(text, l.tokens, truncated)
}

// release gives l back to its pool, with its buffers and nothing else.
func (l *lexer) release() {
	*l = lexer{source: source{decoder: l.source.decoder, raw: l.source.raw, text: l.source.text[:0]}, tokens: l.tokens[:0]}
	lexers.Put(l)
}

// lex appends the tokens for text[start:], which is whole lines. It finds all the line
// ends of a block at once, which is faster than one search for each short line.
func (l *lexer) lex(text []byte, start int) {
	l.hash = -1
	l.resetCut(text, start)
	for block := start; block < len(text); block += blockSize {
		for marks := ascii.UpToCR((*[blockSize]byte)(text[block : block+blockSize])); marks != 0; marks &= marks - 1 {
			end := block + bits.TrailingZeros64(marks)
			if end >= len(text) {
				break
			}
			next := end + 1
			if c := text[end]; c == '\r' {
				if next < len(text) && text[next] == '\n' {
					next++
				}
			} else if c != '\n' || end < start {
				if c == 0 {
					l.cut = min(l.cut, end)
				}
				continue
			}
			l.line++

			// The fast path takes a line that starts with a standard key and its colon, in
			// any case, and has no comment and at most one space to trim. The rest go to lexLine.
			head := (*[headSize]byte)(text[start : start+headSize])
			key := &standardKeys[head[0]%32]
			value := key.size % headSize
			if head[value] == ' ' {
				value++
			}
			if key.starts(head) && end <= l.cut && isVisible(head[value%headSize]) && isVisible(text[end-1]) {
				l.tokens = append(l.tokens, newToken(key.kind, l.line, start+int(value), end))
			} else if start < end {
				l.lexLine(text, start, end)
			}
			start = next
		}
	}
}

// lexLine appends the token for any line, unless it is blank.
func (l *lexer) lexLine(text []byte, start, end int) {
	stop := min(end, l.cut)
	if record := bytes.TrimSpace(text[start:stop]); len(record) > 0 {
		kind, size := split(record)
		stop = start + len(bytes.TrimRightFunc(text[start:stop], unicode.IsSpace))
		l.tokens = append(l.tokens, newToken(kind, l.line, stop-size, stop))
	} else if stop == l.hash {
		l.tokens = append(l.tokens, newToken(KindComment, l.line, stop, stop))
	} else if stop < end {
		l.tokens = append(l.tokens, newToken(KindIgnored, l.line, stop, stop))
	}
	l.resetCut(text, end)
}

// resetCut moves l.cut to the next '#', and searches only once the last is passed.
func (l *lexer) resetCut(text []byte, from int) {
	if l.hash < from {
		l.hash = len(text)
		if i := bytes.IndexByte(text[from:], '#'); i >= 0 {
			l.hash = from + i
		}
	}
	l.cut = l.hash
}

func isVisible(c byte) bool { return '!' <= c && c <= '~' }

// split reads a trimmed line as "key: value" or, failing that, "key value". It
// returns the size of the value, which ends the line.
func split(record []byte) (kind Kind, valueSize int) {
	if key, value, ok := bytes.Cut(record, []byte(":")); ok {
		if kind = kindOf(bytes.TrimSpace(key)); kind != KindIgnored {
			return kind, len(bytes.TrimSpace(value))
		}
	}
	const blanks = " \t"
	if gap := bytes.IndexAny(record, blanks); gap >= 0 {
		value := bytes.TrimLeft(record[gap:], blanks)
		if kind = kindOf(bytes.TrimSpace(record[:gap])); kind != KindIgnored && kind != KindOther && !bytes.ContainsAny(value, blanks) {
			return kind, len(bytes.TrimSpace(value))
		}
	}
	return KindIgnored, 0
}

// keys lists the spellings of each kind's key, the standard one first.
var keys = [...][]string{
	KindUserAgent:  {"User-agent", "useragent", "user agent", "user_agent", "user-agents"},
	KindAllow:      {"Allow", "allowed"},
	KindDisallow:   {"Disallow", "disallowed", "disallows", "dissallow", "dissalow", "disalow", "diasllow", "disallaw"},
	KindSitemap:    {"Sitemap", "sitemaps", "site-map"},
	KindCrawlDelay: {"Crawl-delay", "crawldelay", "crawl delay", "crawl_delay"},
}

// kindOf returns the kind of record that key starts.
func kindOf(key []byte) Kind {
	if len(key) == 0 {
		return KindIgnored
	}
	kind := standardKeys[key[0]%32].kind
	for _, spelling := range keys[kind] {
		if ascii.EqualFold(key, spelling) {
			return kind
		}
	}
	if ascii.TokenLength(key) < len(key) {
		return KindIgnored
	}
	return KindOther
}

// A standardKey is a key and its colon as two words, which are compared with a
// line at once. The mask hides letter case, and what follows the colon.
type standardKey struct {
	want, mask [2]ascii.Word
	size       uint
	kind       Kind
}

func (k *standardKey) starts(line *[headSize]byte) bool {
	return k.kind != KindIgnored && ascii.WordAt(line[:], 0)&k.mask[0] == k.want[0] && ascii.WordAt(line[:], 8)&k.mask[1] == k.want[1]
}

// standardKeys is indexed by the last five bits of a key's initial, which are the
// same in either case. A kind's spellings share their initial, and no two kinds do.
var standardKeys = func() (table [32]standardKey) {
	for kind := KindUserAgent; kind < KindOther; kind++ {
		text := keys[kind][0] + ":"
		key := standardKey{size: uint(len(text)), kind: kind}
		for i, c := range []byte(text) {
			mask := byte(0xFF)
			if ascii.IsLetter(c) {
				mask &^= 'a' - 'A'
			}
			key.want[i/8] |= ascii.Word(c&mask) << (i % 8 * 8)
			key.mask[i/8] |= ascii.Word(mask) << (i % 8 * 8)
		}
		table[text[0]%32] = key
	}
	return table
}()
