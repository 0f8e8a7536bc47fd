package main

// The tools for owners share one model of a file, so they must give the same
// answers, and those must be the library's.

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/robots/robots"
	"github.com/robots/robots/cmd/robots/internal/web"
	"github.com/robots/robots/internal/agent"
)

func jsonValues[T any](t *testing.T, text string) (values []T) {
	t.Helper()
	for decoder := json.NewDecoder(strings.NewReader(text)); decoder.More(); {
		var value T
		if err := decoder.Decode(&value); err != nil {
			t.Fatal(err, text)
		}
		values = append(values, value)
	}
	return values
}

// Each of these returns the paths that every name may not fetch, as one tool has it.
type blockedPaths map[string][]string

func blockedByAudit(t *testing.T, path string, paths []string) blockedPaths {
	blocked := blockedPaths{}
	got := robotsCommand(t, "", append([]string{"audit", "-json", path}, paths...)...)
	for _, e := range jsonValues[struct {
		Agent    string
		Verdicts []checkResult
	}](t, got.Stdout) {
		blocked[e.Agent] = nil
		for _, v := range e.Verdicts {
			if !v.Allowed {
				blocked[e.Agent] = append(blocked[e.Agent], v.URL)
			}
		}
	}
	return blocked
}

func blockedByDiff(t *testing.T, path string, paths []string) blockedPaths {
	blocked := blockedPaths{}
	got := robotsCommand(t, "URL\n"+strings.Join(paths, "\n"), "diff", "-json", "-urls", "-", checkFile(t, ""), path)
	for _, line := range jsonValues[struct {
		Kind         string
		Agents, Lost []string
	}](t, got.Stdout) {
		for _, name := range line.Agents {
			if line.Kind == "urls" {
				blocked[name] = line.Lost
			}
		}
	}
	return blocked
}

func blockedByTester(t *testing.T, body []byte, paths []string) blockedPaths {
	handler, err := web.NewHandler(web.Source{Body: body})
	if err != nil {
		t.Fatal(err)
	}
	post := func(path, key string, question []byte) string {
		w, req := httptest.NewRecorder(), httptest.NewRequest("POST", "http://localhost"+path, bytes.NewReader(question))
		req.Header.Set("Robots-Key", key)
		handler.ServeHTTP(w, req)
		return w.Body.String()
	}
	key := jsonValues[struct{ Key string }](t, post("/open", "", nil))[0].Key
	served := jsonValues[struct{ Text, Mark string }](t, post("/served", key, []byte("{}")))[0]
	question, _ := json.Marshal(map[string]string{"file": served.Mark + served.Text, "urls": "URL\n" + strings.Join(paths, "\n")})
	blocked := blockedPaths{}
	for _, row := range jsonValues[struct {
		Rows []struct {
			Agents []string
			Cells  []struct{ Verdict string }
		}
	}](t, post("/grid", key, question))[0].Rows {
		for _, name := range row.Agents {
			blocked[name] = nil
			for i, cell := range row.Cells {
				if cell.Verdict == "blocked" {
					blocked[name] = append(blocked[name], paths[i])
				}
			}
		}
	}
	return blocked
}

// samplePaths returns the home page, and paths that some of a file's rules match.
func samplePaths(file *robots.File) []string {
	paths := []string{"/", "/no-rule-names-this"}
	for _, name := range slices.Concat([]string{"*"}, file.Agents()[:min(3, len(file.Agents()))]) {
		for rule := range file.Group(name).Rules() {
			path := strings.NewReplacer("*", "x", "$", "").Replace(rule.Pattern)
			if plainWord.MatchString(path) && path[0] == '/' && !strings.Contains(path, ",") && !strings.HasPrefix(path, "//") && !slices.Contains(paths, path) && len(paths) < 8 {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

func testAgreement(t *testing.T, path string) (names int) {
	body, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	file, _ := robots.Parse(bytes.NewReader(body))
	paths := samplePaths(file)
	byAudit, byDiff, byTester := blockedByAudit(t, path, paths), blockedByDiff(t, path, paths), blockedByTester(t, body, paths)
	for name, want := range byAudit {
		// The tester lists only the first of the names that are not known.
		if got, isListed := byTester[name]; isListed && !slices.Equal(got, want) || !isListed && len(byAudit) < 100 {
			t.Errorf("%s, %q: the tester blocks %q, and audit %q", path, name, got, want)
		}
		if got := byDiff[name]; !slices.Equal(got, want) {
			t.Errorf("%s, %q: diff blocks %q, and audit %q", path, name, got, want)
		}
	}
	// Check takes a list of well-formed names only, and JSON has changed those that are not UTF-8.
	var list []string
	for name := range byAudit {
		if name != "*" && agent.Check(name) == nil && !agent.IsHeader(name) && !strings.ContainsAny(name, ", ;|\uFFFD") {
			list = append(list, name)
		}
	}
	got := robotsCommand(t, "", append([]string{"check", "-json", "-file", path, "-agent", strings.Join(list, ",")}, paths...)...)
	verdicts := jsonValues[checkResult](t, got.Stdout)
	if len(verdicts) != len(list)*len(paths) {
		t.Fatalf("%s: check gave %d verdicts for %d names: %s", path, len(verdicts), len(list), got.Stderr)
	}
	for i, v := range verdicts {
		if name := list[i%len(list)]; v.Allowed == slices.Contains(byAudit[name], v.URL) {
			t.Errorf("%s, %q: check says %s for %s, and audit blocks %q", path, name, v.Outcome, v.URL, byAudit[name])
		}
	}
	return len(byAudit)
}

func TestToolsAgree(t *testing.T) {
	path := checkFile(t, "User-agent: FooBot/1.0, BarBot\nDisallow: /a\n\nUser-agent: Googlebot\nUser-agent: *\nDisallow: /b\n")
	testAgreement(t, path)
	if got := fmt.Sprint(blockedByAudit(t, path, []string{"/a", "/b"})["BarBot"]); got != "[/a]" {
		t.Errorf("audit blocks %s for BarBot", got)
	}
}

func TestToolsAgreeOnRealFiles(t *testing.T) {
	shared := os.Getenv("ROBOTS_SHARED")
	if shared == "" || testing.Short() {
		t.Skip("ROBOTS_SHARED is not set, or the tests are to be short")
	}
	paths, _ := filepath.Glob(filepath.Join(shared, "corpus", "files", "*"))
	names := 0
	for _, path := range paths {
		names += testAgreement(t, path)
	}
	if t.Logf("%d names in %d files", names, len(paths)); names == 0 {
		t.Fail()
	}
}
