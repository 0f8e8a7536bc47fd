package robots

// What a file says apart from its rules.

import (
	"iter"
	"strings"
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
	for i := range f.records {
		if r := &f.records[i]; r.kind == kind && !seen[f.text(r)] {
			seen[f.text(r)] = true
			values = append(values, strings.Clone(f.text(r))) // or one would keep them all alive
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
	return func(yield func(Record) bool) { f.yieldRecords(f.records, yield) }
}

// RecordsFor returns the other records that belong to a crawler: those under
// the User-agent lines that [File.Group] picks for agents.
func (f *File) RecordsFor(agents ...string) iter.Seq[Record] {
	_, naming, _ := f.choose(agents, nil)
	return func(yield func(Record) bool) {
		for run := range f.runs(naming) {
			if !f.yieldRecords(run, yield) {
				return
			}
		}
	}
}

func (f *File) yieldRecords(records []record, yield func(Record) bool) bool {
	var agents []string
	for i := range records {
		r := &records[i]
		if r.line == r.run {
			agents = nil
		}
		switch r.kind {
		case KindUserAgent:
			agents = append(agents, f.text(r))
		case KindOther:
			key, value, _ := strings.Cut(f.text(r), ":")
			if !yield(Record{key, value, int(r.line), agents[:len(agents):len(agents)]}) {
				return false
			}
		}
	}
	return true
}

// runs returns, once each, the runs of User-agent lines that the records at
// the given indexes stand in, with the records that belong to them.
func (f *File) runs(naming []int) iter.Seq[[]record] {
	return func(yield func([]record) bool) {
		end := 0
		for _, start := range naming {
			if start < end {
				continue
			}
			run := f.records[start].run
			for end = start; end < len(f.records) && f.records[end].run == run; {
				end++
			}
			for f.records[start].line != run {
				start--
			}
			if !yield(f.records[start:end]) {
				return
			}
		}
	}
}
