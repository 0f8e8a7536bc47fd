package polite

// Which pace a URL keeps, and what is asked of it.

import (
	"hash/maphash"
	"net/url"
	"strings"
	"time"

	"github.com/robots/robots/internal/fetch"
)

// terms are what one page's robots.txt and the crawler ask of its timing.
type terms struct {
	origin    uint64        // This is a hash, which tells a host's origins apart.
	siteDelay time.Duration // Crawl-delay or Request-rate, at this time of day
	minDelay  time.Duration
	longest   time.Duration // the most that either delay is at any time of day
	pause     time.Time     // the end of the robots.txt's own Retry-After, if it had one
}

func (t terms) delay() time.Duration { return max(t.siteDelay, t.minDelay) }

// terms returns those of the origin k, whose state may be nil.
func (t *Transport) terms(k key, s *state) terms {
	minDelay := max(t.MinDelay, 0)
	terms := terms{origin: maphash.Comparable(hashSeed, k), minDelay: minDelay, longest: minDelay}
	if s != nil && s.good != nil {
		terms.siteDelay = s.good.delay(time.Now())
		terms.longest = max(minDelay, s.good.longestDelay)
		terms.pause = s.pause
	}
	return terms
}

// paceKey returns the name of the pace that u keeps. Its origin is k.
func (t *Transport) paceKey(u *url.URL, k key) string {
	host := strings.TrimSuffix(strings.Replace(k.host, ".:", ":", 1), ".")
	if t.PaceKey != nil {
		plain := *u
		plain.Scheme, plain.Host, plain.User = k.scheme, host, nil
		if key := t.PaceKey(&plain); key != "" {
			return key
		}
	}
	return host
}

// paceKeyOf returns "" for a URL with no valid origin.
func (t *Transport) paceKeyOf(u *url.URL) string {
	location, err := fetch.Locate(u)
	if err != nil {
		return ""
	}
	return t.paceKey(u, keyOf(location))
}
