package ext

import (
	"github.com/robots/robots"
	"github.com/robots/robots/internal/ascii"
)

// The keys of the records that this package reads.
const (
	requestRate   = "Request-rate"
	visitTime     = "Visit-time"
	contentUsage  = "Content-Usage"
	contentSignal = "Content-Signal"

	disallowTraining = "DisallowAITraining"
	allowTraining    = "AllowAITraining"
)

// RequestRates returns the valid Request-rate values that f gives the crawler
// which f.Group(agents...) picks, in file order.
func RequestRates(f *robots.File, agents ...string) Rates {
	return validValues(f, agents, requestRate, parseRate)
}

// VisitTimes returns the valid Visit-time values that f gives the crawler which
// f.Group(agents...) picks, in file order.
func VisitTimes(f *robots.File, agents ...string) Windows {
	return validValues(f, agents, visitTime, parseWindow)
}

// validValues parses a crawler's records with one key, and skips the bad ones.
func validValues[T Rate | Window](f *robots.File, agents []string, key string, parse func(string) (T, error)) []T {
	var values []T
	for record := range f.RecordsFor(agents...) {
		if !ascii.EqualFold(record.Key, key) {
			continue
		}
		if value, err := parse(record.Value); err == nil {
			values = append(values, value)
		}
	}
	return values
}
