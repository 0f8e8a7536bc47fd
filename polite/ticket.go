package polite

// What passes between a caller and the pacer.

import (
	"container/list"
	"context"
	"time"
)

type ticketKind uint8

const (
	request ticketKind = iota
	hop                // a request that follows a redirect, and shares its page's turn
	waiter             // a caller of Wait
)

// A ticket is one caller's place in a line.
type ticket struct {
	kind   ticketKind
	page   uint64  // a hash of the URL
	latest instant // The caller will not wait for a turn after this.

	shared                bool    // Its turn needs the Store's word too.
	firstAsked, fleetTurn instant // when the Store first told it to wait, and until when it last did

	terms   terms
	host    *entry[host]
	element *list.Element // This is nil while the ticket is in no line.
	woken   chan struct{}
}

func (t *ticket) wake() {
	select {
	case t.woken <- struct{}{}:
	default:
	}
}

// sleep returns early if t is woken.
func (t *ticket) sleep(ctx context.Context, d time.Duration) error {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-t.woken:
	case <-ctx.Done():
	}
	return ctx.Err()
}

// A lease is the turn of a page that has been sent.
type lease struct {
	host   *entry[host]
	terms  terms
	ends   instant
	pauses uint32 // as the host counted them when the page was sent
}

// An outcome says what came of trying a ticket.
type outcome struct {
	step  step
	at    instant // when to try again, if the step is toSleep or refused
	lease *lease  // for a request that is granted
	cause error   // for one that is refused, unless it is for the usual reason
}

type step uint8

const (
	toSleep   step = iota // until outcome.at, or until the ticket is woken
	toRefresh             // The turn has come, but the rules are out of date.
	toAsk                 // The turn has come in this process. The caller must call pacer.ask.
	granted
	refused
)

// An answer is what came of a page, as far as pacing goes. The zero answer is an error.
type answer struct {
	responded  bool
	overloaded bool // The status is 429 or 503.
	retryAfter time.Duration
	hopFollows bool // It redirects to the same host.
}
