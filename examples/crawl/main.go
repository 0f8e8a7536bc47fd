// Crawl is a small concurrent crawler that obeys robots.txt. It crawls a site
// that it serves itself on loopback, so it runs offline:
//
//	go run ./examples/crawl
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"sync"
	"time"

	"golang.org/x/net/html"

	"github.com/robots/robots/polite"
)

const maxPageSize = 2 << 20

func main() {
	server := httptest.NewServer(site())
	defer server.Close()
	start, err := url.Parse(server.URL + "/")
	if err != nil {
		log.Fatal(err)
	}
	crawl(context.Background(), start, os.Stdout)
}

type crawler struct {
	transport *polite.Transport
	client    *http.Client
	log       *log.Logger
	pages     sync.WaitGroup

	mu   sync.Mutex
	seen map[string]bool
}

// crawl visits every allowed page on start's host that links lead to.
func crawl(ctx context.Context, start *url.URL, out io.Writer) {
	transport := &polite.Transport{Agent: "ExampleBot"}
	c := &crawler{
		transport: transport,
		client:    &http.Client{Transport: transport, Timeout: 10 * time.Second},
		log:       log.New(out, "", log.Ltime|log.Lmicroseconds),
		seen:      map[string]bool{},
	}
	c.add(ctx, start)
	c.pages.Wait()
}

// add starts a visit to u, unless there has been one.
func (c *crawler) add(ctx context.Context, u *url.URL) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.seen[u.String()] {
		c.seen[u.String()] = true
		c.pages.Go(func() { c.visit(ctx, u) })
	}
}

func (c *crawler) visit(ctx context.Context, u *url.URL) {
	links, err := c.fetch(ctx, u)
	refusal, _ := errors.AsType[*polite.Error](err)
	switch {
	case err == nil:
		c.log.Printf("fetched  %q", u.RequestURI())
	case refusal != nil && refusal.Decision.Rule.Line > 0:
		c.log.Printf("skipped  %q by %q", u.RequestURI(), refusal.Decision.Rule)
	default:
		// A long-running crawler would try again at refusal.RetryAt, where that is set.
		c.log.Printf("failed   %v", err)
	}
	for _, link := range links {
		// The transport guards redirects, but where links may lead is up to the crawler.
		if link.Host == u.Host {
			c.add(ctx, link)
		}
	}
}

// fetch returns the links on the page at u.
func (c *crawler) fetch(ctx context.Context, u *url.URL) ([]*url.URL, error) {
	// Waiting first keeps the queue from counting against the client's Timeout.
	if err := c.transport.Wait(ctx, u); err != nil {
		return nil, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return nil, err
	}
	resp, err := c.client.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%q: status %d", u.RequestURI(), resp.StatusCode)
	}
	page, err := html.Parse(io.LimitReader(resp.Body, maxPageSize))
	if err != nil {
		return nil, err
	}
	return linksIn(page, resp.Request.URL), nil
}

func linksIn(page *html.Node, base *url.URL) []*url.URL {
	var links []*url.URL
	for node := range page.Descendants() {
		for _, attr := range node.Attr {
			if node.Data != "a" || attr.Key != "href" {
				continue
			}
			if link, err := base.Parse(attr.Val); err == nil {
				link.Fragment = ""
				links = append(links, link)
			}
		}
	}
	return links
}
