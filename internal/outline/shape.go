package outline

// The matcher says whether a rule matches one URL. To prove that an edit changes
// nothing, or that a rule never decides, we must reason about all the URLs that
// a rule matches. A shape stands for that set. With • for the gap,
//
//	/a       is  /a•
//	/a$      is  /a
//	/a**.js  is  /a•.js•
//
// The reasoning is conservative. A true result from covers or disjoint is certain, but a false
// result may only mean that they found no proof.

import (
	"bytes"
	"slices"
	"strings"

	"github.com/robots/robots/internal/urlpath"
)

// A shape is a set of URLs. It is written as a normalised path and query, in which a gap stands for
// any bytes. It starts with a slash.
type shape string

// gap is a byte that normalised text never has. It sorts before all others.
const gap = "\x00"

// everything is the shape of all URLs.
const everything shape = "/" + gap

func normalise(value string) string { return string(urlpath.AppendPattern(nil, value)) }

// shapesOf returns the shapes that together hold the URLs that a normalised pattern matches.
func shapesOf(pattern string) []shape {
	if pattern == "" {
		return nil
	}
	pattern, anchored := strings.CutSuffix(pattern, "$")
	if !anchored {
		pattern += "*"
	}
	text := collapseGaps(strings.ReplaceAll(pattern, "*", gap))
	switch {
	case strings.HasPrefix(text, gap+"/"): // the slash may be the URL's first
		return []shape{shape(text[1:]), shape("/" + text)}
	case strings.HasPrefix(text, gap):
		return []shape{shape("/" + text)}
	}
	return []shape{shape(text)}
}

// collapseGaps replaces consecutive gaps with a single gap.
func collapseGaps(text string) string {
	for strings.Contains(text, gap+gap) {
		text = strings.ReplaceAll(text, gap+gap, gap)
	}
	return text
}

// compare orders shapes by their text. It makes one pass, where cmp.Compare makes two.
func (s shape) compare(other shape) int { return strings.Compare(string(s), string(other)) }

// prefix returns the text that every URL of s starts with.
func (s shape) prefix() string {
	prefix, _, _ := strings.Cut(string(s), gap)
	return prefix
}

// suffix returns the text that every URL of s ends with.
func (s shape) suffix() string { return string(s[strings.LastIndex(string(s), gap)+1:]) }

// middle returns what stands between the prefix and the suffix, gaps included.
func (s shape) middle() string {
	if s.exact() {
		return ""
	}
	return string(s[len(s.prefix()) : len(s)-len(s.suffix())])
}

// exact reports whether s has no gap.
func (s shape) exact() bool { return !strings.Contains(string(s), gap) }

// plain reports whether s has no gap before its end.
func (s shape) plain() bool { return s[:len(s)-1].exact() }

// hasQuery reports whether the matcher decodes %2F and %3A in a URL's query
// before it compares it with s.
func (s shape) hasQuery() bool { return strings.Contains(string(s), "?") }

// undecoded widens s to include every spelling of its query. A rule without a "?" sees the query
// undecoded, where a slash or a colon may or may not be escaped, so each of those becomes a gap.
func (s shape) undecoded() shape {
	if !s.hasQuery() {
		return s
	}
	text := []byte(s)
	for i := bytes.IndexAny(text, "?"+gap); i < len(text); i++ { // The query may start in a gap.
		if urlpath.IsDecodedInQuery(text[i]) {
			text[i] = gap[0]
		}
	}
	return shape(text)
}

// covers reports whether every URL of other is also a URL of s.
func (s shape) covers(other shape) bool {
	if !s.matchesText(other) {
		return false
	}
	return s.hasQuery() || s.matchesText(other.undecoded())
}

// matchesText reports whether s matches the text of other. Only a gap in s can match a gap in
// other.
func (s shape) matchesText(other shape) bool {
	prefix, pieces, open := strings.Cut(string(s), gap)
	rest, ok := strings.CutPrefix(string(other), prefix)
	if !ok || !open {
		return ok && rest == ""
	}
	for {
		piece, later, more := strings.Cut(pieces, gap)
		if !more {
			return strings.HasSuffix(rest, piece)
		}
		if _, rest, ok = strings.Cut(rest, piece); !ok {
			return false
		}
		pieces = later
	}
}

// disjoint reports whether no URL is in both shapes.
func disjoint(s, t shape) bool {
	if s.hasQuery() != t.hasQuery() {
		s, t = s.undecoded(), t.undecoded()
	}
	switch {
	case s.exact():
		return !t.matchesText(s)
	case t.exact():
		return !s.matchesText(t)
	}
	return !either(strings.HasPrefix, s.prefix(), t.prefix()) || !either(strings.HasSuffix, s.suffix(), t.suffix())
}

func either(has func(s, part string) bool, a, b string) bool { return has(a, b) || has(b, a) }

// overlaps returns some shapes that lie within both s and t. The two must not be disjoint.
func overlaps(s, t shape) []shape {
	switch {
	case s.exact() || t.covers(s):
		return []shape{s}
	case t.exact() || s.covers(t):
		return []shape{t}
	}
	prefix, suffix := longer(s.prefix(), t.prefix()), longer(s.suffix(), t.suffix())
	return slices.Compact([]shape{
		shape(collapseGaps(prefix + s.middle() + t.middle() + suffix)),
		shape(collapseGaps(prefix + t.middle() + s.middle() + suffix)),
	})
}

func longer(a, b string) string {
	if len(b) > len(a) {
		return b
	}
	return a
}

// example returns the most readable URL of s.
func (s shape) example() string { return s.filled("x", "") }

// examples returns URLs of s that differ in which other rules they are likely
// to match.
func (s shape) examples() []string {
	urls := []string{s.example(), s.filled("x", "x"), s.filled("~", "~"), s.filled("", "")}
	if s.undecoded() != s {
		path, query, _ := strings.Cut(s.filled("?", ""), "?")
		urls = append(urls, path+"?"+urlpath.EscapeQuery(query))
	}
	return slices.Compact(urls)
}

// filled returns a URL of s. It puts last in a gap at the end of s, and inner in every other gap.
func (s shape) filled(inner, last string) string {
	text, open := strings.CutSuffix(string(s), gap)
	if open {
		text += last
	}
	return toURL(strings.ReplaceAll(text, gap, inner))
}

// In a URL, unlike a rule, a star and a dollar sign need no escape.
var bareLiterals = strings.NewReplacer(urlpath.LiteralStar, "*", urlpath.LiteralDollar, "$")

// toURL returns a URL for a normalised path and query. It adds a host only if the path starts with
// "//", which would otherwise be read as a host.
func toURL(normalised string) string {
	path := urlpath.Format([]byte(bareLiterals.Replace(normalised)))
	if strings.HasPrefix(path, "//") {
		return "https://example.com" + path
	}
	return path
}
