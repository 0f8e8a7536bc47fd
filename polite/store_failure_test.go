package polite_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/robots/robots/polite"
)

func TestRecordThatLostItsAgeIsAMiss(t *testing.T) {
	inFleet(t, "", func(t *testing.T, w *web, start func() worker) {
		const key = "examplebot:file:http://a.example"
		a := start()
		want(t, a.check(private), nil)
		record, _, _ := a.link.Get(t.Context(), key)
		a.link.Put(t.Context(), key, record, 1000*day) // A folder's expiry is outside the checksum.
		w.serve(robotsTxt, reply{body: rules})
		time.Sleep(100 * day)
		want(t, start().check(private), polite.ErrDisallowed)
	})
}

// A flawedStore fails to give leases for the hosts whose names have flaw in them.
type flawedStore struct {
	polite.Store
	flaw  string
	hangs bool
}

func (s *flawedStore) Take(ctx context.Context, key, owner string, term, delay, maxDelay time.Duration) (time.Duration, error) {
	if strings.Contains(key, s.flaw) {
		if s.hangs {
			<-ctx.Done()
			return 0, ctx.Err()
		}
		return 0, errStoreDown
	}
	return s.Store.Take(ctx, key, owner, term, delay, maxDelay)
}

func TestOneFailingKeyHoldsUpNoOtherHost(t *testing.T) {
	inFleet(t, slowRules, func(t *testing.T, w *web, start func() worker) {
		a := start()
		a.Store = &flawedStore{Store: a.Store, flaw: "bad.example"}
		a.MaxWait = -1
		for range 3 {
			want(t, a.get("http://bad.example/"), nil)
			want(t, a.get(home), nil)
			time.Sleep(10 * time.Second)
		}
		w.wantArrivals(home, 0, 10, 20)
	})
}

func TestOneHungKeyHoldsUpNoOtherHost(t *testing.T) {
	inFleet(t, slowRules, func(t *testing.T, w *web, start func() worker) {
		const bad = "http://bad.example/"
		a := start()
		a.Store = &flawedStore{Store: a.Store, flaw: "turn:bad.example", hangs: true}
		a.MaxWait = -1
		for range 3 {
			want(t, a.get(bad), nil)
		}
		want(t, a.get(home), nil)
		w.wantArrivals(bad, 2, 2, 2) // Only the first sits out the time-out.
		w.wantArrivals(home, 2)
	})
}

func TestFailedKeyWaitsOneDelay(t *testing.T) {
	for _, others := range []int{0, 1024} {
		inFleet(t, slowRules, func(t *testing.T, w *web, start func() worker) {
			a := start()
			store := &flawedStore{Store: a.Store, flaw: "turn:"}
			a.Store = store
			if err := a.get(home); !errors.Is(err, polite.ErrTooSoon) || !errors.Is(err, errStoreDown) {
				t.Errorf("got %v, want ErrTooSoon with the store's error", err)
			}
			for i := range others {
				want(t, a.get(fmt.Sprintf("http://h%d.example/", i)), nil)
			}
			store.flaw = "none"
			want(t, a.get(home), nil)
			w.wantArrivals(home, 10)
		})
	}
}

func TestSlowStoreKeepsToTheDeadline(t *testing.T) {
	inFleet(t, slowRules, func(t *testing.T, w *web, start func() worker) {
		a := start()
		want(t, a.check(home), nil)
		a.link.fail(func() error { a.link.mend(); time.Sleep(time.Second); return nil })
		a.client.Timeout = 100 * time.Millisecond
		if a.get(home) == nil {
			t.Error("the page went out after its deadline")
		}
		w.wantClock(100 * time.Millisecond)

		// The lease that came too late is given back, so the host waits one delay and no lease.
		a.client.Timeout = 0
		want(t, a.get(home), nil)
		w.wantArrivals(home, 11)
	})
}

func TestSlowStoreLeavesTimeForTheBody(t *testing.T) {
	for _, page := range []string{home, "https://a.example/robots.txt"} {
		inFleet(t, slowRules, func(t *testing.T, w *web, start func() worker) {
			a := start()
			a.client.Timeout = time.Second
			w.serve(page, reply{status: 429, header: http.Header{"Retry-After": {"100"}}, do: func() {
				a.link.fail(func() error { time.Sleep(1500 * time.Millisecond); return nil })
			}})
			want(t, a.get(page), nil)
			if took := time.Since(w.start); took > time.Second/2 {
				t.Errorf("%s took %v", page, took)
			}
			time.Sleep(2 * time.Second)
			b := start()
			b.MaxWait = time.Minute
			want(t, b.get(home), polite.ErrTooSoon) // The pause reached the store all the same.
			time.Sleep(2 * time.Second)             // A probe of the slow store may still be out.
		})
	}
}
