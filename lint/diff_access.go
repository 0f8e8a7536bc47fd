package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/outline"
)

// This file finds the changes in what crawlers may fetch. Crawlers with the same policies are
// compared once, and those with the same changes share one Access.

// An outcome is the result of comparing two policies.
type outcome struct {
	access     *Access // shared by all outcomes with the same changes; nil for none
	unfinished bool
}

// compare compares the rules for a name.
func (d *differ) compare(name string) outcome {
	was, is := d.lookup(name)
	before, after := was.Policy, is.Policy
	if d.meanings.Same(before, after) {
		return outcome{}
	}
	key := [2]*outline.Policy{before, after}
	result, ok := d.outcomes[key]
	if !ok {
		result.access = d.intern(describe(before, after))
		result.unfinished = d.budget.Exhausted()
		d.outcomes[key] = result
	}
	return result
}

// describe lists the changes between two policies.
func describe(before, after *outline.Policy) *Access {
	blocked, allowed := outline.Compare(after, before), outline.Compare(before, after)
	access := new(Access)
	for _, w := range blocked.Witnesses {
		access.Changes = append(access.Changes, Change{w.URL, false, cite(w.Allow), cite(w.Block)})
	}
	for _, w := range allowed.Witnesses {
		access.Changes = append(access.Changes, Change{w.URL, true, cite(w.Block), cite(w.Allow)})
	}
	for _, rule := range slices.Concat(blocked.UnprovenAllows, allowed.UnprovenBlocks) {
		access.Unproven = append(access.Unproven, Edit{false, cite(rule)})
	}
	for _, rule := range slices.Concat(blocked.UnprovenBlocks, allowed.UnprovenAllows) {
		access.Unproven = append(access.Unproven, Edit{true, cite(rule)})
	}
	return access
}

func cite(rule robots.Rule) Citation {
	if rule.Line == 0 {
		return Citation{}
	}
	return Citation{rule.String(), []int{rule.Line}}
}

// intern returns the shared Access that has the same changes as a, apart from line numbers, and
// adds a's line numbers to it. It returns nil if a is empty.
func (d *differ) intern(a *Access) *Access {
	var text []string
	for _, c := range a.Changes {
		text = append(text, c.URL, c.Old.Rule, c.New.Rule)
	}
	for _, e := range a.Unproven {
		text = append(text, fmt.Sprint(e.Added), e.Rule)
	}
	if text == nil {
		return nil
	}
	key := strings.Join(text, "\n")
	shared := d.accesses[key]
	if shared == nil {
		d.accesses[key] = a
		return a
	}
	more := a.citations()
	for i, c := range shared.citations() {
		c.Lines = append(c.Lines, more[i].Lines...)
	}
	return shared
}

// sortLines sorts the line numbers that intern has added, and removes repeats.
func (a *Access) sortLines() {
	for _, c := range a.citations() {
		slices.Sort(c.Lines)
		c.Lines = slices.Compact(c.Lines)
	}
}

func (a *Access) citations() []*Citation {
	var all []*Citation
	for i := range a.Changes {
		all = append(all, &a.Changes[i].Old, &a.Changes[i].New)
	}
	for i := range a.Unproven {
		all = append(all, &a.Unproven[i].Citation)
	}
	return all
}
