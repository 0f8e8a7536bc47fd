package lint

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/robots/robots/crawlers"
)

var update = flag.Bool("update", false, "rewrite the table of codes in docs/lint.md")

// codeTable has a row for each topic, and a column for each severity.
func codeTable() string {
	var topics []Topic
	for _, e := range checks {
		topics = append(topics, e.topic)
	}
	var table strings.Builder
	table.WriteString("\n| Topic | Errors | Warnings | Notes |\n|---|---|---|---|\n")
	for _, topic := range slices.Compact(topics) {
		fmt.Fprintf(&table, "| %s | %s | %s | %s |\n", topic, codeCell(topic, Error), codeCell(topic, Warning), codeCell(topic, Note))
	}
	return table.String()
}

func codeCell(topic Topic, severity Severity) string {
	var codes []string
	for _, e := range checks {
		if e.topic != topic || e.severity != severity {
			continue
		}
		code := "`" + string(e.code) + "`"
		if e.onRequest {
			code += " (with `-enable`)"
		}
		codes = append(codes, code)
	}
	return strings.Join(codes, ", ")
}

func TestManualListsTheCodes(t *testing.T) {
	const path, start, end = "../docs/lint.md", "<!-- go test ./lint -update writes this table. -->\n", "\n<!-- End of the table. -->"
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	before, rest, _ := strings.Cut(strings.ReplaceAll(string(text), "\r\n", "\n"), start)
	table, after, ok := strings.Cut(rest, end)
	if ok && *update {
		if err := os.WriteFile(path, []byte(before+start+codeTable()+end+after), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if table != codeTable() {
		t.Error("the table is out of date; run go test ./lint -update")
	}
}

func TestManualDatesTheCrawlers(t *testing.T) {
	if text, err := os.ReadFile("../docs/lint.md"); !bytes.Contains(text, []byte("as of "+crawlers.Date)) {
		t.Errorf("the manual does not say %q (%v)", crawlers.Date, err)
	}
}

func TestParseCode(t *testing.T) {
	if len(slices.Compact(Codes())) != len(checks) {
		t.Error("a code is explained twice")
	}
	if code, err := ParseCode(" No-Effect "); code != NoEffect || err != nil {
		t.Errorf("got %q, %v", code, err)
	}
	if _, err := ParseCode("reopen"); err == nil || !strings.Contains(err.Error(), `"reopens"`) {
		t.Errorf("got %v, want a suggestion", err)
	}
}
