package dirstore

import (
	"slices"
	"time"
)

const (
	// grace is how late an owner may be and still keep its place in line.
	grace = time.Second
	// maxAbsence keeps a place from long outliving a delay that the site has since cut.
	maxAbsence = 24 * time.Hour
)

// A lease is all that is kept under one key for Take and Release. It is stored as JSON.
type lease struct {
	Owner  string        `json:"owner,omitzero"`
	Ends   time.Time     `json:"ends,omitzero"` // It is in the past once the lease has ended.
	Delay  time.Duration `json:"delay,omitzero"`
	Paused time.Time     `json:"paused,omitzero"`
	Line   []place       `json:"line,omitempty"`
}

type place struct {
	Owner string    `json:"owner"`
	Until time.Time `json:"until"`
}

func (l *lease) isHeld(now time.Time) bool { return l.Owner != "" && l.Ends.After(now) }

func (l *lease) take(now time.Time, owner string, term, delay, maxDelay time.Duration) time.Duration {
	paused := max(l.Paused.Sub(now), 0)
	if l.isHeld(now) && l.Owner == owner {
		l.Ends, l.Delay = now.Add(term), delay
		return paused
	}
	wait := l.Ends.Add(min(l.Delay, maxDelay)).Sub(now)
	if l.isHeld(now) {
		wait = max(min(l.Delay, maxDelay), time.Millisecond)
	}
	if wait = max(wait, paused); delay > 0 && maxDelay > 0 {
		wait = l.queue(now, owner, wait, delay)
	}
	if wait == 0 && (term > 0 || delay > 0) {
		l.Owner, l.Ends, l.Delay = owner, now.Add(term), delay
	}
	return wait
}

// queue returns owner's wait, given the wait of the first in line.
func (l *lease) queue(now time.Time, owner string, wait, delay time.Duration) time.Duration {
	l.Line = slices.DeleteFunc(l.Line, func(p place) bool { return !p.Until.After(now) })
	i := slices.IndexFunc(l.Line, func(p place) bool { return p.Owner == owner })
	if i < 0 {
		i, l.Line = len(l.Line), append(l.Line, place{Owner: owner})
	}
	if wait == 0 && i == 0 {
		l.Line = l.Line[1:]
		return 0
	}
	if wait == 0 {
		wait = min(delay, l.Line[0].Until.Sub(now))
	}
	l.Line[i].Until = now.Add(min(wait, maxAbsence) + grace)
	return wait
}

func (l *lease) release(now time.Time, owner string, delay, pause time.Duration) {
	isOwner := owner != "" && owner == l.Owner
	lengthensDelay := !l.isHeld(now) && delay > 0 && now.Add(delay).After(l.Ends.Add(l.Delay))
	if isOwner || lengthensDelay {
		l.Owner, l.Ends, l.Delay = "", now, delay
	}
	if end := now.Add(pause); pause > 0 && end.After(l.Paused) {
		l.Paused = end
	}
}

// expiry returns when l stops delaying anyone.
func (l *lease) expiry() time.Time {
	ends := []time.Time{l.Ends.Add(l.Delay), l.Paused}
	for _, p := range l.Line {
		ends = append(ends, p.Until)
	}
	return slices.MaxFunc(ends, time.Time.Compare)
}
