package sitemap_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"time"

	"github.com/robots/robots/sitemap"
)

func ExampleRead() {
	body := strings.NewReader(`<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
  <url><loc>https://example.com/tides</loc><lastmod>2026-12-01</lastmod></url>
</urlset>`)

	for entry, err := range sitemap.Read(body) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(entry.URL, entry.LastMod.Format(time.DateOnly), entry.IsSitemap)
	}
	// Output: https://example.com/tides 2026-12-01 false
}

func ExampleWalker() {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/index.xml" {
			io.WriteString(w, `<sitemapindex><sitemap><loc>/old.xml</loc><lastmod>2020</lastmod></sitemap><sitemap><loc>/new.xml</loc></sitemap></sitemapindex>`)
		} else {
			io.WriteString(w, "https://example.com/from"+r.URL.Path)
		}
	}))
	defer server.Close()
	ctx, lastRun := context.Background(), time.Date(2026, 12, 1, 0, 0, 0, 0, time.UTC)
	index, _ := url.Parse(server.URL + "/index.xml")

	walker := sitemap.Walker{Skip: func(child sitemap.Entry) bool {
		return !child.LastMod.IsZero() && child.LastMod.Before(lastRun)
	}}
	for entry, err := range walker.Walk(ctx, index) {
		fmt.Println(entry.URL, err)
	}
	// Output: https://example.com/from/new.xml <nil>
}
