package ext

import (
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/robots/robots/internal/ascii"
)

// A Rate is the value of a Request-rate line: at most Requests in each Period.
type Rate struct {
	Requests int
	Period   time.Duration
	Window   Window // when the rate applies; the zero Window means all day
}

var rateSyntax = regexp.MustCompile(`^(\d+) ?/ ?(\d*\.?\d+)? ?([a-z]*)(?: (\d.*))?$`)

var units = map[string]time.Duration{
	"": time.Second, "s": time.Second, "sec": time.Second, "secs": time.Second, "second": time.Second, "seconds": time.Second,
	"m": time.Minute, "min": time.Minute, "mins": time.Minute, "minute": time.Minute, "minutes": time.Minute,
	"h": time.Hour, "hour": time.Hour, "hours": time.Hour,
	"d": day, "day": day, "days": day,
}

// parseRate parses a Request-rate value: "1/10", "100/15m" or "1/10s 1800-1900".
// The period is in seconds unless s, m, h or d follows it. A number that would
// overflow becomes the largest value.
func parseRate(value string) (Rate, error) {
	m := rateSyntax.FindStringSubmatch(ascii.ToLower(plainSpaces(value)))
	if m == nil || m[2]+m[3] == "" {
		return Rate{}, errors.New("want requests/period, such as 1/10s or 100/15m")
	}
	unit, ok := units[m[3]]
	if !ok {
		return Rate{}, errors.New("the period's unit must be s, m, h or d")
	}
	// The only possible error is that a number is out of range, and strconv then returns the
	// largest value.
	requests, _ := strconv.Atoi(m[1])
	count := 1.0
	if m[2] != "" {
		count, _ = strconv.ParseFloat(m[2], 64)
	}
	rate := Rate{Requests: requests, Period: math.MaxInt64}
	if period := math.Round(count * float64(unit)); period < math.MaxInt64 {
		rate.Period = time.Duration(period)
	}
	if rate.Requests == 0 || rate.Period == 0 {
		return Rate{}, errors.New("neither the requests nor the period may be zero")
	}
	if m[4] != "" {
		var err error
		if rate.Window, err = parseWindow(m[4]); err != nil {
			return Rate{}, err
		}
	}
	return rate, nil
}

// plainSpaces trims s and turns each run of white space into one space.
func plainSpaces(s string) string { return strings.Join(strings.Fields(s), " ") }

// Interval returns the time between evenly spaced requests, rounded up.
// It is 0 for the zero Rate.
func (r Rate) Interval() time.Duration {
	if r.Requests <= 0 || r.Period <= 0 {
		return 0
	}
	return (r.Period-1)/time.Duration(r.Requests) + 1
}

// Rates are the limits that a crawler is asked to obey. All of them apply together.
type Rates []Rate

// Interval returns the time to leave between requests at the moment t: that of
// the slowest rate that applies then, or 0 if none does.
func (rs Rates) Interval(t time.Time) time.Duration {
	var slowest time.Duration
	for _, r := range rs {
		if interval := r.Interval(); interval > slowest && r.Window.Contains(t) {
			slowest = interval
		}
	}
	return slowest
}
