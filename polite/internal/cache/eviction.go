package cache

// When the cache is full, a few items are drawn at random, and the one that has cost
// the most since its last use goes: its size times its idle time. Always taking the
// least recently used would never hit in a crawl that goes round more sites than
// fit, and would let one large file push out hundreds of small ones.
//
// Large items are too few to be drawn among the others, so they have a list of their
// own. A full cache leaves them an eighth of its size, and no less: they are also
// the most costly to fetch again.

import (
	"cmp"
	"slices"
)

const (
	drawn      = 4   // This many items are compared for one eviction.
	largeRatio = 512 // An item is large if fewer than this many would fill the cache.
	largeShare = 8   // The large ones keep one part in this many.
)

// An itemList holds items in no order.
type itemList struct {
	items []*item
	size  int
}

func (l *itemList) add(it *item) {
	it.index = len(l.items)
	l.items = append(l.items, it)
	l.size += it.size
}

// remove moves the last item into the gap.
func (l *itemList) remove(it *item) {
	end := len(l.items) - 1
	last := l.items[end]
	last.index = it.index
	l.items[it.index] = last
	l.items = slices.Delete(l.items, end, end+1)
	l.size -= it.size
}

func (c *Cache) listOf(it *item) *itemList {
	if it.size > c.config.Size/largeRatio {
		return &c.large
	}
	return &c.small
}

func (c *Cache) touch(it *item) {
	c.uses++
	it.used = c.uses
}

// put makes e the origin's entry.
func (c *Cache) put(origin Origin, e *Entry) {
	it := c.items[origin]
	if it == nil {
		it = &item{origin: origin.clone()}
		c.items[it.origin] = it
	} else {
		c.listOf(it).remove(it)
	}
	it.entry, it.size = e, itemSize(origin, e)+tdmRepSize(it.tdm)
	c.touch(it)
	c.listOf(it).add(it)
	c.makeRoom(it)
}

func (c *Cache) remove(it *item) {
	c.listOf(it).remove(it)
	delete(c.items, it.origin)
}

// makeRoom evicts any item but latest, whose every page would then cost a fetch.
// If that alone is over the large ones' share, it is kept on top of the limit.
func (c *Cache) makeRoom(latest *item) {
	limit, extra := c.config.Size, 0
	if latest.size > limit/largeShare {
		extra = latest.size
	}
	for c.small.size+c.large.size-extra > limit {
		first, second := &c.small, &c.large
		if c.large.size-extra > limit/largeShare {
			first, second = second, first
		}
		victim := cmp.Or(c.costliest(first, latest), c.costliest(second, latest))
		if victim == nil {
			return
		}
		c.evictions.Add(1)
		c.remove(victim)
	}
}

// costliest returns the costliest of a draw from l, or nil if l has no item but spared.
func (c *Cache) costliest(l *itemList, spared *item) (worst *item) {
	cost := func(it *item) float64 { return float64(it.size) * float64(c.uses-it.used) }
	n := len(l.items)
	for i := range min(drawn, n) {
		// Each is drawn from its own part of the list, so none is drawn twice.
		from, to := i*n/min(drawn, n), (i+1)*n/min(drawn, n)
		if it := l.items[from+c.random.IntN(to-from)]; it != spared && (worst == nil || cost(it) > cost(worst)) {
			worst = it
		}
	}
	return worst
}
