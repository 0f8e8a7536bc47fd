package polite

import (
	"net/http"
	"net/url"
	"time"

	"github.com/robots/robots"
	"github.com/robots/robots/ext"
	"github.com/robots/robots/internal/fetch"
)

const (
	maxStaleness = 30 * 24 * time.Hour // RFC 9309 section 2.3.1.4
	minBackOff   = time.Minute
	maxBackOff   = time.Hour
)

// A state is what one fetch left known about an origin. It is immutable.
type state struct {
	good    *goodCopy // the site's last answer, from this fetch or an earlier one; nil if none
	expires time.Time // when to fetch again

	// These are set if the fetch failed.
	failure error
	status  int
	backOff time.Duration
	pause   time.Time // the end of its Retry-After, if it had one
}

// A goodCopy is a site's answer: its file, or that it has none.
type goodCopy struct {
	source  fetch.Hop
	fetched time.Time
	guard   fetch.Guard // for the URLs that the site lists

	text         *fileText
	group        *robots.Group
	rates        ext.Rates
	longestDelay time.Duration // the most that delay returns at any time of day
	size         int           // as copySize counts it
}

// found reports whether the site has a file.
func (g *goodCopy) found() bool { return fetch.MeaningOf(g.source.Status) == fetch.Found }

// answered compiles the result of a fetch that was made at a given time.
func answered(result fetch.Result, fetched time.Time, agents []string) *state {
	file := robots.ParseBytes(result.Body)
	good := &goodCopy{
		source:  result.Last(),
		fetched: fetched,
		guard:   result.Guard,
		text:    newFileText(result.Body, file),
		group:   file.Group(agents...),
		rates:   ext.RequestRates(file, agents...),
	}
	good.longestDelay, _ = good.group.CrawlDelay()
	for _, rate := range good.rates {
		good.longestDelay = max(good.longestDelay, rate.Interval())
	}
	good.size = copySize(good)
	return &state{good: good, expires: fetched.Add(result.Lifetime)}
}

// failed returns the state that follows old, which may be nil.
func failed(old *state, status int, header http.Header, err error) *state {
	s := &state{failure: err, status: status, backOff: minBackOff}
	if old != nil {
		s.good = old.good
		s.backOff = min(max(2*old.backOff, minBackOff), maxBackOff)
	}
	now, retryAfter := time.Now(), fetch.RetryAfter(header)
	s.expires = now.Add(max(s.backOff, retryAfter))
	if retryAfter > 0 {
		s.pause = now.Add(retryAfter)
	}
	return s
}

// isFresh reports false for a nil state.
func (s *state) isFresh() bool {
	return s != nil && time.Until(s.expires) > 0
}

// hasRules reports whether s has a good copy that is not too old to go by.
func (s *state) hasRules() bool {
	return s.failure == nil || s.good != nil && time.Since(s.good.fetched) < maxStaleness
}

// judge returns nil if s allows u.
func (s *state) judge(u *url.URL) error {
	if !s.hasRules() {
		return unreachable(u, s)
	}
	if decision := s.good.group.ExplainURL(u); !decision.Allowed {
		return disallowed(u, s.good.group.Agent(), decision)
	}
	return nil
}

// delay returns the time that the site asks for between pages at the moment now.
func (g *goodCopy) delay(now time.Time) time.Duration {
	crawlDelay, _ := g.group.CrawlDelay()
	return max(crawlDelay, g.rates.Interval(now))
}
