// Package agent knows a crawler by its names. An agent is what a caller passes
// for its crawler: a product token such as "FooBot", or a whole User-Agent header.
// A value is the text of one of a file's User-agent lines.
package agent

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/robots/robots/internal/ascii"
)

const compatible = "compatible;"

var browserWords = strings.Fields("Mozilla MSIE AppleWebKit KHTML Gecko Chrome Safari Firefox Version Mobile Edg OPR CriOS FxiOS SamsungBrowser")

func isBrowserWord(word string) bool {
	return slices.ContainsFunc(browserWords, func(known string) bool { return ascii.EqualFold(word, known) })
}

// IsHeader reports whether agent is more than a name. A header may also hold a
// name that [AppendNames] misses, which [Find] looks for.
func IsHeader(agent string) bool { return strings.ContainsAny(agent, "/(;") }

// Product returns the name that starts text, without a version or a comment.
func Product(text string) string { return strings.TrimSpace(before(text, "/();")) }

// FirstWord returns name up to its first blank.
func FirstWord(name string) string { return before(name, " \t") }

// before returns text up to the first of some bytes.
func before(text, ends string) string {
	if end := strings.IndexAny(text, ends); end >= 0 {
		return text[:end]
	}
	return text
}

// AppendNames appends the names that agent is tried as, in order. For
// "Foo Pro/1.0 (compatible; Bar)" they are "Foo Pro", "Foo" and "Bar".
func AppendNames(names []string, agent string) []string {
	if agent != "" && ascii.TokenLength(agent) == len(agent) {
		return append(names, agent) // The fast path takes a bare token, which the rest would leave as it is.
	}
	agent = strings.TrimSpace(agent)
	products := [2]string{Product(agent)}
	if i := ascii.IndexFold(agent, compatible); i >= 0 {
		products[1] = Product(agent[i+len(compatible):])
	}
	for _, name := range products {
		word := FirstWord(name)
		if name == "" || name != agent && isBrowserWord(word) {
			continue
		}
		if names = append(names, name); word != name {
			names = append(names, word)
		}
	}
	return names
}

// IsBrowser reports whether agent is a browser's header, which does not say who
// the crawler is.
func IsBrowser(agent string) bool {
	agent = strings.TrimSpace(agent)
	return ascii.HasPrefixFold(agent, "Mozilla/") && ascii.IndexFold(agent, "compatible") < 0 &&
		len(ownWords(strings.TrimSpace(withoutNoise(agent)[strings.IndexByte(agent, ')')+1:]))) == 0
}

// ownWords returns the words of a header, without versions or the words that browsers send.
// The header must have been through withoutNoise.
func ownWords(header string) (words []string) {
	for word := range strings.FieldsFuncSeq(header, func(c rune) bool { return isSeparator(c) || c == ',' || c == 0 }) {
		if product, _, _ := strings.Cut(word, "/"); !isBrowserWord(product) {
			words = append(words, product)
		}
	}
	return words
}

func isSeparator(c rune) bool { return c == ' ' || c == '\t' || c == ';' || c == '(' || c == ')' }

// withoutNoise blanks out the parts of a header that never name its crawler: URLs, email
// addresses, and phrases such as "like Gecko". It writes NUL bytes, which no value has.
func withoutNoise(header string) string {
	text, afterLike := []byte(header), false
	for run := range bytes.FieldsFuncSeq(text, isSeparator) {
		isLike := ascii.EqualFold(run, "like")
		if isLike || afterLike || bytes.Contains(run, []byte("://")) || bytes.IndexByte(run, '@') >= 0 {
			clear(run)
		}
		afterLike = isLike
	}
	return string(text)
}

// The errors of [Check].
var (
	ErrBrowser = errors.New("it is a browser's header and names no crawler; pass the product token, such as ExampleBot")
	ErrNoName  = errors.New("it names no crawler; pass the product token, such as ExampleBot")
	ErrNotBare = errors.New("it is not one crawler's name; pass each name on its own, without quotes or a key")
	ErrStray   = errors.New("it has an invisible character or ends in a full stop, so no file names it; type the name again")
)

// Check returns why agent could miss its crawler's ban, or nil. A comma inside a
// header does not make it a list.
func Check(agent string) error {
	switch agent = strings.TrimSpace(agent); {
	case IsBrowser(agent):
		return ErrBrowser
	case strings.TrimLeft(agent, "\"'`‘’“”") != agent, !IsHeader(agent) && strings.ContainsAny(agent, `,:"`):
		return ErrNotBare
	case strings.ContainsFunc(agent, isInvisible), strings.HasSuffix(agent, ".") && FirstWord(Product(agent)) == agent:
		return ErrStray
	case len(AppendNames(nil, agent)) == 0 && len(Words(agent)) == 0:
		return ErrNoName
	}
	return nil
}

func isInvisible(c rune) bool { return unicode.Is(unicode.Cf, c) }

// Words returns the words of a header among which its crawler's name must be, for
// a caller who has no list of names to [Find]. Words such as "Linux" are there too.
func Words(header string) []string {
	return slices.DeleteFunc(ownWords(withoutNoise(header)), func(word string) bool { return !hasLetter(word) || ascii.EqualFold(word, "compatible") })
}

func hasLetter(text string) bool { return slices.ContainsFunc([]byte(text), ascii.IsLetter) }
