package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net/url"
	"os"
	"slices"
	"strings"
)

// A frontier is the pages of one host that are still to visit. A Store remembers
// only how to be polite, so the frontier keeps a journal of its own: a line "+URL"
// for each page that is found, and "-URL" for each that is finished.
type frontier struct {
	host    string
	queue   []*url.URL
	seen    map[string]bool
	journal *bufio.Writer // It keeps its first error for the last Flush.
}

func newFrontier(host string) *frontier {
	return &frontier{host: host, seen: map[string]bool{}, journal: bufio.NewWriter(io.Discard)}
}

// resume reads the journal of earlier runs, and goes on writing it.
func (f *frontier) resume(journal *os.File) error {
	text, err := io.ReadAll(journal)
	if err != nil {
		return err
	}
	// A run that was killed may have left half a line, which would name another URL.
	text = text[:bytes.LastIndexByte(text, '\n')+1]
	finished := map[string]bool{}
	for line := range strings.Lines(string(text)) {
		if link := strings.TrimSpace(line[1:]); line[0] == '+' {
			f.add(link)
		} else {
			finished[link] = true
		}
	}
	f.queue = slices.DeleteFunc(f.queue, func(u *url.URL) bool { return finished[u.String()] })
	f.journal = bufio.NewWriter(io.NewOffsetWriter(journal, int64(len(text))))
	return journal.Truncate(int64(len(text)))
}

func (f *frontier) isFull() bool { return len(f.seen) >= maxPages }

// add keeps to the host. The transport guards redirects, but where links and
// entries lead is up to the crawler.
func (f *frontier) add(link string) {
	if u, err := url.Parse(link); err == nil && u.Host == f.host && !f.seen[u.String()] && !f.isFull() {
		f.seen[u.String()] = true
		f.queue = append(f.queue, u)
		fmt.Fprintf(f.journal, "+%s\n", u)
	}
}

func (f *frontier) next() *url.URL {
	u := f.queue[0]
	f.queue = f.queue[1:]
	return u
}

func (f *frontier) finish(u *url.URL, links []string) {
	for _, link := range links {
		f.add(link)
	}
	fmt.Fprintf(f.journal, "-%s\n", u)
	f.journal.Flush()
}
