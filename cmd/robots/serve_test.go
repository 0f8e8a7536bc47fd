package main

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/robots/robots/cmd/robots/internal/web"
)

// startServe runs the command until the test ends, and returns the address that it prints.
func startServe(t *testing.T, stdin string, args ...string) string {
	t.Helper()
	ctx, stop := context.WithCancel(t.Context())
	output, stdout := io.Pipe()
	status := make(chan int)
	go func() {
		code := run(ctx, &console{stdin: strings.NewReader(stdin), stdout: stdout, stderr: t.Output()}, append([]string{"serve"}, args...))
		stdout.Close()
		status <- code
	}()
	t.Cleanup(func() {
		if stop(); <-status != 0 {
			t.Error("serve did not exit 0")
		}
	})
	line, err := bufio.NewReader(output).ReadString('\n')
	if err != nil || !strings.HasPrefix(line, "http://127.0.0.1:") {
		t.Fatalf("the first line is %q, %v", line, err)
	}
	return strings.TrimSpace(line)
}

func openedText(t *testing.T, address string) string {
	t.Helper()
	var answer struct{ Key, Text string }
	for _, path := range []string{"open", "served"} {
		req, _ := http.NewRequest(http.MethodPost, address+path, strings.NewReader("{}"))
		req.Header.Set("Robots-Key", answer.Key)
		resp, err := http.DefaultClient.Do(req)
		if err != nil {
			t.Fatal(err)
		}
		defer resp.Body.Close()
		if err := json.NewDecoder(resp.Body).Decode(&answer); err != nil {
			t.Fatal(err)
		}
	}
	return answer.Text
}

func TestServeOpensAWholeFile(t *testing.T) {
	large := strings.Repeat("#\n", web.MaxFileSize/2)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, large) }))
	defer site.Close()
	for arg, want := range map[string]string{"-": large, site.URL: large, lintSite(t, 404, ""): ""} {
		if got := openedText(t, startServe(t, large, "-addr", ":0", arg)); got != want {
			t.Errorf("%s: got %d bytes, want %d", arg, len(got), len(want))
		}
	}
}

func TestServeMovesOffATakenPort(t *testing.T) {
	if taken, err := net.Listen("tcp", usualAddress); err == nil {
		defer taken.Close()
	}
	if address := startServe(t, ""); strings.Contains(address, usualAddress) || openedText(t, address) != string(web.Example.Body) {
		t.Errorf("%s does not show the example on a port of its own", address)
	}
}

func TestServeCalls(t *testing.T) {
	for _, call := range []lintCall{
		{"", "serve -addr 0.0.0.0:0", 2, "must be a loopback address"},
		{"", "serve -addr 8080", 2, "a host and a port"},
		{"", "serve -addr :0 a b", 2, "one file or URL"},
		{"", "serve -addr :0 " + lintSite(t, 200, "") + "/shop/", 2, "the site's URL with no path"},
		{"", "serve -addr :0 missing.txt", 2, "no such file"},
		{"", "serve -addr :0 " + lintSite(t, 503, ""), 2, "status 503"},
		{strings.Repeat("#", web.MaxFileSize+1), "serve -addr :0 -", 2, "stdin: the file has more than 2000 KiB"},
	} {
		call.test(t)
	}
}
