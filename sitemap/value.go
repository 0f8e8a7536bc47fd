package sitemap

// This file parses the values inside XML: escaped text and dates.

import (
	"bytes"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/date"
)

// appendUnescaped undoes XML's references, and leaves any other & alone. Package
// html would also turn the &copy of "?a=1&copy=2" into a character.
func appendUnescaped(dst, text []byte) []byte {
	const longestReference = len("#x0010FFFF;")
	for {
		before, after, found := bytes.Cut(text, []byte("&"))
		dst, text = append(dst, before...), after
		if !found {
			return dst
		}
		name, _, closed := bytes.Cut(text[:min(len(text), longestReference)], []byte(";"))
		if c := referencedRune(name); closed && c != 0 {
			dst, text = utf8.AppendRune(dst, c), text[len(name)+1:]
		} else {
			dst = append(dst, '&')
		}
	}
}

var entities = map[string]rune{"amp": '&', "lt": '<', "gt": '>', "quot": '"', "apos": '\''}

// referencedRune returns the character that "&name;" stands for, or 0.
func referencedRune(name []byte) rune {
	digits, isNumber := bytes.CutPrefix(name, []byte("#"))
	if !isNumber {
		return entities[string(name)]
	}
	base := 10
	if hex, ok := bytes.CutPrefix(digits, []byte("x")); ok {
		digits, base = hex, 16
	}
	if n, err := strconv.ParseUint(string(digits), base, 31); err == nil && utf8.ValidRune(rune(n)) {
		return rune(n)
	}
	return 0
}

// parseDate reads a W3C date, RSS's RFC 822 date, or a near miss of either. It
// returns the zero Time for anything else. A date without a zone is in UTC.
func parseDate(text string) time.Time {
	if text == "" || len(text) > date.MaxSize {
		return time.Time{}
	}
	if t, err := time.Parse(w3cLayout(text), text); err == nil {
		return t.UTC()
	}
	t, zone, ok := date.Cut(ascii.ToLower(strings.Join(strings.Fields(text), " ")))
	offset, found, valid := date.NumericZone(zone)
	if !found {
		offset, valid = date.NamedZone(strings.TrimSpace(zone))
	}
	if !ok || !valid && zone != "" {
		return time.Time{}
	}
	return t.Add(-offset)
}

// w3cLayout returns the one W3C form that text could have.
func w3cLayout(text string) string {
	const toMinutes = "2006-01-02T15:04"
	switch len(text) {
	case len("2006"), len("2006-01"), len(time.DateOnly):
		return time.DateOnly[:len(text)]
	case len(toMinutes + "Z"), len(toMinutes + "+07:00"):
		if text[len(toMinutes)] != ':' {
			return toMinutes + "Z07:00"
		}
	}
	return time.RFC3339
}
