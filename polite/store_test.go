package polite_test

import (
	"context"
	"errors"
	"net/http"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/robots/robots/polite"
	"github.com/robots/robots/polite/dirstore"
)

const slowRules = rules + "Crawl-delay: 10\n"

var (
	errStoreDown = errors.New("the store is down")
	errStoreFull = errors.New("the store is full")
)

// storeSkew is how far the store's clock is ahead of the workers'.
const storeSkew = 7 * time.Hour

// A link is one worker's way to a store. It counts calls, and can fail them.
type link struct {
	polite.Store
	calls  atomic.Int64
	isFull atomic.Bool
	fault  atomic.Pointer[func() error]
}

func (l *link) fail(fault func() error) { l.fault.Store(&fault) }
func (l *link) cut()                    { l.fail(func() error { return errStoreDown }) }
func (l *link) mend()                   { l.fault.Store(nil) }

func (l *link) enter() error {
	l.calls.Add(1)
	if fault := l.fault.Load(); fault != nil {
		return (*fault)()
	}
	return nil
}

func (l *link) Get(ctx context.Context, key string) ([]byte, time.Duration, time.Time, error) {
	if err := l.enter(); err != nil {
		return nil, 0, time.Time{}, err
	}
	value, left, now, err := l.Store.Get(ctx, key)
	return value, left, now.Add(storeSkew), err
}

func (l *link) CompareAndSwap(ctx context.Context, key string, old, value []byte, ttl time.Duration) (bool, error) {
	if err := l.enter(); err != nil {
		return false, err
	}
	if l.isFull.Load() {
		return false, errStoreFull
	}
	return l.Store.CompareAndSwap(ctx, key, old, value, ttl)
}

// A worker is one of a fleet. Its web is only for calls: the shared one has the replies and the log.
type worker struct {
	*web
	link *link
}

// inFleet is inWeb, with a way to start workers that share a store.
func inFleet(t *testing.T, file string, test func(t *testing.T, w *web, start func() worker)) {
	dir := t.TempDir()
	inWeb(t, file, func(t *testing.T, w *web) {
		store, err := dirstore.Open(dir)
		if err != nil {
			t.Fatal(err)
		}
		test(t, w, func() worker {
			l := &link{Store: store}
			transport := &polite.Transport{Agent: w.Agent, Base: w.Base, Store: l, MaxWait: time.Hour}
			return worker{&web{Transport: transport, t: t, client: &http.Client{Transport: transport}}, l}
		})
		time.Sleep(time.Minute) // This lets calls to a slow store end.
	})
}

func TestFleetFetchesOnce(t *testing.T) {
	inFleet(t, "", func(t *testing.T, w *web, start func() worker) {
		w.serve(robotsTxt, reply{body: rules, after: 25 * time.Second}) // This outlasts a lease.
		workers := []worker{start(), start(), start()}
		together(3, func(i int) { want(t, workers[i].check(private), polite.ErrDisallowed) })()
		w.wantArrivals(robotsTxt, 0)
		if calls := workers[1].link.calls.Load(); calls > 250 {
			t.Errorf("a waiter made %d calls in 25 seconds", calls)
		}
	})
}

func TestFleetKeepsOthersApart(t *testing.T) {
	inFleet(t, slowRules, func(t *testing.T, w *web, start func() worker) {
		a, other, public, same := start(), start(), start(), start()
		other.Agent, public.PublicOnly, same.Agent = "OtherBot", true, "examplebot"
		want(t, a.get(home), nil)
		want(t, other.get(home), nil)
		wantPrivate(t, public.check(home)) // It cannot see this Base's peer, and takes nobody's word.
		want(t, same.get(home), nil)
		w.wantArrivals(robotsTxt, 0, 0, 0)
		w.wantArrivals(home, 0, 0, 10)
	})
}

func TestFleetKnowsAnAgentByItsName(t *testing.T) {
	inFleet(t, slowRules, func(t *testing.T, w *web, start func() worker) {
		for _, agent := range []string{
			"ExampleBot", " ExampleBot\n", "ExampleBot/1.0", "Mozilla/5.0 (compatible; ExampleBot/2.0)",
			"Mozilla/5.0 (compatible; OtherBot/2.0)",
		} {
			a := start()
			a.Agent = agent
			want(t, a.get(home), nil)
		}
		w.wantArrivals(robotsTxt, 0, 30)
		w.wantArrivals(home, 0, 10, 20, 30, 30)
	})
}

