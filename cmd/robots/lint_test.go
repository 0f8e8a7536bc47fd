package main

import (
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode"

	"github.com/google/go-cmp/cmp"
)

var lintUpdate = flag.Bool("update-lint", false, "rewrite the golden files of lint and diff")

// lintGolden compares a command's text and JSON output with name.golden.
func lintGolden(t *testing.T, name string, args ...string) {
	t.Helper()
	var got string
	for _, args := range [][]string{args, append(args, "-json")} {
		r := robotsCommand(t, "", args...)
		got += fmt.Sprintf("$ robots %s\n%s%sexit %d\n", strings.Join(args, " "), r.Stdout, r.Stderr, r.Status)
	}
	if strings.ContainsFunc(got, func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }) {
		t.Errorf("%s: a control character is printed raw: %q", name, got)
	}
	if *lintUpdate {
		if err := os.WriteFile(name+".golden", []byte(got), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(name + ".golden")
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(want), got); diff != "" {
		t.Errorf("%s:\n%s", name, diff)
	}
}

// lintCases enters dir, and returns the names of its files with the given ending, without that.
func lintCases(t *testing.T, dir, ending string) []string {
	t.Chdir(dir)
	names, _ := filepath.Glob("*" + ending)
	if len(names) == 0 {
		t.Fatal("no cases")
	}
	for i := range names {
		names[i] = strings.TrimSuffix(names[i], ending)
	}
	return names
}

func TestLintGolden(t *testing.T) {
	for _, name := range lintCases(t, "testdata/lint", ".txt") {
		lintGolden(t, name, "lint", name+".txt")
	}
}

// A lintCall is a command line, its exit status and a part of what it prints.
type lintCall struct {
	stdin, args string
	status      int
	prints      string // "" for nothing at all
}

func (c lintCall) test(t *testing.T) {
	t.Helper()
	r := robotsCommand(t, c.stdin, strings.Fields(c.args)...)
	output := r.Stdout + r.Stderr
	if r.Status != c.status || !strings.Contains(output, c.prints) || c.prints == "" && output != "" || strings.Contains(output, "hunter2") {
		t.Errorf("%s: got %+v, want status %d and %q", c.args, r, c.status, c.prints)
	}
}

func TestLintCalls(t *testing.T) {
	const warns = "User-agent: *\nDisallow: /css/"
	repeats := strings.Repeat("Noindex: /a\n", 2000)
	for _, call := range []lintCall{
		{warns, "lint -", 0, "stdin:2: warning: "},
		{warns, "lint - -strict", 1, "[blocks-assets]"},
		{warns, "lint -strict -ignore html,blocks-assets -", 0, ""},
		{"User-agent: *\n\nAllow: /", "lint -strict -", 0, ""},
		{"User-agent: *\n\nAllow: /", "lint -strict -enable blank-line -", 0, "fix: remove line 2"},
		{"User-agent: *\nDisallow: /", "lint -", 1, "Googlebot, Bingbot"},
		{repeats, "lint -", 1, "    and 1997 more like it, from line 4 to 2000"},
		{repeats, "lint -all -", 1, "stdin:2000: "},
		{repeats, "lint -json -", 1, `"line":2000`},
		{"", "lint -explain reopens", 0, "reopens: warning\n    A search or AI"},
		{"", "lint -explain all", 0, "shown only with -enable blank-line"},
		{"", "lint -explain html -json", 0, `{"code":"html",`},
		{"", "lint -explain reopen", 2, `did you mean "reopens"?`},
		{"", "lint -explain html -", 2, "no file"},
		{"", "lint -json -github -", 2, "choose one"},
		{"Noindex: /", "lint -ignore noindex -ignore html -", 0, ""},
		{strings.Repeat("#\n", 300_000), "lint -", 1, "stdin:256001: error"},
		{strings.Repeat("x", 1000), "lint -", 0, "x...\n"},
		{"", "lint -ignore no-index -", 2, `did you mean "noindex"?`},
		{"", "lint -ignore zzz -", 2, "-explain all"},
		{"", "lint", 2, "usage:"},
		{"", "lint - -", 2, "only once"},
		{"", "lint testdata", 2, "testdata"},
		{"", "lint example.com", 2, "example.com: no such file (a URL starts with https://)"},
		{"", "lint me:hunter2@example.com", 2, "no such file"},
		{"", "lint me@example.org:hunter2@example.com", 2, "...@example.com: no such file"},
		{"", "lint me:hunter2@example.com?" + strings.Repeat("a", 300), 2, "...@example.com"},
		{"", "lint http://me:hunter2@%zz/", 2, "malformed URL"},
		{"Noindex: /", "lint missing.txt -", 2, "[noindex]"},
	} {
		call.test(t)
	}
}

