package schedule

import (
	"strings"
	"sync"
	"time"
)

const (
	// openAfter is how many requests to a site must fail in a row to open its breaker.
	openAfter = 5

	// The time between probes doubles from a second up to maxProbeGap.
	maxProbeGap = time.Minute

	// A site is given up on once it has failed for maxOutage, and has failed minProbes
	// probes. One that has only some broken pages rarely fails so many in a row.
	maxOutage = 30 * time.Minute
	minProbes = 12

	// Only the top folders in which a request has failed are given up on, since the others may
	// work. Once maxFolders have failed, the whole site is given up on.
	maxFolders = 16

	// downFor is how long a site stays given up on.
	downFor = time.Hour
)

// Breakers has a circuit breaker for each site whose last request failed. While one is
// open, one request at a time probes the site, and the first success closes it. The
// zero value is ready, and safe for concurrent use.
type Breakers struct {
	mu    sync.Mutex
	sites map[string]*breaker
}

type breaker struct {
	failures int             // in a row
	folders  map[string]bool // the top folders in which a request has failed
	probes   int             // since it opened
	opened   time.Time
	until    time.Time // when the next probe may go

	// These are set once the site is given up on.
	downUntil time.Time
	cause     error
}

func (b *breaker) delayProbe(atLeastUntil time.Time) {
	b.until = time.Now().Add(max(min(time.Second<<min(b.probes, 30), maxProbeGap), time.Until(atLeastUntil)))
}

// topFolder returns a path's top folder, such as "shop" for /shop/cart, or "" if it has none.
func topFolder(path string) string {
	if folder, _, ok := strings.Cut(strings.TrimPrefix(path, "/"), "/"); ok {
		return folder
	}
	return ""
}

// Check returns the time until which the site's requests must wait, which may have passed.
// If path has been given up on, it also returns the last failure.
func (bs *Breakers) Check(site, path string) (until time.Time, down error) {
	bs.mu.Lock()
	defer bs.mu.Unlock()
	b := bs.sites[site]
	if b == nil {
		return time.Time{}, nil
	}
	if time.Now().Before(b.downUntil) && (b.folders[topFolder(path)] || len(b.folders) == maxFolders) {
		return b.downUntil, b.cause
	}
	return b.until, nil
}

// Send records that a request is going out, and reports whether it is a probe.
func (bs *Breakers) Send(site string) (isProbe bool) {
	bs.mu.Lock()
	defer bs.mu.Unlock()
	b := bs.sites[site]
	if b == nil || b.failures < openAfter {
		return false
	}
	b.probes++
	b.delayProbe(time.Time{})
	return true
}

// Fail records a failed request. nextTurn is when the site's pace next allows a request,
// and no probe is scheduled before then.
func (bs *Breakers) Fail(site, path string, cause error, nextTurn time.Time) {
	bs.mu.Lock()
	defer bs.mu.Unlock()
	if bs.sites == nil {
		bs.sites = map[string]*breaker{}
	}
	b := bs.sites[site]
	if b == nil {
		b = &breaker{folders: map[string]bool{}}
		bs.sites[site] = b
	}
	if len(b.folders) < maxFolders {
		b.folders[strings.Clone(topFolder(path))] = true
	}
	if b.failures++; b.failures == openAfter {
		b.opened = time.Now()
	}
	if b.probes >= minProbes && time.Since(b.opened) >= maxOutage {
		b.downUntil, b.cause = time.Now().Add(downFor), cause
	}
	if b.failures >= openAfter {
		b.delayProbe(nextTurn)
	}
}

// Succeed closes the site's breaker.
func (bs *Breakers) Succeed(site string) {
	bs.mu.Lock()
	defer bs.mu.Unlock()
	delete(bs.sites, site)
}