func TestRecordKeepsItsAge(t *testing.T) {
	inFleet(t, rules, func(t *testing.T, w *web, start func() worker) {
		first := start().site(home)
		time.Sleep(day - time.Hour)
		b := start()
		if got := b.site(home); !got.Fetched.Equal(first.Fetched) || !got.Expires.Equal(first.Expires) || got.FinalURL != robotsTxt {
			t.Errorf("got %+v, want %+v", got, first)
		}
		time.Sleep(time.Hour)
		want(t, b.check(home), nil)
		w.wantArrivals(robotsTxt, 0, day.Seconds())
	})
}

func TestFleetSharesGoodCopyAndBackOff(t *testing.T) {
	inFleet(t, rules, func(t *testing.T, w *web, start func() worker) {
		want(t, start().check(home), nil)
		w.serve(robotsTxt, reply{status: 500})
		time.Sleep(day)
		for range 4 {
			want(t, start().check(home), nil)
			want(t, start().check(private), polite.ErrDisallowed)
			time.Sleep(time.Minute)
		}
		w.wantArrivals(robotsTxt, 0, day.Seconds(), day.Seconds()+60, day.Seconds()+180)
		time.Sleep(29 * day)
		for range 2 {
			if e := want(t, start().check(home), polite.ErrUnreachable); e.Status != 500 || !strings.Contains(e.Error(), "status 500") {
				t.Errorf("got %v", &e)
			}
		}
	})
}

func TestForgetReachesTheStore(t *testing.T) {
	inFleet(t, "", func(t *testing.T, w *web, start func() worker) {
		a := start()
		want(t, a.check(private), nil)
		w.serve(robotsTxt, reply{body: rules, after: time.Second})
		a.Forget(parse(home))
		want(t, a.check(private), polite.ErrDisallowed)

		// The answer to a fetch that is under way may be the old one.
		a.Forget(parse(home))
		done := together(1, func(int) { a.check(home) })
		w.serve(robotsTxt, reply{})
		a.Forget(parse(home))
		done()
		want(t, start().check(private), nil)
	})
}

func TestDamagedRecordIsFetchedAgain(t *testing.T) {
	inFleet(t, rules, func(t *testing.T, w *web, start func() worker) {
		const key = "examplebot:file:http://a.example"
		a := start()
		want(t, a.check(home), nil)
		record, left, _, err := a.link.Get(t.Context(), key)
		if err != nil || len(record) == 0 {
			t.Fatalf("no record under %s: %v", key, err)
		}
		a.link.CompareAndSwap(t.Context(), key, record, record[:len(record)/2], left)
		want(t, start().check(private), polite.ErrDisallowed)
		want(t, start().check(private), polite.ErrDisallowed)
		w.wantArrivals(robotsTxt, 0, 0)
	})
}

func TestStoreRoundTrips(t *testing.T) {
	for file, perPage := range map[string]int64{rules: 1, slowRules: 3} {
		inFleet(t, file, func(t *testing.T, w *web, start func() worker) {
			a, b := start(), start()
			wantCalls := func(what string, w worker, n int64, do func(string) error) {
				w.link.calls.Store(0)
				if want(t, do(home), nil); w.link.calls.Load() != n {
					t.Errorf("%s made %d calls, want %d", what, w.link.calls.Load(), n)
				}
			}
			wantCalls("a fetch", a, 7, a.check)
			wantCalls("a stored file", b, 1, b.check)
			wantCalls("a cached Check", a, 0, a.check)
			for range 3 {
				wantCalls("a page", a, perPage, a.get)
			}
			wantCalls("Wait", a, (perPage+1)/2, a.wait)
			wantCalls("a page after Wait", a, perPage, a.get)
		})
	}
}

