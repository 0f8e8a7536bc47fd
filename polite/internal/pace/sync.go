package pace

// With a store, a turn needs two yeses: the host's State in this process, and then
// its Shared in the store. Callers never talk to the store. One goroutine at a time
// syncs the host: it publishes what has happened here, renews or releases the lease,
// and asks for the turn of the first in the queue, all in one compare-and-swap.

import (
	"bytes"
	"cmp"
	"time"

	"github.com/robots/robots/polite/internal/clock"
	"github.com/robots/robots/polite/internal/store"
)

const (
	// After a failure the store is tried again within this range, later as the outage goes on.
	minRetry, maxRetry = 50 * time.Millisecond, time.Second

	// maxOutage is how long callers wait for a store that is down.
	maxOutage = 5 * time.Minute

	// maxTTL lets every key expire. A process keeps a longer delay by itself.
	maxTTL = 30 * 24 * time.Hour

	// maxUnpublished bounds the responses that a host keeps through an outage.
	maxUnpublished = 16
)

// sharing is the part of a host's traffic that concerns the store.
type sharing struct {
	asking      *ticket    // the first in the queue, once only the store keeps it waiting
	askAgain    clock.Time // when the store last said to come back
	unpublished changes
	lastRead    store.Reading // This saves a read when a request that was just granted ends.

	isSyncing bool
	syncAt    clock.Time    // when to sync though nobody is asking; 0 if there is no need
	timer     *time.Timer   // for syncAt
	synced    chan struct{} // If it is not nil, the next sync closes it when it ends.

	// These are set while syncs fail.
	storeErr           error
	downSince, retryAt clock.Time

	recovered clock.Time // when they last stopped failing
}

// changes are what this process knows and the store does not yet. Publishing them
// twice does no harm, which matters because a call that times out may have worked.
type changes struct {
	responses []Response
	finished  clock.Time
	isPaused  bool
}

func (c *changes) add(responses ...Response) {
	c.responses = append(c.responses, responses...)
	c.responses = c.responses[max(len(c.responses)-maxUnpublished, 0):]
}

// isHung reports whether the last sync timed out. Requests that can do without the
// store then go without waiting for the next sync to time out too.
func (s *sharing) isHung() bool { return s.storeErr == store.ErrTimeout }

// forgetOldFailure drops a failure that nobody has retried in time. It says nothing of the store as it is now.
func (s *sharing) forgetOldFailure(now clock.Time) {
	if s.storeErr != nil && !s.isSyncing && now > s.retryAt.Add(maxRetry) {
		s.recovered = min(now, s.retryAt.Add(store.MaxGap))
		s.storeErr, s.downSince, s.retryAt = nil, 0, 0
	}
}

// hasGivenUp reports whether the store has just failed again, after a long outage.
func (s *sharing) hasGivenUp(now clock.Time) bool {
	return now < s.retryAt && now >= s.downSince.Add(maxOutage)
}

// requestSync returns a channel that is closed once the store has been synced, or
// nil if that is not worth waiting for.
func (s *sharing) requestSync(now clock.Time) <-chan struct{} {
	if s.isHung() {
		s.syncAt = s.retryAt
		return nil
	}
	if s.syncAt = now; s.synced == nil {
		s.synced = make(chan struct{})
	}
	return s.synced
}

// scheduleSync starts a sync if one is due, or sets the timer for it.
func (p *Pacer) scheduleSync(now clock.Time, e *entry) {
	h := &e.Value
	if h.timer != nil {
		h.timer.Stop()
		h.timer = nil
	}
	switch {
	case h.isSyncing:
	case h.asking != nil || h.syncAt != 0 && h.syncAt <= now:
		go p.sync(e, h.startSync(now))
	case h.syncAt != 0:
		h.timer = time.AfterFunc(h.syncAt.Sub(now), func() {
			p.change(e.Key, 0, func(clock.Time, *host) bool { return false })
		})
	}
}

// A job is the input of one sync, copied so that it can be used without the lock.
type job struct {
	changes
	pausedUntil  clock.Time // 0 unless it is among the changes
	pauseStatus  int
	hasLease     bool
	readVersion1 bool
	lastRead     store.Reading
	recovered    clock.Time
	synced       chan struct{}

	ticket *ticket // nil unless one is asking
	kind   Kind
	terms  Terms
}

func (h *host) hasLease() bool { return h.exclusive && h.inFlight > 0 }

func (h *host) startSync(now clock.Time) *job {
	j := &job{changes: h.unpublished, hasLease: h.hasLease(), readVersion1: h.readVersion1, recovered: h.recovered, synced: h.synced}
	if j.isPaused {
		j.pausedUntil, j.pauseStatus = h.PausedUntil, int(h.PauseStatus)
	}
	if h.storeErr != nil {
		j.recovered = now // This counts only if the sync succeeds.
	}
	if t := h.asking; t != nil {
		j.ticket, j.kind, j.terms = t, t.Kind, t.Terms
	} else if h.hasLease() || j.finished != 0 {
		j.lastRead = h.lastRead // The job will write, which proves whether the reading still holds.
	}
	h.isSyncing, h.syncAt, h.synced, h.unpublished = true, 0, nil, changes{}
	return j
}

// A result is what a sync learned, on our clock. After a failed write it is what could be read.
type result struct {
	turn              clock.Time // 0 unless the ticket was told to wait
	pausedUntil       clock.Time
	pauseStatus       int
	interval, backOff time.Duration
	lastRead          store.Reading
}

