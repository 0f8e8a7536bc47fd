package polite

// A flight is one fetch of a robots.txt, shared by all who need it. It takes
// nothing from any caller's context, whose deadline, traces and credentials are
// that caller's alone, and it goes on when they leave.

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/robots/robots/internal/fetch"
)

// maxOrphans bounds the flights that nobody waits for. Past it, a flight is
// cancelled when its last caller leaves.
const maxOrphans = 256

var errGoexit = errors.New("the Base transport called runtime.Goexit")

type flight struct {
	guard     fetch.Guard
	cancel    context.CancelFunc
	forgotten atomic.Bool // Forget was called while it was under way.

	// The cache's mutex guards these.
	callers          int
	orphaned, landed bool

	// Once done is closed, one of the others is set, unless the flight was cancelled.
	// Only a state is cached.
	done    chan struct{}
	state   *state
	refusal error // The guard would not let the origin be dialled.
	crash   error // Base panicked.
}

// currentState returns a state that has not expired.
func (v visit) currentState(ctx context.Context) (*state, error) {
	c := v.transport.cache
	for {
		s, f := c.stateOrFlight(v.origin, v.takeOff)
		if f == nil {
			return s, nil
		}
		select {
		case <-ctx.Done():
			c.leave(v.origin, f)
			return nil, ctx.Err()
		case <-f.done:
		}
		switch {
		case f.state != nil:
			return f.state, nil
		case f.crash != nil:
			return nil, unreachable(v.url, &state{failure: f.crash, expires: time.Now().Add(minBackOff)})
		case f.refusal != nil && v.guard >= f.guard:
			return nil, disallowedBecause(v.url, f.refusal)
		}
		// The flight was cancelled, or was refused under a stricter guard than this caller's.
	}
}

// takeOff starts the fetch that will replace old, which may be nil.
func (v visit) takeOff(old *state) *flight {
	ctx, cancel := context.WithCancel(fetch.WithGuard(context.Background(), v.guard))
	f := &flight{guard: v.guard, cancel: cancel, done: make(chan struct{})}
	go v.transport.fly(ctx, f, v.origin, old)
	return f
}

func (t *Transport) fly(ctx context.Context, f *flight, o *origin, old *state) {
	returned := false
	defer func() {
		// Nobody else could recover on this goroutine, so the program would end.
		if value := recover(); value != nil {
			f.state, f.crash = nil, fmt.Errorf("panic during the fetch: %.500v", fmt.Sprint(value))
		} else if !returned {
			f.state, f.crash = nil, errGoexit
		}
		f.cancel()
		t.cache.land(o, f)
		close(f.done)
	}()
	f.state, f.refusal = t.nextState(ctx, f, o.key, old)
	if f.forgotten.Load() {
		t.backOffs.forget(o.key)
	}
	returned = true
}

// nextState asks the Store or the site k for its robots.txt, unless the site is being
// left alone. It returns neither a state nor a refusal if ctx is cancelled.
func (t *Transport) nextState(ctx context.Context, f *flight, k key, old *state) (s *state, refusal error) {
	if old == nil {
		old = t.backOffs.recall(k)
	}
	if t.fleet != nil {
		return t.sharedState(ctx, k, old, &f.forgotten)
	}
	if old.isFresh() {
		return old, nil
	}
	return t.fetchState(ctx, k, old)
}

// fetchState is nextState once it is settled that the site must be asked.
func (t *Transport) fetchState(ctx context.Context, k key, old *state) (s *state, refusal error) {
	t.counters.fetches.Add(1)
	result, err := t.client.Robots(ctx, k.robotsURL().String())
	switch {
	case err == nil:
		t.backOffs.forget(k)
		return answered(result, time.Now(), t.agents), nil
	case ctx.Err() != nil:
		return nil, nil
	case len(result.Hops) == 0 && errors.Is(err, ErrPrivateAddress):
		// Caching this would let any site shut the crawler out of its own intranet.
		return nil, err
	}
	t.counters.fetchFailures.Add(1)
	s = failed(old, result.Last().Status, result.Header, err)
	t.backOffs.note(k, s)
	t.pauseForRobots(ctx, k.robotsURL(), fetch.RetryAfter(result.Header))
	return s, nil
}

// stateOrFlight returns the state of o, which the caller holds, if that is fresh.
// Otherwise it returns the flight to wait for, which may be one that it starts.
func (c *cache) stateOrFlight(o *origin, takeOff func(old *state) *flight) (*state, *flight) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if o.state.isFresh() {
		c.hits.Add(1)
		return o.state, nil
	}
	c.misses++
	if o.flight == nil {
		o.flight = takeOff(o.state)
		c.flights++
		c.addHolder(o)
	}
	o.flight.callers++
	c.adopt(o.flight)
	return nil, o.flight
}

// leave is for a caller who stops waiting for f.
func (c *cache) leave(o *origin, f *flight) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if f.callers--; f.callers > 0 || f.landed {
		return
	}
	if c.orphans < maxOrphans {
		f.orphaned = true
		c.orphans++
		return
	}
	f.cancel()
	if o.flight == f {
		o.flight = nil
	}
}

// adopt stops counting f as an orphan.
func (c *cache) adopt(f *flight) {
	if f.orphaned {
		f.orphaned = false
		c.orphans--
	}
}

// land ends f. Its state counts only if o has not given up on it.
func (c *cache) land(o *origin, f *flight) {
	c.mu.Lock()
	f.landed = true
	c.flights--
	c.adopt(f)
	if o.flight == f {
		o.flight = nil
		if f.state != nil {
			o.state = f.state
		}
	}
	c.mu.Unlock()
	c.release(o)
}
