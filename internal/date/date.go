// Package date reads the dates that sites write: RFC 822, RFC 850 and ISO 8601.
// Its input is in lower case, with single spaces.
//
// A date may be an item in a list, and contain the same commas and spaces that separate
// the items. So a date is matched at the start of the text, and the rest is returned.
//
// Zone names are never passed to package time. It would look them up in the machine's own
// zone, and treat all the others as UTC.
package date

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"time"
)

var (
	// RFC 822 and RFC 850: "wed, 03 dec 2025 13:09:53", "wednesday, 03-dec-25 13:09".
	mailDate = regexp.MustCompile(`^(?:[a-z]{3,9},? ?)?(\d\d?)[ -]([a-z]{3})[a-z]*[ -](\d{4}|\d\d)(?:,? (\d\d?):(\d\d)(?::(\d\d))?|\b)`)
	// ISO 8601: "2020-09-21", "2020-09-21z", "2020-09-21t15:00:00.5", "20200921t1500".
	isoDate = regexp.MustCompile(`^(\d{4})-?(\d\d)-?(\d\d)(?:[t ](\d\d)(?::?(\d\d)(?::?(\d\d)(?:[.,]\d+)?)?)?|z?\b)`)

	halfOfDay   = regexp.MustCompile(`^ ?([ap])\.?m\b\.?`)
	numericZone = regexp.MustCompile(`^ ?(?:gmt|utc?)?([+-])(\d\d?)(?::?(\d\d))?\b`)
)

// MaxSize is how many bytes of text [Cut] looks at. It bounds the cost of the patterns.
const MaxSize = 80

// Cut returns the date that starts text as if it were in UTC, and what follows,
// which may be its zone.
func Cut(text string) (t time.Time, rest string, ok bool) {
	text = text[:min(len(text), MaxSize)]
	m, layout := isoDate.FindStringSubmatch(text), "2006 01 02"
	if m == nil {
		m, layout = mailDate.FindStringSubmatch(text), "2 Jan 2006"
		if m == nil {
			return time.Time{}, "", false
		}
		if len(m[3]) == 2 {
			layout = "2 Jan 06"
		}
	}
	date := fmt.Sprintf("%s %s:%s:%s", strings.Join(m[1:4], " "), cmp.Or(m[4], "00"), cmp.Or(m[5], "00"), cmp.Or(m[6], "00"))
	t, err := time.Parse(layout+" 15:04:05", date)
	rest = text[len(m[0]):]
	if half := halfOfDay.FindStringSubmatch(rest); half != nil {
		rest = rest[len(half[0]):]
		if half[1] == "p" && t.Hour() < 12 {
			t = t.Add(12 * time.Hour)
		} else if half[1] == "a" && t.Hour() == 12 {
			t = t.Add(-12 * time.Hour)
		}
	}
	return t, rest, err == nil
}

// NumericZone reads the offset that starts text, such as "+02:00" or " gmt-5".
// found reports whether text starts with an offset, and valid whether it is also in range.
func NumericZone(text string) (offset time.Duration, found, valid bool) {
	m := numericZone.FindStringSubmatch(text)
	if m == nil {
		return 0, false, false
	}
	offset, err := time.ParseDuration(m[1] + m[2] + "h" + cmp.Or(m[3], "0") + "m")
	return offset, true, err == nil && m[3] < "60" && offset.Abs() < 24*time.Hour
}

// zones holds hours east of Greenwich. After UTC and RFC 822's names come common
// abbreviations that have one meaning. IST and BST, for example, have several.
var zones = map[string]float64{
	"ut": 0, "utc": 0, "gmt": 0,
	"est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7,

	"hst": -10, "akst": -9, "akdt": -8,
	"wet": 0, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "msk": 3, "sast": 2,
	"pkt": 5, "wib": 7, "hkt": 8, "jst": 9, "kst": 9,
	"awst": 8, "acst": 9.5, "acdt": 10.5, "aest": 10, "aedt": 11, "nzst": 12, "nzdt": 13,
}

// NamedZone returns the offset of a zone whose name has only one meaning.
func NamedZone(name string) (offset time.Duration, known bool) {
	// Z is UTC. RFC 5322 (4.3) treats the other letters as UTC too, because RFC 822 had their
	// signs wrong.
	if len(name) == 1 {
		return 0, 'a' <= name[0] && name[0] <= 'z'
	}
	hours, known := zones[name]
	return time.Duration(hours * float64(time.Hour)), known
}
