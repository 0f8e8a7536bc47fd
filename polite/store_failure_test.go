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
		record, _, _, _ := a.link.Get(t.Context(), key)
		a.link.CompareAndSwap(t.Context(), key, record, record, 1000*day) // A folder's expiry is outside the checksum.
		w.serve(robotsTxt, reply{body: rules})
		time.Sleep(100 * day)
		want(t, start().check(private), polite.ErrDisallowed)
	})
}

// A flawedStore fails to read the keys that have flaw in them.
type flawedStore struct {
	polite.Store
	flaw  string
	hangs bool
}

func (s *flawedStore) Get(ctx context.Context, key string) ([]byte, time.Duration, time.Time, error) {
	switch {
	case !strings.Contains(key, s.flaw):
		return s.Store.Get(ctx, key)
	case s.hangs:
		<-ctx.Done()
		return nil, 0, time.Time{}, ctx.Err()
	}
	return nil, 0, time.Time{}, errStoreDown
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
		a.Store = &flawedStore{Store: a.Store, flaw: "pace:bad.example", hangs: true}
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
			store := &flawedStore{Store: a.Store, flaw: "pace:"}
			a.Store, a.MaxWait = store, -1
			if err := a.get(home); !errors.Is(err, polite.ErrTooSoon) || !errors.Is(err, errStoreDown) {
				t.Errorf("got %v, want ErrTooSoon with the store's error", err)
			}
			for i := range others {
				want(t, a.get(fmt.Sprintf("http://h%d.example/", i)), nil)
			}
			store.flaw = "none"
			time.Sleep(time.Second)
			want(t, a.wait(home), nil)
			w.wantClock(11 * time.Second)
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
			a, b := start(), start()
			a.client.Timeout, b.MaxWait = time.Second, time.Minute
			want(t, b.check(home), nil)
			w.serve(page, reply{status: 429, header: http.Header{"Retry-After": {"100"}}, do: func() {
				a.link.fail(func() error { time.Sleep(1500 * time.Millisecond); return nil })
			}})
			want(t, a.get(page), nil)
			if took := time.Since(w.start); took > time.Second/2 {
				t.Errorf("%s took %v", page, took)
			}
			time.Sleep(10 * time.Second)
			want(t, b.get(home), polite.ErrTooSoon) // The pause reached the store all the same.
		})
	}
}

func TestWaitersSitOutAnOutage(t *testing.T) {
	inFleet(t, rules+"Crawl-delay: 0.01\n", func(t *testing.T, w *web, start func() worker) {
		a := start()
		want(t, a.check(home), nil)
		a.link.cut()
		time.AfterFunc(100*time.Millisecond, a.link.mend)
		together(200, func(int) {
			want(t, a.wait(home), nil)
			want(t, a.get(home), nil)
		})()
	})
}

func TestCallersWaitForTheStoreAsLongAsTheyMay(t *testing.T) {
	for name, fault := range map[string]func() error{
		"fails": func() error { return errStoreDown },
		"hangs": func() error { time.Sleep(3 * time.Second); return errStoreDown },
	} {
		for _, test := range []struct{ maxWait, from, upTo time.Duration }{
			{500 * time.Millisecond, 400 * time.Millisecond, 500 * time.Millisecond},
			{time.Minute, 59 * time.Second, time.Minute},
			{day, 5 * time.Minute, 5*time.Minute + 5*time.Second},
		} {
			inFleet(t, slowRules, func(t *testing.T, w *web, start func() worker) {
				a := start()
				a.MaxWait = test.maxWait
				want(t, a.check(home), nil)
				a.link.fail(fault)
				call := a.get
				if test.maxWait == day {
					call = a.wait
				}
				if got := want(t, call(home), polite.ErrTooSoon); got.Cause == nil || !got.RetryAt.After(time.Now()) {
					t.Errorf("a store that %s: got %v", name, &got)
				}
				if took := time.Since(w.start); took < test.from || took > test.upTo {
					t.Errorf("a store that %s: a caller who may wait %v left after %v", name, test.maxWait, took)
				}
			})
		}
	}
}

func TestAPauseInAnOutageIsPublishedLater(t *testing.T) {
	inFleet(t, rules, func(t *testing.T, w *web, start func() worker) {
		a := start()
		busy := retryAfter(429, "600")
		busy.do = a.link.cut
		w.serve(home+"busy", busy)
		want(t, a.get(home+"busy"), nil)
		time.Sleep(time.Minute)
		a.link.mend()
		time.Sleep(2 * time.Second)
		want(t, start().get(home), nil)
		w.wantArrivals(home, 600)
	})
}

