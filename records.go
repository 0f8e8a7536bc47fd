package robots

// What a file says apart from its rules.

import (
	"iter"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/robots/robots/internal/ascii"
)

// Sitemaps returns the Sitemap values as written, in order, without empty ones
// or repeats. They belong to the whole file, and may be relative URLs.
func (f *File) Sitemaps() []string { return f.distinctValues(KindSitemap) }

// Agents returns the User-agent values as written, in order, without empty ones
// or repeats.
func (f *File) Agents() []string { return f.distinctValues(KindUserAgent) }

func (f *File) distinctValues(kind Kind) []string {
	var values []string
	seen := map[string]bool{"": true}
	for _, t := range f.tokens {
		if t.kind() == kind && !seen[f.value(t)] {
			seen[f.value(t)] = true
			values = append(values, strings.Clone(f.value(t))) // Otherwise one would keep the whole text alive.
		}
	}
	return values
}

// A Record is a "key: value" line that has no effect on verdicts, such as Host
// or Request-rate: what RFC 9309 2.2.4 calls an other record.
type Record struct {
	Key, Value string // as written; compare keys with strings.EqualFold
	Line       int
	// Agents holds the values of the nearest run of User-agent lines above, if
	// there is one. In one loop, the Records of a run share the slice.
	Agents []string
}

// Records returns all the other records, in file order.
func (f *File) Records() iter.Seq[Record] {
	return func(yield func(Record) bool) {
		// The first run is an empty one, for the records above every group.
		for first, last := 0, -1; f.yieldRecords(first, last, yield) && last+1 < len(f.agents); {
			first, last = last+1, f.lastAgent(last+1, endsRun)
		}
	}
}

// RecordsFor returns the other records that belong to a crawler: those under
// the User-agent lines that [File.Group] picks for agents.
func (f *File) RecordsFor(agents ...string) iter.Seq[Record] {
	_, naming, _ := f.choose(agents, nil)
	return func(yield func(Record) bool) {
		last := -1
		for _, first := range naming {
			if first <= last {
				continue
			}
			for first > 0 && !slices.ContainsFunc(f.under(first-1), endsRun) {
				first--
			}
			if last = f.lastAgent(first, endsRun); !f.yieldRecords(first, last, yield) {
				return
			}
		}
	}
}

// yieldRecords yields the other records that belong to a run of User-agent lines.
func (f *File) yieldRecords(first, last int, yield func(Record) bool) bool {
	var agents []string
	for _, t := range f.under(last) {
		if t.kind() != KindOther {
			continue
		}
		for ; first <= last; first++ {
			agents = append(agents, f.value(f.tokens[f.agents[first]]))
		}
		if d := f.directive(t); !yield(Record{d.Key, d.Value, d.Line, slices.Clip(agents)}) {
			return false
		}
	}
	return true
}

// longestDelay returns the largest Crawl-delay among tokens and the one found so far.
func (f *File) longestDelay(tokens []token, longest time.Duration, found bool) (time.Duration, bool) {
	for _, t := range tokens {
		if t.kind() == KindCrawlDelay {
			delay, ok := parseDelay(f.value(t))
			longest, found = max(longest, delay), found || ok
		}
	}
	return longest, found
}

// parseDelay reads decimal seconds, such as "10", ".5" or "1,5 secs". It works
// in whole nanoseconds, so that "0.1" is exact and a huge value saturates.
func parseDelay(value string) (time.Duration, bool) {
	whole, rest := ascii.CutDigits(value)
	var fraction string
	if rest != "" && (rest[0] == '.' || rest[0] == ',') {
		fraction, rest = ascii.CutDigits(rest[1:])
	}
	if whole+fraction == "" || !slices.Contains(secondsUnits, ascii.ToLower(strings.TrimLeft(rest, " \t"))) {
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

var secondsUnits = []string{"", "s", "sec", "secs", "second", "seconds"}
