package main

// This file has the command's flags, and the sites that it crawls.

import (
	"context"
	"flag"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"time"

	"github.com/robots/robots/polite"
	"github.com/robots/robots/polite/dirstore"
)

func main() {
	dir := flag.String("dir", "", "the `folder` to resume from")
	limit := flag.Duration("for", time.Hour, "how long to crawl")
	flag.Parse()
	ctx, cancel := context.WithTimeout(context.Background(), *limit)
	defer cancel()

	// The server's port changes with each run, so it is reached by names that do not.
	server := httptest.NewServer(site())
	defer server.Close()
	base := &http.Transport{DialContext: func(ctx context.Context, network, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, server.Listener.Addr().String())
	}}
	if err := run(ctx, base, *dir, log.New(os.Stdout, "", log.Ltime|log.Lmicroseconds)); err != nil {
		log.Fatal(err)
	}
}

// run crawls the sites, and resumes from dir unless that is empty.
func run(ctx context.Context, base http.RoundTripper, dir string, log *log.Logger) error {
	transport := &polite.Transport{Agent: "ExampleBot", Base: base, Timeout: 30 * time.Second}
	pages := &frontier{queue: &polite.Queue{Transport: transport}, hosts: hosts, tries: map[string]int{}, journal: io.Discard}
	if dir != "" {
		store, err := dirstore.Open(dir)
		if err != nil {
			return err
		}
		transport.Store = store
		journal, err := os.OpenFile(filepath.Join(dir, "frontier"), os.O_RDWR|os.O_CREATE, 0o600)
		if err != nil {
			return err
		}
		defer journal.Close()
		if err := pages.resume(journal); err != nil {
			return err
		}
	}
	for _, host := range hosts {
		pages.add("http://" + host + "/")
	}
	if err := crawl(ctx, pages, log); ctx.Err() == nil && err != nil {
		return err
	}
	return pages.err
}

// Both hosts serve the same files.
var hosts = []string{"books.example", "comics.example"}

var files = map[string]string{
	"/robots.txt": `User-agent: *
Crawl-delay: 0.1
Disallow: /admin/
Allow: /admin/help
Disallow: /*?sort=
Sitemap: /sitemap.xml
`,
	"/sitemap.xml": `<urlset><url><loc>/books/1</loc></url><url><loc>/unlinked</loc></url></urlset>`,

	"/":           `<a href="/books/">Books</a> <a href="/guests">Guests</a> <a href="/admin/">Admin</a> <a href="/account">Account</a>`,
	"/books/":     `<html><meta name="robots" content="noindex"> <a href="1">1</a> <a href="2">2</a> <a href="?sort=price">By price</a>`,
	"/books/1":    `<a href="/admin/help#contact">Help</a> <a href="/advert" rel="sponsored nofollow">Buy</a>`,
	"/books/2":    `<a href="1">1</a> <a href="https://example.com/">Elsewhere</a>`,
	"/guests":     `<html><meta name="robots" content="nofollow"> <a href="/spam">Spam</a>`,
	"/admin/help": `<a href="/">Home</a>`,
	"/unlinked":   `<p>Only the sitemap leads here.`,
}

func site() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/account", http.RedirectHandler("/admin/", http.StatusFound))
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		if text, ok := files[r.URL.Path]; ok {
			io.WriteString(w, text)
		} else {
			http.NotFound(w, r)
		}
	})
	return mux
}
