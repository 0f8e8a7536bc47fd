package ext

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"time"
)

const day = 24 * time.Hour

// A Window is a part of every day, in UTC: the value of a Visit-time line.
// It includes its last minute, so 1300-1659 and 1700-0459 leave no gap.
// One that ends where it starts, as the zero Window does, is the whole day.
type Window struct {
	First, Last time.Duration // its first and last minute, counted from midnight
}

var windowSyntax = regexp.MustCompile(`^(\d\d?):?(\d\d)(?:\s*[-–]\s*|\s+)(\d\d?):?(\d\d)(?i:\s*(?:UTC|GMT))?$`)

// parseWindow parses a Visit-time value: "0100-0800", "0100 - 0800",
// "0100 0800" or "01:00-08:00".
func parseWindow(value string) (Window, error) {
	m := windowSyntax.FindStringSubmatch(plainSpaces(value))
	if m == nil {
		return Window{}, errors.New("want two UTC times as HHMM-HHMM, such as 0100-0800")
	}
	first, last := sinceMidnight(m[1], m[2]), sinceMidnight(m[3], m[4])
	if max(first, last) > day || max(m[2], m[4]) > "59" {
		return Window{}, errors.New("a time of day runs from 0000 to 2359")
	}
	return Window{First: first % day, Last: min(last, day-time.Minute)}, nil
}

// sinceMidnight returns a time of day as a duration. Each argument has one or two digits.
func sinceMidnight(hour, minute string) time.Duration {
	h, _ := strconv.Atoi(hour)
	m, _ := strconv.Atoi(minute)
	return time.Duration(60*h+m) * time.Minute
}

// Contains reports whether the moment t, in any zone, is inside w.
func (w Window) Contains(t time.Time) bool {
	hour, minute, _ := t.UTC().Clock()
	now := time.Duration(60*hour+minute) * time.Minute
	if w.First < w.Last {
		return w.First <= now && now <= w.Last
	}
	return w.First <= now || now <= w.Last
}

// String returns w as HHMM-HHMM.
func (w Window) String() string {
	first, last := int(w.First.Minutes()), int(w.Last.Minutes())
	return fmt.Sprintf("%02d%02d-%02d%02d", first/60, first%60, last/60, last%60)
}

// Windows are the times at which a crawler is welcome.
type Windows []Window

// Contains reports whether t is inside any of the windows. With no windows,
// every moment is.
func (ws Windows) Contains(t time.Time) bool {
	return len(ws) == 0 || slices.ContainsFunc(ws, func(w Window) bool { return w.Contains(t) })
}
