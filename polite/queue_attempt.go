package polite

// This file makes one attempt at one of a Queue's URLs, and then decides whether to report
// the URL, retry it or follow its redirect.

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/robots/robots/internal/fetch"
	"github.com/robots/robots/polite/internal/pace"
	"github.com/robots/robots/polite/internal/schedule"
)

const (
	maxQueueHops = 10

	// maxQueueWait is the longest that a Queue waits for a turn. Pauses are capped at a day,
	// so a pause with more than maxQueuePause left is assumed to have been capped, and the
	// Queue does not wait for it.
	maxQueueWait  = 24 * time.Hour
	maxQueuePause = 23 * time.Hour
)

// retryWaits are the minimum waits before a URL's first retry, its second, and so on.
var retryWaits = [...]time.Duration{time.Second, 5 * time.Second, 25 * time.Second, 125 * time.Second}

var (
	retryStatuses    = []int{http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout}
	redirectStatuses = []int{http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther, http.StatusTemporaryRedirect, http.StatusPermanentRedirect}
)

type attempt struct {
	*schedule.Attempt
	queue  *Queue
	run    context.Context // the context that was passed to Run
	report func(*url.URL, *http.Response, error)

	site, key string // the URL's origin, and the key of its pace
}

func noWait(context.Context) time.Duration { return -1 }

func (a *attempt) fetch(ctx context.Context) {
	t := a.queue.Transport
	req := fetch.NewGet(fetch.WithGuard(ctx, a.Guard), a.URL)
	to, needsRules, err := t.precheck(req)
	if err != nil {
		a.finish(nil, err)
		return
	}
	a.site, a.key = to.origin.String(), t.paceKey(to.url, to.origin)
	if until, down := a.queue.breakers.Check(a.site, a.URL.Path); down != nil {
		a.finish(nil, a.outageError(down, until))
		return
	} else if wait := time.Until(until); wait > 0 && wait <= maxQueuePause { // The pacer refuses a longer one.
		a.Requeue(a.key, until)
		return
	}
	var slot *pace.Slot
	if needsRules {
		if slot, err = t.awaitTurn(req.Context(), to, a.key, pace.Page, noWait); err != nil {
			a.handleNoTurn(err)
			return
		}
	}
	isProbe := a.queue.breakers.Send(a.site)
	a.Unblock()
	if user := req.URL.User; user != nil { // An http.Client does the same.
		password, _ := user.Password()
		req.SetBasicAuth(user.Username(), password)
	}
	var resp *http.Response
	if s := (sender{t, t.Timeout, noWait}); needsRules {
		resp, err = s.sendPage(req, slot, a.key, maxHopsInATurn) // A hop will wait for a turn of its own.
	} else {
		resp, err = s.sendRobotsTxt(req, a.key)
	}
	a.handleResult(resp, err, isProbe)
}

// outageError returns the error for a URL whose site, or the Store, has failed for too long.
func (a *attempt) outageError(last error, retryAt time.Time) error {
	if refusal, ok := last.(*Error); ok {
		return tooSoon(a.URL, &pace.TooSoonError{RetryAt: retryAt, Reason: pace.StoreFailed, Cause: refusal.Cause})
	}
	return fmt.Errorf("polite: %s: %w: %w", a.site, ErrSiteDown, last)
}

// handleNoTurn reports or reschedules a URL that was not sent because of err.
func (a *attempt) handleNoTurn(err error) {
	refusal, ok := err.(*Error)
	if !ok || refusal.Kind == ErrDisallowed {
		a.finish(nil, err)
		return
	}
	wait, reason := time.Until(refusal.RetryAt), pace.Reason(refusal.Code)
	switch {
	case wait > maxQueueWait || refusal.Status != 0 && wait > maxQueuePause:
		if refusal.Kind == ErrUnreachable {
			refusal.Kind, refusal.Code, refusal.Cause = ErrTooSoon, string(pace.Paused), nil
		}
		a.finish(nil, refusal)
	case reason == pace.StoreFailed: // The circuit breaker limits how long the Queue waits for the Store.
		a.queue.breakers.Send(a.site)
		a.queue.breakers.Fail(a.site, a.URL.Path, err, refusal.RetryAt)
		a.WaitForHost(refusal.RetryAt)
	case refusal.Kind == ErrTooSoon:
		a.WaitForHost(refusal.RetryAt)
	case reason == pace.Paused: // robots.txt was not requested, so this does not count as a failure.
		a.Requeue(a.key, refusal.RetryAt)
	default:
		a.retry(nil, err, refusal.RetryAt)
	}
}

// handleResult reports, retries or redirects a URL whose request was sent.
func (a *attempt) handleResult(resp *http.Response, err error, isProbe bool) {
	if _, isRefusal := err.(*Error); isRefusal || a.run.Err() != nil {
		a.finish(resp, err)
		return
	}
	failure := err
	if err == nil && slices.Contains(retryStatuses, resp.StatusCode) {
		failure = fetch.StatusError(resp.StatusCode)
	}
	if failure != nil {
		// A retry that fails does not count against the site, since only that page may be broken.
		// A 429 or 503 always counts: each causes a pause of up to ten minutes, and only the
		// circuit breaker limits the total.
		if isProbe || a.Failures == 0 || err == nil && pace.IsThrottle(resp.StatusCode) {
			a.queue.breakers.Fail(a.site, a.URL.Path, failure, a.queue.Transport.Peek(a.URL).Turn)
		}
		a.retry(resp, err, time.Time{})
		return
	}
	a.queue.breakers.Succeed(a.site)
	if slices.Contains(redirectStatuses, resp.StatusCode) && resp.Header.Get("Location") != "" {
		a.redirect(resp)
	} else {
		a.finish(resp, nil)
	}
}

// retry schedules the URL's next attempt for retryAt, or after a back-off if retryAt is
// zero. If the URL has no attempts left, retry reports the failure instead.
func (a *attempt) retry(resp *http.Response, err error, retryAt time.Time) {
	if int(a.Failures) == len(retryWaits) {
		a.finish(resp, err)
		return
	}
	if resp != nil {
		fetch.Discard(resp)
	}
	if retryAt.IsZero() {
		retryAt = time.Now().Add(retryWaits[a.Failures])
	}
	a.Failures++
	a.Requeue(a.key, retryAt)
}

func (a *attempt) redirect(resp *http.Response) {
	fetch.Discard(resp)
	next, err := fetch.Resolve(a.URL, resp.Header.Get("Location"))
	if err != nil {
		a.finish(nil, disallowedBecause(a.URL, fmt.Errorf("it redirects to an unusable URL: %w", err)))
		return
	} else if a.Hops == maxQueueHops {
		a.finish(nil, fmt.Errorf("polite: %.200q: stopped after %d redirects", fetch.WithoutUser(a.URL), maxQueueHops))
		return
	}
	if next.Scheme == a.URL.Scheme && next.Host == a.URL.Host {
		next.User = a.URL.User
	}
	a.URL, a.Guard, a.Hops, a.Failures = next, fetch.GuardFor(resp, next), a.Hops+1, 0
	a.Requeue(a.queue.Transport.paceKeyOf(next), time.Now())
}

// finish reports the URL. If Run's context has ended, it leaves the URL in the queue
// instead.
func (a *attempt) finish(resp *http.Response, err error) {
	if resp != nil {
		defer resp.Body.Close()
	}
	if a.run.Err() != nil {
		a.WaitForHost(time.Now())
		return
	}
	a.Unblock()
	a.report(a.Added, resp, a.queue.Transport.counters.note(err))
}
