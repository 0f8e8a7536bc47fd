package page

import (
	"strings"
	"time"

	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/date"
)

// furthestEast is the offset of the zone whose clocks reach any time first.
const furthestEast = 14 * time.Hour

// parseDate returns the date that starts list, which is in lower case with
// single spaces, or the zero Time. A date without a zone is in UTC.
func parseDate(list string) time.Time {
	t, rest, ok := date.Cut(list)
	if !ok {
		return time.Time{}
	}
	offset, ok := parseZone(rest)
	if !ok {
		return time.Time{}
	}
	return t.Add(-offset)
}

// parseZone reads what follows a date, and reports false if that is malformed.
// An unknown zone could be anywhere, so it is taken to be the furthest east:
// the page then expires no later than its owner meant.
func parseZone(rest string) (offset time.Duration, ok bool) {
	if offset, found, valid := date.NumericZone(rest); found {
		return offset, valid
	}
	w := firstWord(rest)
	gap := strings.TrimSpace(w.gap)
	if w.text == "" || gap != "" && gap != "(" && gap != "[" {
		return 0, !strings.HasPrefix(w.gap, ":") && !strings.HasPrefix(gap, "+")
	}
	if offset, found, valid := date.NumericZone(w.rest); found {
		return offset, valid
	}
	if offset, known := date.NamedZone(w.text); known {
		return offset, true
	}
	// The word is not a zone if it starts the list's next item, after a missing comma. That
	// item may be a rule, a probable rule such as noodp, or an agent. NOVT looks like a rule,
	// but is Novosibirsk's zone.
	hasColon := strings.HasPrefix(strings.TrimLeft(w.rest[len(w.text):], " /.0123456789"), ":")
	if w.gap == " " && (isRule(w) || strings.HasPrefix(w.text, "no") && w.text != "novt" || hasColon) {
		return 0, ascii.IsLetter(w.text[0])
	}
	return furthestEast, ascii.IsLetter(w.text[0])
}
