package web

import (
	"cmp"
	"slices"
	"strings"

	"github.com/robots/robots/cmd/robots/internal/audit"
	"github.com/robots/robots/cmd/robots/internal/phrase"
)

// These bound an answer, since a new draft may differ in every rule for every name.
const (
	mostPassages = 30
	mostItems    = 20
	mostExamples = 5
)

type changesQuestion struct {
	draft
	Start  string   `json:"start"` // the file that the draft was begun on
	URLs   string   `json:"urls"`
	Agents []string `json:"agents"`
}

type changesAnswer struct {
	Passages []passage `json:"passages,omitempty"`
	More     int       `json:"more"`
	Habits   []string  `json:"habits,omitempty"`

	Shifts     []shift `json:"shifts,omitempty"`
	MoreShifts int     `json:"moreShifts"`
	Compared   int     `json:"compared"`            // how many of the owner's URLs
	URLsError  string  `json:"urlsError,omitempty"` // why none could be
}

type passage struct {
	phrase.Passage
	More int `json:"more"`
}

// A shift is the owner's URLs that some crawlers lose and gain.
type shift struct {
	Who   string  `json:"who"`
	Rules []tally `json:"rules"`
}

type tally struct {
	Now   string   `json:"now"`  // "blocked" or "allowed"
	Rule  string   `json:"rule"` // the one that blocks them, or did
	Count int      `json:"count"`
	URLs  []string `json:"urls"`
}

func changes(q changesQuestion) (*changesAnswer, error) {
	file, err := q.bytes()
	start, startErr := draft{q.Start}.bytes()
	if err := cmp.Or(err, startErr); err != nil {
		return nil, err
	}
	own, err := ownCrawlers(q.Agents)
	if err != nil {
		return nil, err
	}
	var lister phrase.Lister
	for _, c := range own {
		lister.Own = append(lister.Own, c.Token())
	}
	diff := phrase.NewDiff(start, file)
	answer := &changesAnswer{Habits: phrase.ExplainHabits(diff.Report)}
	for _, p := range lister.Describe(diff) {
		var more int
		p.Items, more = first(p.Items, mostItems)
		answer.Passages = append(answer.Passages, passage{p, more})
	}
	answer.Passages, answer.More = first(answer.Passages, mostPassages)
	if diff.Same() {
		return answer, nil
	}
	if err := answer.compareURLs(diff, lister, own, q.URLs); err != nil {
		answer.URLsError = err.Error()
	}
	return answer, nil
}

func (a *changesAnswer) compareURLs(diff phrase.Diff, lister phrase.Lister, own []audit.Crawler, box string) error {
	urls, _, err := readBox(box)
	if a.Compared = len(urls); urls == nil {
		return err
	}
	who := slices.DeleteFunc(audit.Everyone(diff.Before, diff.After), func(c audit.Crawler) bool {
		return slices.ContainsFunc(lister.Own, func(name string) bool { return strings.EqualFold(name, c.Name) })
	})
	shifts, err := audit.CompareURLs(diff.Before, diff.After, slices.Concat(own, who), urls)
	shifts, a.MoreShifts = first(shifts, mostPassages)
	for _, s := range shifts {
		a.Shifts = append(a.Shifts, shift{lister.Names(s.Agents), slices.Concat(tallies(s.Lost, false), tallies(s.Gained, true))})
	}
	return err
}

func tallies(verdicts []audit.Verdict, areAllowed bool) (list []tally) {
	byRule, _ := first(audit.Tallies(verdicts), mostItems)
	for _, t := range byRule {
		examples, _ := first(t.URLs, mostExamples)
		list = append(list, tally{phrase.VerdictWord(areAllowed), grounds(t.Line, t.Rule, ""), len(t.URLs), examples})
	}
	return list
}
