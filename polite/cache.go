package polite

// The cache has one origin for each robots.Locate key. An origin is either held,
// by callers or a fetch, or idle. Only idle ones are evicted, so all who are busy
// with a site share one fetch. No wait is kept here, so eviction costs only a fetch.

import (
	"math/rand/v2"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/robots/robots/internal/fetch"
)

// A key is a URL's scheme and host, in any spelling.
type key struct{ scheme, host string }

func keyOf(u *url.URL) key { return key{u.Scheme, u.Host} }

// clone keeps a key from holding on to the page that its URL was cut from.
func (k key) clone() key { return key{strings.Clone(k.scheme), strings.Clone(k.host)} }

func (k key) String() string { return k.scheme + "://" + k.host }

func (k key) robotsURL() *url.URL {
	return &url.URL{Scheme: k.scheme, Host: k.host, Path: "/robots.txt"}
}

// maxAliases bounds the other spellings (Example.com, example.com:443) by which
// an origin is found without a call to Locate, which allocates.
const maxAliases = 4

type origin struct {
	key key // as Locate spells it

	// The cache's mutex guards the rest.
	aliases []key
	state   *state  // nil until a fetch has landed
	flight  *flight // nil unless one is under way
	holders int
	used    uint64 // cache.uses at its last use
	size    int    // as counted on its shelf, while idle
	slot    int    // its place there
}

type cache struct {
	limit int

	mu           sync.Mutex
	origins      map[key]*origin // by key and by alias
	small, large shelf
	uses         uint64 // This is the clock for eviction.
	random       *rand.Rand

	flights, orphans  int
	misses, evictions uint64
	hits              atomic.Uint64
}

func newCache(limit int) *cache {
	return &cache{limit: limit, origins: map[key]*origin{}, random: rand.New(rand.NewPCG(1, 1))}
}

// allowsCached is the fast path of Check. It takes a known spelling of an origin
// whose fresh rules allow u. For anything else it reports false.
func (c *cache) allowsCached(u *url.URL) bool {
	if u == nil || u.Opaque != "" {
		return false
	}
	c.mu.Lock()
	o := c.origins[keyOf(u)]
	if o == nil {
		c.mu.Unlock()
		return false
	}
	s := o.state
	c.touch(o)
	c.mu.Unlock()
	if !s.isFresh() || !s.hasRules() || !s.good.group.AllowedURL(u) {
		return false
	}
	c.hits.Add(1)
	return true
}

// peek returns the state known under k, or nil. That does not count as a use.
func (c *cache) peek(k key) *state {
	c.mu.Lock()
	defer c.mu.Unlock()
	if o := c.origins[k]; o != nil {
		return o.state
	}
	return nil
}

func (c *cache) touch(o *origin) {
	c.uses++
	o.used = c.uses
}

// hold returns u's origin, which stays in the cache until it is released.
func (c *cache) hold(u *url.URL) (*origin, error) {
	if o := c.holdKnown(u); o != nil {
		return o, nil
	}
	location, err := fetch.Locate(u)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	o := c.origins[keyOf(location)]
	if o == nil {
		o = &origin{key: keyOf(location).clone(), holders: 1}
		c.origins[o.key] = o
	} else {
		c.addHolder(o)
	}
	if c.origins[keyOf(u)] == nil {
		c.addAlias(o, keyOf(u).clone())
	}
	return o, nil
}

func (c *cache) holdKnown(u *url.URL) *origin {
	if u == nil {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	o := c.origins[keyOf(u)]
	if o != nil {
		c.addHolder(o)
	}
	return o
}

func (c *cache) addAlias(o *origin, alias key) {
	if len(o.aliases) == maxAliases {
		delete(c.origins, o.aliases[0])
		o.aliases = append(o.aliases[:0], o.aliases[1:]...)
	}
	o.aliases = append(o.aliases, alias)
	c.origins[alias] = o
}

func (c *cache) addHolder(o *origin) {
	if o.holders++; o.holders == 1 {
		c.shelfOf(o).remove(o)
	}
}

func (c *cache) release(o *origin) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if o.holders--; o.holders > 0 {
		return
	}
	if o.state == nil {
		c.unmap(o)
		return
	}
	c.touch(o)
	o.size = originSize(o)
	c.shelfOf(o).add(o)
	c.makeRoom(o)
}

func (c *cache) unmap(o *origin) {
	delete(c.origins, o.key)
	for _, alias := range o.aliases {
		delete(c.origins, alias)
	}
}

// forget also gives up on a fetch that is under way, since its answer may be the old one.
func (c *cache) forget(k key) {
	c.mu.Lock()
	defer c.mu.Unlock()
	o := c.origins[k]
	if o == nil {
		return
	}
	if o.flight != nil {
		o.flight.forgotten.Store(true)
	}
	o.state, o.flight = nil, nil
	if o.holders == 0 {
		c.shelfOf(o).remove(o)
		c.unmap(o)
	}
}
