package web

import (
	"net/http"
	"slices"

	"github.com/robots/robots/lint"
)

// mostFindings bounds an answer, since a large file may have one on every line.
const mostFindings = 1000

type findingsAnswer struct {
	Findings []lint.Finding        `json:"findings,omitempty"` // the gravest first
	Totals   map[lint.Severity]int `json:"totals"`
}

var severities = []lint.Severity{lint.Error, lint.Warning, lint.Note}

// inPlace tells lint which host a draft is for. How the real file is served is no matter of the draft's.
func (s Source) inPlace(file []byte) lint.Response {
	return lint.Response{URL: s.address(), Status: http.StatusOK, Body: file}
}

func (s Source) findings(d draft) (findingsAnswer, error) {
	file, err := d.bytes()
	if err != nil {
		return findingsAnswer{}, err
	}
	findings := slices.DeleteFunc(s.inPlace(file).Check(), func(f lint.Finding) bool { return f.Line == 0 })
	slices.SortStableFunc(findings, func(a, b lint.Finding) int {
		return slices.Index(severities, a.Severity) - slices.Index(severities, b.Severity)
	})
	answer := findingsAnswer{Totals: map[lint.Severity]int{}}
	answer.Findings, _ = first(findings, mostFindings)
	for _, f := range answer.Findings {
		convertInserts(f.Patch, withStandIns)
	}
	for _, f := range findings {
		answer.Totals[f.Severity]++
	}
	return answer, nil
}

type fixQuestion struct {
	draft
	Patch lint.Patch `json:"patch"`
}

func fix(q fixQuestion) (draft, error) {
	file, err := q.bytes()
	convertInserts(q.Patch, func(line string) string { return string(withoutStandIns(line)) })
	return draft{withStandIns(string(q.Patch.Apply(file)))}, err
}

// convertInserts makes new lists, since several patches may share one.
func convertInserts(patch lint.Patch, convert func(line string) string) {
	for i, s := range patch {
		patch[i].Insert = nil
		for _, line := range s.Insert {
			patch[i].Insert = append(patch[i].Insert, convert(line))
		}
	}
}
