package audit

import (
	"slices"

	"github.com/robots/robots"
	"github.com/robots/robots/crawlers"
	"github.com/robots/robots/ext"
)

// An Expectation is what an owner wants for the crawlers of some purposes.
type Expectation struct{ Blocked, Allowed crawlers.Purposes }

// Crawlers returns the known crawlers that x is about.
func (x Expectation) Crawlers() []Crawler {
	return slices.DeleteFunc(Everyone(), func(c Crawler) bool { return !c.Known.Serves(x.Blocked | x.Allowed) })
}

// Wants returns the verdict that x wants for a crawler. A ban on one of its
// purposes outweighs a welcome for another.
func (x Expectation) Wants(e Entry) Outcome {
	if e.known.Serves(x.Blocked) {
		return Disallowed
	}
	return Allowed
}

// Fails reports whether some verdict of e is not the wanted one. No crawler is
// known to obey the draft's token yet, so a file need not name it.
func (x Expectation) Fails(e Entry) bool {
	if e.Agent == ext.TrainingToken && e.Group == "" {
		return false
	}
	return slices.ContainsFunc(e.Verdicts, func(v Verdict) bool { return v.Outcome != x.Wants(e) })
}

// Failures returns the entries that fail.
func (x Expectation) Failures(entries []Entry) (failed []Entry) {
	for _, e := range entries {
		if x.Fails(e) {
			failed = append(failed, e)
		}
	}
	return failed
}

// PartlyOpen returns the crawlers that x wants blocked, and that f keeps from only
// a part of the site.
func (x Expectation) PartlyOpen(f *robots.File) ([]Entry, error) {
	entries, err := Audit(f, Expectation{Blocked: x.Blocked}.Crawlers(), nil)
	var partlyOpen []Entry
	for _, e := range entries {
		if e.Site.Reach == PartlyOpen {
			partlyOpen = append(partlyOpen, e)
		}
	}
	return partlyOpen, err
}

// NeedsTrainingBan reports whether [BanTraining] would mend some failures.
func (x Expectation) NeedsTrainingBan(failed []Entry) bool {
	return slices.ContainsFunc(failed, func(e Entry) bool { return e.known.Serves(x.Blocked & crawlers.Training) })
}