func TestFleetSharesOnePaceFairly(t *testing.T) {
	const workers, pages, delay = 3, 12, 10 * time.Second
	for _, name := range []string{"Crawl-delay", "MinDelay", "Wait", "retries"} {
		t.Run(name, func(t *testing.T) {
			inFleet(t, slowRules, func(t *testing.T, w *web, start func() worker) {
				gap := delay + time.Second
				if w.serve(home, reply{after: time.Second}); name == "MinDelay" {
					w.serve(robotsTxt, reply{})
					gap = delay
				}
				together(workers, func(i int) {
					a := start()
					switch a.UserAgent = string(rune('a' + i)); {
					case name == "MinDelay":
						a.MinDelay = delay
					case name == "retries" && i == 0:
						a.MaxWait = -1
					}
					for sent := 0; sent < pages; {
						if name == "Wait" {
							want(t, a.wait(home), nil)
						}
						if e, ok := errors.AsType[*polite.Error](a.get(home)); ok {
							time.Sleep(time.Until(e.RetryAt))
						} else {
							sent++
						}
					}
					if calls := a.link.calls.Load(); calls > 30*pages {
						t.Errorf("%d calls for %d pages", calls, pages)
					}
				})()
				log := w.log()[1:]
				for i := 1; i < len(log); i++ {
					if got := log[i].at - log[i-1].at; got < gap || got > gap+time.Second {
						t.Errorf("page %d came after %v, want %v", i, got, gap)
					}
				}
				shares := map[string]int{}
				for _, a := range log[:len(log)/2] {
					shares[a.req.UserAgent()]++
				}
				for _, n := range shares {
					if n < pages/2-1 || n > pages/2+1 {
						t.Errorf("the first half was shared as %v", shares)
					}
				}
			})
		})
	}
}

func TestFleetSharesPauses(t *testing.T) {
	busy := reply{status: 429, header: http.Header{"Retry-After": {"100"}}}
	for _, file := range []string{rules, slowRules} {
		for _, busyURL := range []string{home + "busy", "https://a.example/robots.txt"} {
			inFleet(t, file, func(t *testing.T, w *web, start func() worker) {
				w.serve(busyURL, busy)
				b := start()
				b.MaxWait = time.Minute
				want(t, b.check(home), nil)
				want(t, start().get(busyURL), nil)
				e := want(t, b.get(home), polite.ErrTooSoon)
				if turn := b.Peek(parse(home)).Turn; time.Until(e.RetryAt) != 100*time.Second || !turn.Equal(e.RetryAt) {
					t.Errorf("got %v, and Peek says %v", &e, turn)
				}
				time.Sleep(time.Until(e.RetryAt))
				want(t, b.get(home), nil)
				w.wantArrivals(home, 100)
			})
		}
	}
}

func TestFleetHopSkipsTheDelay(t *testing.T) {
	inFleet(t, slowRules, func(t *testing.T, w *web, start func() worker) {
		w.serve(home+"old", redirect(home))
		want(t, start().get(home+"old"), nil)
		want(t, start().get(home), nil)
		w.wantArrivals(home, 0, 20)
	})
}

func TestMaxInFlightIsPerProcess(t *testing.T) {
	inFleet(t, rules, func(t *testing.T, w *web, start func() worker) {
		w.serve(home, reply{after: time.Second})
		workers := []worker{start(), start()}
		for _, a := range workers {
			a.MaxWait = -1 // A slow store must not count as a wait for a turn.
			want(t, a.check(home), nil)
			a.link.fail(func() error { time.Sleep(time.Millisecond); return nil })
		}
		together(8, func(i int) { want(t, workers[i%2].get(home), nil) })()
		w.wantClock(time.Second + 5*time.Millisecond)
	})
}

func TestLeaseLastsAsLongAsItsPage(t *testing.T) {
	for _, test := range []struct {
		name       string
		takes      time.Duration
		dies       bool
		from, upTo time.Duration
	}{
		{"slow", 45 * time.Second, false, 55 * time.Second, 55 * time.Second},
		{"hung", time.Hour, false, 3610 * time.Second, 3610 * time.Second},
		{"dead", time.Hour, true, 20 * time.Second, 20 * time.Second},
	} {
		inFleet(t, slowRules, func(t *testing.T, w *web, start func() worker) {
			w.serve(home+"slow", reply{after: test.takes})
			a, b := start(), start()
			a.Timeout, b.MaxWait = day, day
			defer together(1, func(int) { a.get(home + "slow") })()
			if test.dies {
				a.link.cut()
			}
			want(t, b.get(home), nil)
			if got := time.Since(w.start); got < test.from || got > test.upTo {
				t.Errorf("%s: the next page went after %v", test.name, got)
			}
		})
	}
}

