//go:build unix

package main

// The shell scripts in the manual are run as they stand, with this test binary
// as robots.

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
)

func TestAsRobots(t *testing.T) {
	if os.Getenv("ROBOTS_TEST_BINARY") == "" {
		t.Skip("runs only as the robots of a script")
	}
	os.Exit(run(t.Context(), systemConsole(), flag.Args()))
}

// manualScript returns the sh block of a page that has the given text.
func manualScript(t *testing.T, page, text string) string {
	t.Helper()
	markdown, err := os.ReadFile(filepath.Join("..", "..", "docs", page))
	if err != nil {
		t.Fatal(err)
	}
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(string(markdown), -1) {
		if strings.Contains(block[1], text) {
			return block[1]
		}
	}
	t.Fatalf("%s has no script with %q", page, text)
	return ""
}

// runScript runs a script in dir, with standard error in its Stdout.
func runScript(t *testing.T, dir, script string) result {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	bin := t.TempDir()
	const robots = "#!/bin/sh\nexec \"$ROBOTS_TEST_BINARY\" '-test.run=^TestAsRobots$' -- \"$@\"\n"
	if err := os.WriteFile(filepath.Join(bin, "robots"), []byte(robots), 0o700); err != nil {
		t.Fatal(err)
	}
	sh := exec.CommandContext(t.Context(), "sh", "-c", script)
	sh.Dir = dir
	// Git's own variables, which a hook sets, would point it at another repository.
	sh.Env = []string{
		"PATH=" + bin + ":" + os.Getenv("PATH"), "HOME=" + bin, "TMPDIR=" + bin,
		"ROBOTS_TEST_BINARY=" + self, "GORACE=atexit_sleep_ms=0", "GOCOVERDIR=" + bin,
	}
	output, err := sh.CombinedOutput()
	if sh.ProcessState == nil {
		t.Fatal(err)
	}
	return result{Status: sh.ProcessState.ExitCode(), Stdout: string(output)}
}

func TestManualCIStep(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip(err)
	}
	step, dir := manualScript(t, "lint.md", "robots lint -strict"), t.TempDir()
	// As in CI, the checkout has a branch and not origin/main.
	const old = "User-agent: *\nDisallow: /cart/\nDisallow: /account/\n"
	setUp := runScript(t, dir, `set -e
		git init -q origin; cd origin; git checkout -q -b main
		mkdir public; printf '`+old+`' > public/robots.txt
		git add .; git -c user.name=test -c user.email=test@example.com commit -q -m Start; git branch edit
		git clone -q --single-branch -b edit . ../checkout`)
	if setUp.Status != 0 {
		t.Fatal(setUp.Stdout)
	}
	checkout := filepath.Join(dir, "checkout")
	for _, test := range []struct {
		file   string
		status int
		prints string
	}{
		{old, 0, "/account/"},
		{old + "Disallow: /search\n", 0, "now blocked: /search"},
		{old + "Disallow: /\n", 1, "[blocks-everything]"},
		{old + "Disallow: /prod\n", 1, "now blocked: /prod"},
		{old + "Allow: /cart/*\n", 1, "[overridden]"},
		{"User-agent: *\nDisallow: /cart/\n", 1, "now allowed: /account/"},
	} {
		if err := os.WriteFile(filepath.Join(checkout, "public", "robots.txt"), []byte(test.file), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := runScript(t, checkout, step); got.Status != test.status || !strings.Contains(got.Stdout, test.prints) {
			t.Errorf("%q: got %+v, want status %d and %q", test.file, got, test.status, test.prints)
		}
	}
}

func TestManualConformsCheck(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts a process for each case")
	}
	got := runScript(t, t.TempDir(), manualScript(t, "conformance.md", "robots check"))
	if got.Status != 0 || strings.Count(got.Stdout, "FAIL ") != 4 || strings.Count(got.Stdout, "FAIL header/") != 4 || strings.Contains(got.Stdout, "(recommended") {
		t.Errorf("got %+v, want only four choices of agent to fail", got)
	}
}

func TestManualGuardsADeploy(t *testing.T) {
	guard := manualScript(t, "command-line.md", "set -e")
	const shop = "User-agent: *\nDisallow: /cart/\n"
	banned := func(file string) string { return robotsCommand(t, file, "edit", "-", "-block", "training").Stdout }
	for file, status := range map[string]int{shop: 1, banned(shop): 0, banned(shop + "Disallow: /prod\n"): 1} {
		dir := t.TempDir()
		if err := os.CopyFS(dir, fstest.MapFS{"public/robots.txt": {Data: []byte(file)}}); err != nil {
			t.Fatal(err)
		}
		if got := runScript(t, dir, guard); got.Status != status {
			t.Errorf("%q: got %+v, want status %d", file, got, status)
		}
	}
}

func TestManualRecipes(t *testing.T) {
	for text, check := range map[string]string{
		"wp-admin":        "robots check -agent Googlebot -file robots.txt /wp-admin/admin-ajax.php; robots audit robots.txt -blocked search /wp-admin/",
		"-param color":    "robots audit robots.txt -allowed search; robots audit robots.txt -blocked search /cart/ '/hats?page=2&sort=price'",
		"-block training": "robots lint robots.txt",
		"-allow Googlebot": "robots check -agent Googlebot -file robots.txt /a; robots audit robots.txt -blocked training,ads; " +
			"robots check -agent Bingbot,APIs-Google,YandexAdditional,MyBot -file robots.txt -want disallowed /a",
	} {
		if got := runScript(t, t.TempDir(), "set -e\n"+manualScript(t, "command-line.md", text)+check); got.Status != 0 {
			t.Errorf("%s: got %+v", text, got)
		}
	}
}
