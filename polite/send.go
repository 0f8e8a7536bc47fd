package polite

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/fetch"
	"github.com/robots/robots/polite/internal/download"
	"github.com/robots/robots/polite/internal/pace"
)

// A sender is an [http.RoundTripper] that sends through a Transport, with its own time limits.
type sender struct {
	transport *Transport
	timeout   time.Duration
	maxWait   func(context.Context) time.Duration
}

func (s sender) RoundTrip(req *http.Request) (*http.Response, error) {
	resp, err := s.checkAndSend(req)
	return resp, s.transport.counters.note(err)
}

func (s sender) checkAndSend(req *http.Request) (*http.Response, error) {
	t := s.transport
	to, needsRules, err := t.precheck(req)
	if err != nil {
		fetch.CloseBody(req)
		return nil, err
	}
	key := t.paceKey(to.url, to.origin)
	if !needsRules {
		return s.sendRobotsTxt(req, key)
	}
	kind, hops := pace.Page, takeHopToken(req, key)
	if hops > 0 {
		kind = pace.Hop
	}
	slot, err := t.awaitTurn(req.Context(), to, key, kind, s.maxWait)
	if err != nil {
		fetch.CloseBody(req)
		return nil, err
	}
	return s.sendPage(req, slot, key, hops)
}

// sendRobotsTxt sends the caller's own request for robots.txt, which needs no turn. A 429
// or 503 with a Retry-After still pauses the host.
func (s sender) sendRobotsTxt(req *http.Request, key string) (*http.Response, error) {
	resp, err := s.send(req)
	if err == nil && pace.IsThrottle(resp.StatusCode) {
		if retryAfter := fetch.RetryAfter(resp.Header); retryAfter > 0 {
			s.transport.counters.pauses.Add(1)
			s.transport.pacer.Pause(req.Context(), key, retryAfter, resp.StatusCode)
		}
	}
	return resp, err
}

// sendPage sends a request that has a slot. The slot is released when the response's body
// ends, or at once if there is no response.
func (s sender) sendPage(req *http.Request, slot *pace.Slot, key string, hops int) (resp *http.Response, err error) {
	t, ctx := s.transport, req.Context()
	t.counters.pages.Add(1)
	defer func() { // Base may panic.
		if resp == nil {
			slot.Release(ctx, time.Now(), false)
		}
	}()
	answer, err := s.send(req)
	if err != nil {
		return nil, err
	}
	var retryAfter time.Duration
	if pace.IsThrottle(answer.StatusCode) {
		t.counters.pauses.Add(1)
		retryAfter = fetch.RetryAfter(answer.Header)
	}
	received := time.Now()
	slot.Observe(ctx, answer.StatusCode, retryAfter)
	hopFollows := false
	if answer.StatusCode/100 == 3 {
		if len(answer.Header.Get("Location")) > robots.MaxURLSize { // http.Client would quote it all in its error.
			answer.Body.Close()
			return nil, disallowedBecause(req.URL, errLocationSize)
		}
		if next, err := answer.Location(); err == nil && hops < maxHopsInATurn && t.paceKeyOf(next) == key {
			attachHopToken(answer, key, hops+1)
			hopFollows = true
		}
	}
	download.OnEnd(answer, received, func(lastByte time.Time) { slot.Release(ctx, lastByte, hopFollows) })
	return answer, nil
}

func (s sender) send(req *http.Request) (*http.Response, error) {
	client := s.transport.client
	client.Timeout = s.timeout
	resp, err := client.RoundTrip(req)
	if errors.Is(err, ErrPrivateAddress) {
		return nil, disallowedBecause(req.URL, err)
	}
	return resp, err
}
