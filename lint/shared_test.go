package lint

import (
	"bytes"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/outline"
)

func TestSharedCases(t *testing.T) {
	var text []byte
	for _, name := range []string{"lint.jsonl", "lint-next.jsonl"} {
		cases, err := os.ReadFile(filepath.Join(sharedFolder(t), "cases", name))
		if err != nil {
			t.Fatal(err)
		}
		text = append(text, cases...)
	}
	for line := range bytes.Lines(text) {
		var test struct {
			Robots string
			Code   Code
		}
		if err := json.Unmarshal(line, &test); err != nil {
			t.Fatal(err)
		}
		src := []byte(test.Robots)
		findings := slices.DeleteFunc(Check(src), func(f Finding) bool { return f.Severity == Note })
		if test.Code == "" && len(findings) > 0 || test.Code != "" && !slices.ContainsFunc(findings, func(f Finding) bool { return f.Code == test.Code }) {
			t.Errorf("%q: got %q, want %q", src, brief(findings), test.Code)
		}
		if err := confirmFixes(src, findings); err != nil {
			t.Error(err)
		}
	}
}

func sharedFolder(t *testing.T) string {
	shared := os.Getenv("ROBOTS_SHARED")
	if shared == "" || testing.Short() {
		t.Skip("ROBOTS_SHARED is not set, or the tests are to be short")
	}
	return shared
}

// TestRealFiles checks each example and each fix, and that to drop one
// rule from a real file seldom leaves Diff in doubt.
func TestRealFiles(t *testing.T) {
	skipUnderRace(t)
	paths, _ := filepath.Glob(filepath.Join(sharedFolder(t), "corpus", "files", "*"))
	r := rand.New(rand.NewPCG(7, 8))
	var edits, same, doubted int
	for _, path := range paths {
		src, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		findings := Check(src, NoEffect)
		if err := errors.Join(confirmFindings(src, findings), confirmFixes(src, findings)); err != nil || slices.ContainsFunc(findings, func(f Finding) bool { return f.Code == Incomplete }) {
			t.Errorf("%s: incomplete, or %v", path, err)
		}
		var lines []string
		var rules []int
		for d := range robots.Directives(src) {
			if outline.IsRule(d) {
				rules = append(rules, len(lines))
			}
			lines = append(lines, d.Text)
		}
		if len(rules) == 0 {
			continue
		}
		lines[rules[r.IntN(len(rules))]] = "Disallow:"
		after := join(lines)
		report := Diff(src, after)
		if err := confirm(src, after, report); err != nil || report.Unfinished != nil {
			t.Errorf("%s: unfinished, or %v", path, err)
		}
		edits++
		if report.Same() {
			same++
		} else if slices.ContainsFunc(report.Access, func(a Access) bool { return a.Unproven != nil }) {
			doubted++
			t.Logf("%s: %+v", filepath.Base(path), report.Access)
		}
	}
	t.Logf("%d edits: %d the same, %d in doubt", edits, same, doubted)
	if edits == 0 || doubted > edits/100 {
		t.Error("no files, or too many in doubt")
	}
}
