package cache

import (
	"errors"
	"net/http"
	"time"

	"github.com/robots/robots"
	"github.com/robots/robots/ext"
	"github.com/robots/robots/internal/fetch"
)

const (
	maxStaleness = 30 * 24 * time.Hour // RFC 9309 section 2.3.1.4
	minBackOff   = time.Minute
	maxBackOff   = time.Hour
	// backOffMemory is how long a back-off is remembered after it ends. A failure within that
	// time doubles it.
	backOffMemory = time.Hour
)

// ErrPaused is the Failure of an entry that could not be fetched because its host is paused.
var ErrPaused = errors.New("the host is paused")

var errEarlierFailure = errors.New("the last fetch failed, and the site is being left alone")

// An Entry is what is known about an origin after one fetch. It is immutable.
type Entry struct {
	Good    *Copy     // the site's last answer, from this fetch or an earlier one; nil if none
	Expires time.Time // when to fetch again

	// These are set if the fetch failed.
	Failure     error
	Status      int
	PausedUntil time.Time // the end of its Retry-After, if it had one
	backOff     time.Duration
}

// A Copy is a site's answer: its file, or that it has none.
type Copy struct {
	Source  fetch.Hop
	Fetched time.Time
	Guard   fetch.Guard // for the URLs that the site lists

	Group        *robots.Group
	LongestDelay time.Duration // the most that Delay returns at any time of day

	text  *fileText
	rates ext.Rates
	size  int // as copySize counts it
}

// Found reports whether the site has a file.
func (c *Copy) Found() bool { return fetch.MeaningOf(c.Source.Status) == fetch.Found }

// File returns the parsed file, which is empty if the site has none.
func (c *Copy) File() *robots.File { return c.text.file() }

// Delay returns the time that the site asks for between pages at this moment.
func (c *Copy) Delay() time.Duration {
	crawlDelay, _ := c.Group.CrawlDelay()
	if len(c.rates) == 0 {
		return crawlDelay
	}
	return max(crawlDelay, c.rates.Interval(time.Now()))
}

// newEntry returns the entry for a successful fetch that was made at the given time.
func newEntry(result fetch.Result, fetched time.Time, agents []string) *Entry {
	file := robots.ParseBytes(result.Body)
	good := &Copy{
		Source:  result.Last(),
		Fetched: fetched,
		Guard:   result.Guard,
		Group:   file.Group(agents...),
		text:    newFileText(result.Body, file),
		rates:   ext.RequestRates(file, agents...),
	}
	good.LongestDelay, _ = good.Group.CrawlDelay()
	for _, rate := range good.rates {
		good.LongestDelay = max(good.LongestDelay, rate.Interval())
	}
	good.size = copySize(good)
	return &Entry{Good: good, Expires: fetched.Add(result.Lifetime)}
}

// Failed returns the entry that follows old, which may be nil, after a fetch that failed.
func Failed(old *Entry, status int, header http.Header, err error) *Entry {
	e := &Entry{Failure: err, Status: status, backOff: minBackOff}
	if old != nil {
		e.Good = old.Good
		e.backOff = nextBackOff(old.backOff)
	}
	now, retryAfter := time.Now(), fetch.RetryAfter(header)
	e.Expires = now.Add(max(e.backOff, retryAfter))
	if retryAfter > 0 {
		e.PausedUntil = now.Add(retryAfter)
	}
	return e
}

func nextBackOff(last time.Duration) time.Duration { return min(max(2*last, minBackOff), maxBackOff) }

// postponed returns the entry to use until the given time, when a fetch could not be
// started. It keeps the good copy of old, which may be nil.
func postponed(old *Entry, until time.Time, status int, why error) *Entry {
	e := &Entry{Failure: why, Status: status, Expires: until}
	if old != nil {
		e.Good, e.backOff = old.Good, old.backOff
	}
	return e
}

// IsFresh reports whether e has not expired. It is false for a nil Entry.
func (e *Entry) IsFresh() bool { return e != nil && time.Until(e.Expires) > 0 }

// HasRules reports whether e has a good copy that is recent enough to use.
func (e *Entry) HasRules() bool {
	return e.Failure == nil || e.Good != nil && time.Since(e.Good.Fetched) < maxStaleness
}
