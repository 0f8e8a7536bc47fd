package cache

// Fetches are single-flight: a flight is one fetch of a robots.txt, shared by all the
// callers who need it. It uses no caller's context, because a deadline, a trace or a
// credential belongs to one caller alone. It continues when its callers leave.

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/robots/robots/internal/fetch"
	"github.com/robots/robots/polite/internal/clock"
	"github.com/robots/robots/polite/internal/pace"
)

// MaxOrphans bounds the number of orphans, which are flights that nobody waits for. Past
// this limit, a flight is cancelled when its last caller leaves.
const MaxOrphans = 256

var errGoexit = errors.New("the Base transport called runtime.Goexit")

type flight struct {
	origin Origin
	guard  fetch.Guard
	cancel context.CancelFunc

	// The cache's mutex guards these.
	callers            int
	isOrphan, hasEnded bool

	// Once done is closed, one of these is set.
	done  chan struct{}
	entry *Entry
	err   error
}

// Get returns a fresh entry for an origin, and fetches the file under guard if need be. A
// failed fetch is reported in the entry. Get returns an error only if ctx ends, the guard
// refuses the origin, or the store can never work.
func (c *Cache) Get(ctx context.Context, origin Origin, guard fetch.Guard) (*Entry, error) {
	for {
		e, f := c.entryOrFlight(origin, guard)
		if f == nil {
			return e, nil
		}
		select {
		case <-ctx.Done():
			c.leave(f)
			return nil, ctx.Err()
		case <-f.done:
		}
		// If the flight was refused under a stricter guard than this caller's, try again.
		if !errors.Is(f.err, fetch.ErrPrivateAddress) || guard >= f.guard {
			return f.entry, f.err
		}
	}
}

// entryOrFlight returns the origin's entry if that is fresh. Otherwise it returns
// the flight to wait for, which may be one that it starts.
func (c *Cache) entryOrFlight(origin Origin, guard fetch.Guard) (*Entry, *flight) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if it := c.items[origin]; it != nil && it.entry.IsFresh() {
		c.touch(it)
		c.hits.Add(1)
		return it.entry, nil
	}
	c.misses.Add(1)
	f := c.flights[origin]
	if f == nil {
		ctx, cancel := context.WithCancel(fetch.WithGuard(context.Background(), guard))
		f = &flight{origin: origin, guard: guard, cancel: cancel, done: make(chan struct{})}
		c.flights[origin] = f
		c.fetching++
		go c.run(ctx, f, c.peek(origin))
	}
	f.callers++
	c.setOrphan(f, false)
	return nil, f
}

// leave records that a caller has stopped waiting for f.
func (c *Cache) leave(f *flight) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if f.callers--; f.callers > 0 || f.hasEnded {
		return
	}
	if c.orphans < MaxOrphans {
		c.setOrphan(f, true)
		return
	}
	f.cancel()
	if c.flights[f.origin] == f {
		delete(c.flights, f.origin)
	}
}

func (c *Cache) setOrphan(f *flight, isOrphan bool) {
	if f.isOrphan {
		c.orphans--
	}
	if f.isOrphan = isOrphan; isOrphan {
		c.orphans++
	}
}

// isWanted reports false once f has been cancelled, or its origin forgotten.
func (c *Cache) isWanted(f *flight) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.flights[f.origin] == f
}

// run carries out f, and stores the entry that replaces old. old may be nil.
func (c *Cache) run(ctx context.Context, f *flight, old *Entry) {
	crash := errGoexit
	defer func() {
		// Nobody else could recover on this goroutine, so the program would end.
		if value := recover(); value != nil {
			crash = fmt.Errorf("panic during the fetch: %.500v", fmt.Sprint(value))
		}
		if crash != nil {
			f.entry = Failed(nil, 0, nil, crash)
		}
		c.finish(f, crash == nil && f.err == nil)
	}()
	if c.config.Store != nil {
		f.entry, f.err = c.refreshShared(ctx, f, old)
	} else {
		f.entry, f.err = c.refresh(ctx, f.origin, old)
	}
	crash = nil
}

func (c *Cache) finish(f *flight, keep bool) {
	defer close(f.done)
	f.cancel()
	c.mu.Lock()
	defer c.mu.Unlock()
	f.hasEnded = true
	c.fetching--
	c.setOrphan(f, false)
	if c.flights[f.origin] != f {
		return
	}
	delete(c.flights, f.origin)
	if keep {
		c.put(f.origin, f.entry)
		c.noteBackOff(f.origin, f.entry)
	}
}

// refresh fetches the file, unless old is a back-off that is still running.
func (c *Cache) refresh(ctx context.Context, origin Origin, old *Entry) (*Entry, error) {
	if old.IsFresh() {
		return old, nil
	}
	return c.withSlot(ctx, origin, old, func() (*Entry, error) { return c.fetch(ctx, origin, old) })
}

// withSlot calls do once the origin's host has room for another fetch.
func (c *Cache) withSlot(ctx context.Context, origin Origin, old *Entry, do func() (*Entry, error)) (*Entry, error) {
	slot, err := c.fetchSlots.Acquire(ctx, c.config.PaceKey(origin), pace.Request{MaxWait: pace.Forever})
	if full, ok := errors.AsType[*pace.TooSoonError](err); ok {
		return postponed(old, full.RetryAt, 0, full.Cause), nil
	} else if err != nil {
		return nil, err
	}
	defer slot.Release(ctx, time.Time{}, false)
	return do()
}

// fetch requests the origin's robots.txt, unless its host is paused.
func (c *Cache) fetch(ctx context.Context, origin Origin, old *Entry) (*Entry, error) {
	host := c.config.PaceKey(origin)
	if until, status := c.config.Pacer.PausedUntil(host); !until.IsZero() {
		return postponed(old, until, status, ErrPaused), nil
	}
	c.fetches.Add(1)
	result, err := c.config.Client.Robots(ctx, origin.RobotsURL().String())
	switch {
	case err == nil:
		return newEntry(result, time.Now(), c.config.Agents), nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case len(result.Hops) == 0 && errors.Is(err, fetch.ErrPrivateAddress):
		// Caching this would let any site shut the crawler out of its own intranet.
		return nil, err
	}
	c.failures.Add(1)
	if retryAfter := fetch.RetryAfter(result.Header); retryAfter > 0 {
		c.pauses.Add(1)
		c.config.Pacer.Pause(ctx, host, retryAfter, result.Last().Status)
	}
	return Failed(old, result.Last().Status, result.Header, err), nil
}

// A backOff is the record of a failed fetch. It is kept outside the cache, so that
// eviction does not shorten the back-off.
type backOff struct {
	until  clock.Time
	length time.Duration
	status int
}

// noteBackOff records e's back-off, or that it has none. If the table of back-offs is
// full, only the cached entry remembers it.
func (c *Cache) noteBackOff(origin Origin, e *Entry) {
	if e.backOff == 0 {
		c.backOffs.Delete(origin.String())
	} else if record := c.backOffs.GetOrAdd(origin.String(), c.clock.Now()); record != nil {
		record.Value = backOff{c.clock.FromTime(e.Expires), e.backOff, e.Status}
		c.backOffs.SetExpiry(record, record.Value.until.Add(backOffMemory))
	}
}

// recallBackOff returns the entry of the origin's last failure, as far as it is remembered, or nil.
func (c *Cache) recallBackOff(origin Origin) *Entry {
	record := c.backOffs.Get(origin.String())
	if record == nil {
		return nil
	}
	b := record.Value
	return &Entry{Expires: c.clock.ToTime(b.until), Failure: errEarlierFailure, Status: b.status, backOff: b.length}
}
