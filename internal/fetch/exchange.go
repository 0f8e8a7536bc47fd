package fetch

import (
	"context"
	"io"
	"net/http"
	"sync/atomic"
	"time"
)

// maxStall bounds each wait for the site's next byte, in a request that has no other limit.
const maxStall = time.Minute

// An exchange applies the time limit to one request, up to the end of its response's body.
// It wraps that body.
type exchange struct {
	caller, ctx context.Context
	cancel      context.CancelCauseFunc
	body        io.ReadCloser

	// The timer normally runs for the whole exchange. If timesStalls is set, it runs only
	// during waits for the site. It is nil if the caller's deadline is the only limit.
	timer       *time.Timer
	timesStalls bool
	hasResponse atomic.Bool
}

func newExchange(caller context.Context, timeout time.Duration) *exchange {
	x := &exchange{caller: caller}
	x.ctx, x.cancel = context.WithCancelCause(caller)
	if _, hasDeadline := caller.Deadline(); timeout <= 0 && !hasDeadline {
		timeout, x.timesStalls = maxStall, true
	}
	if timeout > 0 {
		x.timer = time.AfterFunc(timeout, func() { x.cancel(timeoutError(timeout)) })
	}
	return x
}

// setWaiting starts or stops the stall timer, according to whether the exchange is waiting
// for the site.
func (x *exchange) setWaiting(isWaiting bool) {
	if x.timesStalls && isWaiting && x.ctx.Err() == nil {
		x.timer.Reset(maxStall)
	} else if x.timesStalls {
		x.timer.Stop()
	}
}

// request returns the copy of req to pass to Base, which has x's context and watch's
// hooks.
func (x *exchange) request(req *http.Request, watch *peerWatch) *http.Request {
	req = req.WithContext(watch.attach(x.ctx))
	if x.timesStalls && req.Body != nil && req.Body != http.NoBody {
		req.Body = upload{req.Body, x}
	}
	return req
}

// An upload wraps a request's body. Each read restarts the stall timer, since a site that
// is accepting data has not stalled.
type upload struct {
	io.ReadCloser
	exchange *exchange
}

func (u upload) Read(p []byte) (int, error) {
	if x := u.exchange; !x.hasResponse.Load() {
		x.setWaiting(false)
		defer func() {
			if !x.hasResponse.Load() {
				x.setWaiting(true)
			}
		}()
	}
	return u.ReadCloser.Read(p)
}

// wrapBody wraps resp's body, so that x ends when the body does.
func (x *exchange) wrapBody(resp *http.Response) {
	// After a switch of protocols the body is the caller's connection, which it writes to.
	if resp.Body == http.NoBody || resp.StatusCode == http.StatusSwitchingProtocols {
		x.end()
		return
	}
	x.hasResponse.Store(true)
	x.setWaiting(false)
	x.body, resp.Body = resp.Body, x
}

func (x *exchange) end() {
	if x.timer != nil {
		x.timer.Stop()
	}
	x.cancel(nil)
}

// callerError converts an error from Base into the one that the caller should see.
func (x *exchange) callerError(err error) error {
	if timeout, ok := context.Cause(x.ctx).(timeoutError); ok {
		return timeout
	}
	return sanitizeError(x.caller, err)
}

func (x *exchange) Read(p []byte) (int, error) {
	x.setWaiting(true)
	n, err := x.body.Read(p)
	x.setWaiting(false)
	if err == io.EOF {
		x.end()
	} else if err != nil {
		err = x.callerError(err)
	}
	return n, err
}

func (x *exchange) Close() error {
	defer x.end()
	return x.body.Close()
}