func TestWorkerDiesInAFetch(t *testing.T) {
	inFleet(t, "", func(t *testing.T, w *web, start func() worker) {
		w.serve(robotsTxt, reply{after: time.Hour})
		a := start()
		defer together(1, func(int) { a.check(home) })()
		a.link.cut()
		w.serve(robotsTxt, reply{body: rules})
		want(t, start().check(private), polite.ErrDisallowed)
		if got := time.Since(w.start); got < 10*time.Second || got > 11*time.Second {
			t.Errorf("the next fetch came after %v", got)
		}
	})
}

func TestStoreIsDown(t *testing.T) {
	const fast = "http://fast.example/"
	inFleet(t, slowRules, func(t *testing.T, w *web, start func() worker) {
		a := start()
		a.MinDelay, a.MaxWait = time.Second, -1
		a.link.cut()
		want(t, a.check(private), polite.ErrDisallowed)
		soon, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		for _, err := range []error{a.get(home), a.Wait(soon, parse(home))} {
			if e := want(t, err, polite.ErrTooSoon); !errors.Is(err, errStoreDown) || !e.RetryAt.After(time.Now()) {
				t.Errorf("got %v, want the store's error and a time to try again", err)
			}
		}
		for range 2 {
			want(t, a.wait(fast), nil)
			want(t, a.get(fast), nil)
		}
		w.wantArrivals(fast, 0, 1)
		if a.Stats().StoreFailures == 0 {
			t.Error("Stats counts no failure")
		}
		time.Sleep(4 * time.Second)
		a.link.mend()
		for range 2 {
			want(t, a.wait(home), nil)
			want(t, a.get(home), nil)
		}
		w.wantArrivals(home, 15, 25)
	})
}

func TestStoreHangsOrPanics(t *testing.T) {
	for name, fault := range map[string]func() error{
		"hangs":     func() error { time.Sleep(time.Hour); return errStoreDown },
		"panics":    func() error { panic("oops") },
		"times out": func() error { return context.DeadlineExceeded },
	} {
		inFleet(t, slowRules, func(t *testing.T, w *web, start func() worker) {
			a := start()
			a.MaxWait, a.MaxInFlight = -1, -1
			a.link.fail(fault)
			if err := a.get(home); want(t, err, polite.ErrTooSoon).Cause == nil || errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("a store that %s: got %v", name, err)
			}
			var wg sync.WaitGroup
			for range 20 {
				wg.Go(func() { want(t, a.get("http://fast.example/"), nil) })
			}
			if wg.Wait(); time.Since(w.start) > 2500*time.Millisecond {
				t.Errorf("a store that %s cost %v and %d calls", name, time.Since(w.start), a.link.calls.Load())
			}
			time.Sleep(time.Hour)
		})
	}
}

func TestFleetSeesADelayCut(t *testing.T) {
	inFleet(t, "User-agent: *\nCrawl-delay: 100000000\n", func(t *testing.T, w *web, start func() worker) {
		want(t, start().get(home), nil)
		want(t, start().get(home), polite.ErrTooSoon)
		w.serve(robotsTxt, reply{body: slowRules})
		time.Sleep(day)
		want(t, start().get(home), nil)
	})
}

func TestFailureKeepsAnUnseenGoodCopy(t *testing.T) {
	inFleet(t, rules, func(t *testing.T, w *web, start func() worker) {
		want(t, start().check(home), nil)
		a := start()
		a.link.cut()
		w.serve(robotsTxt, reply{status: 500, after: 5 * time.Second, do: a.link.mend})
		want(t, a.check(home), polite.ErrUnreachable)
		want(t, start().check(home), nil)
	})
}

func TestNeitherOriginStarvesAcrossWorkers(t *testing.T) {
	inFleet(t, rules+"Crawl-delay: 30\n", func(t *testing.T, w *web, start func() worker) {
		wantBothOriginsServed(t, w, start().web, start().web, 1)
	})
}

// The sample is a folder that the release with leases left at the fake clock's start.
func TestAFolderOfVersion1StillCounts(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/dirstore-v1")); err != nil {
		t.Fatal(err)
	}
	inWeb(t, "", func(t *testing.T, w *web) {
		store, err := dirstore.Open(dir)
		if err != nil {
			t.Fatal(err)
		}
		w.Store, w.MaxWait = store, day
		want(t, w.get(private), polite.ErrDisallowed)
		want(t, w.get(home), nil)
		want(t, w.get("http://busy.example/"), nil)
		w.wantArrivals(robotsTxt)
		w.wantArrivals(home, 10)
		w.wantArrivals("http://busy.example/", 3600)
	})
}
