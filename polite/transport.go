// Package polite makes an HTTP client obey robots.txt:
//
//	client := &http.Client{Transport: &polite.Transport{Agent: "ExampleBot"}}
//
// The [Transport] fetches and caches each site's file as RFC 9309 asks, refuses
// the requests that it disallows, and spaces the rest by its Crawl-delay or
// Request-rate. It pauses and slows down for a host that answers 429 or 503. A refusal
// is an [*Error] that matches [ErrDisallowed], [ErrUnreachable] or [ErrTooSoon].
//
// No redirect may lead from a public site to a local or private address. URLs that the
// caller supplies, including links found in pages, are checked for such addresses only if
// [Transport.PublicOnly] is set.
//
// In this package, a page is any request other than one for robots.txt. A turn is the
// moment at which a host's pace lets a page be sent, and a slot is the right to have one
// request in flight.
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
	"github.com/robots/robots/polite/internal/cache"
	"github.com/robots/robots/polite/internal/pace"
	"github.com/robots/robots/polite/internal/store"
)

const (
	defaultMaxWait     = time.Minute
	defaultMaxInFlight = 4
	defaultCacheSize   = 64 << 20
)

// A Transport is an [http.RoundTripper] that obeys robots.txt. Only Agent is required.
// Share one Transport across a crawler, since each Transport has its own cache and pacing.
// It is safe for concurrent use, has nothing to close, and must not be copied or changed
// after its first use.
type Transport struct {
	// Agent is the crawler's product token, such as "ExampleBot".
	Agent string

	// Fallbacks are the names to obey, in order, if a file does not name Agent.
	Fallbacks []string

	// UserAgent is the header sent for robots.txt, and with every request that
	// has none. The default is Agent.
	UserAgent string

	// Base sends the requests. The default is a shared [NewBase], which checks each
	// address before it dials. With any other Base, the address is checked once it is
	// connected to. Base must return redirects, and not follow them.
	Base http.RoundTripper

	// PublicOnly refuses every local or private address, even in a URL that the
	// caller supplies. It also refuses a name whose address it cannot see, as
	// behind a proxy.
	PublicOnly bool

	// MinDelay is the least time from the start of one page of a host to the
	// start of the next. A site may ask for more.
	MinDelay time.Duration

	// MaxInFlight is how many pages of one host may be loading at once. A page has its
	// slot until its body ends or is closed, or until nobody has been reading it for a
	// second. The default is 4; if it is negative, there is no limit. A site that asks
	// for a delay gets one page at a time. Fetches of robots.txt have the same limit, and
	// are counted apart from pages.
	MaxInFlight int

	// PaceKey groups hosts: URLs with the same key share their delay, pauses and
	// MaxInFlight. It is given a copy of the URL with the host in lower-case ASCII,
	// without a trailing dot or a default port. That host is the key if PaceKey is
	// nil or returns "". It must be quick, and safe for concurrent use.
	PaceKey func(*url.URL) string

	// Timeout bounds each request from when it is sent to the end of its body. Unlike
	// [http.Client.Timeout], it leaves out the wait for a turn. Its error is a [net.Error]
	// whose Timeout method reports true.
	//
	// With no Timeout and no deadline, a request fails in the same way once it has waited a
	// minute for the site's next byte. A fetch of robots.txt, with all its redirects, is
	// limited to Timeout or 30 seconds, whichever is less.
	Timeout time.Duration

	// MaxWait is the longest that RoundTrip sleeps for a site's turn. The
	// default is a minute; if it is negative, RoundTrip never sleeps. It leaves out
	// the time that it takes to get robots.txt, from the site or from the Store.
	MaxWait time.Duration

	// CacheSize bounds the memory that the cache holds, in bytes. The latest
	// file is kept even if it is larger. The default is 64 MiB.
	CacheSize int

	// Store shares files, delays, pauses and learned rates between Transports that have the
	// same Store and Agent. They may be in different processes, or run before and after a
	// restart. MaxInFlight is not shared. The default is to keep everything in memory.
	Store Store

	once    sync.Once
	err     error // what is wrong with the fields
	agents  []string
	client  fetch.Client
	maxWait time.Duration

	cache    *cache.Cache
	pacer    *pace.Pacer
	store    *store.Client // This is nil with no Store.
	counters counters
}

// NewBase returns a transport like [http.DefaultTransport] that checks each address before
// it dials, and refuses those described at [ErrPrivateAddress]. Wrap it or change its
// fields, and use it as [Transport.Base]:
//
//	transport := &polite.Transport{Agent: "ExampleBot", PublicOnly: true, Base: otelhttp.NewTransport(polite.NewBase())}
//
// The check is in the DialContext field, so keep that field, and do not set
// DialTLSContext. A wrapper must pass each request's context on, since the context says
// which addresses are forbidden. A request that has lost its context may dial only public
// addresses.
func NewBase() *http.Transport { return fetch.NewBase() }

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
	t.client = fetch.Client{Base: t.Base, UserAgent: strings.TrimSpace(cmp.Or(t.UserAgent, t.Agent)), PublicOnly: t.PublicOnly, Timeout: t.Timeout}
	t.maxWait = cmp.Or(t.MaxWait, defaultMaxWait)
	slots := cmp.Or(t.MaxInFlight, defaultMaxInFlight)
	t.store = store.New(t.Store, t.Agent)
	t.pacer = pace.New(slots, t.store)
	t.cache = cache.New(cache.Config{
		Agents:     t.agents,
		Client:     t.client,
		Size:       t.cacheSize(),
		Store:      t.store,
		Pacer:      t.pacer,
		PaceKey:    func(origin cache.Origin) string { return t.paceKey(origin.RobotsURL(), origin) },
		MaxFetches: slots,
	})
	t.err = t.validate()
}

func (t *Transport) cacheSize() int { return cmp.Or(t.CacheSize, defaultCacheSize) }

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
// within one host are checked and sent at once, and the next page waits one more
// delay for each. No rule stops a request for /robots.txt.
func (t *Transport) RoundTrip(req *http.Request) (*http.Response, error) {
	return sender{t, t.Timeout, t.requestMaxWait}.RoundTrip(req)
}

// Check returns nil if robots.txt allows u, fetching the file if need be. It
// sends no request for u, and takes no turn.
func (t *Transport) Check(ctx context.Context, u *url.URL) error {
	if err := t.ready(ctx); err != nil || t.cache.Allows(u) {
		return err
	}
	to, needsRules, err := t.precheck(requestFor(ctx, u))
	if needsRules {
		_, err = t.checkRules(ctx, to)
	}
	return t.counters.note(err)
}

// Wait checks u, waits in the host's queue, and takes a turn. It then holds a slot for up
// to a second. A request for u within that second takes over the slot, so Wait and the
// request together cost one turn. That request still obeys any pause, and the delay since
// the last request that was sent.
//
// Only ctx bounds the wait. If the turn is past its deadline, Wait returns
// [ErrTooSoon] at once.
func (t *Transport) Wait(ctx context.Context, u *url.URL) error {
	to, needsRules, err := t.precheck(requestFor(ctx, u))
	if needsRules {
		_, err = t.awaitTurn(ctx, to, t.paceKey(u, to.origin), pace.Wait, untilDeadline)
	}
	return t.counters.note(err)
}

// CloseIdleConnections closes Base's idle connections, if it has such a method.
func (t *Transport) CloseIdleConnections() {
	fetch.Client{Base: t.Base}.CloseIdleConnections()
}
