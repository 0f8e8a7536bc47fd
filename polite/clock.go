package polite

import (
	"math"
	"time"
)

// An instant is a time on a [clock], in a third of the space of a time.Time. The
// zero instant is before all others.
type instant int64

const never instant = math.MaxInt64

// add saturates, since a site can ask for centuries. Nothing follows from the
// zero instant, which stands for an event that has not happened.
func (i instant) add(d time.Duration) instant {
	if i == 0 {
		return 0
	}
	return i + min(instant(max(d, 0)), never-i)
}

// A clock gives instants, counted from just before it was made.
type clock struct{ epoch time.Time }

func newClock() clock { return clock{time.Now().Add(-1)} }

func (c clock) now() instant             { return instant(time.Since(c.epoch)) }
func (c clock) time(i instant) time.Time { return c.epoch.Add(time.Duration(i)) }
