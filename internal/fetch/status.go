package fetch

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
)

// A Meaning is what the status of a response for robots.txt tells a crawler
// (RFC 9309 section 2.3.1).
type Meaning int

const (
	// Unreachable means that the site is in trouble, so nothing may be crawled.
	Unreachable Meaning = iota
	// Inconclusive means that the status is about this one request, and does not say whether
	// there is a file or what it holds. We crawl nothing. A crawler that looks only at the
	// status's first digit would go ahead.
	Inconclusive
	// Found means that the body is the file.
	Found
	// Redirected means that the file is elsewhere.
	Redirected
	// Missing means that there is no file, so everything may be crawled.
	Missing
)

// MeaningOf returns what an HTTP status means for robots.txt.
func MeaningOf(status int) Meaning {
	switch status {
	case http.StatusTooManyRequests:
		return Unreachable
	case http.StatusPartialContent, http.StatusProxyAuthRequired, http.StatusRequestTimeout,
		http.StatusMisdirectedRequest, http.StatusTooEarly:
		return Inconclusive
	}
	switch status / 100 {
	case 2:
		return Found
	case 3:
		return Redirected
	case 4:
		return Missing
	}
	return Unreachable
}

// Closes reports whether an answer with this meaning closes the site to crawling.
func (m Meaning) Closes() bool { return m == Unreachable || m == Inconclusive }

// A StatusError is an unwanted HTTP status. Its text is the standard reason phrase, never
// the server's.
type StatusError int

func (e StatusError) Error() string {
	return strings.TrimSpace(fmt.Sprintf("status %d %s", int(e), http.StatusText(int(e))))
}

// IsAbsent reports whether err says that an optional file is not there: a 4xx other than 429.
func IsAbsent(err error) bool {
	status, _ := errors.AsType[StatusError](err)
	return status/100 == 4 && status != http.StatusTooManyRequests
}
