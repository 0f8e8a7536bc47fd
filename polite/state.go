package polite

import (
	"errors"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/robots/robots"
	"github.com/robots/robots/ext"
	"github.com/robots/robots/internal/fetch"
)

const (
	maxLifetime   = 24 * time.Hour // RFC 9309 section 2.4
	minLifetime   = time.Minute
	maxStaleness  = 30 * 24 * time.Hour // section 2.3.1.4
	minBackOff    = time.Minute
	maxBackOff    = time.Hour
	maxRetryAfter = 24 * time.Hour
)

// A state is what one fetch left known about an origin. It is immutable.
type state struct {
	good    *goodCopy // the latest there has been; nil if none
	expires time.Time // when to fetch again

	// These are set if the fetch failed.
	failure error
	status  int
	backOff time.Duration
}

// A goodCopy is a site's answer: its file, or that it has none.
type goodCopy struct {
	source     fetch.Hop
	fetched    time.Time
	found      bool
	file       *robots.File
	group      *robots.Group
	leastDelay time.Duration // Crawl-delay or MinDelay
	rates      ext.Rates
	size       int
}

func answered(result fetch.Result, agents []string, minDelay time.Duration) *state {
	file := robots.ParseBytes(result.Body)
	group := file.Group(agents...)
	crawlDelay, _ := group.CrawlDelay()
	good := &goodCopy{
		source:     result.Last(),
		fetched:    time.Now(),
		found:      result.Found,
		file:       file,
		group:      group,
		leastDelay: max(crawlDelay, minDelay),
		rates:      ext.RequestRates(file, agents...),
		size:       len(result.Last().URL) + rulesSize(result.Body, group),
	}
	return &state{good: good, expires: good.fetched.Add(lifetime(result.Header))}
}

// failed returns the state that follows old, which may be nil.
func failed(old *state, status int, header http.Header, err error) *state {
	s := &state{failure: err, status: status, backOff: minBackOff}
	if old != nil {
		s.good = old.good
		s.backOff = min(max(2*old.backOff, minBackOff), maxBackOff)
	}
	now := time.Now()
	s.expires = now.Add(max(s.backOff, retryAfter(header, now)))
	return s
}

// isFresh reports false for a nil state.
func (s *state) isFresh() bool {
	return s != nil && time.Until(s.expires) > 0
}

func (s *state) hasRules() bool {
	return s.failure == nil || s.good != nil && time.Since(s.good.fetched) < maxStaleness
}

// delay returns the time to leave between pages at the moment now.
func (g *goodCopy) delay(now time.Time) time.Duration {
	return max(g.leastDelay, g.rates.Interval(now))
}

// longestDelay returns the most that delay returns at any time of day.
func (g *goodCopy) longestDelay() time.Duration {
	longest := g.leastDelay
	for _, rate := range g.rates {
		longest = max(longest, rate.Interval())
	}
	return longest
}

// lifetime returns how long an answer lasts. Of several directives the strictest counts.
func lifetime(header http.Header) time.Duration {
	life := maxLifetime
	for directive := range strings.SplitSeq(strings.Join(header.Values("Cache-Control"), ","), ",") {
		name, value, hasValue := strings.Cut(strings.ToLower(strings.TrimSpace(directive)), "=")
		switch {
		case name == "max-age":
			if age, ok := parseSeconds(strings.Trim(value, `"`)); ok {
				life = min(life, age)
			}
		case name == "no-store", name == "no-cache" && !hasValue: // with a value it concerns those headers only
			life = 0
		}
	}
	return max(life, minLifetime)
}

// retryAfter returns how long the server asks to be left alone; at most 0 if it does not.
func retryAfter(header http.Header, now time.Time) time.Duration {
	value := strings.TrimSpace(header.Get("Retry-After"))
	wait, _ := parseSeconds(value)
	if date, err := http.ParseTime(value); err == nil {
		wait = date.Sub(now)
	}
	return min(wait, maxRetryAfter)
}

// parseSeconds saturates at 32 bits, as RFC 9111 section 1.2.2 allows.
func parseSeconds(s string) (time.Duration, bool) {
	seconds, err := strconv.ParseInt(s, 10, 32)
	return time.Duration(seconds) * time.Second, err == nil || errors.Is(err, strconv.ErrRange)
}
