package polite

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"time"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/fetch"
)

// send is RoundTrip through the given client. patience says how long req may sleep.
func (t *Transport) send(req *http.Request, client fetch.Client, patience func(context.Context) time.Duration) (*http.Response, error) {
	l, hops, err := t.admit(req, patience)
	if err != nil {
		fetch.CloseBody(req)
		return nil, err
	}
	var a answer
	if l != nil {
		t.counters.pages.Add(1)
		held := t.fleet.holdTurn(l)
		defer func() { t.endTurn(req.Context(), l, held, a) }() // Base may panic.
	}
	resp, err := client.RoundTrip(req)
	if errors.Is(err, ErrPrivateAddress) {
		return nil, disallowedBecause(req.URL, err)
	} else if err != nil {
		return nil, err
	}
	a = answerIn(resp)
	if l == nil { // The request was for robots.txt itself.
		t.pauseForRobots(req.Context(), req.URL, a.retryAfter)
		return resp, nil
	}
	if a.overloaded {
		t.counters.pauses.Add(1)
	}
	if resp.StatusCode/100 == 3 {
		if len(resp.Header.Get("Location")) > robots.MaxURLSize { // http.Client would quote it all in its error.
			resp.Body.Close()
			return nil, disallowedBecause(req.URL, errLocationSize)
		}
		if hops < maxHopsInATurn {
			passTurn(resp, &spareTurn{paceKey: l.host.key, hops: hops + 1})
			target, err := resp.Location()
			a.hopFollows = err == nil && t.paceKeyOf(target) == l.host.key
		}
	}
	return resp, nil
}

// admit returns no error when req may be sent. A request for /robots.txt needs no lease.
// hops is how many redirects, req included, have shared the turn that it takes.
func (t *Transport) admit(req *http.Request, patience func(context.Context) time.Duration) (l *lease, hops int, err error) {
	err = t.withPage(req, func(v visit) error {
		kind := request
		if spare := takeSpareTurn(req); spare != nil && spare.paceKey == t.paceKey(v.url, v.origin.key) {
			kind, hops = hop, spare.hops
		}
		l, err = v.await(req.Context(), kind, patience)
		return err
	})
	return l, hops, err
}

func answerIn(resp *http.Response) answer {
	if resp.StatusCode != http.StatusTooManyRequests && resp.StatusCode != http.StatusServiceUnavailable {
		return answer{responded: true}
	}
	return answer{responded: true, overloaded: true, retryAfter: fetch.RetryAfter(resp.Header)}
}

// pauseForRobots makes pages wait out the Retry-After of the robots.txt at u.
func (t *Transport) pauseForRobots(ctx context.Context, u *url.URL, retryAfter time.Duration) {
	if retryAfter > 0 {
		t.counters.pauses.Add(1)
		key := t.paceKeyOf(u)
		t.pacer.pause(key, retryAfter)
		if t.fleet != nil {
			detach(ctx, func() { t.fleet.pause(key, retryAfter) })
		}
	}
}