func (p *Pacer) sync(e *entry, j *job) {
	r, err := p.update(e.Key, j)
	p.mu.Lock()
	defer p.mu.Unlock()
	now, h := p.clock.Now(), &e.Value
	h.isSyncing, h.lastRead = false, r.lastRead
	if r.pausedUntil > max(now, h.PausedUntil) {
		h.Pause(r.pausedUntil, r.pauseStatus)
		h.wakeImpatient(h.PausedUntil)
	}
	if err != nil {
		p.noteFailure(now, h, j, err)
	} else {
		h.storeErr, h.downSince, h.retryAt, h.recovered, h.readVersion1 = nil, 0, 0, j.recovered, true
	}
	if j.ticket != nil && (err == nil || j.terms.Delay == 0) {
		p.answer(now, h, j, r.turn)
	}
	if h.asking == j.ticket {
		h.asking = nil
	}
	if err == nil && len(h.unpublished.responses) == 0 {
		h.Interval, h.BackOff = r.interval, r.backOff // The store has heard from every worker.
	}
	if h.syncAt == 0 && h.hasLease() {
		h.syncAt = now.Add(store.RenewEvery)
	}
	if j.synced != nil {
		close(j.synced)
	}
	p.settle(now, e)
}

// answer tells the job's ticket when to ask again, or grants it the turn.
func (p *Pacer) answer(now clock.Time, h *host, j *job, turn clock.Time) {
	t := j.ticket
	switch {
	case turn != 0:
		if t.askAgain = turn; !t.hasTurn() {
			h.askAgain = turn
			h.wakeImpatient(turn)
		}
	case t.element != nil && t.Terms.Delay == j.terms.Delay && h.earliest(now, t) == now && h.slotAt(now, t, p.slots) == now:
		p.grant(now, t)
		t.wake()
	case j.terms.Delay > 0:
		h.requestSync(now) // The caller has left or the host was paused, so the lease goes back.
	}
}

func (p *Pacer) noteFailure(now clock.Time, h *host, j *job, err error) {
	downSince, _ := p.store.Outage()
	h.storeErr = err
	h.downSince = min(cmp.Or(h.downSince, now), cmp.Or(p.clock.FromTime(downSince), now))
	h.retryAt = now.Add(min(max(now.Sub(h.downSince)/4, minRetry), maxRetry))

	later := h.unpublished
	h.unpublished = changes{j.responses, max(j.finished, later.finished), j.isPaused || later.isPaused}
	h.unpublished.add(later.responses...)
	// It tries again for as long as the other workers could be waiting, or should be.
	owesPause := h.unpublished.isPaused && now < h.PausedUntil
	if h.syncAt == 0 && (h.hasLease() || owesPause || now < h.unpublished.finished.Add(store.LeaseTerm)) {
		h.syncAt = h.retryAt
	}
}

// update applies the job to the host's Shared, again and again until no other worker interferes.
func (p *Pacer) update(key string, j *job) (r result, err error) {
	for read, start := j.lastRead, time.Now(); time.Since(start) < store.Timeout; read = (store.Reading{}) {
		if time.Since(read.Answered) > store.RenewEvery { // The two clocks may have drifted apart since.
			if read, err = p.store.Get(keyPrefix + key); err != nil {
				return r, err
			}
		}
		shared := decode(read.Value)
		if len(read.Value) == 0 && !j.readVersion1 {
			old, err := p.store.Get(version1KeyPrefix + key)
			if err != nil {
				return r, err
			}
			shared = decodeVersion1(old.Value)
		}
		var ttl time.Duration
		r, ttl = p.apply(j, &shared, read)
		var value []byte
		if ttl > 0 {
			value = shared.encode()
		}
		if !bytes.Equal(value, read.Value) {
			if swapped, err := p.store.CompareAndSwap(keyPrefix+key, read.Value, value, ttl); err != nil {
				return r, err
			} else if !swapped {
				continue
			}
		}
		r.lastRead = read
		r.lastRead.Value = value
		return r, nil
	}
	return r, p.store.Contended()
}

// apply changes shared as the job says, and returns how long it must then be kept.
//
// The reading tells the store's clock only to within a round trip. So apply takes the
// earliest time that it could be now, and the latest time that an event could have
// been. Either way the error lengthens a wait. The exception is the start of a request,
// which is recorded one swap before it is sent.
func (p *Pacer) apply(j *job, shared *Shared, read store.Reading) (r result, ttl time.Duration) {
	least := clock.Time(read.Now.UnixNano()) - p.clock.FromTime(read.Answered)
	most := clock.Time(read.Now.UnixNano()) - p.clock.FromTime(read.Asked)
	shift := func(t, offset clock.Time) clock.Time {
		if t == 0 {
			return 0
		}
		return t + offset
	}
	now := p.clock.Now() + least
	for _, response := range j.responses {
		response.Sent, response.At = shift(response.Sent, least), shift(response.At, most)
		shared.Observe(response)
	}
	shared.Pause(shift(j.pausedUntil, most), j.pauseStatus)
	shared.Finish(shift(j.finished, most))
	shared.Renew(now, p.worker, j.hasLease)
	if j.ticket != nil {
		if j.terms.Delay > 0 && len(read.Value) == 0 { // A store that has been down may have lost the host's last request.
			_, recovered := p.store.Outage()
			shared.Finish(shift(max(j.recovered, p.clock.FromTime(recovered)), least))
		}
		if turn := shared.Take(now, p.worker, j.kind, j.terms); turn > now {
			r.turn = turn - least
		}
	}
	r.pausedUntil, r.pauseStatus = shift(shared.PausedUntil, -least), int(shared.PauseStatus)
	r.interval, r.backOff = shared.Interval, shared.BackOff
	return r, min(shared.Expires().Sub(now), maxTTL)
}