func TestAFullStoreHidesNoPause(t *testing.T) {
	inFleet(t, rules, func(t *testing.T, w *web, start func() worker) {
		w.serve(home+"busy", retryAfter(429, "600"))
		b := start()
		b.MinDelay = time.Second
		b.link.isFull.Store(true)
		want(t, b.get(home), nil)
		want(t, start().get(home+"busy"), nil)
		want(t, b.get(home), nil)
		w.wantArrivals(home, 0, 600)
	})
}

func TestADeadStoreDoesNotCostEachHostATimeOut(t *testing.T) {
	inFleet(t, "", func(t *testing.T, w *web, start func() worker) {
		a := start()
		a.link.fail(func() error { time.Sleep(3 * time.Second); return errStoreDown })
		for i := range 500 {
			want(t, a.get(numbered(i).String()), nil)
		}
		if took := time.Since(w.start); took > 3*time.Second {
			t.Errorf("500 hosts took %v", took)
		}
	})
}

func TestAStoreThatCanNeverWorkFailsEveryCall(t *testing.T) {
	inFleet(t, rules, func(t *testing.T, w *web, start func() worker) {
		a := start()
		a.link.fail(func() error { return fmt.Errorf("%w: a Ring", errors.ErrUnsupported) })
		for _, err := range []error{a.get(home), a.wait(home), a.check(home)} {
			if want(t, err, errors.ErrUnsupported); !strings.Contains(err.Error(), "a Ring") {
				t.Errorf("got %v", err)
			}
		}
		w.wantClock(0)
		w.wantArrivals(robotsTxt)
	})
}

func TestAnOldFailureIsForgotten(t *testing.T) {
	inFleet(t, rules, func(t *testing.T, w *web, start func() worker) {
		a := start()
		want(t, a.check(home), nil)
		a.link.fail(func() error { time.Sleep(3 * time.Second); return errStoreDown })
		want(t, a.get(home), nil)
		a.link.mend()
		time.Sleep(time.Hour - 2*time.Second)
		w.serve(home+"busy", retryAfter(429, "600"))
		want(t, start().get(home+"busy"), nil)
		want(t, a.get(home), nil)
		w.wantArrivals(home, 2, 4200)
	})
}

func TestTwoShortOutagesAreNotOneLongOne(t *testing.T) {
	inFleet(t, slowRules, func(t *testing.T, w *web, start func() worker) {
		a := start()
		a.MaxWait = 200 * time.Millisecond
		want(t, a.check(home), nil)
		a.link.cut()
		want(t, a.get(home), polite.ErrTooSoon)
		time.Sleep(time.Hour)
		time.AfterFunc(100*time.Millisecond, a.link.mend)
		want(t, a.wait(home), nil)
	})
}

func TestRepeatedOutagesDoNotRestartADelay(t *testing.T) {
	inFleet(t, rules+"Crawl-delay: 60\n", func(t *testing.T, w *web, start func() worker) {
		a := start()
		want(t, a.get(home), nil)
		done := together(1, func(int) { want(t, a.get(home), nil) })
		for i := range 10 {
			time.Sleep(25 * time.Second)
			a.link.cut()
			want(t, a.check(numbered(i).String()), nil)
			a.link.mend()
		}
		done()
		w.wantArrivals(home, 0, 120) // The record expired in an outage, so the host waited one more delay, but only one.
	})
}

func TestAFarWorkerKeepsItsLease(t *testing.T) {
	inFleet(t, rules+"Crawl-delay: 0.01\n", func(t *testing.T, w *web, start func() worker) {
		far, near := start(), start()
		want(t, far.check(home), nil)
		want(t, near.check(home), nil)
		far.link.fail(func() error { time.Sleep(300 * time.Millisecond); return nil })
		w.serve(home+"slow", reply{after: 40 * time.Second})
		done := together(1, func(int) { want(t, far.get(home+"slow"), nil) })
		time.Sleep(2 * time.Second)
		want(t, near.get(home), nil)
		if took := time.Since(w.start); took < 40*time.Second {
			t.Errorf("a page went out after %v, beside the slow one", took)
		}
		done()
	})
}
