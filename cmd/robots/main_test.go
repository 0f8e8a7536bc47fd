package main

import (
	"strings"
	"testing"
)

// A result is all that a user sees of one run.
type result struct {
	Status         int
	Stdout, Stderr string
}

// robotsCommand runs the program, not on a terminal.
func robotsCommand(t testing.TB, stdin string, args ...string) result {
	t.Helper()
	var stdout, stderr strings.Builder
	status := run(t.Context(), &console{stdin: strings.NewReader(stdin), stdout: &stdout, stderr: &stderr}, args)
	return result{status, stdout.String(), stderr.String()}
}

func TestHelp(t *testing.T) {
	for _, c := range []struct {
		args   string
		status int
		want   string
	}{
		{"", 2, "usage: robots COMMAND"},
		{"-h", 0, "  conform "},
		{"help", 0, "  check "},
		{"help check", 0, "-want verdict"},
		{"lint a --help", 0, "usage: robots lint"},
		{"-version", 0, "robots "},
		{"chekc", 2, `did you mean "check"?`},
		{"help dif", 2, `did you mean "diff"?`},
		{"\x1b[2J", 2, `"\x1b[2J"; "robots help" lists`},
	} {
		got := robotsCommand(t, "", strings.Fields(c.args)...)
		if text := map[int]string{0: got.Stdout, 2: got.Stderr}[c.status]; got.Status != c.status || !strings.Contains(text, c.want) {
			t.Errorf("robots %q: got %+v, want status %d and %q", c.args, got, c.status, c.want)
		}
	}
}

func TestForeignTextStaysText(t *testing.T) {
	const foreign = "é\"\\\x1b\x7f\u009b\u202e\U000E0001\xff"
	if got, want := printable(foreign), `é"\\x1b\x7f\u009b\u202e\U000e0001\xff`; got != want {
		t.Errorf("printed %s, want %s", got, want)
	}
	var out strings.Builder
	if err := newJSONLines[string](&out).write(foreign); err != nil || out.String() != `"é\"\\\u001b\u007f\u009b\u202e\udb40\udc01\ufffd"`+"\n" {
		t.Errorf("encoded %s, %v", &out, err)
	}
}
