package polite

import (
	"sync/atomic"
)

// Stats are a [Transport]'s figures, fit for expvar or Prometheus.
type Stats struct {
	// These counters only grow.
	CacheHits     uint64 // look-ups that found a fresh answer
	CacheMisses   uint64 // look-ups that had to wait for a fetch
	Evictions     uint64 // origins dropped for want of room
	Fetches       uint64 // of robots.txt, with their redirects
	FetchFailures uint64 // those that found it unreachable
	Pages         uint64 // requests that were given a turn
	Pauses        uint64 // answers that paused a host
	Disallowed    uint64 // calls that returned ErrDisallowed
	Unreachable   uint64 // calls that returned ErrUnreachable
	TooSoon       uint64 // calls that returned ErrTooSoon
	StoreFailures uint64 // calls to the Store that failed, or were not made because it was down

	// These gauges are as of now.
	Origins    int // idle in the cache
	CacheBytes int // what those count against CacheSize
	Hosts      int // that have a record of their pace
	Fetching   int // fetches of robots.txt under way
	InFlight   int // pages that await their answer
	Waiting    int // callers in line for a turn
}

// Stats returns t's figures.
func (t *Transport) Stats() Stats {
	t.once.Do(t.init)
	n, c, p := &t.counters, t.cache, t.pacer
	stats := Stats{
		Fetches: n.fetches.Load(), FetchFailures: n.fetchFailures.Load(), Pages: n.pages.Load(), Pauses: n.pauses.Load(),
		Disallowed: n.disallowed.Load(), Unreachable: n.unreachable.Load(), TooSoon: n.tooSoon.Load(),
	}
	if t.fleet != nil {
		stats.StoreFailures = t.fleet.failures.Load()
	}
	c.mu.Lock()
	stats.CacheHits, stats.CacheMisses, stats.Evictions, stats.Fetching = c.hits.Load(), c.misses, c.evictions, c.flights
	stats.Origins, stats.CacheBytes = len(c.small.origins)+len(c.large.origins), c.small.size+c.large.size
	c.mu.Unlock()
	p.mu.Lock()
	stats.Hosts, stats.InFlight, stats.Waiting = len(p.hosts.byKey), p.inFlight, p.waiting
	p.mu.Unlock()
	return stats
}

type counters struct {
	fetches, fetchFailures, pages, pauses atomic.Uint64
	disallowed, unreachable, tooSoon      atomic.Uint64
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
