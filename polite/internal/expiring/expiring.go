// Package expiring is a bounded map that drops no entry before its expiry. It holds
// the small records, such as pauses, that must outlive a cached file.
package expiring

import (
	"container/heap"
	"strings"

	"github.com/robots/robots/polite/internal/clock"
)

// DefaultLimit is the Limit of a new Map.
const DefaultLimit = 500_000

// A Map is not safe for concurrent use.
type Map[V any] struct {
	Limit int // the most entries that it holds
	Spare int // how many entries it keeps even if they have expired

	byKey    map[string]*Entry[V]
	byExpiry expiryHeap[V]
}

// An Entry is a key and its value. A new one has already expired.
type Entry[V any] struct {
	Key   string
	Value V

	expires clock.Time
	index   int // in byExpiry
}

// New returns an empty Map.
func New[V any]() *Map[V] {
	return &Map[V]{Limit: DefaultLimit, byKey: map[string]*Entry[V]{}}
}

// Len returns the number of entries, some of which may have expired.
func (m *Map[V]) Len() int { return len(m.byKey) }

// Get returns the entry for key, which may have expired, or nil.
func (m *Map[V]) Get(key string) *Entry[V] { return m.byKey[key] }

// GetOrAdd returns the entry for key, and adds one if need be. It returns nil if m is full.
func (m *Map[V]) GetOrAdd(key string, now clock.Time) *Entry[V] {
	if e := m.byKey[key]; e != nil {
		return e
	}
	for m.Len() >= min(max(m.Spare, 1), m.Limit) && m.FirstExpiry() <= now {
		m.Delete(m.byExpiry[0].Key)
	}
	if m.Len() >= m.Limit {
		return nil
	}
	e := &Entry[V]{Key: strings.Clone(key)} // The key may be part of a long URL.
	m.byKey[e.Key] = e
	heap.Push(&m.byExpiry, e)
	return e
}

// FirstExpiry returns the earliest expiry in m, which must not be empty.
func (m *Map[V]) FirstExpiry() clock.Time { return m.byExpiry[0].expires }

// SetExpiry says from when e may be dropped.
func (m *Map[V]) SetExpiry(e *Entry[V], expires clock.Time) {
	if e.expires != expires {
		e.expires = expires
		heap.Fix(&m.byExpiry, e.index)
	}
}

// Delete removes the entry for key, if there is one.
func (m *Map[V]) Delete(key string) {
	if e := m.byKey[key]; e != nil {
		heap.Remove(&m.byExpiry, e.index)
		delete(m.byKey, key)
	}
}

type expiryHeap[V any] []*Entry[V]

func (h expiryHeap[V]) Len() int           { return len(h) }
func (h expiryHeap[V]) Less(i, j int) bool { return h[i].expires < h[j].expires }

func (h expiryHeap[V]) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].index, h[j].index = i, j
}

func (h *expiryHeap[V]) Push(x any) {
	e := x.(*Entry[V])
	e.index, *h = len(*h), append(*h, e)
}

func (h *expiryHeap[V]) Pop() any {
	last := len(*h) - 1
	e := (*h)[last]
	(*h)[last], *h = nil, (*h)[:last]
	return e
}
