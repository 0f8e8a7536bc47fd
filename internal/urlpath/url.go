// Package urlpath turns a URL into what rules are matched against: its path and
// query, normalised, and read both with and without its dot segments.
//
//	https://example.com/a/../%7euser#top  ->  /a/../~user  and  /~user
//
// A rule's value is normalised by the same code, so the two compare byte for byte.
package urlpath

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/robots/robots/internal/ascii"
)

// MaxSize is the longest URL that is accepted, in bytes.
const MaxSize = 32 << 10

// A Refusal says why a URL cannot be judged safely.
type Refusal uint8

// The refusals.
const (
	Accepted Refusal = iota
	NotURL
	TooLong
	ControlByte
	Backslash
)

// Parts are the path of a URL and its query, as they are sent. The Mark between
// them is "?", or empty if there is no query.
type Parts struct {
	Path, Mark, Query string
	Refusal           Refusal
}

var literalMarks = strings.NewReplacer("*", "%2A", "$", "%24")

// AsPattern returns a rule's value for the URLs that start as p does.
func (p Parts) AsPattern() string {
	return literalMarks.Replace(cmp.Or(p.Path, "/") + p.Mark + p.Query)
}

// Split returns the parts of an absolute URL, or of a path from the root.
func Split(url string) Parts {
	if len(url) > MaxSize {
		return Parts{Refusal: TooLong}
	}
	scheme, rest := CutScheme(strings.TrimSpace(url))
	if strings.HasPrefix(rest, "//") {
		end := AuthorityEnd([]byte(rest), len("//"))
		if rest = rest[end:]; end == len("//") {
			return Parts{Refusal: NotURL} // With no host, as in "https:///a/b", a browser takes a for one.
		}
	} else if scheme != "" || rest != "" && rest[0] != '/' && rest[0] != '?' && rest[0] != '#' {
		return Parts{Refusal: NotURL}
	}
	rest, _, _ = strings.Cut(rest, "#")
	if i := strings.IndexByte(rest, '?'); i >= 0 {
		return Parts{Path: rest[:i], Mark: "?", Query: rest[i+1:]}
	}
	return Parts{Path: rest}
}

// SplitURL returns the parts that net/http would send for u. It follows
// url.URL.RequestURI, without building its string.
func SplitURL(u *url.URL) Parts {
	switch {
	case u == nil || u.Scheme != "" && u.Host == "" && u.Opaque == "":
		return Parts{Refusal: NotURL}
	case len(u.Opaque)+len(u.Path)+len(u.RawQuery) > MaxSize || len(u.RawPath) > 3*MaxSize:
		return Parts{Refusal: TooLong} // Escaping takes time, and never shortens a path.
	case u.Opaque != "":
		// It is sent as it stands, so a '#' in it starts no fragment.
		if sent := u.RequestURI(); u.Opaque[0] == '/' && strings.IndexByte(sent, '#') < 0 {
			return Split(sent)
		}
		return Parts{Refusal: NotURL}
	}
	p := Parts{Path: u.EscapedPath(), Mark: mark(u), Query: u.RawQuery}
	switch {
	case len(p.Path)+len(p.Mark)+len(p.Query) > MaxSize:
		return Parts{Refusal: TooLong}
	case p.Path != "" && p.Path[0] != '/':
		return Parts{Refusal: NotURL}
	}
	return p
}

func mark(u *url.URL) string {
	if u.ForceQuery || u.RawQuery != "" {
		return "?"
	}
	return ""
}

// Guess is the fast path of [Split]. It takes an http or https URL, or a bare
// path, and returns all that follows the host. The guess is right if the result
// starts with a slash and is normalised already: white space at the end or a
// fragment, for example, would not be. Any other URL must go to Split.
func Guess(url string) string {
	host := len("http://")
	switch {
	case len(url) > MaxSize || strings.HasPrefix(url, "//"):
		return ""
	case strings.HasPrefix(url, "https://"):
		host++
	case !strings.HasPrefix(url, "http://"):
		return url
	}
	if end := AuthorityEnd([]byte(url), host); end > host {
		return url[end:]
	}
	return ""
}

// GuessURL is the fast path of [SplitURL], on the terms of [Guess]. It takes a
// URL whose path and query fit in buffer, and joins them there.
func GuessURL(buffer []byte, u *url.URL) []byte {
	// u.Path is decoded. Of the bytes that a normalised path can have, only '?'
	// and '%' are sent as escapes that normalising would not undo.
	if u == nil || u.Scheme != "" && u.Host == "" || u.Opaque != "" || u.RawPath != "" || len(u.Path)+len(u.RawQuery) >= len(buffer) ||
		strings.IndexByte(u.Path, '?') >= 0 || strings.IndexByte(u.Path, '%') >= 0 {
		return nil
	}
	return append(append(append(buffer[:0], u.Path...), mark(u)...), u.RawQuery...)
}

// CutScheme splits url at the colon after its scheme. The scheme is empty if
// url does not start with one.
func CutScheme(url string) (scheme, rest string) {
	for i := range len(url) {
		switch c := url[i]; {
		case ascii.IsLetter(c):
		case i > 0 && (ascii.IsDigit(c) || c == '+' || c == '-' || c == '.'):
		case i > 0 && c == ':':
			return url[:i], url[i+1:]
		default:
			return "", url
		}
	}
	return "", url
}

func isControl(c byte) bool { return c < ' ' || c == 0x7F }

// AuthorityEnd returns where the path starts, in a URL whose host starts at a
// given position. It also stops at the bytes for which a URL is refused, so that
// they are left in the path to be found there.
func AuthorityEnd(url []byte, at int) int {
	for ; at+8 <= len(url); at += 8 {
		// This skips whole words. It marks all the bytes below, and a few more.
		w := ascii.WordAt(url, at)
		if marks := w.Below('#'+1) | w.Or('?'^'/').Equal('?') | w.Or(0x7F^'\\').Equal(0x7F); marks != 0 {
			at += marks.First()
			break
		}
	}
	for at < len(url) && url[at] != '/' && url[at] != '?' && url[at] != '#' && url[at] != '\\' && !isControl(url[at]) {
		at++
	}
	return at
}
