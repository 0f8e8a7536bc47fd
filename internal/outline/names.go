package outline

// Package agent says whether a User-agent line names a given crawler. This file lists every crawler
// that a line names: the names that the owner wrote, and the shorter names that those imply.
//
//	Foo Pro/1.0, Bar.com  ->  Foo Pro (implies Foo) and Bar.com (implies Bar)
//
// No name holds a comma, since agent.Check refuses those.

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/robots/robots/crawlers"
	"github.com/robots/robots/ext"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/ascii"
)

// maxImplied limits the total size in bytes of the implied names that an outline lists. Each one is
// counted together with the name that implies it. A line implies a name at the end of each of its
// words, so the total can grow with the square of the line's length.
const maxImplied = 1 << 20

// Partial reports whether the file names more crawlers than Crawlers lists.
func (o *Outline) Partial() bool { return o.implied > maxImplied }

// Names returns the names written in a User-agent value, without the names that they imply.
// Typographic dashes become plain hyphens.
func Names(value string) (names []string) {
	if agent.FirstWord(value) == agent.Everyone {
		names = append(names, agent.Everyone)
	}
	for _, written := range products(value) {
		if written != "" {
			names = appendNew(names, written)
		}
	}
	return names
}

// products yields the product that starts each item of a User-agent value, and the crawler name
// that the owner meant by it. For example, "FooBot*/1.0" yields "FooBot*" and "FooBot".
func products(value string) iter.Seq2[string, string] {
	return func(yield func(product, written string) bool) {
		value := agent.PlainHyphens(value)
		sender := crawlerInHeader(value)
		for item := range agent.Items(value) {
			item, _, _ = strings.Cut(item, ",")
			product := agent.Product(item)
			if product == "" || !strings.HasPrefix(item, product) || agent.FirstWord(product) == agent.Everyone {
				continue
			}
			if !yield(product, cmp.Or(sender, trimNameSuffix(product))) {
				return
			}
		}
	}
}

// crawlerInHeader returns the crawler's name if value is a whole User-Agent header, such as
// "Mozilla/5.0 (compatible; FooBot/1.0)". Otherwise it returns "".
func crawlerInHeader(value string) string {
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
	return trimNameSuffix(names[0])
}

// trimNameSuffix removes the stars, dots and spaces that owners put after a name, as in "FooBot*".
func trimNameSuffix(product string) string {
	return strings.TrimRightFunc(product, func(r rune) bool { return r == '*' || r == '.' || unicode.IsSpace(r) })
}

// addNames lists every crawler that a User-agent value names.
func (o *Outline) addNames(value string) {
	for product, written := range products(value) {
		if written != "" && strings.HasPrefix(product, written) {
			o.addName(written, "")
		}
		for end, next := range product + " " {
			if o.Partial() {
				break
			}
			name, endsWord := product[:end], next >= utf8.RuneSelf || !ascii.IsToken(byte(next))
			if !endsWord || name == "" || name == written {
				continue
			}
			o.implied += len(name) + len(written)
			if name == strings.TrimSpace(name) {
				o.addName(name, written)
			}
		}
	}
}

// addName adds a crawler to o.Crawlers, unless it is listed already. The argument within is the
// longer name that implies name, or "" if the file has name itself.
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

// KnownCrawlers returns the table's crawlers. It includes the proposed training token only if one of
// the files names it: no crawler goes by that token yet, and its group speaks to every crawler.
func KnownCrawlers(files ...*Outline) []crawlers.Crawler {
	hasToken := slices.ContainsFunc(files, func(o *Outline) bool { return o.Named(ext.TrainingToken) != nil })
	return slices.DeleteFunc(slices.Collect(crawlers.All()), func(c crawlers.Crawler) bool {
		return c.Token == ext.TrainingToken && !hasToken
	})
}
