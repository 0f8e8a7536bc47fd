package conformance

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestPlainReadingOfTheRFCPasses(t *testing.T) {
	for _, f := range Run(model{}.allowed) {
		if f.Level != Choice {
			t.Error(f)
		}
	}
}

// Each quirk must be caught, and at no stricter level than the RFC warrants:
// a parser that only ignores a SHOULD has to pass every required case.
func TestQuirksAreCaughtAtTheirLevel(t *testing.T) {
	failedAnyway := map[string]bool{}
	for _, f := range Run(model{}.allowed) {
		failedAnyway[f.ID] = true
	}
	levels := []Level{Required, Recommended, Choice}
	for level, quirks := range map[Level][]quirk{
		Required: {
			firstMatchWins, lastMatchWins, allowAlwaysWins, unanchored, queryDropped, noWildcards,
			starStopsAtSlash, dollarIgnored, regexpSyntax, commentsKept, noLoneCR, caseInKeys,
			caseInAgents, noMerging, starInherited, blankEndsGroup, recordEndsAgents, badLineStops,
			longLineStops, limitTooLow, noEncoding, noDecoding, queryURLAsWritten,
		},
		Recommended: {
			tiesToDisallow, pathsFolded, strayRulesCount, robotsTxtBanned, agentByPrefix,
			slashDecoded, hexCaseMatters, slashRequired,
		},
		Choice: {
			emptyMatchesAll, lengthOfMatch, oneStarGroup, lastLineDropped, noLimit,
			innerDollarEnds, slashSupplied, fragmentsMatched,
		},
	} {
		for _, q := range quirks {
			t.Run(string(q), func(t *testing.T) {
				t.Parallel()
				caught := slices.DeleteFunc(Run(model{q}.allowed), func(f Failure) bool { return failedAnyway[f.ID] })
				if len(caught) == 0 {
					t.Fatal("no case catches it")
				}
				strictest := slices.MinFunc(caught, func(a, b Failure) int {
					return slices.Index(levels, a.Level) - slices.Index(levels, b.Level)
				})
				if strictest.Level != level {
					t.Errorf("the strictest failure should be at level %s, but is\n%v", level, strictest)
				}
			})
		}
	}
}

func TestRunReturnsEveryFailureInOrder(t *testing.T) {
	for _, answer := range []bool{true, false} {
		var want []Failure
		for _, c := range Cases() {
			if c.Allowed != answer {
				want = append(want, Failure{Case: c})
			}
		}
		got := Run(func(robotsTxt []byte, _, _ string) bool {
			clear(robotsTxt)
			return answer
		})
		if !slices.EqualFunc(got, want, func(a, b Failure) bool { return sameCase(a.Case, b.Case) && a.Err == nil }) {
			t.Errorf("always answering %v: the %d failures are not the %d cases with the other verdict", answer, len(got), len(want))
		}
	}
}

func TestPanicFailsWhateverTheVerdict(t *testing.T) {
	failures := Run(func([]byte, string, string) bool { panic("out of range") })
	if len(failures) != len(Cases()) {
		t.Fatalf("%d failures, want all %d", len(failures), len(Cases()))
	}
	if err := failures[0].Err; err == nil || err.Error() != "panic: out of range" {
		t.Errorf("Err = %v, want the panic", err)
	}
}

func TestFailureStringIsShortAndInert(t *testing.T) {
	f := Failure{
		Case: Case{
			ID: "a/b", Level: Choice, Section: "2.5", Reason: "Because.",
			RobotsTxt: []byte("<" + strings.Repeat("#", 998) + ">"), Agent: "\xff", URL: "/\x00",
		},
		Err: errors.New("\x1b[2J"),
	}
	hashes := strings.Repeat("#", 99)
	want := `a/b (choice, RFC 9309 section 2.5)
  Because.
  file:  "<` + hashes + `" ... 800 more bytes ... "` + hashes + `>"
  agent: "\xff"
  url:   "/\x00"
  want:  disallowed
  got:   no verdict: "\x1b[2J"`
	if diff := cmp.Diff(want, f.String()); diff != "" {
		t.Error(diff)
	}
}

func TestScores(t *testing.T) {
	cases := []Case{{Level: Choice}, {Level: Required}, {Level: Required}, {Level: Choice}}
	got := Scores(cases, []Failure{{Case: cases[1]}})
	if diff := cmp.Diff([]Score{{Required, 1, 2}, {Recommended, 0, 0}, {Choice, 2, 2}}, got); diff != "" {
		t.Error(diff)
	}
}
