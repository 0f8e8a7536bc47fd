package page

// This file reads one meta tag: which crawler it addresses and what its content is, even
// if its quotes are wrong.

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/ascii"
)

// readMeta adds the meta tag that z is at, if it addresses the crawler.
//
// HTML does not treat curly quotes as quotes. So content=”nofollow, noindex” ends at the
// space, and the rest becomes an attribute without a value. For that reason every
// attribute without a value counts as content, and so does any text after a quote in the
// name.
func (r *reader) readMeta(z *html.Tokenizer, raw []byte, line int) {
	var content []byte
	var names []string
	for more := true; more; {
		var key, value []byte
		key, value, more = z.TagAttr()
		if len(value) > 0 { // The tokenizer makes a comma or a no-break space before a key part of it.
			key = bytes.TrimLeftFunc(key, func(c rune) bool { return c > '~' || c == ',' || c == ';' })
		}
		if names == nil && len(value) == 0 && endsInName(content) {
			key, value = []byte("name"), key
		}
		switch {
		case string(key) == "name" || string(key) == "property" || string(key) == "http-equiv":
			name, rest := cutQuotes(agent.Fold(string(value)))
			names, value = append(names, strings.TrimSpace(name)), []byte(rest)
		case string(key) == "content" || string(key) == "value":
		case len(value) == 0:
			value = key
		default:
			continue
		}
		content = append(append(content, ' '), value...)
	}
	var d ruleList
	switch {
	case slices.ContainsFunc(names, r.answersTo):
		d = parseList(string(content), r.names, false)
	case slices.Contains(names, "x-robots-tag"):
		d = parseList(string(content), r.names, true)
	case slices.Contains(names, "tdm-reservation"):
		value := firstWord(string(content)).text
		d.TDMReserved, r.tdmWaived = value == "1", r.tdmWaived || value == "0"
	default:
		return
	}
	r.add(line, string(raw), d)
}

// endsInName reports whether content ends in " name=". That happens when an unclosed quote
// runs on to the quote that opens the tag's name, as in content="noindex” name="robots”.
func endsInName(content []byte) bool {
	const name = " name="
	return ascii.EqualFold(content[max(0, len(content)-len(name)):], name)
}

// curlyEnd matches a curly quote and the end of a tag. The quote may be in UTF-8,
// or be one byte of a legacy encoding.
var curlyEnd = regexp.MustCompile(`[“”‘’″\x{FFFD}][\s/]*>`)

// readRunOnMeta reports whether raw is a meta tag that ran on into other markup
// because a curly quote did not close a straight one: content="noindex”><meta ...
// If so, it splits raw after each such tag end, and reads each piece as a fragment.
// A piece cannot be split again, so the recursion ends.
func (r *reader) readRunOnMeta(raw []byte, line int, in textKind) bool {
	// Searching for > first avoids running the regular expression on ordinary tags.
	if !isTag(raw, "<meta") || bytes.IndexByte(raw[:len(raw)-1], '>') < 0 || !curlyEnd.Match(raw[:len(raw)-1]) {
		return false
	}
	for len(raw) > 0 && r.hiddenTags <= MaxHiddenTags {
		piece := raw
		if end := curlyEnd.FindIndex(raw[:len(raw)-1]); end != nil {
			piece = raw[:end[1]]
		}
		if containsTag(piece, "<meta") {
			r.readFragment(piece, line, in)
		}
		raw, line = raw[len(piece):], line+bytes.Count(piece, []byte("\n"))
	}
	return true
}

// readUnclosedMeta reads the unfinished token at the end of the page. That token starts
// with a complete meta tag if the tag's last quote was never closed, as in
// content="noindex”>.
func (r *reader) readUnclosedMeta(raw []byte, line int) {
	if tag, _, ok := bytes.Cut(raw, []byte(">")); ok && isTag(tag, "<meta") {
		z := html.NewTokenizer(strings.NewReader(string(tag) + ` "'>`))
		if z.Next() != html.ErrorToken {
			r.readMeta(z, raw[:len(tag)+1], line)
		}
	}
}

// cutQuotes returns the text inside any kind of quotes, in any encoding, and
// what follows it. Names are ASCII, so every other character may be a quote.
func cutQuotes(value string) (inside, rest string) {
	isQuote := func(c rune) bool { return c > '~' || c == '"' || c == '\'' || c == '`' || c == '\\' }
	value = strings.TrimLeftFunc(value, func(c rune) bool { return c <= ' ' || isQuote(c) })
	if i := strings.IndexFunc(value, isQuote); i >= 0 {
		return value[:i], value[i:]
	}
	return value, ""
}

// answersTo reports whether a meta tag's name, or one in a list, is the crawler's.
func (r *reader) answersTo(list string) bool {
	for item := range strings.SplitSeq(list, ",") {
		if slices.Contains(r.names, agent.Product(item)) {
			return true
		}
	}
	return false
}
