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

// A kind's spellings share their initial, and no two kinds do.
var kindByInitial = func() (table [256]Kind) {
	for kind := KindUserAgent; kind < KindOther; kind++ {
		initial := kind.String()[0]
		table[initial], table[ascii.Lower(initial)] = kind, kind
	}
	return table
}()

// kindOf returns the kind of record that key starts.
func kindOf(key []byte) Kind {
	if len(key) == 0 {
		return KindIgnored
	}
	if kind := kindByInitial[key[0]]; kind != KindIgnored {
		for _, spelling := range spellings[kind] {
			if ascii.EqualFold(key, spelling) {
				return kind
			}
		}
	}
	for _, c := range key {
		if !ascii.IsToken(c) {
			return KindIgnored
		}
	}
	return KindOther
}

// An opening is how a usual line starts, such as "Disallow: ", in the form of
// two words that a line is compared with at once, in any letter case.
type opening struct {
	want, mask    [2]word
	keySize, size uint8
	kind          Kind
}

func newOpening(kind Kind, key, colon string) opening {
	var want, mask [16]byte
	for i, c := range []byte(key + colon) {
		mask[i] = 0xFF
		if ascii.IsLetter(c) {
			mask[i] &^= 'a' - 'A'
		}
		want[i] = c & mask[i]
	}
	return opening{twoWords(want[:]), twoWords(mask[:]), uint8(len(key)), uint8(len(key + colon)), kind}
}

func twoWords(b []byte) [2]word { return [2]word{wordAt(b, 0), wordAt(b, 8)} }

var (
	noOpening            = opening{want: [2]word{1}} // with its empty mask, no line has it
	lfOpening, crOpening = blankOpening("\n"), blankOpening("\r")

	spacedOpenings, tightOpenings = keyOpenings(": "), keyOpenings(":")
)

func blankOpening(ending string) opening {
	o := newOpening(kindBlank, "", ending)
	o.size = 0
	return o
}

func keyOpenings(colon string) (table [KindOther]opening) {
	for kind := KindUserAgent; kind < KindOther; kind++ {
		table[kind] = newOpening(kind, kind.String(), colon)
	}
	return table
}

// openingOf returns the one opening that line may have.
func openingOf(line *window) *opening {
	kind := kindByInitial[line[0]]
	switch {
	case line[0] == '\n':
		return &lfOpening
	case line[0] == '\r':
		return &crOpening
	case kind == KindIgnored:
		return &noOpening
	case line[tightOpenings[kind].size] == ' ':
		return &spacedOpenings[kind]
	}
	return &tightOpenings[kind]
}

func (o *opening) opens(line *window) bool {
	return (wordAt(line[:], 0)&o.mask[0]^o.want[0])|(wordAt(line[:], 8)&o.mask[1]^o.want[1]) == 0
}
