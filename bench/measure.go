package main

import (
	"fmt"
	"runtime"
	"slices"
	"time"
)

// compare lets the sides take turns, and returns each one's median time for a
// call, in nanoseconds. A turn starts with a collection, so that no side pays
// for another's garbage, and lasts long enough to pay for its own.
func (b bench) compare(sides ...func()) []float64 {
	turns := make([][]float64, len(sides))
	for range b.rounds {
		for i, side := range sides {
			runtime.GC()
			calls, start := 0, time.Now()
			for batch := 1; calls == 0 || time.Since(start) < b.turn; batch = calls/8 + 1 {
				for range batch {
					side()
				}
				calls += batch
			}
			turns[i] = append(turns[i], float64(time.Since(start))/float64(calls))
		}
	}
	medians := make([]float64, len(sides))
	for i, times := range turns {
		slices.Sort(times)
		medians[i] = times[len(times)/2]
	}
	return medians
}

// memory returns the heap's statistics with nothing dead or pooled in it.
func memory() (stats runtime.MemStats) {
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return stats
}

// heldBy returns how many bytes the result of build keeps alive.
func heldBy[T any](build func() T) float64 {
	before := memory().HeapAlloc
	kept := build()
	after := memory().HeapAlloc
	runtime.KeepAlive(kept)
	return float64(after) - float64(before)
}

func duration(ns float64) string {
	switch {
	case ns < 999.5:
		return fmt.Sprintf("%.0f ns", ns)
	case ns < 999.5e3:
		return fmt.Sprintf("%.3g µs", ns/1e3)
	case ns < 999.5e6:
		return fmt.Sprintf("%.3g ms", ns/1e6)
	}
	return fmt.Sprintf("%.3g s", ns/1e9)
}

func times(ratio float64) string { return fmt.Sprintf("%.1fx", ratio) }
