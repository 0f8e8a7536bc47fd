// Package pace decides when each request to a host may be sent.
//
// The rules are the methods of [State] and [Shared]. These are plain values that are told
// the time and do no I/O. A [Pacer] keeps a State and a first-come queue for each host.
// With a store, it also applies the same rules to a Shared, which all workers read and
// write.
//
// A turn is permission to start a request now. A slot is the right to have one request in
// flight. A throttle is a 429 or 503 response. A worker is one Pacer among those that
// share a store.
package pace

// The next request may be sent at the latest of three times:
//
//	the last start + MinDelay, or the learned interval if that is longer
//	the last byte  + the site's delay
//	the end of a pause
//
// For example, a site asks for 10 seconds. A page starts at 0 and redirects, the hop
// goes at once, and its last byte is read at 2. The next page waits one delay for
// the page and one for the hop, so it starts at 22.

import (
	"math"
	"net/http"
	"time"

	"github.com/robots/robots/internal/fetch"
	"github.com/robots/robots/polite/internal/clock"
)

const (
	// A pause with no Retry-After doubles from minPause to maxPause.
	minPause = time.Second
	maxPause = 10 * time.Minute

	// A throttle multiplies the learned interval by growth, and any other response multiplies
	// it by decay. So the interval settles where one request in 21 is throttled.
	growth = 1.5
	decay  = 0.98

	firstInterval     = 100 * time.Millisecond // A throttle raises the interval to at least this.
	minInterval       = 10 * time.Millisecond  // A shorter interval is dropped.
	maxInterval       = time.Minute
	maxIntervalFor503 = time.Second // Broken pages answer 503 too, however slowly they are requested.

	// forgetAfter is how long an idle host keeps its learned interval and its back-off.
	forgetAfter = time.Hour
)

// A Kind says what a turn is for.
type Kind uint8

const (
	Page Kind = iota // a request
	Hop              // a request that follows a redirect within the host, and goes at once
	Wait             // a caller who sends nothing yet

	afterWait // a request that uses the turn which Wait took for it
)

// Terms are the delays and the pause that apply to a request. They come from its origin's
// robots.txt and from the crawler's settings.
type Terms struct {
	Origin   uint32        // a hash, which tells the origins of a host apart
	Delay    time.Duration // Crawl-delay or Request-rate, at this time of day
	MinDelay time.Duration
	Longest  time.Duration // the most that either delay is at any time of day
	Pause    time.Duration // what is left of a Retry-After on the robots.txt itself
	Status   int           // of the response that had that Retry-After
}

// Spacing returns the least time between two requests with these terms.
func (t Terms) Spacing() time.Duration { return max(t.Delay, t.MinDelay) }

// A State is all that is remembered of a host between its requests. The zero State
// delays nobody. The order and sizes of its fields are part of the stored format.
type State struct {
	Sent     clock.Time // when the last request started
	Finished clock.Time // when the last byte of a response was read
	Waited   clock.Time // when Wait last took a turn

	// These fields come from the Terms of the last turn. Delay also applies to the host's
	// other origins. A request to the same origin uses its own Terms instead, since the file
	// may now ask for a shorter delay.
	Delay, Longest time.Duration
	Origin         uint32

	Hops uint32 // how many have been sent since the last page

	PausedUntil  clock.Time
	BackOff      time.Duration // the last pause that had no Retry-After, until a success
	Interval     time.Duration // the minimum time between starts, learned from throttles
	Throttled    clock.Time    // when a throttle last slowed the host
	ThrottledURL uint32        // a hash of its URL, until a success
	PauseStatus  int32         // of the response that set PausedUntil; 0 if it is not known
}

// Next returns the earliest time for a turn, if no request is in flight.
func (s *State) Next(kind Kind, t Terms) clock.Time {
	if kind == Hop {
		return s.PausedUntil
	}
	next := max(
		s.PausedUntil,
		s.Sent.Add(s.withHops(s.spacing(t))),
		s.Finished.Add(s.withHops(s.siteDelay(t))),
	)
	if kind != afterWait {
		next = max(next, s.Waited.Add(s.spacing(t)))
	}
	return next
}

func (s *State) siteDelay(t Terms) time.Duration {
	if t.Origin == s.Origin {
		return t.Delay
	}
	return max(t.Delay, s.Delay)
}

