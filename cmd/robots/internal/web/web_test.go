package web

import (
	"bytes"
	"encoding/json"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
)

// A client asks a handler as the page does.
type client struct {
	t       testing.TB
	handler http.Handler
	opening opening
	served  editable
}

func newClient(t testing.TB, source Source) *client {
	t.Helper()
	handler, err := NewHandler(source)
	if err != nil {
		t.Fatal(err)
	}
	c := &client{t: t, handler: handler}
	c.opening = ask[opening](c, "/open", draft{})
	c.served = ask[editable](c, "/served", servedQuestion{})
	return c
}

func (c *client) post(path, contentType string, body io.Reader) *httptest.ResponseRecorder {
	req := httptest.NewRequest(http.MethodPost, "http://localhost"+path, body)
	req.Header.Set("Robots-Key", c.opening.Key)
	req.Header.Set("Content-Type", contentType)
	w := httptest.NewRecorder()
	c.handler.ServeHTTP(w, req)
	return w
}

func send[Question any](c *client, path string, question Question) *httptest.ResponseRecorder {
	body, err := json.Marshal(question)
	if err != nil {
		c.t.Fatal(err)
	}
	return c.post(path, "application/json", bytes.NewReader(body))
}

func decode[Answer any](t testing.TB, w *httptest.ResponseRecorder) (answer Answer) {
	t.Helper()
	if err := json.Unmarshal(w.Body.Bytes(), &answer); err != nil {
		t.Fatalf("status %d: %s", w.Code, w.Body)
	}
	return answer
}

func ask[Answer, Question any](c *client, path string, question Question) Answer {
	c.t.Helper()
	return decode[Answer](c.t, send(c, path, question))
}

func wantRefusal(t *testing.T, w *httptest.ResponseRecorder, status int, reason string) {
	t.Helper()
	if w.Code != status || !strings.Contains(w.Body.String(), reason) {
		t.Errorf("got status %d and %.200q, want %d and %q", w.Code, w.Body, status, reason)
	}
}

func TestOtherSitesAreRefused(t *testing.T) {
	c := newClient(t, Example)
	for _, test := range []struct {
		host, origin string
		status       int
	}{
		{"127.0.0.1:9309", "", 200},
		{"127.0.0.1:9309", "http://127.0.0.1:9309", 200},
		{"LOCALHOST:80", "", 200},
		{"[::1]:1", "http://[::1]:1", 200},
		{"example.com:9309", "", 403},
		{"example.com:9309", "http://example.com:9309", 403},
		{"localhost.example.com", "", 403},
		{"127.0.0.1.example.com", "", 403},
		{"192.0.2.1:9309", "", 403},
		{"", "", 403},
		{"127.0.0.1:9309", "https://example.com", 403},
		{"127.0.0.1:9309", "http://127.0.0.1:8080", 403},
		{"127.0.0.1:9309", "null", 403},
	} {
		for method, path := range map[string]string{http.MethodGet: "/", http.MethodPost: "/open"} {
			req, w := httptest.NewRequest(method, path, nil), httptest.NewRecorder()
			req.Host = test.host
			req.Header.Set("Origin", test.origin)
			c.handler.ServeHTTP(w, req)
			if policy := w.Header().Get("Content-Security-Policy"); w.Code != test.status || !strings.HasPrefix(policy, "default-src 'none';") || strings.Contains(policy, "unsafe") {
				t.Errorf("%s %+v: got status %d and policy %q", method, test, w.Code, policy)
			}
		}
	}
}

func TestPageOfAnotherFileIsRefused(t *testing.T) {
	before := newClient(t, Source{Location: "/a", Body: []byte("# 1")})
	edited, moved := newClient(t, Source{Location: "/a", Body: []byte("# 2")}), newClient(t, Source{Location: "/b", Body: []byte("# 1")})
	if edited.opening.Key != before.opening.Key || moved.opening.Key == before.opening.Key {
		t.Error("a draft's key must follow the file's location, and nothing else")
	}
	moved.opening = before.opening
	wantRefusal(t, send(moved, "/changes", draft{}), http.StatusConflict, "another file")
}

// Browsers hold drafts under these keys, so they may never change.
func TestKeysAreStable(t *testing.T) {
	if got, want := (Source{Location: "/srv/robots.txt"}).opening().Key, "260ea1663b36f5e04e41a304"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestLimits(t *testing.T) {
	full := strings.Repeat("#", MaxFileSize)
	c := newClient(t, Source{Body: []byte(full)})
	if _, err := NewHandler(Source{Body: []byte(full + "#")}); err != errFileSize {
		t.Errorf("a file past the limit: got %v", err)
	}
	for _, path := range []string{"/findings", "/fix", "/fix-all", "/grid", "/changes"} {
		if w := send(c, path, draft{full}); w.Code != http.StatusOK {
			t.Errorf("%s at the limit: %s", path, w.Body)
		}
		wantRefusal(t, send(c, path, draft{full + "#"}), http.StatusBadRequest, "more than 2000 KiB")
		wantRefusal(t, c.post(path, "", strings.NewReader("{")), http.StatusBadRequest, "JSON")
	}
	wantRefusal(t, c.post("/grid", "", endless{}), http.StatusRequestEntityTooLarge, "too much to read")
}

func TestPageIsSelfContained(t *testing.T) {
	forbidden := regexp.MustCompile(`innerHTML|insertAdjacentHTML|\beval\b|@import|(src|href)="(https?:)?//|url\(|from "[^.]`)
	names, err := fs.Glob(embedded, "page/*")
	if err != nil || len(names) == 0 {
		t.Fatal("no files", err)
	}
	for _, name := range names {
		if text, err := fs.ReadFile(embedded, name); err != nil || forbidden.Match(text) {
			t.Errorf("%s has %q, %v", name, forbidden.Find(text), err)
		}
	}
}
