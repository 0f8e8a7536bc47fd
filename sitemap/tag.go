package sitemap

// This file splits a raw tag into its name and attributes. The tokenizer's own accessors
// allocate, and decode HTML's character references instead of XML's.

import (
	"bytes"
	"iter"

	"golang.org/x/net/html"

	"github.com/robots/robots/internal/ascii"
)

// appendName appends the name that starts tag, in lower case, as far as dst has room.
func appendName(dst, tag []byte) []byte {
	for _, c := range tag {
		if c <= ' ' || c == '/' || c == '>' || len(dst) == cap(dst) {
			break
		}
		dst = append(dst, ascii.Lower(c))
	}
	return dst
}

func splitName(name []byte) (prefix, local []byte) {
	i := bytes.IndexByte(name, ':') + 1
	return name[:i], name[i:]
}

// attributes yields a tag's keys, with their values still escaped.
func attributes(tag []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, value []byte) bool) {
		rest := bytes.TrimSuffix(tag, []byte(">"))
		_, rest = cutBefore(rest[len("</"):], blanks+"/")
		for {
			if rest = bytes.TrimLeft(rest, blanks+"/"); len(rest) == 0 {
				return
			}
			var key, value []byte
			key, rest = cutBefore(rest, blanks+"/=")
			if after, ok := bytes.CutPrefix(bytes.TrimLeft(rest, blanks), []byte("=")); ok {
				if after = bytes.TrimLeft(after, blanks); len(after) > 0 && (after[0] == '"' || after[0] == '\'') {
					value, rest, _ = bytes.Cut(after[1:], after[:1])
				} else {
					value, rest = cutBefore(after, blanks)
				}
			}
			if !yield(key, value) {
				return
			}
		}
	}
}

const blanks = " \t\r\n\f"

func cutBefore(text []byte, anyOf string) (before, rest []byte) {
	if i := bytes.IndexAny(text, anyOf); i >= 0 {
		return text[:i], text[i:]
	}
	return text, nil
}

func attribute(tag []byte, name string) (value []byte, found bool) {
	for key, value := range attributes(tag) {
		if ascii.EqualFold(key, name) {
			return value, true
		}
	}
	return nil, false
}

// extensionPrefixes returns the prefixes whose <loc> is not a page's, in lower case
// and with their colons. They are the usual ones for images and videos, however
// they are declared, and any that root binds to a namespace other than the protocol's.
func extensionPrefixes(root []byte) []string {
	prefixes := []string{"image:", "img:", "video:"}
	for key, value := range attributes(root) {
		if prefix, ok := bytes.CutPrefix(key, []byte("xmlns:")); ok && !bytes.Contains(value, []byte("/schemas/sitemap/")) {
			prefixes = append(prefixes, ascii.ToLower(string(prefix))+":")
		}
	}
	return prefixes
}

// isAlternate reports whether an Atom link leads to its entry's page (RFC 4287 4.2.7.2).
func isAlternate(link []byte) bool {
	rel, found := attribute(link, "rel")
	return !found || ascii.EqualFold(rel, "alternate") || string(rel) == "http://www.iana.org/assignments/relation/alternate"
}

// isTooWide reports whether a token is a start tag with more than MaxAttributes.
// The tokenizer clears its table of attributes for each tag, so one very wide tag
// would make every later one slow.
func isTooWide(kind html.TokenType, raw []byte) bool {
	if kind != html.StartTagToken && kind != html.SelfClosingTagToken {
		return false
	}
	count := 0
	for range attributes(raw) {
		count++
	}
	return count > MaxAttributes
}
