package main

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestCrawl(t *testing.T) {
	var mu sync.Mutex
	var served []string
	handler := site()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		served = append(served, r.RequestURI)
		handler.ServeHTTP(w, r)
	}))
	start, err := url.Parse(server.URL + "/")
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	crawl(t.Context(), start, &out)
	server.Close()

	slices.Sort(served)
	want := []string{"/", "/about", "/account", "/admin/help", "/books/", "/books/1", "/books/2", "/robots.txt"}
	if diff := cmp.Diff(want, served); diff != "" {
		t.Errorf("requests served (-want +got):\n%s", diff)
	}
	for _, line := range []string{
		`fetched  "/admin/help"`,
		`skipped  "/admin/" by "Disallow: /admin/"`,
		`skipped  "/account" by "Disallow: /admin/"`,
		`skipped  "/books/?sort=price" by "Disallow: /*?sort="`,
	} {
		if !strings.Contains(out.String(), line) {
			t.Errorf("the output lacks %s:\n%s", line, &out)
		}
	}
}
