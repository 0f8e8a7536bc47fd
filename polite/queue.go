package polite

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"

	"github.com/robots/robots/polite/internal/schedule"
)

const (
	defaultWorkers = 16

	// cachePerHost is the cache space that a Queue allows for each host, which is four times
	// what a typical site needs. A Queue avoids starting more hosts than fit, because their
	// robots.txt files would be evicted and fetched again for each page.
	cachePerHost = 16 << 10
)

// ErrSiteDown is what a [Queue] reports, without a request, for the URLs of a site that
// has failed every request for half an hour or more. A URL in a top folder that has not been
// tried is still requested, unless 16 folders have failed. The error wraps the last failure too.
var ErrSiteDown = errors.New("the site is down")

// A Queue GETs many URLs through a [Transport], each when its host is ready, so that no
// worker waits for a turn. It follows redirects and retries failures. It is safe for
// concurrent use, and must not be copied or changed after its first use.
//
// A host needs its robots.txt in the cache until its last page. To wait on the delays of
// more than about 15,000 hosts at once, raise [Transport.CacheSize].
type Queue struct {
	// Transport sends the requests, and must be set before the first Add. Its MaxWait does not
	// apply to the queue's own requests.
	Transport *Transport

	// Workers is how many requests and callbacks may run at once. The default is 16.
	Workers int

	schedule schedule.Schedule
	breakers schedule.Breakers
}

// Add queues u, which must not be changed until it has been reported. It never blocks.
// A URL that is added twice is fetched twice.
func (q *Queue) Add(u *url.URL) {
	key := "" // Run reports what is wrong with u or the Transport.
	if t := q.Transport; t != nil {
		t.once.Do(t.init)
		key = t.paceKeyOf(u)
	}
	q.schedule.Add(key, u)
}

// Run fetches the URLs, and returns nil when none is left. If ctx ends first, it returns
// ctx's error once the running callbacks have returned. The URLs that were never reported
// stay in the queue: call Run again, or list them with [Queue.Pending]. If a callback is
// reading a body when ctx ends, the read fails. That URL counts as reported, so Add it
// again to keep it.
//
// Run calls report once for each URL, from several goroutines at once. It passes the URL
// that was added, and either the response after up to ten redirects or the final error.
// resp.Request.URL is the URL that answered. Run closes the body when report returns.
//
// A URL is tried up to five times after a network error, a 429, 502, 503 or 504, or an
// unreachable robots.txt. If its last try gets a response, that response is reported.
// The URLs of a host whose next turn is over a day off, or which asks for a pause of a
// day, are reported with [ErrTooSoon]. See also [ErrSiteDown].
func (q *Queue) Run(ctx context.Context, report func(u *url.URL, resp *http.Response, err error)) error {
	if q.Transport == nil || q.Workers < 0 {
		return errors.New("polite: a Queue needs a Transport, and Workers must not be negative")
	}
	if err := q.Transport.ready(ctx); err != nil {
		return err
	}
	// Requests get ctx's cancellation but not its deadline, which is for the whole crawl. A
	// request with a deadline would lose its one-minute limit on a stalled site.
	requests, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	return q.schedule.Run(ctx, cmp.Or(q.Workers, defaultWorkers), q.Transport.cacheSize()/cachePerHost, func(a *schedule.Attempt) {
		try := attempt{Attempt: a, queue: q, run: ctx, report: report}
		try.fetch(requests)
	})
}

// Pending returns the URLs that have been added and not yet reported, in no particular
// order. While Run is running, it includes those whose callbacks have not returned.
func (q *Queue) Pending() []*url.URL { return q.schedule.Pending() }
