package polite

// When the cache is full, a few idle origins are drawn at random, and the one that
// has cost the most since its last use goes: its size times its idle time. Always
// taking the least recently used would never hit in a crawl that goes round more
// sites than fit, and would let one large file push out hundreds of small ones.
//
// Large origins are too few to be drawn among the others, so they have a shelf of
// their own. A full cache leaves them an eighth of its size, and no less: they are
// also the most costly to fetch again.

import (
	"cmp"
	"slices"
)

const (
	drawn      = 4   // This many origins are compared for one eviction.
	largeRatio = 512 // An origin is large if fewer than this many would fill the cache.
	largeShare = 8   // The large ones keep one part in this many.
)

// A shelf holds idle origins, in no order.
type shelf struct {
	origins []*origin
	size    int
}

func (s *shelf) add(o *origin) {
	o.slot = len(s.origins)
	s.origins = append(s.origins, o)
	s.size += o.size
}

// remove moves the last origin into o's slot.
func (s *shelf) remove(o *origin) {
	end := len(s.origins) - 1
	last := s.origins[end]
	last.slot = o.slot
	s.origins[o.slot] = last
	s.origins = slices.Delete(s.origins, end, end+1)
	s.size -= o.size
}

func (c *cache) shelfOf(o *origin) *shelf {
	if o.size > c.limit/largeRatio {
		return &c.large
	}
	return &c.small
}

// makeRoom evicts any origin but latest, whose every page would then cost a fetch.
// If that alone is over the large ones' share, it is kept on top of the limit.
func (c *cache) makeRoom(latest *origin) {
	extra := 0
	if latest.size > c.limit/largeShare {
		extra = latest.size
	}
	for c.small.size+c.large.size-extra > c.limit {
		first, second := &c.small, &c.large
		if c.large.size-extra > c.limit/largeShare {
			first, second = second, first
		}
		victim := cmp.Or(c.costliest(first, latest), c.costliest(second, latest))
		if victim == nil {
			return
		}
		c.evictions++
		c.shelfOf(victim).remove(victim)
		c.unmap(victim)
	}
}

// costliest returns the costliest of a draw from s, or nil if s has no origin but spared.
func (c *cache) costliest(s *shelf, spared *origin) (worst *origin) {
	cost := func(o *origin) float64 { return float64(o.size) * float64(c.uses-o.used) }
	n := len(s.origins)
	for i := range min(drawn, n) {
		// Each is drawn from its own part of the shelf, so none is drawn twice.
		from, to := i*n/min(drawn, n), (i+1)*n/min(drawn, n)
		if o := s.origins[from+c.random.IntN(to-from)]; o != spared && (worst == nil || cost(o) > cost(worst)) {
			worst = o
		}
	}
	return worst
}
