package polite

import (
	"sync/atomic"
)

// Stats are a [Transport]'s metrics, suitable for expvar or Prometheus.
type Stats struct {
	// These counters only grow.
	CacheHits     uint64 // look-ups that found a fresh answer
	CacheMisses   uint64 // look-ups that had to wait for a fetch
	Evictions     uint64 // origins dropped because the cache was full
	Fetches       uint64 // fetches of robots.txt; one fetch includes its redirects
	FetchFailures uint64 // fetches that found robots.txt unreachable
	Pages         uint64 // requests that were given a turn
	Pauses        uint64 // answers that paused a host
	Disallowed    uint64 // calls that returned ErrDisallowed
	Unreachable   uint64 // calls that returned ErrUnreachable
	TooSoon       uint64 // calls that returned ErrTooSoon
	StoreFailures uint64 // calls to the Store that failed, or were not made because it was down

	// These gauges are as of now.
	Origins    int // origins in the cache
	CacheBytes int // bytes that count against CacheSize
	Hosts      int // hosts whose pace is being tracked
	Fetching   int // fetches of robots.txt under way
	InFlight   int // pages that have been sent, and still have their slot
	Waiting    int // callers in the queue for a turn
}

// Stats returns t's figures.
func (t *Transport) Stats() Stats {
	t.once.Do(t.init)
	n, files := &t.counters, t.cache.Stats()
	stats := Stats{
		CacheHits: files.Hits, CacheMisses: files.Misses, Evictions: files.Evictions,
		Fetches: files.Fetches, FetchFailures: files.Failures, Pages: n.pages.Load(), Pauses: n.pauses.Load() + files.Pauses,
		Disallowed: n.disallowed.Load(), Unreachable: n.unreachable.Load(), TooSoon: n.tooSoon.Load(),
		Origins: files.Origins, CacheBytes: files.Bytes, Fetching: files.Fetching,
	}
	stats.Hosts, stats.InFlight, stats.Waiting = t.pacer.Counts()
	if t.store != nil {
		stats.StoreFailures = t.store.Failures()
	}
	return stats
}

type counters struct {
	pages, pauses                    atomic.Uint64
	disallowed, unreachable, tooSoon atomic.Uint64
}

// note counts err if it is a refusal, and returns it.
func (c *counters) note(err error) error {
	if refusal, ok := err.(*Error); ok {
		switch refusal.Kind {
		case ErrDisallowed:
			c.disallowed.Add(1)
		case ErrUnreachable:
			c.unreachable.Add(1)
		case ErrTooSoon:
			c.tooSoon.Add(1)
		}
	}
	return err
}
