package polite

// The pacer gives out turns. A caller joins a host's line with a ticket, and tries
// it until it is granted or refused. A request's turn is a lease, which it owns
// until its answer comes. Releasing the lease starts the delay, or a pause.

import (
	"fmt"
	"math"
	"slices"
	"sync"
	"time"
)

// unknownWait stands in for a wait that only an answer can end, so that a caller
// who retries on time does not spin.
const unknownWait = 100 * time.Millisecond

var errTooManyHosts = fmt.Errorf("%d other hosts have a delay or a pause running", maxRecords)

type pacer struct {
	clock
	places int // MaxInFlight

	mu                sync.Mutex
	hosts             ledger[host]
	waiting, inFlight int
}

func newPacer(maxInFlight int) *pacer {
	if maxInFlight < 0 {
		maxInFlight = math.MaxInt
	}
	return &pacer{clock: newClock(), places: maxInFlight, hosts: newLedger[host]()}
}

// try takes t one step on. The first call puts it in the line for key, where it
// stays until it is granted, refused or abandoned.
func (p *pacer) try(key string, t *ticket, terms terms, rulesAreCurrent bool) outcome {
	p.mu.Lock()
	defer p.mu.Unlock()
	now, ahead := p.now(), 0
	t.terms = terms
	if t.element == nil {
		if t.host = p.hold(key, now); t.host == nil {
			return outcome{step: refused, at: min(p.hosts.firstExpiry(), now.add(maxLease)), cause: errTooManyHosts}
		}
		ahead = p.join(t)
	}
	h := &t.host.record
	h.expire(now)
	if rest := terms.pause.Sub(p.time(now)); rest > 0 { // The ledger may have had no room for the pause when it began.
		h.pauseUntil(now.add(rest))
	}
	turn, blocked := h.earliest(now, t, ahead), h.blockedUntil(now, t, p.places)
	isFront := h.lineOf(t).Front() == t.element
	switch {
	case h.asking && turn == now && blocked == 0:
		// A round trip to the Store is no wait for a turn, so nobody is refused over it.
		return outcome{step: toSleep, at: now.add(unknownWait)}
	case isFront && turn == now && blocked == 0:
		if !rulesAreCurrent {
			return outcome{step: toRefresh}
		}
		if t.shared {
			h.asking = true
			h.users++ // The call may outlast its ticket.
			return outcome{step: toAsk}
		}
		return p.grant(now, t)
	case t.kind == waiter && now >= t.latest:
		return outcome{step: toSleep, at: never} // Its context is about to end.
	case turn > t.latest || blocked != 0 && now >= t.latest:
		return p.refuse(now, t, turn)
	}
	// At the last instant, those ahead may yet go and leave room.
	wake := max(t.latest, now+1)
	if isFront && blocked != 0 {
		wake = min(wake, blocked)
	} else if isFront {
		wake = min(wake, turn)
	}
	return outcome{step: toSleep, at: wake}
}

// join returns how many callers will go before t.
func (p *pacer) join(t *ticket) (ahead int) {
	h := &t.host.record
	line := h.lineOf(t)
	p.waiting++
	if front := line.Front(); front != nil && front.Value.(*ticket).terms != t.terms {
		front.Value.(*ticket).wake() // The file may have changed while it slept.
	}
	if h.claim.page == t.page {
		h.claim = claim{}
	}
	if t.kind != waiter && len(h.expected) > 0 {
		h.expected = h.expected[1:]
	}
	if t.kind == hop {
		t.element = line.PushFront(t)
		return 0
	}
	ahead = h.requests.Len()
	if t.kind == waiter {
		ahead += h.waiters.Len()
	}
	t.element = line.PushBack(t)
	return ahead
}

