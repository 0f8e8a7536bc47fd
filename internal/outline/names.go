package outline

// Package agent says whether a line names a given crawler. Here we list all that
// it names: those that it was written for, and the shorter names that they imply.
//
//	Foo Pro/1.0, Bar.com  ->  Foo Pro (implies Foo) and Bar.com (implies Bar)
//
// No name holds a comma, since agent.Check refuses those.

import (
	"cmp"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/ascii"
)

// maxImplied bounds, in bytes, the implied names that an outline lists, each with
// the name that implies it. A line names a crawler at each of its word ends, so
// they grow with its length squared.
const maxImplied = 1 << 20

// Partial reports whether the file names more crawlers than Crawlers lists.
func (o *Outline) Partial() bool { return o.implied > maxImplied }

// Names returns the names that a User-agent value was written for, with plain hyphens.
func Names(value string) (names []string) {
	if agent.FirstWord(value) == agent.Everyone {
		names = append(names, agent.Everyone)
	}
	for _, own := range products(value) {
		if own != "" {
			names = appendNew(names, own)
		}
	}
	return names
}

// products yields the product that starts each item of a value, and the name that
// the item was written for: "FooBot*/1.0" yields "FooBot*" and "FooBot".
func products(value string) iter.Seq2[string, string] {
	return func(yield func(product, own string) bool) {
		value := agent.PlainHyphens(value)
		sender := senderOf(value)
		for item := range agent.Items(value) {
			item, _, _ = strings.Cut(item, ",")
			product := agent.Product(item)
			if product == "" || !strings.HasPrefix(item, product) || agent.FirstWord(product) == agent.Everyone {
				continue
			}
			if !yield(product, cmp.Or(sender, withoutMarks(product))) {
				return
			}
		}
	}
}

// senderOf returns the one crawler that all of a Mozilla header was written for, or "".
func senderOf(value string) string {
	if !ascii.HasPrefixFold(value, "Mozilla/") {
		return ""
	}
	names := agent.AppendNames(nil, value)
	if len(names) == 0 || strings.Contains(names[0], ",") || agent.FirstWord(names[0]) == agent.Everyone {
		return ""
	}
	if name := agent.NewName(names[0]); !name.In(value) {
		return ""
	}
	return withoutMarks(names[0])
}

// withoutMarks drops what owners put after a name, as in "FooBot*".
func withoutMarks(product string) string {
	return strings.TrimRightFunc(product, func(r rune) bool { return r == '*' || r == '.' || unicode.IsSpace(r) })
}

// addNames lists every crawler that a User-agent value names.
func (o *Outline) addNames(value string) {
	for product, own := range products(value) {
		if own != "" && strings.HasPrefix(product, own) {
			o.addName(own, "")
		}
		for end, next := range product + " " {
			if o.Partial() {
				break
			}
			name, endsWord := product[:end], next >= utf8.RuneSelf || !ascii.IsToken(byte(next))
			if !endsWord || name == "" || name == own {
				continue
			}
			o.implied += len(name) + len(own)
			if name == strings.TrimSpace(name) {
				o.addName(name, own)
			}
		}
	}
}

// addName lists a name, which within implies unless that is empty.
func (o *Outline) addName(name, within string) {
	isListed := o.byName[agent.Fold(name)] != nil
	switch c := o.Named(name); {
	case c == nil:
	case !isListed:
		c.Within, o.Crawlers = within, append(o.Crawlers, c)
	case within == "":
		c.Within = ""
	}
}
