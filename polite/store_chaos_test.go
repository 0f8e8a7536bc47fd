package polite_test

import (
	"context"
	"math/rand/v2"
	"net/http"
	"sync"
	"testing"
	"time"
)

// Callers of every kind come and go, while each worker's link to the store lags and breaks.
func TestFleetChaos(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes many rounds")
	}
	const delay, takes, workers, callers = 10 * time.Second, 4 * time.Second, 3, 3
	for seed := range uint64(3) {
		inFleet(t, slowRules, func(t *testing.T, w *web, start func() worker) {
			var mu sync.Mutex
			random := rand.New(rand.NewPCG(seed, 1))
			upTo := func(d time.Duration) time.Duration {
				mu.Lock()
				defer mu.Unlock()
				return time.Duration(random.Int64N(int64(d)))
			}
			w.serve(home+"slow", reply{after: takes})
			w.serve(home+"busy", reply{status: 503, header: http.Header{"Retry-After": {"5"}}})
			w.serve(home+"old", redirect(home+"hop"))
			urls := []string{home, home + "slow", home + "busy", home + "old", private}
			ctx, cancel := context.WithTimeout(t.Context(), 20*time.Minute)
			defer cancel()
			var wg sync.WaitGroup
			for i := range workers {
				a := start()
				a.UserAgent = string(rune('a' + i))
				wg.Go(func() {
					for ctx.Err() == nil {
						a.link.fail(func() error { time.Sleep(upTo(200 * time.Millisecond)); return nil })
						time.Sleep(upTo(5 * time.Minute))
						a.link.cut()
						time.Sleep(upTo(15 * time.Second))
					}
				})
				for range callers {
					wg.Go(func() {
						for ; ctx.Err() == nil; time.Sleep(upTo(5 * time.Second)) {
							url := urls[upTo(time.Duration(len(urls)))]
							if upTo(2) == 0 {
								ctx, cancel := context.WithTimeout(ctx, upTo(time.Minute))
								a.Wait(ctx, parse(url))
								cancel()
							}
							// This gives up while it waits, and never once the page is out.
							ctx, cancel := context.WithTimeout(t.Context(), 3*takes+upTo(3*time.Minute))
							a.getContext(ctx, url)
							cancel()
						}
					})
				}
			}
			wg.Wait()

			var free time.Duration
			pages := map[string]int{}
			for _, a := range w.log() {
				path := a.req.URL.Path
				if path == "/robots.txt" {
					continue
				}
				if path == "/private" || a.at < free && path != "/hop" {
					t.Errorf("seed %d: %s came at %v, and the host was free at %v", seed, path, a.at, free)
				}
				if free = a.at + delay; path == "/slow" {
					free += takes
				}
				pages[a.req.UserAgent()]++
			}
			if min(pages["a"], pages["b"], pages["c"]) < 15 {
				t.Errorf("seed %d: the workers sent %v", seed, pages)
			}
		})
	}
}
