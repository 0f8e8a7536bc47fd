package polite

import (
	"container/heap"
	"strings"
)

const (
	// maxRecords bounds a ledger.
	maxRecords = 500_000
	// spareRecords is how many a ledger keeps even if they have expired. A small
	// crawl then makes each record once, and a site that raises its delay has it
	// counted from its last page.
	spareRecords = 1024
)

// A ledger holds small records that must outlive the cached files. None is dropped
// before it expires, so a ledger can be full. Its owner locks it.
type ledger[T any] struct {
	limit    int
	byKey    map[string]*entry[T]
	byExpiry expiryHeap[T]
}

type entry[T any] struct {
	record  T
	key     string
	expires instant
	index   int // in byExpiry
}

func newLedger[T any]() ledger[T] {
	return ledger[T]{limit: maxRecords, byKey: map[string]*entry[T]{}}
}

// open returns the entry for key, and adds one if need be. It returns nil if there is no room.
func (l *ledger[T]) open(key string, now instant) *entry[T] {
	if e := l.byKey[key]; e != nil {
		return e
	}
	for len(l.byKey) >= min(spareRecords, l.limit) && l.firstExpiry() <= now {
		l.remove(l.byExpiry[0].key)
	}
	if len(l.byKey) >= l.limit {
		return nil
	}
	e := &entry[T]{key: strings.Clone(key)}
	l.byKey[e.key] = e
	heap.Push(&l.byExpiry, e)
	return e
}

// firstExpiry is for a ledger that is not empty.
func (l *ledger[T]) firstExpiry() instant { return l.byExpiry[0].expires }

func (l *ledger[T]) setExpiry(e *entry[T], expires instant) {
	e.expires = expires
	heap.Fix(&l.byExpiry, e.index)
}

func (l *ledger[T]) remove(key string) {
	if e := l.byKey[key]; e != nil {
		heap.Remove(&l.byExpiry, e.index)
		delete(l.byKey, key)
	}
}

type expiryHeap[T any] []*entry[T]

func (h expiryHeap[T]) Len() int           { return len(h) }
func (h expiryHeap[T]) Less(i, j int) bool { return h[i].expires < h[j].expires }

func (h expiryHeap[T]) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].index, h[j].index = i, j
}

func (h *expiryHeap[T]) Push(x any) {
	e := x.(*entry[T])
	e.index, *h = len(*h), append(*h, e)
}

func (h *expiryHeap[T]) Pop() any {
	last := len(*h) - 1
	e := (*h)[last]
	(*h)[last], *h = nil, (*h)[:last]
	return e
}
