package robots

import (
	"iter"
	"time"
)

// A Directive is one line of a file, as the parser reads it.
type Directive struct {
	Kind Kind
	Line int // counted from 1

	// Key and Value are as written, without the white space around them. They
	// are empty for KindIgnored and KindComment.
	Key, Value string
	// Text is the whole line, with its comment and without its line end.
	Text string
	// NoColon says that the line has the form "Disallow /path".
	NoColon bool

	// Group is the line of the first User-agent of the group that this line
	// stands in. Run is the line that starts the nearest run of User-agent lines,
	// to which a delay or an other record belongs. Both are 0 above every group.
	Group, Run int
}

// Delay reads d's value as a Crawl-delay, and reports whether it is one.
func (d Directive) Delay() (time.Duration, bool) { return parseDelay(d.Value) }

// Directives returns the lines of a file that are not blank, as [ParseBytes]
// reads them: decoded, and up to [MaxSize]. It is for linters and editors.
func Directives(b []byte) iter.Seq[Directive] {
	return func(yield func(Directive) bool) {
		l := newBytesLexer(b)
		defer l.release()
		var at scope
		for l.next() {
			for i, t := range l.tokens {
				if t.kind == kindBlank {
					continue
				}
				line := l.before + i + 1
				at.advance(t.kind, line)
				text := string(l.text[t.start:lineEnd(l.text, int(t.start))])
				if !yield(Directive{
					Kind: t.kind, Line: line,
					Key: t.cut(text, t.key), Value: t.cut(text, t.value),
					Text:    text,
					NoColon: t.noColon,
					Group:   at.group, Run: at.run,
				}) {
					return
				}
			}
		}
	}
}

// cut returns a part of the token's line, given the whole of it.
func (t *token) cut(line string, part span) string {
	if part.start == part.end {
		return ""
	}
	return line[part.start-t.start : part.end-t.start]
}
