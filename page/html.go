package page

// The HTML tokenizer knows comments, scripts and other raw text, but does not build the
// document tree. So in three cases it mistakes markup for text, and would miss a meta tag:
// inside <noscript>, after a self-closed element such as <title/>, and in SVG or MathML,
// where no element holds raw text. This file handles those cases.
//
// Tags are identified by their raw bytes, because asking the tokenizer for a tag's name
// allocates.

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"golang.org/x/net/html"

	"github.com/robots/robots/internal/ascii"
)

// wideTag is the size in bytes above which a tag may have thousands of attributes. The
// tokenizer clears its table of attributes for every later tag, which is slow once the
// table is large. So readHTML starts a new tokenizer after such a tag.
const wideTag = 8 << 10

var errHiddenTags = fmt.Errorf("page: more than %d meta tags are inside <noscript>, SVG or an open quote", MaxHiddenTags)

// A textKind is the kind of text that a tokenizer is reading. A fragment always has a
// later kind in this list than the text that contains it. That bounds the nesting, and
// keeps the work linear.
type textKind uint8

const (
	inMarkup  textKind = iota // the page itself
	inRawText                 // what the page's tokenizer took for the text of an element
	inCDATA                   // a CDATA section in SVG or MathML
)

const cdataStart = "<![CDATA["

// readHTML adds the meta tags of src, which starts on the given line. It returns
// the error that ended src, which is io.EOF if all went well.
func (r *reader) readHTML(src io.Reader, line int, in textKind) error {
	z := html.NewTokenizer(src)
	var mayHideTags, afterWideTag bool // These describe the previous token.
	for r.hiddenTags <= MaxHiddenTags {
		z.AllowCDATA(in < inCDATA && r.inForeign()) // Otherwise a "> <!--" in it would start a comment.
		kind, raw := z.Next(), z.Raw()
		if afterWideTag && kind != html.TextToken && kind != html.ErrorToken {
			src = io.MultiReader(bytes.NewReader(raw), bytes.NewReader(z.Buffered()), src)
			z, afterWideTag = html.NewTokenizer(src), false
			continue
		}
		switch kind {
		case html.ErrorToken:
			if !r.readRunOnMeta(raw, line, in) {
				r.readUnclosedMeta(raw, line)
			}
			if r.hiddenTags <= MaxHiddenTags {
				return z.Err()
			}
		case html.TextToken:
			// The text is read as a fragment, so that an unclosed element inside it cannot hide the
			// rest of the page.
			isCDATA := in < inCDATA && r.inForeign() && !mayHideTags && bytes.HasPrefix(raw, []byte(cdataStart))
			switch {
			case !isCDATA && !mayHideTags:
			case !containsTag(raw, "<meta") && !(r.inForeign() && (containsTag(raw, "</svg") || containsTag(raw, "</math"))):
			case isCDATA:
				r.readFragment(raw[len(cdataStart):], line, inCDATA)
			default:
				r.readFragment(raw, line, inRawText)
			}
		case html.EndTagToken:
			if r.openSVG > 0 && isTag(raw, "</svg") {
				r.openSVG--
			} else if r.openMath > 0 && isTag(raw, "</math") {
				r.openMath--
			}
		case html.StartTagToken, html.SelfClosingTagToken:
			afterWideTag = len(raw) > wideTag
			switch {
			case isTag(raw, "<meta"):
				if !r.readRunOnMeta(raw, line, in) {
					r.readMeta(z, raw, line)
				}
			case kind == html.SelfClosingTagToken:
				z.NextIsNotRawText()
			case isTag(raw, "<svg"):
				r.openSVG++
			case isTag(raw, "<math"):
				r.openMath++
			case r.inForeign() && (in > inMarkup || isTag(raw, "<title")), in > inMarkup && isTag(raw, "<noscript"):
				z.NextIsNotRawText()
			}
		}
		mayHideTags = kind == html.StartTagToken && in == inMarkup && (r.inForeign() || isTag(raw, "<noscript"))
		if r.explain {
			line += bytes.Count(raw, []byte("\n"))
		}
	}
	return errHiddenTags
}

// inForeign reports whether an SVG or MathML element may be open.
func (r *reader) inForeign() bool { return r.openSVG+r.openMath > 0 }

// readFragment reads a fragment of the page with a tokenizer of its own.
func (r *reader) readFragment(text []byte, line int, in textKind) {
	if r.hiddenTags++; r.hiddenTags <= MaxHiddenTags {
		_ = r.readHTML(bytes.NewReader(text), line, in) // Reading from memory cannot fail, and the caller checks hiddenTags.
	}
}

// isTag reports whether raw is a tag that opens with open, such as "<meta".
func isTag(raw []byte, open string) bool {
	// Every byte that can end a name is at most '>'. This test is inlined, and rejects most
	// tags without a call.
	return len(raw) > len(open) && raw[len(open)] <= '>' && opensWith(raw, open)
}

func opensWith(raw []byte, open string) bool {
	return ascii.EqualFold(raw[:len(open)], open) && strings.IndexByte(" \t\n\f\r/>", raw[len(open)]) >= 0
}

// containsTag reports whether text has a tag that opens with open.
func containsTag(text []byte, open string) bool {
	for {
		i := bytes.IndexByte(text, '<')
		if i < 0 {
			return false
		}
		if isTag(text[i:], open) {
			return true
		}
		text = text[i+1:]
	}
}
