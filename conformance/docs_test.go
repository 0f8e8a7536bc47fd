package conformance

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func manual(t *testing.T) string {
	t.Helper()
	page, err := os.ReadFile("../docs/conformance.md")
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(page), "\r\n", "\n")
}

func TestManualCountsEveryTopic(t *testing.T) {
	type topic struct{ Name, Section string }
	byTopic := map[topic][]Case{}
	for _, c := range Cases() {
		name, _, _ := strings.Cut(c.ID, "/")
		byTopic[topic{name, c.Section}] = append(byTopic[topic{name, c.Section}], c)
	}
	want := map[topic]string{}
	for topic, cases := range byTopic {
		for _, score := range Scores(cases, nil) {
			want[topic] += fmt.Sprintf(" %d |", score.Total)
		}
	}
	got := map[topic]string{}
	row := regexp.MustCompile("(?m)^\\| ([0-9.]+) \\| .+ \\| `([a-z-]+)` \\|(.+)$")
	for _, cells := range row.FindAllStringSubmatch(manual(t), -1) {
		got[topic{cells[2], cells[1]}] += cells[3]
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-cases +docs/conformance.md:\n%s", diff)
	}
}

func TestManualsPythonReadsTheExport(t *testing.T) {
	if exec.Command("python3", "--version").Run() != nil {
		t.Skip("no python3")
	}
	_, script, _ := strings.Cut(manual(t), "```python\n")
	script, _, _ = strings.Cut(script, "```")
	python := exec.Command("python3", "-c", script+`
import hashlib
print(hashlib.sha256(b"".join(robots_txt(c) + c["url"].encode() for c in cases)).hexdigest())`)
	python.Dir = t.TempDir()

	var export bytes.Buffer
	if err := Export(&export); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(python.Dir, "cases.json"), export.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	want := sha256.New()
	for _, c := range Cases() {
		want.Write(append(c.RobotsTxt, c.URL...))
	}
	got, err := python.CombinedOutput()
	if err != nil || string(bytes.TrimSpace(got)) != fmt.Sprintf("%x", want.Sum(nil)) {
		t.Errorf("Python read other bytes than Cases gives: %v\n%s", err, got)
	}
}
