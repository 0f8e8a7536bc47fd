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

// An exchange is the life of one request, up to the end of its response's body.
// It stands in for that body.
type exchange struct {
	caller, ctx context.Context
	cancel      context.CancelCauseFunc
	body        io.ReadCloser

	// The timer runs for the whole exchange, or only while the site is being waited
	// for. It is nil if the caller's deadline is the only limit.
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

// setWaiting says whether the next move is the site's.
func (x *exchange) setWaiting(isWaiting bool) {
	if x.timesStalls && isWaiting && x.ctx.Err() == nil {
		x.timer.Reset(maxStall)
	} else if x.timesStalls {
		x.timer.Stop()
	}
}

// request returns req as Base should get it.
func (x *exchange) request(req *http.Request, watch *peerWatch) *http.Request {
	req = req.WithContext(watch.attach(x.ctx))
	if x.timesStalls && req.Body != nil && req.Body != http.NoBody {
		req.Body = upload{req.Body, x}
	}
	return req
}

// An upload is a request's body. While the site keeps taking it, the site has not stalled.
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

// adopt makes x end with resp's body.
func (x *exchange) adopt(resp *http.Response) {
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

// explain returns the error that the caller should see for one of Base's.
func (x *exchange) explain(err error) error {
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
		err = x.explain(err)
	}
	return n, err
}

func (x *exchange) Close() error {
	defer x.end()
	return x.body.Close()
}
