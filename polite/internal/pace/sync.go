package pace

// With a store, a turn must be granted twice: first by the host's State in this process,
// and then by its Shared in the store.
//
// Callers never use the store directly. Instead, one goroutine at a time syncs each host.
// In a single compare-and-swap, a sync publishes this process's changes, renews or
// releases the lease, and asks for a turn for the ticket at the front of the queue.

import (
	"bytes"
	"cmp"
	"time"

	"github.com/robots/robots/polite/internal/clock"
	"github.com/robots/robots/polite/internal/store"
)

const (
	// minRetry and maxRetry bound the wait before a failed sync is retried. The wait grows as
	// the outage goes on.
	minRetry, maxRetry = 50 * time.Millisecond, time.Second

	// maxOutage is how long callers wait for a store that is down.
	maxOutage = 5 * time.Minute

	// maxTTL ensures that every key expires. A longer delay is kept only in each process's
	// memory.
	maxTTL = 30 * 24 * time.Hour

	// maxUnpublished bounds the responses that a host keeps through an outage.
	maxUnpublished = 16
)

// A syncState is the part of a host's traffic that concerns the store.
type syncState struct {
	asking      *ticket    // the first in the queue, once only the store keeps it waiting
	askAgain    clock.Time // when the store last said to come back
	unpublished changes
	lastRead    store.Reading // This saves a read when a request that was just granted ends.

	isSyncing bool
	syncAt    clock.Time    // when to sync even if no ticket is asking; 0 if there is no need
	timer     *time.Timer   // for syncAt
	synced    chan struct{} // If it is not nil, the next sync closes it when it ends.

	// These are set while syncs fail.
	storeErr           error
	downSince, retryAt clock.Time

	recovered clock.Time // when syncs last stopped failing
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
func (s *syncState) isHung() bool { return s.storeErr == store.ErrTimeout }

// forgetOldFailure clears a failure whose retry is overdue, since the store may have
// recovered in the meantime.
func (s *syncState) forgetOldFailure(now clock.Time) {
	if s.storeErr != nil && !s.isSyncing && now > s.retryAt.Add(maxRetry) {
		s.recovered = min(now, s.retryAt.Add(store.MaxGap))
		s.storeErr, s.downSince, s.retryAt = nil, 0, 0
	}
}

// isLongOutage reports whether the store has just failed again, after a long outage.
func (s *syncState) isLongOutage(now clock.Time) bool {
	return now < s.retryAt && now >= s.downSince.Add(maxOutage)
}

// requestSync returns a channel that is closed once the store has been synced, or
// nil if that is not worth waiting for.
func (s *syncState) requestSync(now clock.Time) <-chan struct{} {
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

// A syncJob is the input of one sync, copied so that it can be used without the lock.
type syncJob struct {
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

func (h *host) startSync(now clock.Time) *syncJob {
	j := &syncJob{changes: h.unpublished, hasLease: h.hasLease(), readVersion1: h.readVersion1, recovered: h.recovered, synced: h.synced}
	if j.isPaused {
		j.pausedUntil, j.pauseStatus = h.PausedUntil, int(h.PauseStatus)
	}
	if h.storeErr != nil {
		j.recovered = now // This counts only if the sync succeeds.
	}
	if t := h.asking; t != nil {
		j.ticket, j.kind, j.terms = t, t.Kind, t.Terms
	} else if h.hasLease() || j.finished != 0 {
		j.lastRead = h.lastRead // The sync will write, and its compare-and-swap detects a stale reading.
	}
	h.isSyncing, h.syncAt, h.synced, h.unpublished = true, 0, nil, changes{}
	return j
}

// A syncResult is what a sync learned, with its times on this process's clock. If the
// write failed, it still has what was read.
type syncResult struct {
	turn              clock.Time // 0 unless the ticket was told to wait
	pausedUntil       clock.Time
	pauseStatus       int
	interval, backOff time.Duration
	lastRead          store.Reading
}

func (p *Pacer) sync(e *entry, j *syncJob) {
	r, err := p.update(e.Key, j)
	p.mu.Lock()
	defer p.mu.Unlock()
	now, h := p.clock.Now(), &e.Value
	h.isSyncing, h.lastRead = false, r.lastRead
	if r.pausedUntil > max(now, h.PausedUntil) {
		h.Pause(r.pausedUntil, r.pauseStatus)
		h.wakeDeadlinesBefore(h.PausedUntil)
	}
	if err != nil {
		p.noteFailure(now, h, j, err)
	} else {
		h.storeErr, h.downSince, h.retryAt, h.recovered, h.readVersion1 = nil, 0, 0, j.recovered, true
	}
	if j.ticket != nil && (err == nil || j.terms.Delay == 0) {
		p.grantOrDefer(now, h, j, r.turn)
	}
	if h.asking == j.ticket {
		h.asking = nil
	}
	if err == nil && len(h.unpublished.responses) == 0 {
		h.Interval, h.BackOff = r.interval, r.backOff // The store's values include every worker's responses.
	}
	if h.syncAt == 0 && h.hasLease() {
		h.syncAt = now.Add(store.RenewEvery)
	}
	if j.synced != nil {
		close(j.synced)
	}
	p.afterChange(now, e)
}

// grantOrDefer grants the turn to the job's ticket, or tells the ticket when to ask again.
func (p *Pacer) grantOrDefer(now clock.Time, h *host, j *syncJob, turn clock.Time) {
	t := j.ticket
	switch {
	case turn != 0:
		if t.askAgain = turn; !t.continuesTurn() {
			h.askAgain = turn
			h.wakeDeadlinesBefore(turn)
		}
	case t.element != nil && t.Terms.Delay == j.terms.Delay && h.earliest(now, t) == now && h.slotAt(now, t, p.slots) == now:
		p.grant(now, t)
		t.wake()
	case j.terms.Delay > 0:
		h.requestSync(now) // The caller has left or the host was paused, so release the lease.
	}
}

func (p *Pacer) noteFailure(now clock.Time, h *host, j *syncJob, err error) {
	downSince, _ := p.store.Outage()
	h.storeErr = err
	h.downSince = min(cmp.Or(h.downSince, now), cmp.Or(p.clock.FromTime(downSince), now))
	h.retryAt = now.Add(min(max(now.Sub(h.downSince)/4, minRetry), maxRetry))

	later := h.unpublished
	h.unpublished = changes{j.responses, max(j.finished, later.finished), j.isPaused || later.isPaused}
	h.unpublished.add(later.responses...)
	// Keep retrying while other workers may be waiting for this one's lease, or have not been
	// told of its pause.
	hasUnpublishedPause := h.unpublished.isPaused && now < h.PausedUntil
	if h.syncAt == 0 && (h.hasLease() || hasUnpublishedPause || now < h.unpublished.finished.Add(store.LeaseTerm)) {
		h.syncAt = h.retryAt
	}
}

// update applies the job to the host's Shared in the store. It retries if another worker
// writes first.
func (p *Pacer) update(key string, j *syncJob) (r syncResult, err error) {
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
// The reading gives the offset between the store's clock and ours only to within a round
// trip. So apply uses the smallest offset for the current time, and the largest for past
// events. Either way, an error can only lengthen a wait. The exception is the start of a
// request, which is recorded one compare-and-swap before the request is sent.
func (p *Pacer) apply(j *syncJob, shared *Shared, read store.Reading) (r syncResult, ttl time.Duration) {
	minOffset := clock.Time(read.Now.UnixNano()) - p.clock.FromTime(read.Answered)
	maxOffset := clock.Time(read.Now.UnixNano()) - p.clock.FromTime(read.Asked)
	shift := func(t, offset clock.Time) clock.Time {
		if t == 0 {
			return 0
		}
		return t + offset
	}
	now := p.clock.Now() + minOffset
	for _, response := range j.responses {
		response.Sent, response.At = shift(response.Sent, minOffset), shift(response.At, maxOffset)
		shared.Observe(response)
	}
	shared.Pause(shift(j.pausedUntil, maxOffset), j.pauseStatus)
	shared.Finish(shift(j.finished, maxOffset))
	shared.Renew(now, p.worker, j.hasLease)
	if j.ticket != nil {
		if j.terms.Delay > 0 && len(read.Value) == 0 { // A store that has been down may have lost the host's last request.
			_, recovered := p.store.Outage()
			shared.Finish(shift(max(j.recovered, p.clock.FromTime(recovered)), minOffset))
		}
		if turn := shared.Take(now, p.worker, j.kind, j.terms); turn > now {
			r.turn = turn - minOffset
		}
	}
	r.pausedUntil, r.pauseStatus = shift(shared.PausedUntil, -minOffset), int(shared.PauseStatus)
	r.interval, r.backOff = shared.Interval, shared.BackOff
	return r, min(shared.Expires().Sub(now), maxTTL)
}
