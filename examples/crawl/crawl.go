// Crawl is a small crawler to copy. It starts from the sitemaps of several sites, obeys
// robots.txt, noindex and nofollow, and leaves waiting and retrying to a polite.Queue.
// It crawls sites that it serves itself on loopback, so it runs offline:
//
//	go run ./examples/crawl
//
// With -dir it can be stopped and run again. It then continues where it left off, reuses
// the robots.txt files that it had, and waits out any delay or pause:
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

	"github.com/robots/robots/page"
	"github.com/robots/robots/polite"
)

// crawl visits the pages in the frontier, and those that their sitemaps and links lead to.
func crawl(ctx context.Context, pages *frontier, log *log.Logger) error {
	return pages.queue.Run(ctx, func(u *url.URL, resp *http.Response, err error) {
		if err == nil {
			err = visit(ctx, pages, u, resp, log)
		}
		isFinished := isFinal(u, err, log)
		// By now the site's robots.txt has been fetched, with retries if it needed them.
		if u.RequestURI() == "/" {
			for entry, err := range pages.queue.Transport.Sitemaps(ctx, u) {
				if isFinished = isFinal(u, err, log) && isFinished; err == nil && !pages.add(entry.URL) {
					break
				}
			}
		}
		if isFinished {
			pages.finish(u)
		}
	})
}

// isFinal logs a failure, and reports whether the outcome is final. After a failure that
// may be temporary, the page stays in the journal for the next run.
func isFinal(u *url.URL, err error, log *log.Logger) bool {
	if err != nil {
		log.Printf("skipped  %q: %v", u, err)
	}
	return err == nil || errors.Is(err, polite.ErrDisallowed)
}

// visit indexes a page if it may, and adds the links that it may follow.
func visit(ctx context.Context, pages *frontier, u *url.URL, resp *http.Response, log *log.Logger) error {
	if resp.StatusCode == http.StatusNotFound || resp.StatusCode == http.StatusGone {
		return nil
	} else if resp.StatusCode != http.StatusOK {
		return fmt.Errorf("status %d", resp.StatusCode)
	}
	body, err := io.ReadAll(io.LimitReader(resp.Body, page.MaxSize+1)) // One more byte shows that the page is cut.
	if err != nil {
		pages.retry(u) // The queue cannot retry what it has already reported.
		return err
	}
	uses, err := pages.queue.Transport.Uses(ctx, resp, body)
	if err != nil {
		return err
	}
	if uses.Index.Allowed {
		log.Printf("indexed  %q", resp.Request.URL) // Store the page here.
	} else {
		log.Printf("noindex  %q: %v", resp.Request.URL, uses.Index.Reasons)
	}
	if uses.Follow.Allowed {
		for _, link := range linksIn(body, resp.Request.URL) {
			pages.add(link)
		}
	}
	return nil
}
