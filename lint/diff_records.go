package lint

// Records such as Content-Signal are compared as sets. Crawlers that have the same records are
// compared once.

import (
	"fmt"
	"slices"

	"github.com/robots/robots/internal/outline"
)

func (d *differ) recordChanges(names []*outline.Crawler) (changes []RecordChange) {
	if whole := compareRecords(d.old.WholeFileRecords(), d.new.WholeFileRecords()); whole != nil {
		changes = append(changes, *whole)
	}
	hasRecords := func(g *outline.Group) bool { return g.Records != nil }
	if !slices.ContainsFunc(d.old.Groups, hasRecords) && !slices.ContainsFunc(d.new.Groups, hasRecords) {
		return changes
	}
	byKeys, byText := map[[2]string]*RecordChange{}, map[string]*RecordChange{}
	changeOf := func(name string) *RecordChange {
		was, is := d.lookup(name)
		keys := [2]string{was.RecordsKey(), is.RecordsKey()}
		change, ok := byKeys[keys]
		if ok {
			return change
		}
		if change = compareRecords(was.Records(), is.Records()); d.budget.Exhausted() {
			change, d.missedRecords = nil, true
		} else if change != nil {
			text := fmt.Sprint(*change)
			if byText[text] == nil {
				byText[text] = change
			}
			change = byText[text]
		}
		byKeys[keys] = change
		return change
	}
	found, agents := groupByResult(names, changeOf)
	for i, change := range found {
		change.Agents, change.Except = agents[i], exceptions(names, agents[i], changeOf)
		changes = append(changes, *change)
	}
	return changes
}

// compareRecords returns nil if the two sets mean the same.
func compareRecords(was, is []*outline.Record) *RecordChange {
	change := &RecordChange{Removed: recordsWithout(was, is), Added: recordsWithout(is, was)}
	if change.Removed == nil && change.Added == nil {
		return nil
	}
	return change
}

func recordsWithout(records, unwanted []*outline.Record) (rest []Citation) {
	seen := map[string]bool{}
	for _, r := range unwanted {
		seen[r.Meaning()] = true
	}
	for _, r := range records {
		if !seen[r.Meaning()] {
			rest, seen[r.Meaning()] = append(rest, Citation{r.String(), []int{r.Line}}), true
		}
	}
	return rest
}
