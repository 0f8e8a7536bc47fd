package page

// Dates stand in a list whose separators they share, so one is matched where it
// starts and the rest is left alone. Package time never sees a zone name: it
// looks names up in the machine's own zone, and takes the others for UTC.

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/robots/robots/internal/ascii"
)

var (
	// RFC 822 and RFC 850: "wed, 03 dec 2025 13:09:53", "wednesday, 03-dec-25 13:09".
	mailDate = regexp.MustCompile(`^(?:[a-z]{3,9},? ?)?(\d\d?)[ -]([a-z]{3})[a-z]*[ -](\d{4}|\d\d)(?:,? (\d\d?):(\d\d)(?::(\d\d))?|\b)`)
	// ISO 8601: "2020-09-21", "2020-09-21t15:00:00.5", "20200921t1500".
	isoDate = regexp.MustCompile(`^(\d{4})-?(\d\d)-?(\d\d)(?:[t ](\d\d)(?::?(\d\d)(?::?(\d\d)(?:[.,]\d+)?)?)?|\b)`)

	numericZone = regexp.MustCompile(`^ ?(?:gmt|utc?)?([+-])(\d\d?)(?::?(\d\d))?\b`)
)

// zones holds RFC 822's zone names, and UTC, as hours east of Greenwich.
var zones = map[string]time.Duration{
	"ut": 0, "utc": 0, "gmt": 0,
	"est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7,
}

// longestDate bounds the text that the patterns see, and with it their cost.
const longestDate = 80

// parseDate returns the date that starts list, which is in lower case with
// single spaces, or the zero Time. A date without a zone is in UTC.
func parseDate(list string) time.Time {
	list = list[:min(len(list), longestDate)]
	var layout string
	m := isoDate.FindStringSubmatch(list)
	if m != nil {
		layout = "2006 01 02"
	} else if m = mailDate.FindStringSubmatch(list); m == nil {
		return time.Time{}
	} else if layout = "2 Jan 2006"; len(m[3]) == 2 {
		layout = "2 Jan 06"
	}
	date := fmt.Sprintf("%s %s:%s:%s", strings.Join(m[1:4], " "), cmp.Or(m[4], "00"), cmp.Or(m[5], "00"), cmp.Or(m[6], "00"))
	t, err := time.Parse(layout+" 15:04:05", date)
	offset, ok := parseZone(list[len(m[0]):])
	if err != nil || !ok {
		return time.Time{}
	}
	return t.Add(-offset)
}

// parseZone reads what follows a date's last digit. It reports false if that
// looks like a zone and is not one that we know.
func parseZone(rest string) (offset time.Duration, ok bool) {
	if m := numericZone.FindStringSubmatch(rest); m != nil {
		offset, err := time.ParseDuration(m[1] + m[2] + "h" + cmp.Or(m[3], "0") + "m")
		return offset, err == nil && m[3] < "60" && offset.Abs() < 24*time.Hour
	}
	w := firstWord(rest)
	if w.text == "" || w.gap != "" && w.gap != " " {
		return 0, !strings.HasPrefix(w.gap, ":") && !strings.HasPrefix(strings.TrimSpace(w.gap), "+")
	}
	if hours, ok := zones[w.text]; ok {
		return hours * time.Hour, true
	}
	// Z is UTC, and RFC 5322 (4.3) reads the other letters so: RFC 822 had their signs wrong.
	if len(w.text) == 1 {
		return 0, ascii.IsLetter(w.text[0]) && !strings.HasPrefix(w.onward[1:], ".m")
	}
	// Otherwise there is no zone if a space stands for the comma before the next
	// item: a rule, a likely one such as noodp, or an agent.
	hasColon := strings.HasPrefix(strings.TrimLeft(w.onward[len(w.text):], " /.0123456789"), ":")
	return 0, w.gap == " " && ascii.IsLetter(w.text[0]) && (isRule(w) || strings.HasPrefix(w.text, "no") || hasColon)
}
