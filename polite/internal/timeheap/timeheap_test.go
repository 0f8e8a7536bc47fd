package timeheap

import (
	"math/rand/v2"
	"testing"

	"github.com/robots/robots/polite/internal/clock"
)

func TestFirstIsTheEarliest(t *testing.T) {
	var h Heap[int]
	all, want := make([]Item[int], 20), map[int]clock.Time{}
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		if i := random.IntN(len(all)); random.IntN(2) == 0 {
			h.Remove(&all[i])
			delete(want, i)
		} else {
			want[i] = clock.Time(random.IntN(100))
			h.Set(&all[i], want[i])
		}
		earliest := clock.Never
		for _, at := range want {
			earliest = min(earliest, at)
		}
		if h.FirstAt() != earliest || len(h.Items()) != len(want) {
			t.Fatalf("got %d of %d items, want %d of %d", h.FirstAt(), len(h.Items()), earliest, len(want))
		}
	}
}
