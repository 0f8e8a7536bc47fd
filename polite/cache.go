package polite

// The cache has one origin for each robots.Locate key. An origin is either held,
// by callers or a fetch, or idle. Only idle ones are evicted, least recently used
// first, so all who are busy with a site share one fetch and one queue.

import (
	"container/list"
	"hash/crc32"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/robots/robots/internal/fetch"
)

// A key is a URL's scheme and host, in any spelling.
type key struct{ scheme, host string }

func keyOf(u *url.URL) key { return key{u.Scheme, u.Host} }

// clone keeps a key from holding on to the page that its URL was cut from.
func (k key) clone() key { return key{strings.Clone(k.scheme), strings.Clone(k.host)} }

func (k key) robotsURL() *url.URL {
	return &url.URL{Scheme: k.scheme, Host: k.host, Path: "/robots.txt"}
}

// maxAliases bounds the other spellings (Example.com, example.com:443) by which
// an origin is found without a call to Locate, which allocates.
const maxAliases = 4

type origin struct {
	key   key // as Locate spells it
	pacer pacer

	// The cache's mutex guards the rest.
	aliases []key
	state   *state  // nil until a fetch has landed
	flight  *flight // nil unless one is under way
	holders int
	idle    *list.Element // nil while held
	size    int           // as counted in cache.size, while idle
}

type cache struct {
	limit int

	mu      sync.Mutex
	origins map[key]*origin // by key and by alias
	idle    list.List       // of *origin, most recently used first
	size    int             // of the idle origins
	// evicted keeps the marks of origins evicted in the middle of a delay, for
	// their successors to start from. Origins share slots, so one may now and
	// then wait when it need not, but none goes early.
	evicted [1024]evictedMarks
}

type evictedMarks struct {
	marks
	until time.Time // when the last of their delays ends
}

func newCache(limit int) *cache {
	return &cache{limit: limit, origins: map[key]*origin{}}
}

// peek returns the state known under k, or nil.
func (c *cache) peek(k key) *state {
	c.mu.Lock()
	defer c.mu.Unlock()
	o := c.origins[k]
	if o == nil {
		return nil
	}
	if o.idle != nil {
		c.idle.MoveToFront(o.idle)
	}
	return o.state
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
		o = c.add(keyOf(location).clone())
	}
	c.addHolder(o)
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

func (c *cache) add(k key) *origin {
	o := &origin{key: k, pacer: pacer{sendLine: newLine(), waitLine: newLine()}}
	if slot := c.evictedSlot(k); slot.until.After(time.Now()) {
		o.pacer.marks = slot.marks
	}
	c.origins[k] = o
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
	o.holders++
	if o.idle != nil {
		c.unlist(o)
	}
}

func (c *cache) unlist(o *origin) {
	c.idle.Remove(o.idle)
	c.size -= o.size
	o.idle = nil
}

func (c *cache) release(o *origin) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if o.holders--; o.holders > 0 {
		return
	}
	o.idle, o.size = c.idle.PushFront(o), originSize(o)
	c.size += o.size
	// The latest origin stays whatever its size, or its every page would cost a fetch.
	for c.size > c.limit && c.idle.Len() > 1 {
		c.evict(c.idle.Back().Value.(*origin))
	}
}

func (c *cache) evict(o *origin) {
	c.unlist(o)
	delete(c.origins, o.key)
	for _, alias := range o.aliases {
		delete(c.origins, alias)
	}
	if o.state == nil || o.state.good == nil {
		return // it has sent nothing
	}
	m := o.pacer.marks // nobody holds o, so nobody is using its pacer
	if until := m.last().Add(o.state.good.longestDelay()); until.After(time.Now()) {
		slot := c.evictedSlot(o.key)
		slot.sent = later(slot.sent, m.sent)
		slot.released = later(slot.released, m.released)
		slot.until = later(slot.until, until)
	}
}

func (c *cache) evictedSlot(k key) *evictedMarks {
	return &c.evicted[crc32.ChecksumIEEE([]byte(k.scheme+k.host))%uint32(len(c.evicted))]
}

// stateOrFlight returns the state of o, which the caller holds. If that is not
// fresh it also returns the flight to wait for, which one caller must start.
func (c *cache) stateOrFlight(o *origin) (s *state, f *flight, mustStart bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if o.flight == nil && !o.state.isFresh() {
		o.flight, mustStart = &flight{done: make(chan struct{})}, true
		c.addHolder(o)
	}
	return o.state, o.flight, mustStart
}

// land ends o's flight. A nil state leaves the old one.
func (c *cache) land(o *origin, s *state) {
	c.mu.Lock()
	o.flight = nil
	if s != nil {
		o.state = s
	}
	c.mu.Unlock()
	c.release(o)
}
