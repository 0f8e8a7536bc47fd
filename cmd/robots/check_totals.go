package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/robots/robots/cmd/robots/internal/audit"
	"github.com/robots/robots/cmd/robots/internal/phrase"
)

// longRun is the number of verdicts from which totals are printed: about a screenful.
const longRun = 20

var outcomes = [...]audit.Outcome{audit.Allowed, audit.Disallowed, audit.Refused, audit.Unreachable}

// checkTotals count the verdicts of a run.
type checkTotals struct {
	urls, unwanted int
	byOutcome      [len(outcomes)]int
}

func (t *checkTotals) add(outcome, want audit.Outcome) {
	t.byOutcome[slices.Index(outcomes[:], outcome)]++
	if outcome != want {
		t.unwanted++
	}
}

func (t *checkTotals) text(crawlers int) string {
	subject := phrase.Counted(t.urls, "URL")
	if crawlers > 1 {
		subject += " for " + phrase.Counted(crawlers, "crawler")
	}
	var parts []string
	for i, n := range t.byOutcome {
		if n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", outcomes[i]))
		}
	}
	return fmt.Sprintf("%s: %s; %d unwanted", subject, strings.Join(parts, ", "), t.unwanted)
}
