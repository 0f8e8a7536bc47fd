// Package expiring is a bounded map that drops no entry before its expiry. It holds
// the small records, such as pauses, that must outlive a cached file.
package expiring

import (
	"strings"

	"github.com/robots/robots/polite/internal/clock"
	"github.com/robots/robots/polite/internal/timeheap"
)

// DefaultLimit is the Limit of a new Map.
const DefaultLimit = 500_000

// A Map is not safe for concurrent use.
type Map[V any] struct {
	Limit int // the most entries that it holds
	Spare int // how many entries it keeps even if they have expired

	byKey    map[string]*Entry[V]
	byExpiry timeheap.Heap[*Entry[V]]
}

// An Entry is a key and its value. A new one has already expired.
type Entry[V any] struct {
	Key   string
	Value V

	expiry timeheap.Item[*Entry[V]]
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
		m.Delete(m.byExpiry.First().Value.Key)
	}
	if m.Len() >= m.Limit {
		return nil
	}
	e := &Entry[V]{Key: strings.Clone(key)} // The key may be part of a long URL.
	m.byKey[e.Key], e.expiry.Value = e, e
	m.SetExpiry(e, 0)
	return e
}

// FirstExpiry returns the earliest expiry in m, or Never if it is empty.
func (m *Map[V]) FirstExpiry() clock.Time { return m.byExpiry.FirstAt() }

// SetExpiry says from when e may be dropped.
func (m *Map[V]) SetExpiry(e *Entry[V], expires clock.Time) { m.byExpiry.Set(&e.expiry, expires) }

// Delete removes the entry for key, if there is one.
func (m *Map[V]) Delete(key string) {
	if e := m.byKey[key]; e != nil {
		m.byExpiry.Remove(&e.expiry)
		delete(m.byKey, key)
	}
}
