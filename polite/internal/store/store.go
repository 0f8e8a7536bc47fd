// Package store makes the calls to a polite.Store, and bounds what a broken one costs.
//
// Every call has a time-out. A failed call may mean that one key is broken, or that the
// whole store is down. To tell which, the next call first sends a probe, which reads a key
// that nobody writes. If the probe succeeds, calls go on as usual. Otherwise the client
// acts as an open circuit breaker: calls fail without reaching the store until a probe
// succeeds.
package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/polite/internal/clock"
)

const (
	// Timeout bounds each call, even to a store that ignores its context.
	Timeout = 2 * time.Second

	// HealthyLatency is the time within which a healthy store answers.
	HealthyLatency = 250 * time.Millisecond

	// MaxGap is how long an outage is assumed to last after a failure, if nobody calls the
	// store to find out.
	MaxGap = time.Minute

	// LeaseTerm is how long a worker that has died keeps a lease. A live worker
	// renews its leases at intervals of RenewEvery.
	LeaseTerm  = 10 * time.Second
	RenewEvery = 3 * time.Second
)

// ErrTimeout is the failure of a call that got no answer.
var ErrTimeout = errors.New("the Store failed: no answer in time")

// A Backend is a polite.Store.
type Backend interface {
	Get(ctx context.Context, key string) (value []byte, left time.Duration, now time.Time, err error)
	CompareAndSwap(ctx context.Context, key string, old, value []byte, ttl time.Duration) (swapped bool, err error)
}

// A Client is one crawler's view of a Backend. It is safe for concurrent use.
type Client struct {
	backend  Backend
	prefix   string
	failures atomic.Uint64

	mu        sync.Mutex
	suspect   bool      // A call has failed, and no probe has succeeded since.
	probe     *probe    // This is nil unless a probe is running.
	downSince time.Time // This is zero unless the last probe failed.
	lastDown  time.Time // when a probe last failed
	recovered time.Time
}

type probe struct {
	started time.Time
	done    chan struct{}
	err     error
}

// New returns a Client whose keys are those of the crawler. It returns nil for a nil backend.
func New(backend Backend, crawler string) *Client {
	if backend == nil {
		return nil
	}
	// A crawler is known by its names, so that a new version keeps the old one's pauses.
	// The prefix is part of the stored format.
	names := cmp.Or(strings.Join(agent.AppendNames(nil, crawler), ","), crawler)
	return &Client{backend: backend, prefix: url.QueryEscape(agent.Fold(names)) + ":"}
}

// FullKey returns key as the store has it.
func (c *Client) FullKey(key string) string { return c.prefix + key }

// A Reading is what one Get returned.
type Reading struct {
	Value []byte // empty if there is none
	Left  time.Duration

	// The store's clock showed Now at some moment between Asked and Answered on ours.
	Now, Asked, Answered time.Time
}

// Get reads key.
func (c *Client) Get(key string) (Reading, error) {
	return call(c, func(ctx context.Context) (r Reading, err error) {
		r.Asked = time.Now()
		r.Value, r.Left, r.Now, err = c.backend.Get(ctx, c.FullKey(key))
		r.Answered = time.Now()
		return r, err
	})
}

// CompareAndSwap replaces the value of key if it is old. An empty value stands for none.
func (c *Client) CompareAndSwap(key string, old, value []byte, ttl time.Duration) (swapped bool, err error) {
	return call(c, func(ctx context.Context) (bool, error) {
		return c.backend.CompareAndSwap(ctx, c.FullKey(key), old, value, ttl)
	})
}

// Failures returns how many calls have failed.
func (c *Client) Failures() uint64 { return c.failures.Load() }

// Contended counts and returns the failure of a caller whose swaps keep losing to other workers'.
func (c *Client) Contended() error {
	c.failures.Add(1)
	return errors.New("the Store failed: CompareAndSwap keeps finding another value")
}

// Outage returns when the current outage of the whole store began, and when the
// last one ended. Either is zero if there is none.
func (c *Client) Outage() (downSince, recovered time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.downSince, c.recovered
}

func call[T any](c *Client, do func(context.Context) (T, error)) (result T, err error) {
	if err = c.checkHealth(); err != nil {
		c.failures.Add(1)
		return result, err
	}
	if result, err = withTimeout(do); err != nil {
		c.failures.Add(1)
		c.mu.Lock()
		defer c.mu.Unlock()
		c.suspect = true
	}
	return result, err
}

// checkHealth returns nil unless the store seems to be down. All callers share one probe,
// and wait for it only until it is HealthyLatency old, so most calls to a hung store fail
// at once.
func (c *Client) checkHealth() error {
	c.mu.Lock()
	if c.suspect && c.probe == nil {
		c.probe = &probe{started: time.Now(), done: make(chan struct{})}
		go c.runProbe(c.probe)
	}
	p := c.probe
	c.mu.Unlock()
	if p == nil {
		return nil
	}
	if !clock.Await(p.done, HealthyLatency-time.Since(p.started)) {
		return ErrTimeout
	}
	return p.err
}

func (c *Client) runProbe(p *probe) {
	defer close(p.done)
	_, p.err = withTimeout(func(ctx context.Context) ([]byte, error) {
		value, _, _, err := c.backend.Get(ctx, "probe")
		return value, err
	})
	c.mu.Lock()
	defer c.mu.Unlock()
	c.probe, c.suspect = nil, p.err != nil
	if gap := time.Since(c.lastDown); !c.downSince.IsZero() && (p.err == nil || gap > MaxGap) {
		c.downSince, c.recovered = time.Time{}, c.lastDown.Add(min(gap, MaxGap))
	}
	if p.err != nil {
		c.downSince, c.lastDown = cmp.Or(c.downSince, p.started), time.Now()
	}
}

// withTimeout calls do, and waits up to Timeout for it. It does not use a caller's
// context, because a cancelled write could leave a lease that nobody knows about.
func withTimeout[T any](do func(context.Context) (T, error)) (T, error) {
	ctx, cancel := context.WithTimeout(context.Background(), Timeout)
	defer cancel()
	var result, zero T
	done := make(chan error, 1)
	go func() {
		defer func() {
			if value := recover(); value != nil { // Nobody else could recover on this goroutine.
				done <- fmt.Errorf("panic: %.500v", fmt.Sprint(value))
			}
		}()
		var err error
		result, err = do(ctx)
		done <- err
	}()
	select {
	case err := <-done:
		if err == nil {
			return result, nil
		}
		// Callers would mistake these two errors for those of their own context.
		if !errors.Is(err, context.DeadlineExceeded) && !errors.Is(err, context.Canceled) {
			return zero, fmt.Errorf("the Store failed: %w", err)
		}
	case <-ctx.Done():
	}
	return zero, ErrTimeout
}

// PollAfter returns how long to wait before checking a lease again, when another worker
// has held it for the given time. The wait grows with that time.
func PollAfter(held time.Duration) time.Duration {
	return min(5*time.Millisecond+max(held, 0)/8, HealthyLatency)
}
