package web

import (
	"github.com/robots/robots"
	"github.com/robots/robots/internal/audit"
	"github.com/robots/robots/lint"
)

// These bound an answer, since a new draft may differ in every rule for every name.
const (
	mostPassages = 30
	mostItems    = 20
)

type changesQuestion struct {
	draft
	URLs string `json:"urls"`
}

type changesAnswer struct {
	Total    int       `json:"total"` // the items of all passages, shown or not
	Passages []passage `json:"passages,omitempty"`
	More     int       `json:"more"`
	Habits   []string  `json:"habits,omitempty"`

	Shifts     []shift `json:"shifts,omitempty"`
	MoreShifts int     `json:"moreShifts"`
	Compared   int     `json:"compared"`            // how many of the owner's URLs
	URLsError  string  `json:"urlsError,omitempty"` // why none could be
}

type passage struct {
	audit.Passage
	More int `json:"more"`
}

type shift struct {
	audit.Shift
	LostCount   int `json:"lostCount"`
	GainedCount int `json:"gainedCount"`
}

func (s Source) changes(q changesQuestion) (*changesAnswer, error) {
	file, err := q.bytes()
	if err != nil {
		return nil, err
	}
	report := lint.Diff(s.Body, file)
	answer := &changesAnswer{Habits: audit.ExplainHabits(report)}
	for _, p := range audit.Describe(report) {
		answer.Total += len(p.Items)
		var more int
		p.Items, more = first(p.Items, mostItems)
		answer.Passages = append(answer.Passages, passage{p, more})
	}
	answer.Passages, answer.More = first(answer.Passages, mostPassages)
	if report.Same() {
		return answer, nil
	}
	if err := answer.compareURLs(s.Body, file, q.URLs); err != nil {
		answer.URLsError = err.Error()
	}
	return answer, nil
}

func (a *changesAnswer) compareURLs(before, after []byte, box string) error {
	urls, _, err := readBox(box)
	if a.Compared = len(urls); urls == nil {
		return err
	}
	shifts, err := audit.CompareURLs(robots.ParseBytes(before), robots.ParseBytes(after), urls)
	shifts, a.MoreShifts = first(shifts, mostPassages)
	for _, s := range shifts {
		lost, _ := first(s.Lost, mostItems)
		gained, _ := first(s.Gained, mostItems)
		a.Shifts = append(a.Shifts, shift{audit.Shift{Agents: s.Agents, Lost: lost, Gained: gained}, len(s.Lost), len(s.Gained)})
	}
	return err
}
