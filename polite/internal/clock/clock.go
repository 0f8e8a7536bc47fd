// Package clock gives times that are small, comparable and safe to add centuries to.
package clock

import (
	"math"
	"time"
)

// A Time is in nanoseconds since 1970. The zero Time is before all others, and
// stands for an event that has not happened.
type Time int64

// Never is after every other Time.
const Never Time = math.MaxInt64

// Add returns t+d, or Never if that overflows. A negative d counts as 0. The zero
// Time stays zero, since no delay follows an event that has not happened.
func (t Time) Add(d time.Duration) Time {
	if t == 0 {
		return 0
	}
	return t + min(Time(max(d, 0)), Never-t)
}

// Sub returns t-u.
func (t Time) Sub(u Time) time.Duration { return time.Duration(t - u) }

// A Clock is monotonic: setting the system's time does not move it.
type Clock struct{ start time.Time }

// New returns a Clock that starts at the system's time.
func New() Clock { return Clock{time.Now()} }

// Now returns the current time.
func (c Clock) Now() Time { return Time(c.start.UnixNano()).Add(time.Since(c.start)) }

// FromTime converts t. The zero time.Time gives the zero Time.
func (c Clock) FromTime(t time.Time) Time {
	if t.IsZero() {
		return 0
	}
	return Time(c.start.UnixNano()) + Time(t.Sub(c.start))
}

// ToTime converts t, which must not be zero.
func (c Clock) ToTime(t Time) time.Time { return c.start.Add(t.Sub(Time(c.start.UnixNano()))) }

// Await waits until done is closed or d has passed, and reports whether done was closed.
func Await(done <-chan struct{}, d time.Duration) bool {
	// Selecting on a timer that has already fired can crash the race detector under testing/synctest.
	if d > 0 {
		select {
		case <-done:
		case <-time.After(d):
		}
	}
	select {
	case <-done:
		return true
	default:
		return false
	}
}
