package fetch

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"time"
)

// maxErrorSize bounds an error's text. net/http quotes what it cannot parse in full.
const maxErrorSize = 1 << 10

// A timeoutError reports one of this package's time-outs. It does not match
// context.DeadlineExceeded, which callers would mistake for their own deadline.
type timeoutError time.Duration

func (e timeoutError) Error() string {
	return fmt.Sprintf("no complete answer within %v", time.Duration(e))
}
func (timeoutError) Timeout() bool   { return true }
func (timeoutError) Temporary() bool { return true }

// sanitizeError returns a transport's error in a form that is safe to pass on. It
// truncates a huge error, and wraps a context error that did not come from ctx, so that
// the caller does not mistake it for ctx's. Other errors are returned unchanged.
func sanitizeError(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	if text := err.Error(); len(text) > maxErrorSize {
		// It is not wrapped, since that would keep all of it alive.
		return errors.New(strings.ToValidUTF8(text[:maxErrorSize-len("...")], "") + "...")
	}
	if ctx.Err() == nil && (errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled)) {
		return foreignError{err}
	}
	return err
}

// A foreignError comes from a context or a time-out that is not the caller's. It
// matches all that its error does, apart from the two errors of package context.
type foreignError struct{ error }

func (e foreignError) Is(target error) bool {
	return target != context.DeadlineExceeded && target != context.Canceled && errors.Is(e.error, target)
}
func (e foreignError) As(target any) bool { return errors.As(e.error, target) }
func (e foreignError) Timeout() bool      { return errors.Is(e.error, context.DeadlineExceeded) }
func (e foreignError) Temporary() bool    { return e.Timeout() }

var _, _ net.Error = timeoutError(0), foreignError{}
