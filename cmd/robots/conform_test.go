package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/robots/robots"
	"github.com/robots/robots/conformance"
)

// conformAgainst returns the arguments that test this binary as a parser which
// behaves as TestConformSubject does in the given mode.
func conformAgainst(t *testing.T, mode string, flags ...string) []string {
	t.Setenv("GORACE", "atexit_sleep_ms=0")
	t.Setenv("GOCOVERDIR", t.TempDir())
	return append(append([]string{"conform"}, flags...),
		"--", os.Args[0], "-test.run=^TestConformSubject$", "--", mode, "{file}", "agent={agent}", "{url}")
}

func TestConformSubject(t *testing.T) {
	if flag.NArg() != 4 {
		t.Skip("runs only as the program that the other tests give to conform")
	}
	mode, file, agent, url := flag.Arg(0), flag.Arg(1), strings.TrimPrefix(flag.Arg(2), "agent="), flag.Arg(3)
	switch mode {
	case "library":
		robotsTxt, err := os.ReadFile(file)
		if err != nil {
			os.Exit(2)
		}
		if !robots.ParseBytes(robotsTxt).Group(agent).Allowed(url) {
			os.Exit(1)
		}
	case "allow":
		fmt.Println("ALLOWED")
	case "crash":
		fmt.Fprint(os.Stderr, "\x1b[2Jbroken\n", strings.Repeat(" ", 1<<20), "unseen")
		os.Exit(3)
	case "exception":
		fmt.Fprintln(os.Stderr, "Traceback")
		os.Exit(1)
	case "hang":
		time.Sleep(time.Minute)
	}
	os.Exit(0)
}

// Every input has to survive the file system and the command line.
func TestConformPassesTheLibrary(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts a process for each case")
	}
	temp := t.TempDir()
	args := conformAgainst(t, "library")
	t.Setenv("TMPDIR", temp)
	got := robotsCommand(t, "", args...)
	if got.Status != 0 || got.Stderr != "" || strings.Contains(got.Stdout, "FAIL") {
		t.Errorf("got %+v, want no failure", got)
	}
	required := conformance.Scores(conformance.Cases(), nil)[0].Total
	for _, want := range []string{
		"SKIP refused/nul (choice): an argument cannot hold a NUL byte\n",
		fmt.Sprintf("required    %d of %[1]d\n", required),
	} {
		if !strings.Contains(got.Stdout, want) {
			t.Errorf("no %q in\n%s", want, got.Stdout)
		}
	}
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestConformReport(t *testing.T) {
	for _, test := range []struct {
		golden, mode string
		flags        []string
		status       int
	}{
		{"wrong", "allow", []string{"-run", "^(line-end/lf|tie/allow-last|size/cut-allow)$"}, 1},
		{"only-advice", "allow", []string{"-run", "^(no-match/no-rules|ungrouped/allow)$"}, 0},
		{"only-required", "allow", []string{"-required", "-run", "^(no-match/no-rules|ungrouped/allow|header/version)$"}, 0},
		{"crash", "crash", []string{"-run", "^line-end/lf$"}, 1},
		{"exception", "exception", []string{"-run", "^line-end/(lf|crlf|line-separator)$"}, 1},
		{"time-out", "hang", []string{"-run", "^line-end/lf$", "-timeout", "50ms"}, 1},
	} {
		t.Run(test.golden, func(t *testing.T) {
			want, err := os.ReadFile(filepath.Join("testdata", "conform", test.golden+".txt"))
			if err != nil {
				t.Fatal(err)
			}
			got := robotsCommand(t, "", conformAgainst(t, test.mode, test.flags...)...)
			if diff := cmp.Diff(result{test.status, string(want), ""}, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestConformProgress(t *testing.T) {
	var stdout, stderr strings.Builder
	run(t.Context(), &console{stdout: &stdout, stderr: &stderr, progress: true}, conformAgainst(t, "allow", "-run", "^line-end/(lf|cr)$"))
	blank := "\r               \r"
	if want := "1/2 line-end/lf" + blank + "2/2 line-end/cr" + blank; stderr.String() != want {
		t.Errorf("got %q, want %q", stderr.String(), want)
	}
}

func TestConformInterruptGivesNoScore(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	var stdout, stderr strings.Builder
	if status := run(ctx, &console{stdout: &stdout, stderr: &stderr}, conformAgainst(t, "hang")); status != 2 || stdout.Len() > 0 {
		t.Errorf("status %d and output %q, want 2 and none", status, stdout.String())
	}
}

func TestConformFillsPlaceholdersOnce(t *testing.T) {
	program := conformProgram{args: []string{"-f={file}", "{agent} {url}", "{other}"}}
	got := program.argsFor("f", conformance.Case{Agent: "{url}", URL: "$(a) {file}"})
	if diff := cmp.Diff([]string{"-f=f", "{url} $(a) {file}", "{other}"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestConformExport(t *testing.T) {
	var want strings.Builder
	if err := conformance.Export(&want); err != nil {
		t.Fatal(err)
	}
	if got := robotsCommand(t, "", "conform", "-export"); got != (result{0, want.String(), ""}) {
		t.Errorf("status %d, %d bytes and %q; want the %d bytes of Export", got.Status, len(got.Stdout), got.Stderr, want.Len())
	}
}

func TestConformWrongCalls(t *testing.T) {
	const program = " -- no-such-tester {file} {agent} {url}"
	for args, want := range map[string]string{
		"":                         "no command to test",
		"-- tester {file} {agent}": "no argument of the command has {url}",
		"-export" + program:        "-export takes no command",
		"-export -run a":           "-export takes no",
		"-timeout 0" + program:     "-timeout must be more than zero",
		"-run (" + program:         "-run: error parsing regexp",
		"-run nothing!" + program:  "matches no case",
		program:                    exec.ErrNotFound.Error(),
	} {
		got := robotsCommand(t, "", strings.Fields("conform "+args)...)
		if got.Status != 2 || got.Stdout != "" || !strings.Contains(got.Stderr, want) {
			t.Errorf("conform %s: got %+v, want status 2 and %q", args, got, want)
		}
	}
}
