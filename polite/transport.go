// Package polite makes an HTTP client obey robots.txt:
//
//	client := &http.Client{Transport: &polite.Transport{Agent: "ExampleBot"}}
//
// The [Transport] fetches and caches each site's file as RFC 9309 asks, refuses
// the requests that it disallows, and spaces the rest by its Crawl-delay or
// Request-rate. It pauses a host that answers 429 or 503. A refusal is an [*Error]
// that matches [ErrDisallowed], [ErrUnreachable] or [ErrTooSoon].
//
// No redirect may lead from a public site to a local or private address. URLs
// that the caller supplies are the caller's business and are not checked so,
// even if they came from a page's links, unless [Transport.PublicOnly] is set.
package polite

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/fetch"
)

const (
	defaultMaxWait     = time.Minute
	defaultMaxInFlight = 4
	defaultCacheSize   = 64 << 20
)

// A Transport is an [http.RoundTripper] that obeys robots.txt. Only Agent is
// required. Share one Transport across a crawler, since the cache and the
// pacing are its own. It is safe for concurrent use, has nothing to close, and
// must not be copied or changed after its first use.
type Transport struct {
	// Agent is the crawler's product token, such as "ExampleBot".
	Agent string

	// Fallbacks are the names to obey, in order, if a file does not name Agent.
	Fallbacks []string

	// UserAgent is the header sent for robots.txt, and with every request that
	// has none. The default is Agent.
	UserAgent string

	// Base sends the requests. The default is like [http.DefaultTransport], and
	// also refuses to dial a private address that a public site redirects to.
	// With any other Base, the address is checked once it is connected to. Base
	// must return redirects, and not follow them.
	Base http.RoundTripper

	// PublicOnly refuses every local or private address, even in a URL that the
	// caller supplies. It also refuses a name whose address it cannot see, as
	// behind a proxy.
	PublicOnly bool

	// MinDelay is the least time from the start of one page of a host to the
	// start of the next. A site may ask for more.
	MinDelay time.Duration

	// MaxInFlight is how many pages of one host may await their answer: headers or
	// an error. Each counts for a minute at most. The default is 4; if it is
	// negative, there is no limit. A site that asks for a delay gets one at a time.
	MaxInFlight int

	// PaceKey groups hosts: URLs with the same key share their delay, pauses and
	// MaxInFlight. It is given a copy of the URL with the host in lower-case ASCII,
	// without a trailing dot or a default port. That host is the key if PaceKey is
	// nil or returns "". It must be quick, and safe for concurrent use.
	PaceKey func(*url.URL) string

	// Timeout bounds each request from when it is sent to the end of its body.
	// Unlike [http.Client.Timeout], it leaves out the wait for a turn. Its error is
	// a [net.Error] whose Timeout method reports true. The default is none.
	Timeout time.Duration

	// MaxWait is the longest that RoundTrip sleeps for a site's turn. The
	// default is a minute; if it is negative, RoundTrip never sleeps.
	MaxWait time.Duration

	// CacheSize bounds the memory that the cache holds, in bytes, apart from
	// sites that are in use. The default is 64 MiB.
	CacheSize int

	// Store shares files, delays and pauses with the other Transports that have it
	// and the same Agent, in this process or another, now or after a restart.
	// MaxInFlight is not shared. The default is to keep everything in memory.
	Store Store

	once    sync.Once
	err     error // what is wrong with the fields
	agents  []string
	client  fetch.Client
	maxWait time.Duration

	cache    *cache
	backOffs *backOffs
	pacer    *pacer
	fleet    *fleet // This is nil with no Store.
	counters counters
}

// ready sets t up on first use. It fails if a field is wrong or ctx has ended.
func (t *Transport) ready(ctx context.Context) error {
	t.once.Do(t.init)
	if t.err != nil {
		return t.err
	}
	return ctx.Err()
}

func (t *Transport) init() {
	t.agents = append([]string{t.Agent}, t.Fallbacks...)
	t.client = fetch.Client{Base: t.Base, UserAgent: strings.TrimSpace(cmp.Or(t.UserAgent, t.Agent)), PublicOnly: t.PublicOnly}
	t.maxWait = cmp.Or(t.MaxWait, defaultMaxWait)
	t.cache = newCache(cmp.Or(t.CacheSize, defaultCacheSize))
	t.backOffs = newBackOffs()
	t.pacer = newPacer(cmp.Or(t.MaxInFlight, defaultMaxInFlight))
	t.fleet = newFleet(t.Store, t.Agent)
	t.err = t.validate()
}

func (t *Transport) validate() error {
	for i, token := range t.agents {
		if err := agent.Check(token); err != nil {
			field := "Agent"
			if i > 0 {
				field = fmt.Sprintf("Fallbacks[%d]", i-1)
			}
			return fmt.Errorf(`polite: Transport.%s is %q: %w`, field, token, err)
		}
	}
	if header := t.client.UserAgent; header == "" || !httpguts.ValidHeaderFieldValue(header) {
		return fmt.Errorf("polite: %q cannot be sent as a User-Agent header", header)
	}
	return nil
}

// RoundTrip sends req once robots.txt allows it and the site's turn has come.
// If the wait would exceed MaxWait, or half the time to the request's deadline,
// it returns [ErrTooSoon] as soon as that is clear. Up to five redirects in a row
// within one host are checked but skip the delay. No rule stops a request for /robots.txt.
func (t *Transport) RoundTrip(req *http.Request) (*http.Response, error) {
	t.once.Do(t.init)
	client := t.client
	client.Timeout = t.Timeout
	resp, err := t.send(req, client, t.requestPatience)
	return resp, t.counters.note(err)
}

// Check returns nil if robots.txt allows u, fetching the file if need be. It
// sends no request for u, and takes no account of pacing.
func (t *Transport) Check(ctx context.Context, u *url.URL) error {
	if err := t.ready(ctx); err != nil || t.cache.allowsCached(u) {
		return err
	}
	return t.counters.note(t.withPage(requestFor(ctx, u), func(v visit) error {
		_, err := v.permit(ctx)
		return err
	}))
}

// Wait checks u, and then waits until a request for it would go straight out.
// Callers for one host are released a delay apart, as places come free, and after
// any requests that are waiting, even those that came later. Only ctx bounds the
// wait: if the turn is past its deadline, Wait returns [ErrTooSoon] at once. Wait
// reserves nothing: requests that follow it are still paced.
func (t *Transport) Wait(ctx context.Context, u *url.URL) error {
	return t.counters.note(t.wait(requestFor(ctx, u)))
}

func (t *Transport) wait(req *http.Request) error {
	return t.withPage(req, func(v visit) error {
		_, err := v.await(req.Context(), waiter, untilDeadline)
		return err
	})
}

// CloseIdleConnections closes Base's idle connections, if it has such a method.
func (t *Transport) CloseIdleConnections() {
	fetch.Client{Base: t.Base}.CloseIdleConnections()
}
