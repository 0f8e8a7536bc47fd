package fetch

// This file reads the headers that say how long to cache a response, and when to retry.

import (
	"errors"
	"net/http"
	"strconv"
	"strings"
	"time"
)

const (
	// MaxLifetime is the longest that an answer lasts (RFC 9309 section 2.4).
	MaxLifetime = 24 * time.Hour
	// minLifetime keeps a site that forbids caching from being asked before every page.
	minLifetime   = time.Minute
	maxRetryAfter = 24 * time.Hour
)

// lifetime returns how much longer an answer lasts (RFC 9111 section 4.2).
func lifetime(header http.Header) time.Duration {
	life, stated := cacheControl(header)
	if expires := header.Values("Expires"); !stated && len(expires) > 0 {
		// An invalid date, such as "0", is in the past (section 5.3).
		life = max(untilDate(expires[0], header), 0)
	}
	first, _, _ := strings.Cut(header.Get("Age"), ",")
	age, _ := parseSeconds(first)
	return min(max(life-max(age, 0), minLifetime), MaxLifetime)
}

// cacheControl returns the shortest life that a directive states, or else MaxLifetime.
func cacheControl(header http.Header) (life time.Duration, stated bool) {
	life = MaxLifetime
	for directive := range listItems(header, "Cache-Control") {
		switch name, value, hasValue := strings.Cut(directive, "="); {
		case name == "max-age":
			if age, ok := parseSeconds(strings.Trim(value, `"`)); ok && (!stated || age < life) {
				life, stated = age, true
			}
		case name == "no-store", name == "no-cache" && !hasValue: // With a value it concerns those headers only.
			return 0, true
		}
	}
	return life, stated
}

// RetryAfter returns how long the server asks to be left alone, up to a day, or 0.
func RetryAfter(header http.Header) time.Duration {
	var wait time.Duration
	for _, value := range header.Values("Retry-After") { // A server and its proxy may each send one.
		wait = max(wait, untilDate(value, header), leadingSeconds(value))
	}
	return min(wait, maxRetryAfter)
}

// leadingSeconds returns the number that value is or starts a list with, or 0.
// HTTP allows only whole seconds, but rate limiters also send "2.0" and "1.5".
func leadingSeconds(value string) time.Duration {
	first, _, _ := strings.Cut(value, ",")
	whole, fraction, _ := strings.Cut(strings.TrimSpace(first), ".")
	wait, ok := parseSeconds(whole)
	if ok && strings.Trim(fraction, "0") != "" {
		wait += time.Second
	}
	return wait
}

// utcAsGMT rewrites the zone that a date gets from most libraries' RFC 1123 format.
var utcAsGMT = strings.NewReplacer(" UTC", " GMT", " +0000", " GMT")

// untilDate returns 0 for an invalid date. It goes by the server's clock if the
// header gives that, since ours may differ.
func untilDate(value string, header http.Header) time.Duration {
	date, err := http.ParseTime(utcAsGMT.Replace(strings.TrimSpace(value)))
	if err != nil {
		return 0
	}
	if now, err := http.ParseTime(header.Get("Date")); err == nil {
		return date.Sub(now)
	}
	return time.Until(date)
}

// parseSeconds saturates at 32 bits, as RFC 9111 section 1.2.2 allows.
func parseSeconds(s string) (time.Duration, bool) {
	seconds, err := strconv.ParseInt(strings.TrimSpace(s), 10, 32)
	return time.Duration(seconds) * time.Second, err == nil || errors.Is(err, strconv.ErrRange)
}
