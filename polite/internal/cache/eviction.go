package cache

// When the cache is full, it samples a few items at random, and evicts the one with the
// highest cost: its size times its idle time. Evicting the least recently used item would
// get no hits in a crawl that cycles through more sites than fit. It would also let one
// large file push out hundreds of small ones.
//
// Large items are too rare to appear in a sample of all items, so they have their own
// list. While that list is within an eighth of the cache, small items are evicted first,
// because large files are also the most costly to fetch again.

import (
	"cmp"
	"slices"
)

const (
	sampleSize = 4   // This many items are compared for one eviction.
	largeRatio = 512 // An item is large if fewer than this many would fill the cache.
	largeShare = 8   // Large items may keep 1/largeShare of a full cache.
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

// makeRoom evicts items until the cache fits its limit. It never evicts latest, or each
// page of that site would cost a fetch. If latest alone exceeds the large items' share, it
// does not count towards the limit.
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

// costliest returns the item with the highest cost in a random sample of l. It never
// returns except, and returns nil if l has no other item.
func (c *Cache) costliest(l *itemList, except *item) (worst *item) {
	cost := func(it *item) float64 { return float64(it.size) * float64(c.uses-it.used) }
	n := len(l.items)
	for i := range min(sampleSize, n) {
		// Each is drawn from its own part of the list, so none is drawn twice.
		from, to := i*n/min(sampleSize, n), (i+1)*n/min(sampleSize, n)
		if it := l.items[from+c.random.IntN(to-from)]; it != except && (worst == nil || cost(it) > cost(worst)) {
			worst = it
		}
	}
	return worst
}
