package polite_test

import (
	"fmt"
	"math"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"
)

// A tokenBucket is a site that allows so many requests a second, five at once, and answers 429 to the rest.
type tokenBucket struct {
	rate           float64
	latency        time.Duration
	saysRetryAfter bool
	settled        time.Time // Requests count from then.

	mu              sync.Mutex
	tokens          float64
	filled          time.Time
	served, refused int
}

func (b *tokenBucket) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.URL.Path == "/robots.txt" {
		return reply{}.response(), nil
	}
	defer time.Sleep(b.latency)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.tokens, b.filled = min(b.tokens+time.Since(b.filled).Seconds()*b.rate, 5), time.Now()
	if b.filled.Before(b.settled) {
		b.served, b.refused = 0, 0
	}
	if b.tokens >= 1 {
		b.tokens--
		b.served++
		return reply{}.response(), nil
	}
	b.refused++
	if b.saysRetryAfter {
		return retryAfter(429, fmt.Sprint(math.Ceil((1-b.tokens)/b.rate))).response(), nil
	}
	return reply{status: 429}.response(), nil
}

// crawl has each client fetch new pages, trying each until it is served, for as long as the bucket needs for 500.
func (b *tokenBucket) crawl(t *testing.T, clients []*web) {
	settling, measuring := time.Duration(100/b.rate*float64(time.Second)), time.Duration(400/b.rate*float64(time.Second))
	b.settled = time.Now().Add(settling)
	end := b.settled.Add(measuring)
	var served, refused int
	time.AfterFunc(time.Until(end), func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		served, refused = b.served, b.refused
	})
	together(len(clients), func(worker int) {
		for page := 0; time.Now().Before(end); {
			resp, err := clients[worker].client.Get(fmt.Sprint(home, worker, "/", page))
			if err != nil {
				t.Error(err)
				return
			}
			if resp.Body.Close(); resp.StatusCode == http.StatusOK {
				page++
			}
		}
	})()
	time.Sleep(time.Second)
	b.mu.Lock()
	defer b.mu.Unlock()
	refusedShare, usedShare := float64(refused)/float64(served+refused), float64(served)/400
	t.Logf("%.1f%% refused, %.0f%% of the rate used", 100*refusedShare, 100*usedShare)
	if refusedShare > 0.07 || usedShare < 0.6 {
		t.Error("want at most 7% refused, and at least 60% used")
	}
}

func TestASitesRateIsLearned(t *testing.T) {
	for _, rate := range []float64{0.1, 1, 3, 10} {
		for _, workers := range []int{1, 4, 64} {
			for _, saysRetryAfter := range []bool{false, true} {
				t.Run(fmt.Sprint(rate, workers, saysRetryAfter), func(t *testing.T) {
					inWeb(t, "", func(t *testing.T, w *web) {
						bucket := &tokenBucket{rate: rate, latency: 50 * time.Millisecond, saysRetryAfter: saysRetryAfter}
						if workers > 1 {
							bucket.latency = 300 * time.Millisecond // Several are then in flight at a refusal.
						}
						w.Base, w.MaxWait = bucket, day
						bucket.crawl(t, slices.Repeat([]*web{w}, workers))
					})
				})
			}
		}
	}
}

func TestAFleetLearnsOneRate(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes many rounds")
	}
	for _, rate := range []float64{0.5, 10} {
		inFleet(t, "", func(t *testing.T, w *web, start func() worker) {
			bucket := &tokenBucket{rate: rate, latency: 50 * time.Millisecond}
			w.Base = bucket
			bucket.crawl(t, []*web{start().web, start().web, start().web})
		})
	}
}

func TestASingleRefusalIsSoonForgotten(t *testing.T) {
	inWeb(t, rules, func(t *testing.T, w *web) {
		w.serve(home+"busy", reply{status: 429})
		want(t, w.get(home+"busy"), nil)
		for range 200 {
			want(t, w.get(home), nil)
		}
		w.wantTurnIn(home, 0)
		if took := time.Since(w.start); took > 10*time.Second {
			t.Errorf("it took %v", took)
		}
	})
}

func TestBrokenPagesSlowAHostToOneASecondAtMost(t *testing.T) {
	inWeb(t, rules, func(t *testing.T, w *web) {
		for i := range 50 {
			broken := home + strconv.Itoa(i)
			w.serve(broken, reply{status: 503})
			want(t, w.get(broken), nil)
			want(t, w.get(home), nil)
		}
		w.wantTurnIn(home, 980*time.Millisecond)
	})
}
