package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/robots/robots/polite"
)

const maxPages, maxTries = 10_000, 3

// A frontier adds each page of the given hosts to a queue, once. A polite.Store keeps only
// robots.txt files and pacing, so the frontier records its progress in a journal: a line
// "+URL" for each page that is found, and "-URL" for each that is finished.
type frontier struct {
	queue *polite.Queue
	hosts []string

	mu      sync.Mutex
	tries   map[string]int // for each page that has been found
	journal io.Writer
	err     error // the first failure to write it
}

// resume queues what earlier runs left, and goes on writing their journal.
func (f *frontier) resume(journal *os.File) error {
	text, err := io.ReadAll(journal)
	if err != nil {
		return err
	}
	// A run that was killed may have left half a line, which would name another URL.
	text = text[:bytes.LastIndexByte(text, '\n')+1]
	// Read backwards, so that a finished page's "-" line is seen before its "+" line.
	for _, line := range slices.Backward(slices.Collect(strings.Lines(string(text)))) {
		if link := strings.TrimSuffix(line[1:], "\n"); line[0] == '+' {
			f.add(link)
		} else {
			f.tries[link] = 1
		}
	}
	f.journal = io.NewOffsetWriter(journal, int64(len(text)))
	return journal.Truncate(int64(len(text)))
}

// add queues link if it is new, and reports whether there is room for more pages. It
// ignores links to other hosts: the transport checks where redirects lead, but not the
// URLs that the crawler supplies.
func (f *frontier) add(link string) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	u, err := url.Parse(link)
	if err == nil && slices.Contains(f.hosts, u.Host) && f.tries[u.String()] == 0 && len(f.tries) < maxPages {
		f.tries[u.String()] = 1
		f.write('+', u)
		f.queue.Add(u)
	}
	return len(f.tries) < maxPages
}

func (f *frontier) retry(u *url.URL) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.tries[u.String()]++; f.tries[u.String()] <= maxTries {
		f.queue.Add(u)
	}
}

func (f *frontier) finish(u *url.URL) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.write('-', u)
}

func (f *frontier) write(sign rune, u *url.URL) {
	_, err := fmt.Fprintf(f.journal, "%c%s\n", sign, u)
	f.err = cmp.Or(f.err, err)
}
