package main

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"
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
		{"help version", 0, "usage: robots version"},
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

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left") }

func TestFailedWrite(t *testing.T) {
	for _, args := range []string{"help", "help check", "help version", "version", "audit -", "check -agent Bot -file - /"} {
		var stderr strings.Builder
		con := &console{stdin: strings.NewReader(""), stdout: fullDisk{}, stderr: &stderr}
		if status := run(t.Context(), con, strings.Fields(args)); status != 2 || !strings.Contains(stderr.String(), "no space left") {
			t.Errorf("robots %s: got status %d and %q", args, status, &stderr)
		}
	}
}

func TestColour(t *testing.T) {
	for args, want := range map[string]string{
		"check -agent Bot -file - /":       "\x1b[31mdisallowed\x1b[0m /",
		"audit -":                          "\x1b[31mblocked    \x1b[0m Googlebot",
		"check -agent Bot -file - -json /": `"verdict":"disallowed"`,
	} {
		var stdout strings.Builder
		run(t.Context(), &console{stdin: strings.NewReader("User-agent: *\nDisallow: /"), stdout: &stdout, stderr: io.Discard, colour: true}, strings.Fields(args))
		if !strings.Contains(stdout.String(), want) {
			t.Errorf("robots %s: got %q, want %q in it", args, &stdout, want)
		}
	}
}

func TestProgressGivesWayToOutput(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var screen strings.Builder
		p := newProgress(&console{stdout: &screen, stderr: &screen, progress: true})
		p.update(1)
		time.Sleep(progressInterval)
		p.update(2)
		io.WriteString(p, "verdict")
		if want := "\r2 URLs checked\r\x1b[Kverdict"; screen.String() != want {
			t.Errorf("got %q, want %q", &screen, want)
		}
	})
}
