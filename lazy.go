package robots

import "sync/atomic"

// A lazy is an index that is built once it has been missed often enough to pay
// for itself. One caller builds it, and the others do without meanwhile.
type lazy[T any] struct {
	misses atomic.Int32
	value  atomic.Pointer[T]
}

// get returns the index, or nil if it is too early for one.
func (l *lazy[T]) get(buildAt int32, build func() *T) *T {
	index := l.value.Load()
	if index == nil && l.misses.Add(1) == buildAt {
		index = build()
		l.value.Store(index)
	}
	return index
}
