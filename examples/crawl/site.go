package main

import (
	"fmt"
	"io"
	"net/http"
)

const robotsTxt = `User-agent: *
Crawl-delay: 0.1
Disallow: /admin/
Allow: /admin/help
Disallow: /*?sort=
`

// siteLinks lists the site's pages, and the links on each.
var siteLinks = map[string][]string{
	"/":           {"/books/", "/about", "/admin/", "/account"},
	"/about":      {"/", "/admin/help#contact"},
	"/books/":     {"1", "2", "?sort=price"},
	"/books/1":    {"2"},
	"/books/2":    {"1"},
	"/admin/":     {"/admin/help"},
	"/admin/help": {"/"},
}

func site() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("/robots.txt", func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, robotsTxt) })
	mux.Handle("/account", http.RedirectHandler("/admin/", http.StatusFound))
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		links, ok := siteLinks[r.URL.Path]
		if !ok {
			http.NotFound(w, r)
			return
		}
		for _, link := range links {
			fmt.Fprintf(w, "<a href=%q>link</a>\n", link)
		}
	})
	return mux
}
