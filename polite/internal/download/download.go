// Package download detects when a response's body has stopped being downloaded.
package download

import (
	"io"
	"net/http"
	"sync"
	"time"
)

// maxIdle is how long a body that nobody is reading still counts as a download. A
// caller who forgets to close a body, or keeps it for later, must not block its host.
const maxIdle = time.Second

// OnEnd calls end when resp's body ends, fails or is closed, or when nobody has been
// reading it for a second. It passes end the time at which the last byte was read, or the
// time received if no byte was read.
//
// An idle body stays readable. If it is read again, end is called once more when the body
// does end.
func OnEnd(resp *http.Response, received time.Time, end func(lastByte time.Time)) {
	// After a switch of protocols the body is the caller's connection, which it writes to.
	if resp.Body == http.NoBody || resp.StatusCode == http.StatusSwitchingProtocols {
		end(received)
		return
	}
	b := &body{ReadCloser: resp.Body, end: end, lastByte: received, isUnreported: true}
	b.idle = time.AfterFunc(maxIdle, b.report)
	resp.Body = b
}

type body struct {
	io.ReadCloser
	end  func(lastByte time.Time)
	idle *time.Timer

	mu           sync.Mutex
	lastByte     time.Time
	isUnreported bool // end has not been told of lastByte.
}

func (b *body) Read(p []byte) (int, error) {
	wasActive := b.idle.Stop()
	n, err := b.ReadCloser.Read(p)
	// A read that fails has kept the server busy until now, with or without bytes.
	if n > 0 || wasActive {
		b.mu.Lock()
		b.lastByte, b.isUnreported = time.Now(), true
		b.mu.Unlock()
	}
	if err != nil {
		b.report()
	} else if wasActive {
		b.idle.Reset(maxIdle)
	}
	return n, err
}

func (b *body) Close() error {
	b.idle.Stop()
	defer b.report()
	return b.ReadCloser.Close()
}

func (b *body) report() {
	b.mu.Lock()
	lastByte, isUnreported := b.lastByte, b.isUnreported
	b.isUnreported = false
	b.mu.Unlock()
	if isUnreported {
		b.end(lastByte)
	}
}