func (s *State) spacing(t Terms) time.Duration { return max(s.siteDelay(t), t.MinDelay, s.Interval) }

// withHops returns one delay for the last page, and one for each of its hops.
func (s *State) withHops(delay time.Duration) time.Duration { return times(int(s.Hops)+1, delay) }

// times multiplies without overflow, since a site can ask for centuries.
func times(n int, d time.Duration) time.Duration {
	if d > math.MaxInt64/time.Duration(max(n, 1)) {
		return math.MaxInt64
	}
	return time.Duration(n) * d
}

// Start records that a turn was taken.
func (s *State) Start(now clock.Time, kind Kind, t Terms) {
	if s.idleSince().Add(forgetAfter) <= now {
		s.BackOff, s.Interval, s.ThrottledURL = 0, 0, 0
	}
	// A hop to another origin must not shorten the delay that follows its page.
	if kind != Hop || t.Delay > s.Delay {
		// Requests to other origins never refresh this origin's file, so its delay applies to them
		// for at most the file's lifetime.
		s.Origin, s.Delay, s.Longest = t.Origin, min(t.Delay, fetch.MaxLifetime), t.Longest
	}
	switch kind {
	case Wait:
		s.Waited = now
	case Hop:
		s.Sent, s.Hops = now, s.Hops+1
	default:
		s.Sent, s.Hops = now, 0
	}
}

// Finish records that a byte of a response was read, or that a request failed.
func (s *State) Finish(at clock.Time) { s.Finished = max(s.Finished, at) }

// Pause holds back every request until end, because of a response with the given status.
func (s *State) Pause(end clock.Time, status int) {
	if end > s.PausedUntil {
		s.PausedUntil, s.PauseStatus = end, int32(status)
	}
}

// A Response is what a request's headers say about pacing.
type Response struct {
	URL        uint32 // a hash
	Sent, At   clock.Time
	Status     int
	RetryAfter time.Duration // 0 if there is none
}

// IsThrottle reports whether a status asks the crawler to slow down.
func IsThrottle(status int) bool {
	return status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable
}

// Observe pauses and slows the host after a throttle, and speeds it up after any other
// response.
func (s *State) Observe(r Response) {
	// A request that was already in flight at the last throttle was sent at the old pace, so
	// it does not change the new one.
	sentSinceThrottle := r.Sent > s.Throttled
	if !IsThrottle(r.Status) {
		if sentSinceThrottle {
			s.speedUp()
		}
		return
	}
	if sentSinceThrottle {
		s.slowDown(r)
	}
	if r.RetryAfter > 0 {
		s.Pause(r.At.Add(r.RetryAfter), r.Status)
	} else {
		s.Pause(r.At.Add(max(s.BackOff, minPause)), r.Status)
	}
}

func (s *State) speedUp() {
	s.BackOff, s.ThrottledURL = 0, 0
	if s.Interval = time.Duration(float64(s.Interval) * decay); s.Interval < minInterval {
		s.Interval = 0
	}
}

func (s *State) slowDown(r Response) {
	if r.RetryAfter == 0 {
		s.BackOff = min(max(2*s.BackOff, minPause), maxPause)
	}
	// A URL that is throttled twice in a row may simply be broken, so only the first time
	// raises the interval.
	if r.URL != s.ThrottledURL {
		limit := maxInterval
		if r.Status == http.StatusServiceUnavailable {
			limit = max(maxIntervalFor503, s.Interval)
		}
		s.Interval = min(max(time.Duration(float64(s.Interval)*growth), firstInterval), limit)
	}
	s.Throttled, s.ThrottledURL = r.At, r.URL
}

// isSlowed reports whether a success would change s.
func (s *State) isSlowed() bool { return s.Interval > 0 }

func (s *State) lastTurn() clock.Time  { return max(s.Sent, s.Finished, s.Waited) }
func (s *State) idleSince() clock.Time { return max(s.lastTurn(), s.PausedUntil) }

// Expires returns when s stops delaying requests and can be deleted.
func (s *State) Expires() clock.Time {
	expires := max(s.lastTurn().Add(s.withHops(s.Longest)), s.PausedUntil)
	if s.isSlowed() {
		expires = max(expires, s.idleSince().Add(forgetAfter))
	}
	return expires
}
