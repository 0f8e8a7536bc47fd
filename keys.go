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