func (p *pacer) grant(now instant, t *ticket) outcome {
	defer p.leave(t)
	h := &t.host.record
	if t.kind == waiter {
		h.reliable = h.released != 0 && h.started >= h.released
		h.noteRelease(now, t.terms)
		h.expect(now, t.terms, p.places)
		return outcome{step: granted}
	}
	l := &lease{host: t.host, terms: t.terms, ends: now.add(maxLease), pauses: h.pauses}
	h.noteStart(now, t.terms)
	h.out = append(h.out, l)
	h.users++
	p.inFlight++
	return outcome{step: granted, lease: l}
}

func (p *pacer) refuse(now instant, t *ticket, turn instant) outcome {
	defer p.leave(t)
	if turn == now {
		turn = now.add(unknownWait)
	}
	if t.kind != waiter {
		t.host.record.claim = claim{t.page, turn.add(maxExpected)}
	}
	return outcome{step: refused, at: turn}
}

// abandon takes t out of its line, if it is still in one.
func (p *pacer) abandon(t *ticket) {
	if t.element != nil { // Only t's caller sets this.
		p.mu.Lock()
		defer p.mu.Unlock()
		p.leave(t)
	}
}

func (p *pacer) leave(t *ticket) {
	t.host.record.lineOf(t).Remove(t.element)
	t.element = nil
	p.waiting--
	p.drop(t.host)
}

// release ends l, which may already have lost its place.
func (p *pacer) release(l *lease, a answer) {
	p.mu.Lock()
	defer p.mu.Unlock()
	now, h := p.now(), &l.host.record
	h.expire(now)
	h.out = slices.DeleteFunc(h.out, func(other *lease) bool { return other == l })
	h.noteAnswer(now, l.terms)
	if a.overloaded {
		h.noteOverload(now, a.retryAfter, l.pauses)
		h.wakeImpatient()
	} else if a.responded {
		h.noteRecovery(l.pauses)
	}
	if a.hopFollows {
		h.expect(now, l.terms, p.places)
	}
	p.inFlight--
	p.drop(l.host)
}

// pauseFor starts the pause for l's 429 or 503, and returns its length.
func (p *pacer) pauseFor(l *lease, retryAfter time.Duration) time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	now, h := p.now(), &l.host.record
	h.noteOverload(now, retryAfter, l.pauses)
	h.wakeImpatient()
	return time.Duration(h.pausedUntil - now)
}

// pause keeps pages from a host whose robots.txt came with a Retry-After.
func (p *pacer) pause(key string, wait time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := p.now()
	if e := p.hold(key, now); e != nil {
		e.record.pauseUntil(now.add(wait))
		e.record.wakeImpatient()
		p.drop(e)
	}
}

// nextTurn returns the earliest turn that a request which arrived now could have.
func (p *pacer) nextTurn(key string, terms terms) time.Time {
	p.mu.Lock()
	defer p.mu.Unlock()
	now, e := p.now(), p.hosts.byKey[key]
	if e == nil {
		return p.time(now)
	}
	h, t := &e.record, &ticket{terms: terms}
	if h.traffic == nil {
		return p.time(h.earliest(now, t, 0))
	}
	h.expire(now)
	turn := h.earliest(now, t, h.requests.Len())
	if turn == now && h.blockedUntil(now, t, p.places) != 0 {
		turn = now.add(unknownWait)
	}
	return p.time(turn)
}

// hold returns the host for key, which does not expire until it is dropped. It
// returns nil if there is no room for another.
func (p *pacer) hold(key string, now instant) *entry[host] {
	e := p.hosts.open(key, now)
	if e == nil {
		return nil
	}
	if e.record.traffic == nil {
		e.record.traffic = new(traffic)
	}
	e.record.users++
	if e.record.users == 1 {
		p.hosts.setExpiry(e, never)
	}
	return e
}

// drop undoes one hold. After the last, the host's record may expire.
func (p *pacer) drop(e *entry[host]) {
	h := &e.record
	if h.users--; h.users > 0 {
		h.wakeFront()
		return
	}
	if len(h.expected) == 0 && h.claim.until == 0 && h.fleetTurn == 0 {
		h.traffic = nil
	}
	p.hosts.setExpiry(e, h.matters)
}
