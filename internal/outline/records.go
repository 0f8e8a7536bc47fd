package outline

// This file decides which crawlers a record applies to. AI preferences, Request-rate, Visit-time
// and unknown keys apply to the run of User-agent lines above them. A preference that refuses a use
// also applies to the rest of its group. Host and Clean-param apply to the whole file wherever they
// are, and so does any record above the first group.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/ext"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/ascii"
)

// A Record is a line such as Content-Signal or Request-rate, which changes no verdict.
type Record struct {
	robots.Directive

	// The first call of Meaning or Answer sets these.
	meaning string
	answer  ext.Answer
}

// String returns the record without its comment.
func (r *Record) String() string { return r.Key + ": " + r.Value }

// Meaning returns a text that is the same for records that mean the same. It leaves out the
// case of the key, spacing, and the order of a preference's labels.
func (r *Record) Meaning() string {
	if r.meaning != "" {
		return r.meaning
	}
	key, path := ascii.ToLower(r.Key), ""
	r.meaning = key + ":" + strings.Join(strings.Fields(r.Value), " ")
	if !ext.IsPreference(key) {
		return r.meaning
	}
	if strings.IndexAny(r.Value, "/*") == 0 {
		path = agent.FirstWord(r.Value)
	}
	// With "/" as its path the record applies to every URL, so one query returns all its labels.
	alone := robots.ParseBytes([]byte("User-agent: *\n" + key + ": / " + r.Value[len(path):]))
	statements, _ := ext.NewPreferences(alone).Statements("/", nil)
	var labels []string
	for _, s := range statements {
		labels, r.answer = append(labels, fmt.Sprint(s.Use, "=", s.Value, " ", s.Answer)), max(r.answer, s.Answer)
	}
	if ext.Labels(key) != nil && ext.Check(key, r.Value) == nil {
		slices.Sort(labels)
		r.meaning = fmt.Sprint(key, path, labels)
	}
	return r.meaning
}

// Answer returns the strongest answer that r gives about any use.
func (r *Record) Answer() ext.Answer {
	r.Meaning()
	return r.answer
}

// IsForWholeFile reports whether a record belongs to no crawler in particular.
func IsForWholeFile(d robots.Directive) bool {
	return d.Run == 0 || ascii.EqualFold(d.Key, "Host") || ascii.EqualFold(d.Key, "Clean-param")
}

// WholeFileRecords returns the records that belong to no crawler in particular.
func (o *Outline) WholeFileRecords() (records []*Record) {
	for _, g := range append([]*Group{o.Above}, o.Groups...) {
		for _, r := range g.Records {
			if IsForWholeFile(r.Directive) {
				records = append(records, r)
			}
		}
	}
	return records
}

// Records returns the records that apply to c, in file order. It returns nil once the budget is
// exhausted.
func (c *Crawler) Records() (records []*Record) {
	for _, g := range c.Policy.Groups {
		for _, r := range g.Records {
			if !c.Policy.budget.Spend(recordCost + len(r.Value)/bytesPerStep) {
				return nil
			}
			if !IsForWholeFile(r.Directive) && (c.Owns(r.Directive) || r.Answer() == ext.No) {
				records = append(records, r)
			}
		}
	}
	return records
}

// Owns reports whether d belongs to a run that names c, rather than to another run of the same
// group.
func (c *Crawler) Owns(d robots.Directive) bool {
	_, ok := slices.BinarySearchFunc(c.Runs, d.Run, func(run *Run, line int) int { return run.Start - line })
	return ok && !IsForWholeFile(d)
}

// RecordsKey returns a text that is the same for crawlers of one file that have the same Records.
func (c *Crawler) RecordsKey() string {
	var key []int
	for _, g := range c.Policy.Groups {
		if g.Records != nil {
			key = append(key, g.Line)
		}
	}
	for _, run := range c.Runs {
		if run.Records != nil {
			key = append(key, -run.Start)
		}
	}
	return fmt.Sprint(key)
}
