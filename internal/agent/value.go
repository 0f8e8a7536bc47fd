package agent

// A name counts only where it stands whole. So that a plain search for a
// substring can tell, text is marked wherever a name may start or end.
// With < for startMark and > for endMark, the name Bar is "<bar>", and a value is:
//
//	Foo,Bar/2  ->  <foo>,<bar>/2>

import (
	"cmp"
	"iter"
	"strings"

	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/sweep"
)

// Everyone is the name of the default group.
const Everyone = "*"

// The marks are line ends, which no value has.
const startMark, endMark = "\n", "\r"

// dashes are what word processors and web pages turn a hyphen into.
var dashes = strings.NewReplacer("\u2010", "-", "\u2011", "-", "\u2012", "-", "\u2013", "-", "\u2014", "-", "\u2015", "-", "\u2212", "-")

// dashLead is the first byte of each of the dashes.
const dashLead = 0xE2

// PlainHyphens returns text with a hyphen for each of the dashes.
func PlainHyphens(text string) string {
	if strings.IndexByte(text, dashLead) < 0 {
		return text
	}
	return dashes.Replace(text)
}

// Fold returns a value or a name as it is compared: in lower case, with plain hyphens.
func Fold(text string) string { return ascii.ToLower(PlainHyphens(text)) }

// Items returns the parts of a value that each start where a name may: at its
// start, after a comma, and after "compatible;". Together they are the whole value.
func Items(value string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start := 0
		for i := range len(value) {
			if value[i] == ',' || value[i] == ';' && ascii.HasPrefixFold(value[max(i+1-len(compatible), 0):i+1], compatible) {
				end := len(value) - len(strings.TrimLeft(value[i+1:], " \t"))
				if !yield(value[start:end]) {
					return
				}
				start = end
			}
		}
		if start < len(value) {
			yield(value[start:])
		}
	}
}

// A Name is a crawler's name, ready to be looked for in many values.
type Name struct {
	text   string
	marked string // This is set once a value needs it.
}

// NewName prepares a name, which is not empty.
func NewName(name string) Name {
	if strings.IndexByte(name, dashLead) >= 0 {
		name = Fold(name)
	}
	return Name{text: name}
}

// In reports whether value names the crawler: "FooBot/1.2" and "BarBot, FooBot"
// name FooBot, and "FooBot2" does not.
func (n *Name) In(value string) bool { return len(value) >= len(n.text) && n.in(value) }

func (n *Name) in(value string) bool {
	switch {
	case n.text == Everyone:
		return value == Everyone || value[0] == '*' && FirstWord(value) == Everyone
	case strings.IndexByte(value, ',') < 0 && strings.IndexByte(value, ';') < 0 && strings.IndexByte(value, dashLead) < 0:
		// The fast path takes a value with one item and no dash to fold. Others are marked.
		return n.starts(value)
	case n.marked == "":
		n.marked = markItems(n.text)
	}
	return strings.Contains(markItems(value), n.marked)
}

func (n *Name) starts(item string) bool {
	return ascii.HasPrefixFold(item, n.text) && (len(item) == len(n.text) || !ascii.IsToken(item[len(n.text)]))
}

// markItems marks text for names that start where its items do.
func markItems(text string) string {
	var marked []byte
	for item := range Items(Fold(text)) {
		marked = appendMarked(marked, item, false)
	}
	return string(marked) + endMark
}

// markWords marks text, which is in lower case, for names that start at any word.
func markWords(text string) string { return string(appendMarked(nil, text, true)) + endMark }

func appendMarked(marked []byte, text string, everyWord bool) []byte {
	for i, c := range []byte(text) {
		if !ascii.IsToken(c) && len(marked) > 0 {
			marked = append(marked, endMark...)
		}
		if i == 0 || everyWord && !ascii.IsToken(text[i-1]) {
			marked = append(marked, startMark...)
		}
		if c == startMark[0] || c == endMark[0] {
			c = 0 // An agent's own line end must not pass for a mark.
		}
		marked = append(marked, c)
	}
	return marked
}

// A header of up to shortHeader bytes is first searched for each value as a plain
// substring. That usually rules out every value, and no automaton has to be built.
const shortHeader = 512

// Find returns the longest of values that stands in header, as the header spells
// it, or "" if none does. If several are as long, it returns the first. A value counts
// up to its first slash. The header's URLs, browser words and "compatible" match nothing.
func Find(header string, values []string) string {
	header = PlainHyphens(header)
	text := ascii.ToLower(withoutNoise(header))
	var names []string
	for _, value := range values {
		name, _, _ := strings.Cut(value, "/")
		name = Fold(strings.TrimSpace(name))
		if (len(text) > shortHeader || strings.Contains(text, name)) && hasLetter(name) && !isBrowserWord(name) && name != "compatible" {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return ""
	}
	marked, longest, first := []byte(markWords(text)), "", 0
	anywhere := func(int) (from, to int, ok bool) { return 0, len(marked), true }
	sweep.New(len(names), func(i int) []string { return []string{markWords(names[i])} }).Run(marked, anywhere, func(i int) {
		if cmp.Or(len(names[i])-len(longest), first-i) > 0 {
			longest, first = names[i], i
		}
	})
	return header[strings.Index(text, longest):][:len(longest)]
}
