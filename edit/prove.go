package edit

// The proof parses the edited file again, and trusts nothing that the planner did. A crawler's
// verdicts outside the goal's URLs are unchanged if every rule that was added or removed matches
// only the goal's URLs.

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/robots/robots/crawlers"
	"github.com/robots/robots/internal/outline"
	"github.com/robots/robots/lint"
)

var errTooComplex = errors.New("the file is too intricate to prove that the edit changes nothing else")

// prove returns an error unless the edited file meets the goal and changes nothing else.
func (g *goal) prove(before *outline.Outline, edited []byte, budget *outline.Budget) error {
	after := outline.New(edited, budget)
	names := slices.Clone(g.names)
	for c := range crawlers.All() {
		names = append(names, c.Token)
	}
	for _, c := range slices.Concat(before.Crawlers, after.Crawlers) {
		// "Foo.com" also names Foo, so an edit for Foo.com cannot avoid changing Foo.
		if !g.isTarget(c.Within) {
			names = append(names, c.Name)
		}
	}
	type transition struct {
		was, is       *outline.Policy
		isEdited      bool
		wasKey, isKey string
	}
	proved, meanings := map[transition]bool{}, outline.NewMeanings()
	for _, name := range names {
		was, is := before.Lookup(name), after.Lookup(name)
		s := transition{was.Policy, is.Policy, g.isTarget(name) || g.isTarget(is.Name) || g.isTarget(is.Within), was.RecordsKey(), is.RecordsKey()}
		var err error
		switch {
		case was.Delay != is.Delay || was.HasDelay != is.HasDelay:
			err = fmt.Errorf("the edit would change the delay for %s", name)
		case proved[s]:
		case !maps.Equal(recordsOf(was), recordsOf(is)):
			err = fmt.Errorf("the edit would change the preferences or other records for %s", name)
		case !s.isEdited && !meanings.Same(s.was, s.is):
			err = fmt.Errorf("the edit would change the rules for %s too", name)
		case s.isEdited && !g.isMet(s.is):
			err = fmt.Errorf("no rules were found that surely give %s that verdict, since a longer rule also matches those URLs", name)
		case s.isEdited && slices.ContainsFunc(slices.Concat(s.was.Without(s.is), s.is.Without(s.was)), func(e *outline.Entry) bool { return !g.covers(e) }):
			err = fmt.Errorf("the edit would change other verdicts for %s", name)
		}
		if budget.Exhausted() || before.Partial() || after.Partial() {
			return errTooComplex
		} else if err != nil {
			return err
		}
		proved[s] = true
	}
	return nil
}

// recordsOf returns the meanings of the records that apply to c. The value for a meaning is true if
// the record belongs to a run that names c.
func recordsOf(c *outline.Crawler) map[string]bool {
	isOwn := map[string]bool{}
	for _, r := range c.Records() {
		isOwn[r.Meaning()] = isOwn[r.Meaning()] || c.Owns(r.Directive)
	}
	return isOwn
}

// checkLint fails if the edited file has a kind of lint error that src does not have. It accepts
// BlocksEverything, because the caller asked to close the site.
func checkLint(src, edited []byte) error {
	var old []lint.Finding
	for _, f := range lint.Errors(edited) {
		if f.Code == lint.BlocksEverything {
			continue
		} else if old == nil {
			old = lint.Errors(src)
		}
		if !slices.ContainsFunc(old, func(other lint.Finding) bool { return other.Code == f.Code }) {
			return fmt.Errorf("the edit would bring a mistake, at %.200q: %s", f.Source, f.Message)
		}
	}
	return nil
}
