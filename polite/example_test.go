package polite_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"time"

	"golang.org/x/net/publicsuffix"

	"github.com/robots/robots/polite"
)

func exampleSite() *httptest.Server {
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/robots.txt" {
			io.WriteString(w, "User-agent: *\nDisallow: /admin/\nCrawl-delay: 3600\nSitemap: https://example.com/map.xml\n")
		}
	}))
}

func Example() {
	server := exampleSite()
	defer server.Close()

	client := &http.Client{Transport: &polite.Transport{Agent: "ExampleBot"}}

	for _, path := range []string{"/", "/admin/", "/news"} {
		resp, err := client.Get(server.URL + path)
		refusal, _ := errors.AsType[*polite.Error](err)
		switch {
		case errors.Is(err, polite.ErrDisallowed):
			fmt.Println(path, "dropped:", refusal.Decision.Rule)
		case errors.Is(err, polite.ErrTooSoon), errors.Is(err, polite.ErrUnreachable):
			fmt.Println(path, "put off for", time.Until(refusal.RetryAt).Round(time.Hour))
		case err != nil:
			fmt.Println(path, "failed:", err)
		default:
			fmt.Println(path, resp.Status)
			resp.Body.Close()
		}
	}
	// Output:
	// / 200 OK
	// /admin/ dropped: Disallow: /admin/
	// /news put off for 1h0m0s
}

// PaceKey gives all the subdomains of a domain one pace.
func ExampleTransport_subdomains() {
	transport := &polite.Transport{
		Agent:    "ExampleBot",
		MinDelay: 10 * time.Second,
		PaceKey: func(u *url.URL) string {
			domain, _ := publicsuffix.EffectiveTLDPlusOne(u.Hostname())
			return domain // After an error this is "", and the host is paced on its own.
		},
		MaxWait: -1,        // Refuse instead of sleeping, so that the pace shows.
		Base:    fakeWeb{}, // Leave this out to use the network.
	}
	client := &http.Client{Transport: transport}

	for _, host := range []string{"ann.blogs.example", "bob.blogs.example", "news.example"} {
		resp, err := client.Get("https://" + host + "/")
		if err != nil {
			fmt.Println(host, "too soon:", errors.Is(err, polite.ErrTooSoon))
			continue
		}
		fmt.Println(host, resp.Status)
		resp.Body.Close()
	}
	// Output:
	// ann.blogs.example 200 OK
	// bob.blogs.example too soon: true
	// news.example 200 OK
}

func ExampleTransport_Site() {
	server := exampleSite()
	defer server.Close()
	page, err := url.Parse(server.URL + "/news")
	if err != nil {
		log.Fatal(err)
	}

	transport := &polite.Transport{Agent: "ExampleBot"}
	site, err := transport.Site(context.Background(), page)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(site.Status, site.Delay, site.Sitemaps)
	// Output: 200 1h0m0s [https://example.com/map.xml]
}

func ExampleReadResponse() {
	server := exampleSite()
	defer server.Close()

	resp, err := http.Get(server.URL + "/robots.txt")
	if err != nil {
		log.Fatal(err) // unreachable: crawl nothing
	}
	file, expires, err := polite.ReadResponse(resp)
	if err != nil {
		log.Fatal(err) // likewise
	}
	fmt.Println(file.Group("ExampleBot").Allowed("/admin/"), time.Until(expires).Round(time.Hour))
	// Output: false 24h0m0s
}
