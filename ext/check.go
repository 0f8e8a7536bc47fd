package ext

import "github.com/robots/robots/internal/ascii"

// Check reports what is wrong with the value of a Request-rate, Visit-time,
// Content-Usage or Content-Signal record. It returns nil for a valid value and
// for every other key. The error says what was wanted, and never quotes the value.
func Check(key, value string) (err error) {
	switch {
	case ascii.EqualFold(key, requestRate):
		_, err = parseRate(value)
	case ascii.EqualFold(key, visitTime):
		_, err = parseWindow(value)
	case IsPreference(key):
		_, _, err = parsePreference(key, value)
	}
	return err
}
