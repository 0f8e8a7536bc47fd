package pace

import (
	"context"
	"math"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/robots/robots/polite/internal/clock"
	"github.com/robots/robots/polite/internal/expiring"
	"github.com/robots/robots/polite/internal/store"
)

// A Pacer gives out the turns of every host. It is safe for concurrent use.
type Pacer struct {
	clock  clock.Clock
	slots  int           // how many requests each host may have in flight
	store  *store.Client // nil if nothing is shared
	worker Worker

	mu                sync.Mutex
	hosts             *expiring.Map[host]
	waiting, inFlight int
}

type entry = expiring.Entry[host]

// spareHosts is how many hosts are remembered even after their records have expired. This
// saves a small crawl from creating a record for each request. It also means that if a
// site raises its delay, the new delay is counted from the site's last page.
const spareHosts = 1024

// New returns a Pacer with the given number of slots for each host, or with no limit if
// slots is negative. The store may be nil.
func New(slots int, store *store.Client) *Pacer {
	p := NewSemaphore(slots)
	p.store, p.worker, p.hosts.Spare = store, Worker(rand.Uint64()|1), spareHosts
	return p
}

// NewSemaphore returns a Pacer for requests that have no Terms. It only limits how many
// requests each host has in flight.
func NewSemaphore(slots int) *Pacer {
	if slots < 0 {
		slots = math.MaxInt
	}
	return &Pacer{clock: clock.New(), slots: slots, hosts: expiring.New[host]()}
}

// LimitHosts sets how many hosts may have a request, a delay or a pause running.
func (p *Pacer) LimitHosts(n int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.hosts.Limit = n
}

// Counts returns how many hosts are known, how many requests have a slot, and how many callers are waiting.
func (p *Pacer) Counts() (hosts, inFlight, waiting int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.hosts.Len(), p.inFlight, p.waiting
}

// NextTurn returns the earliest turn that a request which arrived now could have.
func (p *Pacer) NextTurn(key string, terms Terms) time.Time {
	p.mu.Lock()
	defer p.mu.Unlock()
	now, t := p.clock.Now(), &ticket{Request: Request{Terms: terms}}
	var h host
	if e := p.hosts.Get(key); e != nil {
		h = e.Value
	}
	if h.traffic == nil {
		h.traffic = new(traffic)
	}
	t.ahead = h.waitBehindQueue(t)
	turn := h.estimate(now, t)
	if turn == now && h.slotAt(now, t, p.slots) > now {
		turn = now.Add(unknownWait)
	}
	return p.clock.ToTime(turn)
}

// Pause holds back the host's requests for d, because of a response with the given status.
func (p *Pacer) Pause(ctx context.Context, key string, d time.Duration, status int) {
	p.change(key, storeWaitLimit(ctx), func(now clock.Time, h *host) (publish bool) {
		h.Pause(now.Add(d), status)
		h.unpublished.isPaused = true
		h.wakeDeadlinesBefore(h.PausedUntil)
		return true
	})
}

// PausedUntil returns the end of the host's pause and the status that began it, or the
// zero time if it has none. It asks the store first.
func (p *Pacer) PausedUntil(key string) (end time.Time, status int) {
	if p.store != nil {
		p.change(key, store.Timeout+store.HealthyLatency, func(clock.Time, *host) bool { return true })
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if e := p.hosts.Get(key); e != nil && e.Value.PausedUntil > p.clock.Now() {
		return p.clock.ToTime(e.Value.PausedUntil), int(e.Value.PauseStatus)
	}
	return time.Time{}, 0
}

// change calls do with the host for key, unless the host is new and the table of hosts is
// full. If do returns true, change waits up to limit for the change to reach the store,
// because the program may be about to exit.
func (p *Pacer) change(key string, limit time.Duration, do func(clock.Time, *host) (publish bool)) {
	var synced <-chan struct{}
	p.mu.Lock()
	now := p.clock.Now()
	if e := p.open(now, key); e != nil {
		if do(now, &e.Value) && p.store != nil {
			synced = e.Value.requestSync(now)
		}
		p.afterChange(now, e)
	}
	p.mu.Unlock()
	if synced != nil {
		clock.Await(synced, limit)
	}
}

// storeWaitLimit returns how long a caller that has a response may wait for the store.
// Half of the time to its deadline is left for reading the body.
func storeWaitLimit(ctx context.Context) time.Duration {
	if deadline, ok := ctx.Deadline(); ok {
		return min(store.HealthyLatency, time.Until(deadline)/2)
	}
	return store.HealthyLatency
}

// open returns the host for key, and creates the host and its traffic if need be. It
// returns nil if the table of hosts is full.
func (p *Pacer) open(now clock.Time, key string) *entry {
	e := p.hosts.GetOrAdd(key, now)
	if e == nil {
		return nil
	}
	if e.Value.traffic == nil {
		e.Value.traffic = new(traffic)
	}
	e.Value.forgetOldFailure(now)
	return e
}

// afterChange must be called after every change to a host. It wakes the caller at the
// front of the queue, schedules any sync with the store, and updates the host's expiry.
func (p *Pacer) afterChange(now clock.Time, e *entry) {
	h := &e.Value
	if front := h.front(); front != nil {
		front.wake()
	}
	p.scheduleSync(now, e)
	expires := h.traffic.expires()
	if expires <= now {
		h.traffic = nil
	}
	p.hosts.SetExpiry(e, max(expires, h.Expires()))
}
