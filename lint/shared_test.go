package lint

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/robots/robots"
)

// TestRealFiles checks each example against the matcher, and that to drop one
// rule from a real file seldom leaves Diff in doubt.
func TestRealFiles(t *testing.T) {
	shared := os.Getenv("ROBOTS_SHARED")
	if shared == "" {
		t.Skip("ROBOTS_SHARED is not set")
	}
	paths, _ := filepath.Glob(filepath.Join(shared, "corpus", "files", "*"))
	r := rand.New(rand.NewPCG(7, 8))
	var edits, same, doubted int
	for _, path := range paths {
		src, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		findings := Check(src)
		if err := confirmFindings(src, findings); err != nil || slices.ContainsFunc(findings, func(f Finding) bool { return f.Code == Incomplete }) {
			t.Errorf("%s: incomplete, or %v", path, err)
		}
		var lines []string
		var rules []int
		for d := range robots.Directives(src) {
			if isRule(d) {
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
