// Crawl is a small crawler to copy. A bounded pool of workers starts from a site's
// sitemaps, obeys robots.txt, noindex and nofollow, and retries when told to. It
// crawls a site that it serves itself on loopback, so it runs offline:
//
//	go run ./examples/crawl
//
// With a folder it can be stopped and run again. It then goes on where it left off,
// with the robots.txt that it had, and after the delay or pause that was running:
//
//	go run ./examples/crawl -dir state -for 500ms
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/url"
	"time"

	"github.com/robots/robots/page"
	"github.com/robots/robots/polite"
)

const workers, maxPages, maxTries = 4, 10_000, 3

// crawl visits the pages on start's host that its sitemaps and links lead to.
func crawl(ctx context.Context, transport *polite.Transport, pages *frontier, start *url.URL, log *log.Logger) {
	// Sitemaps needs robots.txt, and reports the error if these tries fail to get it.
	_ = retry(ctx, func() error { return transport.Check(ctx, start) })
	for entry, err := range transport.Sitemaps(ctx, start) {
		if err != nil {
			log.Printf("skipped  %v", err)
			continue
		}
		pages.add(entry.URL)
		if pages.isFull() {
			break
		}
	}
	// Only this goroutine touches the frontier, so workers send it what to do.
	results := make(chan func())
	for busy := 0; len(pages.queue) > 0 || busy > 0; busy-- {
		for ; len(pages.queue) > 0 && busy < workers; busy++ {
			go func(u *url.URL) {
				links := visit(ctx, transport, u, log)
				results <- func() { pages.finish(u, links) }
			}(pages.next())
		}
		if finish := <-results; ctx.Err() == nil {
			finish()
		} else {
			pages.queue = nil // What is left is in the journal, for the next run.
		}
	}
}

// visit indexes the page at u if it may, and returns the links that it may follow.
func visit(ctx context.Context, transport *polite.Transport, u *url.URL, log *log.Logger) []string {
	var resp *http.Response
	var body []byte
	var uses page.Uses
	err := retry(ctx, func() (err error) {
		if resp, body, err = get(ctx, transport, u); err == nil {
			uses, err = transport.Uses(ctx, resp, body)
		}
		return err
	})
	switch {
	case err != nil:
		log.Printf("skipped  %q: %v", u.RequestURI(), err)
	case uses.Index.Allowed:
		log.Printf("indexed  %q", resp.Request.URL.RequestURI()) // Store the page here.
	default:
		log.Printf("noindex  %q: %v", resp.Request.URL.RequestURI(), uses.Index.Reasons)
	}
	if !uses.Follow.Allowed {
		return nil
	}
	return linksIn(body, resp.Request.URL)
}

// get waits for the site's turn, and fetches u. The transport's Timeout bounds the request.
func get(ctx context.Context, transport *polite.Transport, u *url.URL) (*http.Response, []byte, error) {
	if err := transport.Wait(ctx, u); err != nil {
		return nil, nil, err
	}
	resp, err := (&http.Client{Transport: transport}).Do((&http.Request{URL: u}).WithContext(ctx))
	if err != nil {
		return nil, nil, err
	}
	defer resp.Body.Close()
	if status := resp.StatusCode; status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable {
		// The transport has paused the host, and knows until when.
		return nil, nil, &polite.Error{Kind: polite.ErrTooSoon, RetryAt: transport.Peek(u).Turn}
	} else if status != http.StatusOK {
		return nil, nil, fmt.Errorf("status %d", status)
	}
	body, err := io.ReadAll(io.LimitReader(resp.Body, page.MaxSize))
	return resp, body, err
}

// retry calls do again at the time that the transport's refusal names.
func retry(ctx context.Context, do func() error) error {
	for try := 1; ; try++ {
		err := do()
		refusal, ok := errors.AsType[*polite.Error](err)
		if !ok || refusal.RetryAt.IsZero() || try == maxTries {
			return err
		}
		select {
		case <-time.After(time.Until(refusal.RetryAt)):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