func TestLintColour(t *testing.T) {
	var out strings.Builder
	run(t.Context(), &console{stdin: strings.NewReader("Noindex: /"), stdout: &out, stderr: io.Discard, colour: true}, []string{"lint", "-"})
	if want := "stdin:1: \x1b[1;31merror\x1b[0m: "; !strings.HasPrefix(out.String(), want) {
		t.Errorf("got %q, want %q first", out.String(), want)
	}
}

func TestLintTotals(t *testing.T) {
	for src, want := range map[string]string{"": "0 errors, 0 warnings, 0 notes\n", "Noindex: /": "1 error, 0 warnings, 0 notes; "} {
		var stderr strings.Builder
		run(t.Context(), &console{stdin: strings.NewReader(src), stdout: io.Discard, stderr: &stderr, progress: true}, []string{"lint", "-"})
		if !strings.HasPrefix(stderr.String(), want) {
			t.Errorf("%q: got %q, want %q", src, &stderr, want)
		}
	}
}

func TestLintInCI(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("GITHUB_WORKSPACE", "")
	const src = "User-agent: *\nDisallow: a%0A::stop-commands::x # ##[error]\x1b\n::error::x\n"
	if err := os.WriteFile("a,b.txt", []byte(src), 0o600); err != nil {
		t.Fatal(err)
	}
	const want = `::error file=a%2Cb.txt,line=2,title=no-leading-slash::the rule never matches, as every path starts with /` +
		`%0Afix: Disallow: /a%250A::stop-commands::x # ##\x5berror]\x1b` + "\n" +
		`::warning file=a%2Cb.txt,line=3,title=unknown-line::crawlers ignore the line, as it does not start with a key and a colon` + "\n"
	if r := robotsCommand(t, "", "lint", "-github", "./a,b.txt"); r.Stdout != want || r.Status != 1 {
		t.Errorf("got %+v, want %s", r, want)
	}
	here, _ := os.Getwd()
	t.Setenv("GITHUB_WORKSPACE", filepath.Dir(here))
	if r := robotsCommand(t, "", "lint", "-github", "a,b.txt"); !strings.HasPrefix(r.Stdout, "::error file="+filepath.Base(here)+"/a%2Cb.txt,") {
		t.Errorf("from a subfolder of the workspace, got %+v", r)
	}
	if r := robotsCommand(t, src, "lint", "-github", "-"); !strings.HasPrefix(r.Stdout, "::error title=no-leading-slash::stdin:2: ") {
		t.Errorf("got %+v", r)
	}
	if r := robotsCommand(t, src, "lint", "-"); strings.Contains(r.Stdout, "  ::") || strings.Contains(r.Stdout, "##[") {
		t.Errorf("a runner would obey %s", r.Stdout)
	}
}

// lintSite serves a file at every path, with status at /robots.txt.
func lintSite(t *testing.T, status int, location string) string {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/plain")
		if r.URL.Path == "/robots.txt" {
			w.Header().Set("Location", location)
			w.WriteHeader(status)
		}
		io.WriteString(w, "User-agent: *\nDisallow: /a\n")
	}))
	t.Cleanup(site.Close)
	return site.URL
}

func TestLintURL(t *testing.T) {
	site := lintSite(t, 200, "")
	broken := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer broken.Close()
	for _, call := range []lintCall{
		{"", "lint -strict " + strings.Replace(site, "//", "//me:hunter2@", 1), 0, site + "/robots.txt: status 200, text/plain, 27 bytes read\n"},
		{"", "lint " + site + "/blog/robots.txt", 1, "they read only " + site + "/robots.txt [wrong-location]"},
		{"", "lint " + lintSite(t, 301, "/moved"), 0, "/moved; crawlers follow"},
		{"", "lint " + lintSite(t, 302, "/robots.txt"), 1, "[redirect]"},
		{"", "lint " + lintSite(t, 404, ""), 0, "may fetch everything [status]"},
		{"", "lint -json " + lintSite(t, 503, ""), 1, `"line":0,"severity":"error","code":"status"`},
		{"", "lint " + broken.URL, 2, "keeps off the site at first"},
	} {
		call.test(t)
	}
	if r := robotsCommand(t, "", "lint", "-json", site); r.Stdout != "" {
		t.Errorf("a clean site's JSON is %q", r.Stdout)
	}
}
