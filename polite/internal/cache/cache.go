// Package cache holds the robots.txt of each origin. It fetches a file once for all
// who need it, keeps the last good copy through failures, stays within a size, and
// shares files with other workers through a store.
//
// Delays and pauses are not kept here, and back-offs are kept apart from the files. So
// eviction costs a fetch, but never shortens a wait.
package cache

import (
	"math/rand/v2"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/robots/robots/internal/fetch"
	"github.com/robots/robots/polite/internal/clock"
	"github.com/robots/robots/polite/internal/expiring"
	"github.com/robots/robots/polite/internal/pace"
	"github.com/robots/robots/polite/internal/store"
)

// An Origin is a scheme and a host, as robots.Locate spells them.
type Origin struct{ Scheme, Host string }

// OriginOf returns the origin of u, which must be an http or https URL.
func OriginOf(u *url.URL) (Origin, error) {
	location, err := fetch.Locate(u)
	if err != nil {
		return Origin{}, err
	}
	return Origin{location.Scheme, location.Host}, nil
}

func (o Origin) String() string { return o.Scheme + "://" + o.Host }

// RobotsURL returns the URL of the origin's robots.txt.
func (o Origin) RobotsURL() *url.URL {
	return &url.URL{Scheme: o.Scheme, Host: o.Host, Path: "/robots.txt"}
}

// clone keeps an Origin from holding on to the long URL that it was cut from.
func (o Origin) clone() Origin { return Origin{strings.Clone(o.Scheme), strings.Clone(o.Host)} }

// A Config says how a Cache fetches and how much it holds.
type Config struct {
	Agents []string // the names to obey, in order
	Client fetch.Client
	Size   int           // in bytes
	Store  *store.Client // nil if nothing is shared

	// PaceKey returns the key of an origin's host. No file is fetched while Pacer has that
	// host paused, and at most MaxFetches are fetched from it at once.
	Pacer      *pace.Pacer
	PaceKey    func(Origin) string
	MaxFetches int
}

// A Cache is safe for concurrent use.
type Cache struct {
	config     Config
	clock      clock.Clock
	fetchSlots *pace.Pacer
	tdmSlots   *pace.Pacer // one slot for each origin's fetch of tdmrep.json

	mu           sync.Mutex
	items        map[Origin]*item
	spellings    map[Origin]Origin // from another spelling, such as Example.com:443, to the canonical one
	small, large itemList
	uses         uint64 // This counts uses of items, and serves as the clock for eviction.
	random       *rand.Rand
	flights      map[Origin]*flight
	backOffs     *expiring.Map[backOff]
	fetching     int // flights that are running, though Forget may have dropped them
	orphans      int // flights that nobody waits for

	hits, misses, evictions, fetches, failures, pauses, forgets atomic.Uint64
}

// An item is what the cache holds for one origin.
type item struct {
	origin Origin
	entry  *Entry
	tdm    *tdmRep // nil until it is asked for
	used   uint64  // Cache.uses at its last use
	size   int
	index  int // in its itemList
}

// New returns an empty Cache.
func New(config Config) *Cache {
	return &Cache{
		config:     config,
		clock:      clock.New(),
		fetchSlots: pace.NewSemaphore(config.MaxFetches),
		tdmSlots:   pace.NewSemaphore(1),
		items:      map[Origin]*item{},
		spellings:  map[Origin]Origin{},
		random:     rand.New(rand.NewPCG(1, 1)),
		flights:    map[Origin]*flight{},
		backOffs:   expiring.New[backOff](),
	}
}

// The table of spellings is outside the cache's size, so it is kept small.
const maxSpellings, maxSpellingSize = 1024, 255

// OriginOf is the package's [OriginOf], but allocates nothing for a cached origin.
func (c *Cache) OriginOf(u *url.URL) (Origin, error) {
	c.mu.Lock()
	it := c.find(u)
	c.mu.Unlock()
	if it != nil {
		return it.origin, nil
	}
	origin, err := OriginOf(u)
	if err == nil && origin != (Origin{u.Scheme, u.Host}) && len(u.Host) <= maxSpellingSize {
		c.mu.Lock()
		defer c.mu.Unlock()
		if len(c.spellings) == maxSpellings {
			clear(c.spellings)
		}
		c.spellings[Origin{u.Scheme, u.Host}.clone()] = origin.clone()
	}
	return origin, err
}

// find returns the item for u if its origin is cached and spelt in a known way, or nil.
func (c *Cache) find(u *url.URL) *item {
	if u == nil {
		return nil
	}
	spelling := Origin{u.Scheme, u.Host}
	if it := c.items[spelling]; it != nil {
		return it
	}
	return c.items[c.spellings[spelling]]
}

// Allows reports whether fresh rules in the cache allow u. It allocates nothing. If
// it reports false, the URL may still be allowed.
func (c *Cache) Allows(u *url.URL) bool {
	var e *Entry
	c.mu.Lock()
	if it := c.find(u); it != nil {
		e = it.entry
		c.touch(it)
	}
	c.mu.Unlock()
	if !e.IsFresh() || !e.HasRules() || u.Opaque != "" || !e.Good.Group.AllowedURL(u) {
		return false
	}
	c.hits.Add(1)
	return true
}

// Peek returns the origin's entry, fresh or not, or nil. It does not protect the entry
// from eviction, as a use would.
func (c *Cache) Peek(origin Origin) *Entry {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.peek(origin)
}

func (c *Cache) peek(origin Origin) *Entry {
	if it := c.items[origin]; it != nil {
		return it.entry
	}
	return c.recallBackOff(origin)
}

// Forget drops all that is known of an origin, here and in the store. It also gives
// up on a fetch that is under way, since its answer may be the old one.
func (c *Cache) Forget(origin Origin) {
	c.forgetLocally(origin)
	if c.config.Store != nil {
		c.deleteRecord(origin)
		c.forgetLocally(origin) // A caller may have read the record meanwhile.
	}
}

func (c *Cache) forgetLocally(origin Origin) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.forgets.Add(1)
	delete(c.flights, origin)
	c.backOffs.Delete(origin.String())
	if it := c.items[origin]; it != nil {
		c.remove(it)
	}
}

// Forgets returns a counter that Forget increases. If it has not changed, an origin that
// has left the cache was only evicted, so an earlier Entry for it is still valid.
func (c *Cache) Forgets() uint64 { return c.forgets.Load() }

// Stats are a Cache's metrics. polite.Stats says what each means.
type Stats struct {
	Hits, Misses, Evictions, Fetches, Failures, Pauses uint64
	Origins, Bytes, Fetching                           int
}

// Stats returns c's figures.
func (c *Cache) Stats() Stats {
	c.mu.Lock()
	defer c.mu.Unlock()
	return Stats{
		Hits: c.hits.Load(), Misses: c.misses.Load(), Evictions: c.evictions.Load(),
		Fetches: c.fetches.Load(), Failures: c.failures.Load(), Pauses: c.pauses.Load(),
		Origins: len(c.items), Bytes: c.small.size + c.large.size, Fetching: c.fetching,
	}
}
