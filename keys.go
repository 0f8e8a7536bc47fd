package robots

import (
	"strconv"

	"github.com/robots/robots/internal/ascii"
)

// A Kind says what a line of a file is.
type Kind uint8

// The kinds of line.
const (
	KindIgnored    Kind = iota // a line that means nothing
	KindComment                // nothing but a comment
	KindUserAgent              // User-agent
	KindAllow                  // Allow
	KindDisallow               // Disallow
	KindSitemap                // Sitemap
	KindCrawlDelay             // Crawl-delay
	KindOther                  // any other "key: value"; it has no effect on verdicts

	kindBlank // nothing but white space
	kindEnd   // there are no more lines
)

// spellings lists the keys of each kind, the usual one first.
var spellings = [...][]string{
	KindUserAgent:  {"User-agent", "useragent", "user agent", "user_agent", "user-agents"},
	KindAllow:      {"Allow", "allowed"},
	KindDisallow:   {"Disallow", "disallowed", "disallows", "dissallow", "dissalow", "disalow", "diasllow", "disallaw"},
	KindSitemap:    {"Sitemap", "sitemaps", "site-map"},
	KindCrawlDelay: {"Crawl-delay", "crawldelay", "crawl delay", "crawl_delay"},
}

// String returns the usual spelling of the kind's key, such as "User-agent",
// or a word for a kind that has no key of its own.
func (k Kind) String() string {
	switch {
	case k == KindIgnored:
		return "ignored"
	case k == KindComment:
		return "comment"
	case k < KindOther:
		return spellings[k][0]
	case k == KindOther:
		return "other"
	}
	return "Kind(" + strconv.Itoa(int(k)) + ")"
}

// kindOf returns the kind of record that key starts.
func kindOf(key []byte) Kind {
	if len(key) == 0 {
		return KindIgnored
	}
	if kind := openingOf(key[0]).kind; kind != KindIgnored {
		for _, spelling := range spellings[kind] {
			if ascii.EqualFold(key, spelling) {
				return kind
			}
		}
	}
	for _, c := range key {
		if !isTokenByte(c) {
			return KindIgnored
		}
	}
	return KindOther
}

// isTokenByte reports whether c can be part of a key or of a crawler's name.
func isTokenByte(c byte) bool {
	return ascii.IsLetter(c) || ascii.IsDigit(c) || c == '-' || c == '_'
}

// An opening is a kind's usual key and its colon, in the form of two words that
// a line is compared with at once, in any letter case.
type opening struct {
	want, mask [2]word
	keySize    int
	kind       Kind
}

// openings is indexed by initial: a kind's spellings share one, and no two kinds do.
var openings = func() (table [32]opening) {
	for i := range table {
		table[i].want[0] = 1 // with an empty mask, no line opens like this
	}
	for kind := KindUserAgent; kind < KindOther; kind++ {
		key := kind.String()
		var want, mask [16]byte
		for i, c := range []byte(key + ":") {
			mask[i] = 0xFF
			if ascii.IsLetter(c) {
				mask[i] &^= 'a' - 'A'
			}
			want[i] = c & mask[i]
		}
		table[key[0]%32] = opening{twoWords(want[:]), twoWords(mask[:]), len(key), kind}
	}
	return table
}()

func openingOf(initial byte) *opening { return &openings[initial%32] }

// opens reports whether text, which has at least 16 bytes, starts with o.
func (o *opening) opens(text []byte) bool {
	return (wordAt(text, 8)&o.mask[1]^o.want[1])|(wordAt(text, 0)&o.mask[0]^o.want[0]) == 0
}

func twoWords(b []byte) [2]word { return [2]word{wordAt(b, 0), wordAt(b, 8)} }
