package pace

// Each caller is represented in its host's queue by a ticket. Whenever the caller wakes,
// it calls try, until it is granted a turn or refused.

import (
	"container/list"
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/robots/robots/internal/fetch"
	"github.com/robots/robots/polite/internal/clock"
	"github.com/robots/robots/polite/internal/expiring"
	"github.com/robots/robots/polite/internal/store"
)

// unknownWait is the wait that is reported when the real one depends on another request
// ending. It keeps a caller that retries at RetryAt from spinning.
const unknownWait = 100 * time.Millisecond

// Forever is the MaxWait of a caller who waits for as long as its context lasts.
const Forever time.Duration = math.MaxInt64

var errTooManyHosts = fmt.Errorf("%d other hosts have a delay or a pause running", expiring.DefaultLimit)

// A Request asks for a turn.
type Request struct {
	Kind     Kind
	URL      uint32 // a hash
	Terms    Terms
	IsUrgent bool          // It goes to the front of the queue.
	MaxWait  time.Duration // If it is negative, the caller waits only for the store's answer.

	// Recheck, if it is not nil, is called after each sleep, since the site's rules may have
	// changed. It returns the latest terms, and reports whether they are still fresh. It may
	// fetch the rules only if mayFetch is set, and must then return fresh terms or an error.
	Recheck func(mayFetch bool) (terms Terms, isCurrent bool, err error)
}

// A TooSoonError says that the turn is further off than the caller will wait.
type TooSoonError struct {
	RetryAt time.Time
	Reason  Reason
	Status  int   // of the response that paused the host
	Cause   error // nil unless the store has failed, or there are too many hosts
}

// A Reason says what a turn is waiting for. Package polite documents each as an error's code.
type Reason string

const (
	Delayed      Reason = "delay"
	Paused       Reason = "paused"
	Busy         Reason = "busy"
	StoreFailed  Reason = "store"
	TooManyHosts Reason = "too_many_hosts"
)

func (e *TooSoonError) Error() string { return "too soon" }

// A ticket is one caller in a host's queue.
type ticket struct {
	Request
	deadline      clock.Time // The caller does not wait for a turn after this time.
	storeDeadline clock.Time // The caller does not wait for the store after this time.
	isStale       bool       // Its terms must be fetched again before it goes.
	woken         chan struct{}

	// The Pacer's mutex guards the fields below, and the embedded Request.
	host     *entry
	element  *list.Element // This is nil once it has left the queue.
	spacing  time.Duration // what it adds to the wait of those behind it
	ahead    time.Duration // what the tickets ahead add to its wait; zero after its first try
	askAgain clock.Time    // when the store said to come back
	slot     *Slot         // This is set when a turn is granted.
}

// continuesTurn reports whether t continues a turn that was taken earlier.
func (t *ticket) continuesTurn() bool { return t.Kind == Hop || t.Kind == afterWait }

// needsStore reports whether t must wait while the store is down. Other requests
// are then paced by this process alone.
func (t *ticket) needsStore() bool { return t.Terms.Delay > 0 }

func (t *ticket) wake() {
	select {
	case t.woken <- struct{}{}:
	default:
	}
}

// errStale says that the turn has come, but the terms must be fetched again.
var errStale = errors.New("the terms are out of date")

// Acquire waits for the caller's turn at the host key. Unless the kind is Wait, the
// caller must release the Slot. The error is a [*TooSoonError], ctx's or Recheck's.
func (p *Pacer) Acquire(ctx context.Context, key string, r Request) (*Slot, error) {
	now := p.clock.Now()
	t := &ticket{Request: r, deadline: now.Add(r.MaxWait), storeDeadline: now.Add(max(r.MaxWait, store.HealthyLatency)), woken: make(chan struct{}, 1)}
	if r.MaxWait < 0 {
		t.storeDeadline = now.Add(store.Timeout + store.HealthyLatency)
	}
	defer p.abandon(t) // Recheck may panic.
	terms, isCurrent, fetched := r.Terms, true, now
	for {
		slot, wakeAt, err := p.try(key, t, terms, isCurrent)
		if slot != nil || err != nil && err != errStale {
			return slot, err
		}
		// A waiting caller refreshes the rules only at its turn, and once a day before then. The
		// daily refresh notices when a site has withdrawn a very long delay.
		daily, mayFetch := fetched.Add(fetch.MaxLifetime), err == errStale
		if !mayFetch {
			if err := t.sleep(ctx, min(wakeAt, daily).Sub(p.clock.Now())); err != nil {
				return nil, err
			}
			mayFetch = p.clock.Now() >= daily
		}
		if mayFetch {
			fetched = p.clock.Now()
		}
		if r.Recheck != nil {
			if terms, isCurrent, err = r.Recheck(mayFetch); err != nil {
				return nil, err
			}
		}
	}
}

// sleep waits for d, or until t is woken or ctx ends.
func (t *ticket) sleep(ctx context.Context, d time.Duration) error {
	timer := time.NewTimer(max(d, 1)) // See clock.Await.
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-t.woken:
	case <-ctx.Done():
	}
	return ctx.Err()
}

