// Package pace decides when each request to a host may be sent.
//
// The rules are the methods of [State] and [Shared], plain values that take the time
// and do no I/O. A [Pacer] keeps a State and one first-come queue for each host. With
// a store, it also applies the same rules to a Shared that all workers read and write.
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

	// A refusal multiplies the learned interval by growth, and a success by decay. So
	// the interval settles where one request in 21 is refused.
	growth = 1.5
	decay  = 0.98

	firstInterval     = 100 * time.Millisecond // A refusal raises the interval to this at least.
	minInterval       = 10 * time.Millisecond  // A shorter interval is dropped.
	maxInterval       = time.Minute
	maxIntervalFor503 = time.Second // Broken pages answer 503 too, at any rate.

	// memory is how long an idle host keeps its interval and the length of its last pause.
	memory = time.Hour
)

// A Kind says what a turn is for.
type Kind uint8

const (
	Page Kind = iota // a request
	Hop              // a request that follows a redirect within the host, and goes at once
	Wait             // a caller who sends nothing yet

	afterWait // a request that uses the turn which Wait took for it
)

// Terms are what one origin's robots.txt and the crawler ask of a request's timing.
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

	// These are from the terms of the last turn. Its delay also binds the host's other
	// origins. Its own origin goes by its current file instead, which may ask for less.
	Delay, Longest time.Duration
	Origin         uint32

	Hops uint32 // how many have been sent since the last page

	PausedUntil clock.Time
	BackOff     time.Duration // the last pause that had no Retry-After, until a success
	Interval    time.Duration // the time between starts that refusals have taught
	Refused     clock.Time    // when a 429 or a 503 last counted
	RefusedURL  uint32        // a hash of its URL, until a success
	PauseStatus int32         // of the response that set PausedUntil; 0 if it is not known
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
	if s.idleSince().Add(memory) <= now {
		s.BackOff, s.Interval, s.RefusedURL = 0, 0, 0
	}
	// A hop to another origin must not cancel the delay that its page owes.
	if kind != Hop || t.Delay > s.Delay {
		// Other origins never refresh this one's file, so it binds them only while it can be fresh.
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

// IsRefusal reports whether a status asks the crawler to slow down.
func IsRefusal(status int) bool {
	return status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable
}

// Observe pauses and slows the host after a refusal, and speeds it up after a success.
func (s *State) Observe(r Response) {
	// A request that was already in flight at the last refusal says nothing of the new pace.
	isNews := r.Sent > s.Refused
	if !IsRefusal(r.Status) {
		if isNews {
			s.speedUp()
		}
		return
	}
	if isNews {
		s.slowDown(r)
	}
	if r.RetryAfter > 0 {
		s.Pause(r.At.Add(r.RetryAfter), r.Status)
	} else {
		s.Pause(r.At.Add(max(s.BackOff, minPause)), r.Status)
	}
}

func (s *State) speedUp() {
	s.BackOff, s.RefusedURL = 0, 0
	if s.Interval = time.Duration(float64(s.Interval) * decay); s.Interval < minInterval {
		s.Interval = 0
	}
}

func (s *State) slowDown(r Response) {
	if r.RetryAfter == 0 {
		s.BackOff = min(max(2*s.BackOff, minPause), maxPause)
	}
	// A URL that is refused again and again may be refused at any rate.
	if r.URL != s.RefusedURL {
		limit := maxInterval
		if r.Status == http.StatusServiceUnavailable {
			limit = max(maxIntervalFor503, s.Interval)
		}
		s.Interval = min(max(time.Duration(float64(s.Interval)*growth), firstInterval), limit)
	}
	s.Refused, s.RefusedURL = r.At, r.URL
}

// isSlowed reports whether a success would change s.
func (s *State) isSlowed() bool { return s.Interval > 0 }

func (s *State) lastTurn() clock.Time  { return max(s.Sent, s.Finished, s.Waited) }
func (s *State) idleSince() clock.Time { return max(s.lastTurn(), s.PausedUntil) }

// Expires returns when s stops delaying requests and can be deleted.
func (s *State) Expires() clock.Time {
	expires := max(s.lastTurn().Add(s.withHops(s.Longest)), s.PausedUntil)
	if s.isSlowed() {
		expires = max(expires, s.idleSince().Add(memory))
	}
	return expires
}
