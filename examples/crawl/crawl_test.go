package main

import (
	"context"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
)

// A flakySite serves the example's sites in memory. It follows one of them, and fails its first request for two files.
type flakySite struct {
	mu     sync.Mutex
	served []string
	times  []time.Time
}

func (s *flakySite) RoundTrip(req *http.Request) (*http.Response, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	w := httptest.NewRecorder()
	uri := req.URL.RequestURI()
	if req.URL.Host != "books.example" {
		site().ServeHTTP(w, req)
		return w.Result(), nil
	}
	s.times = append(s.times, time.Now())
	isFirst := !slices.Contains(s.served, uri)
	if s.served = append(s.served, uri); isFirst && (uri == "/robots.txt" || uri == "/unlinked") {
		w.WriteHeader(http.StatusServiceUnavailable)
	} else {
		site().ServeHTTP(w, req)
	}
	resp := w.Result()
	resp.Request = req
	return resp, nil
}

func TestCrawl(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var base flakySite
		var out strings.Builder
		if err := run(t.Context(), &base, "", log.New(&out, "", 0)); err != nil {
			t.Fatal(err)
		}

		slices.Sort(base.served)
		want := strings.Fields("/ /.well-known/tdmrep.json /account /admin/help /books/ /books/1 /books/2 /guests /robots.txt /robots.txt /sitemap.xml /unlinked /unlinked")
		if diff := cmp.Diff(want, base.served); diff != "" {
			t.Errorf("requests served (-want +got):\n%s", diff)
		}
		for _, line := range []string{
			`indexed  "/admin/help"`, `indexed  "/unlinked"`, `indexed  "/guests"`, `noindex  "/books/"`,
			`skipped  "/admin/"`, `skipped  "/account"`, `skipped  "/books/?sort=price"`,
		} {
			for _, host := range hosts {
				if line := strings.Replace(line, "/", "http://"+host+"/", 1); !strings.Contains(out.String(), line) {
					t.Errorf("the output lacks %s:\n%s", line, &out)
				}
			}
		}
	})
}

func TestResume(t *testing.T) {
	dir := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		base := flakySite{served: []string{"/robots.txt", "/unlinked"}} // Neither fails now.
		for _, limit := range []time.Duration{650 * time.Millisecond, time.Hour} {
			ctx, cancel := context.WithTimeout(t.Context(), limit)
			defer cancel()
			if err := run(ctx, &base, dir, log.New(io.Discard, "", 0)); err != nil {
				t.Fatal(err)
			}
		}
		want := strings.Fields("/ /.well-known/tdmrep.json /.well-known/tdmrep.json /account /admin/help /books/ /books/1 /books/2 /guests /robots.txt /sitemap.xml /unlinked")
		if diff := cmp.Diff(want, slices.Sorted(slices.Values(base.served[2:]))); diff != "" {
			t.Errorf("requests served (-want +got):\n%s", diff)
		}
		for i := 2; i < len(base.times); i++ {
			if gap := base.times[i].Sub(base.times[i-1]); gap < 100*time.Millisecond {
				t.Errorf("%s came after %v", base.served[2+i], gap)
			}
		}
	})
}

func TestHalfAJournalLineNamesNoPage(t *testing.T) {
	const whole = "+http://books.example/books/1\n"
	for _, half := range []string{"+http://books.example/gue", "-http://books.example/books/1"} { // It was /books/12.
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "frontier"), []byte(whole+half), 0o600); err != nil {
			t.Fatal(err)
		}
		synctest.Test(t, func(t *testing.T) {
			var base flakySite
			for range 2 { // The second run must not find the half line made whole.
				if err := run(t.Context(), &base, dir, log.New(io.Discard, "", 0)); err != nil {
					t.Fatal(err)
				}
			}
			pages := slices.DeleteFunc(base.served, func(uri string) bool { return uri != "/gue" && uri != "/books/1" })
			if !slices.Equal(pages, []string{"/books/1"}) {
				t.Errorf("after %s, the crawler asked for %q", half, pages)
			}
		})
	}
}

// A downSite fails the pages under /books/ while it is down.
type downSite struct {
	flakySite
	isDown bool
}

func (s *downSite) RoundTrip(req *http.Request) (*http.Response, error) {
	if s.isDown && strings.HasPrefix(req.URL.Path, "/books/") {
		return nil, io.ErrUnexpectedEOF
	}
	return s.flakySite.RoundTrip(req)
}

func TestALongOutageLosesNoPage(t *testing.T) {
	dir := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		var base downSite
		for _, base.isDown = range []bool{true, false} {
			if err := run(t.Context(), &base, dir, log.New(io.Discard, "", 0)); err != nil {
				t.Fatal(err)
			}
			if slices.Contains(base.served, "/books/2") == base.isDown {
				t.Errorf("down: %t; served %q", base.isDown, base.served)
			}
		}
	})
}

func TestLinksAreBounded(t *testing.T) {
	for _, baseSize := range []int{1900, 50_000} {
		page := `<base href="/` + strings.Repeat("a", baseSize) + `/">` + strings.Repeat("<a href=b>", 5000)
		if size := len(strings.Join(linksIn([]byte(page), &url.URL{Scheme: "http", Host: "a.example"}), "")); size > 4e6 {
			t.Errorf("a base of %d bytes makes %d bytes of links", baseSize, size)
		}
	}
}
