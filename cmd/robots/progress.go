package main

import (
	"fmt"
	"io"
	"time"

	"github.com/robots/robots/cmd/robots/internal/phrase"
)

// A progress keeps a count on the last line of a terminal. It stands in for
// standard output, so that it can erase that line before anything is printed.
type progress struct {
	con     *console
	last    time.Time // when the count was last shown, or the run began
	isShown bool
}

const progressInterval = 200 * time.Millisecond

func newProgress(con *console) *progress { return &progress{con: con, last: time.Now()} }

func (p *progress) update(urls int) {
	if p.con.progress && time.Since(p.last) >= progressInterval {
		fmt.Fprintf(p.con.stderr, "\r%s checked", phrase.Counted(urls, "URL"))
		p.last, p.isShown = time.Now(), true
	}
}

func (p *progress) erase() {
	if p.isShown {
		io.WriteString(p.con.stderr, "\r\x1b[K")
		p.isShown = false
	}
}

func (p *progress) Write(data []byte) (int, error) {
	p.erase()
	return p.con.stdout.Write(data)
}
