package robots

import (
	"math"
	"strings"
	"time"

	"github.com/robots/robots/internal/ascii"
)

// longestDelay returns the largest Crawl-delay that belongs to any of the
// User-agent records at the given indexes.
func (f *File) longestDelay(naming []int) (longest time.Duration, found bool) {
	for run := range f.runs(naming) {
		for i := range run {
			if run[i].kind != KindCrawlDelay {
				continue
			}
			if delay, ok := parseDelay(f.text(&run[i])); ok {
				longest, found = max(longest, delay), true
			}
		}
	}
	return longest, found
}

// parseDelay reads decimal seconds, such as "10", ".5" or "1,5 secs". It works
// in whole nanoseconds, so that "0.1" is exact and a huge value saturates.
func parseDelay(value string) (time.Duration, bool) {
	whole, rest := cutDigits(value)
	var fraction string
	if rest != "" && (rest[0] == '.' || rest[0] == ',') {
		fraction, rest = cutDigits(rest[1:])
	}
	if whole+fraction == "" || !isSecondsUnit(strings.TrimLeft(rest, " \t")) {
		return 0, false
	}
	var delay time.Duration
	const nanoDigits = "000000000"
	for _, digit := range []byte(whole + (fraction + nanoDigits)[:len(nanoDigits)]) {
		n := time.Duration(digit - '0')
		if delay > (math.MaxInt64-n)/10 {
			return math.MaxInt64, true
		}
		delay = delay*10 + n
	}
	return delay, true
}

func cutDigits(s string) (digits, rest string) {
	n := 0
	for n < len(s) && ascii.IsDigit(s[n]) {
		n++
	}
	return s[:n], s[n:]
}

func isSecondsUnit(unit string) bool {
	switch ascii.ToLower(unit) {
	case "", "s", "sec", "secs", "second", "seconds":
		return true
	}
	return false
}