// try returns t's slot, or an error, or else when to try again. The first call puts t in the queue.
func (p *Pacer) try(key string, t *ticket, terms Terms, isCurrent bool) (slot *Slot, wakeAt clock.Time, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := p.clock.Now()
	t.Terms, t.isStale = terms, !isCurrent
	if t.host == nil {
		if t.host = p.open(now, key); t.host == nil {
			return nil, 0, &TooSoonError{RetryAt: p.clock.ToTime(min(p.hosts.FirstExpiry(), now.Add(time.Minute))), Reason: TooManyHosts, Cause: errTooManyHosts}
		}
		if front := t.host.Value.front(); front != nil && front.Terms != terms {
			front.wake() // The file may have changed while it slept.
		}
		t.host.Value.join(now, t)
		p.hosts.SetExpiry(t.host, clock.Never)
		p.waiting++
	}
	if t.slot == nil {
		wakeAt, err = p.advance(now, t)
	}
	if slot = t.slot; slot != nil {
		t.host = nil // The slot is now the caller's, so abandon has nothing to do.
	}
	return slot, wakeAt, err
}

// advance grants t its turn, asks the store for it, refuses t, or returns when to try again.
func (p *Pacer) advance(now clock.Time, t *ticket) (wakeAt clock.Time, err error) {
	h := &t.host.Value
	if t.Terms.Pause > 0 { // The table of hosts may have been full when the pause began.
		h.Pause(now.Add(t.Terms.Pause), t.Terms.Status)
	}
	turn, slotAt, isFront := h.estimate(now, t), h.slotAt(now, t, p.slots), h.front() == t
	t.ahead = 0
	isDue, deadline := turn == now && slotAt == now, t.deadline
	if isDue && p.store != nil {
		deadline = t.storeDeadline // The turn has come, so only the limit on waiting for the store applies.
	}
	var (
		isNext      = isDue && isFront
		skipsStore  = p.store == nil || h.isHung() && !t.needsStore()
		isOutOfTime = now >= deadline && (!isDue || p.store != nil)
	)
	switch {
	case isNext && t.isStale && h.asking != t:
		return 0, errStale
	case isNext && skipsStore:
		p.grant(now, t)
		p.afterChange(now, t.host)
		return 0, nil
	case now >= deadline && t.Kind == Wait && h.storeErr == nil:
		return clock.Never, nil // Its context is about to end.
	case turn > deadline, isOutOfTime, t.needsStore() && h.isLongOutage(now):
		return 0, p.refuse(now, t, turn)
	case isNext:
		h.asking = t
		p.scheduleSync(now, t.host)
	case isFront:
		return min(deadline, max(turn, slotAt)), nil
	}
	// Try again at the deadline itself, since the callers ahead may free a slot at that
	// instant.
	if now < t.deadline {
		return t.deadline, nil
	}
	return max(deadline, now+1), nil
}

func (p *Pacer) grant(now clock.Time, t *ticket) {
	h := &t.host.Value
	p.leave(t)
	h.Start(now, t.Kind, t.Terms)
	h.exclusive = t.Terms.Delay > 0
	if h.hasPriority(now, t) {
		h.priority = priority{}
	}
	t.slot = &Slot{pacer: p, key: t.host.Key, url: t.URL, sent: now, spaced: h.spacing(t.Terms) > 0, leased: h.exclusive}
	if t.Kind == Wait {
		t.slot.hold(h, hold{afterWait, t.URL, now.Add(waitHold)})
		t.slot.released = true
	} else {
		h.inFlight++
		p.inFlight++
	}
	if h.isHung() {
		h.requestSync(now) // This finds out when the store is back.
	}
}

func (p *Pacer) refuse(now clock.Time, t *ticket, turn clock.Time) error {
	h := &t.host.Value
	err := &TooSoonError{Reason: Delayed}
	if turn = h.givePriority(now, t, turn); turn == now {
		turn, err.Reason = now.Add(unknownWait), Busy
	}
	switch err.RetryAt = p.clock.ToTime(turn); {
	case h.PausedUntil > now:
		err.Reason, err.Status = Paused, int(h.PauseStatus)
	case t.needsStore() && h.storeErr != nil:
		err.Reason, err.Cause = StoreFailed, h.storeErr
	case h.asking == t:
		err.Reason, err.Cause = StoreFailed, store.ErrTimeout
	}
	return err
}

func (p *Pacer) leave(t *ticket) {
	t.host.Value.leave(t)
	p.waiting--
}

// abandon takes t out of the queue, or gives back a slot that came too late for its caller.
func (p *Pacer) abandon(t *ticket) {
	if t.host == nil { // Only t's own goroutine sets this.
		return
	}
	p.mu.Lock()
	slot := t.slot
	if slot == nil {
		p.leave(t)
		p.afterChange(p.clock.Now(), t.host)
	}
	p.mu.Unlock()
	if slot != nil {
		slot.release(0, time.Now(), false)
	}
}
