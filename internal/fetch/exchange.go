package fetch

import (
	"context"
	"io"
	"net/http"
	"time"
)

// An exchange is the life of one request, up to the end of its response's body.
// It stands in for that body.
type exchange struct {
	caller, ctx context.Context
	cancel      context.CancelCauseFunc
	timer       *time.Timer // This is nil without a time-out.
	body        io.ReadCloser
}

func newExchange(caller context.Context, timeout time.Duration) *exchange {
	x := &exchange{caller: caller}
	x.ctx, x.cancel = context.WithCancelCause(caller)
	if timeout > 0 {
		x.timer = time.AfterFunc(timeout, func() { x.cancel(timeoutError(timeout)) })
	}
	return x
}

// adopt makes x end with resp's body.
func (x *exchange) adopt(resp *http.Response) {
	// After a switch of protocols the body is the caller's connection, which it writes to.
	if resp.Body == http.NoBody || resp.StatusCode == http.StatusSwitchingProtocols {
		x.end()
		return
	}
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
	return tame(x.caller, err)
}

func (x *exchange) Read(p []byte) (int, error) {
	n, err := x.body.Read(p)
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
