// Package timeheap keeps values in order of a time, and finds the earliest.
package timeheap

import (
	"container/heap"

	"github.com/robots/robots/polite/internal/clock"
)

// An Item is a value that can be in one Heap.
type Item[T any] struct {
	Value T

	at       clock.Time
	position int // its index in the Heap plus one, or 0 if it is in none
}

// A Heap is not safe for concurrent use. The zero Heap is empty.
type Heap[T any] struct{ items items[T] }

// First returns the earliest item, or nil if h is empty.
func (h *Heap[T]) First() *Item[T] {
	if len(h.items) == 0 {
		return nil
	}
	return h.items[0]
}

// FirstAt returns the earliest item's time, or Never if h is empty.
func (h *Heap[T]) FirstAt() clock.Time {
	if first := h.First(); first != nil {
		return first.at
	}
	return clock.Never
}

// Items returns the items in no order. The caller must not change the slice.
func (h *Heap[T]) Items() []*Item[T] { return h.items }

// Set gives an item its time, and adds it to h if need be.
func (h *Heap[T]) Set(it *Item[T], at clock.Time) {
	if it.at = at; it.position == 0 {
		heap.Push(&h.items, it)
	} else {
		heap.Fix(&h.items, it.position-1)
	}
}

// Remove takes an item out of h, if it is there.
func (h *Heap[T]) Remove(it *Item[T]) {
	if it.position != 0 {
		heap.Remove(&h.items, it.position-1)
	}
}

type items[T any] []*Item[T]

func (s items[T]) Len() int           { return len(s) }
func (s items[T]) Less(i, j int) bool { return s[i].at < s[j].at }

func (s items[T]) Swap(i, j int) {
	s[i], s[j] = s[j], s[i]
	s[i].position, s[j].position = i+1, j+1
}

func (s *items[T]) Push(x any) {
	it := x.(*Item[T])
	*s = append(*s, it)
	it.position = len(*s)
}

func (s *items[T]) Pop() any {
	last := len(*s) - 1
	it := (*s)[last]
	it.position, (*s)[last], *s = 0, nil, (*s)[:last]
	return it
}
