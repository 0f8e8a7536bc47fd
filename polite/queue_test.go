package polite_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/robots/robots/polite"
)

// An outcome is what a Queue reported for one URL.
type outcome struct {
	status int
	final  string
	err    error
}

// drain runs queue until ctx ends, after adding urls, and checks that none is reported twice.
func drain(ctx context.Context, t *testing.T, queue *polite.Queue, urls ...string) map[string]outcome {
	t.Helper()
	for _, u := range urls {
		queue.Add(parse(u))
	}
	var mu sync.Mutex
	got := map[string]outcome{}
	err := queue.Run(ctx, func(u *url.URL, resp *http.Response, err error) {
		mu.Lock()
		defer mu.Unlock()
		if _, isRepeat := got[u.String()]; isRepeat || (resp == nil) == (err == nil) {
			t.Errorf("%s was reported again, or with %v and %v", u, resp, err)
		}
		if got[u.String()] = (outcome{err: err}); resp != nil {
			got[u.String()] = outcome{resp.StatusCode, resp.Request.URL.String(), nil}
		}
	})
	if err != ctx.Err() || err == nil && len(got) < len(urls) {
		t.Errorf("Run returned %v after %d of %d URLs", err, len(got), len(urls))
	}
	return got
}

func (w *web) drain(urls ...string) map[string]outcome {
	w.t.Helper()
	return drain(w.t.Context(), w.t, &polite.Queue{Transport: w.Transport}, urls...)
}

func pages(site string, n int) (urls []string) {
	for i := range n {
		urls = append(urls, site+strconv.Itoa(i))
	}
	return urls
}

func countOK(got map[string]outcome) (n int) {
	for _, o := range got {
		if o.status == http.StatusOK {
			n++
		}
	}
	return n
}

// failPages makes the pages of a.example fail as fault says. It counts their requests.
func (w *web) failPages(fault func(*http.Request) reply) *atomic.Int32 {
	var requests atomic.Int32
	w.Base = transportFunc(func(req *http.Request) (*http.Response, error) {
		if req.URL.Host != "a.example" || req.URL.Path == "/robots.txt" {
			return w.answer(req)
		}
		requests.Add(1)
		r := fault(req)
		if time.Sleep(10 * time.Millisecond); r.err != nil {
			return nil, r.err
		}
		return r.response(), nil
	})
	return &requests
}

func TestQueueWaitsForNoHost(t *testing.T) {
	inWeb(t, slowRules, func(t *testing.T, w *web) {
		got := drain(t.Context(), t, &polite.Queue{Transport: w.Transport, Workers: 1},
			home, home+"2", private, "http://b.example/", "http://b.example/robots.txt", "mailto:a")
		w.wantArrivals(home+"2", 10)
		w.wantArrivals("http://b.example/", 0)
		want(t, got[private].err, polite.ErrDisallowed)
		want(t, got["mailto:a"].err, polite.ErrDisallowed)
		if s := w.Stats(); countOK(got) != 4 || s.TooSoon != 0 || s.Disallowed != 2 || s.InFlight != 0 {
			t.Errorf("got %v and %+v", got, s)
		}
	})
}

func TestQueueFillsAHostsSlots(t *testing.T) {
	inWeb(t, "", func(t *testing.T, w *web) {
		w.failPages(func(*http.Request) reply { return reply{} })
		w.drain(pages(home, 400)...)
		w.wantClock(time.Second)
	})
}

func TestQueueTakesURLsFromItsCallback(t *testing.T) {
	inWeb(t, "", func(t *testing.T, w *web) {
		queue := &polite.Queue{Transport: w.Transport}
		queue.Add(numbered(0))
		var reported atomic.Int32
		err := queue.Run(t.Context(), func(*url.URL, *http.Response, error) {
			time.Sleep(time.Second)
			if n := int(reported.Add(1)); n < 50 {
				queue.Add(numbered(n % 3))
			}
		})
		if err != nil || reported.Load() != 50 {
			t.Errorf("got %v after %d URLs", err, reported.Load())
		}
	})
}

func TestQueueRetries(t *testing.T) {
	inWeb(t, "", func(t *testing.T, w *web) {
		w.serve(home, reply{status: 502})
		w.serve("http://b.example/", reply{err: io.ErrUnexpectedEOF})
		w.serve("http://c.example/", retryAfter(429, "100"))
		w.serve("http://d.example/robots.txt", reply{status: 500})
		w.serve("http://e.example/", reply{status: 500})
		got := w.drain(home, "http://b.example/", "http://c.example/", "http://d.example/", "http://e.example/")
		w.wantArrivals(home, 0, 1, 6, 31, 156)
		w.wantArrivals("http://b.example/", 0, 1, 6, 31, 156)
		w.wantArrivals("http://c.example/", 0, 100, 200, 300, 425)
		w.wantArrivals("http://d.example/robots.txt", 0, 60, 180, 420, 900)
		w.wantArrivals("http://e.example/", 0)
		want(t, got["http://b.example/"].err, io.ErrUnexpectedEOF)
		want(t, got["http://d.example/"].err, polite.ErrUnreachable)
		if got[home].status != 502 {
			t.Errorf("got %+v, want the last response", got[home])
		}
	})
}

var outages = []reply{{err: io.ErrUnexpectedEOF}, {status: 502}, {status: 503}, {status: 429}}

func TestQueueLosesNothingToAnOutage(t *testing.T) {
	for _, outage := range outages {
		for _, length := range []time.Duration{time.Second, 10 * time.Minute} {
			inWeb(t, "", func(t *testing.T, w *web) {
				w.failPages(func(*http.Request) reply {
					if at := time.Since(w.start) - 90*time.Millisecond; at > 0 && at < length {
						return outage
					}
					return reply{}
				})
				if n := countOK(w.drain(pages(home, 1001)...)); n != 1001 {
					t.Errorf("%+v for %v: fetched %d pages", outage, length, n)
				}
			})
		}
	}
}

func TestQueueGivesUpOnADeadSiteAlone(t *testing.T) {
	for _, outage := range outages {
		inWeb(t, "", func(t *testing.T, w *web) {
			w.PaceKey = func(*url.URL) string { return "all" }
			requests := w.failPages(func(*http.Request) reply { return outage })
			got := w.drain(append(pages(home, 1000), "http://b.example/")...)
			down := 0
			for _, o := range got {
				if errors.Is(o.err, polite.ErrSiteDown) {
					down++
				}
			}
			if took := time.Since(w.start); countOK(got) != 1 || down < 990 || requests.Load() > 60 || took > 2*time.Hour {
				t.Errorf("%+v: %d URLs were given up after %d requests and %v", outage, down, requests.Load(), took)
			}
		})
	}
}

func TestQueueTakesNoRunOfBrokenPagesForADeadSite(t *testing.T) {
	inWeb(t, "", func(t *testing.T, w *web) {
		w.failPages(func(req *http.Request) reply {
			if n, _ := strconv.Atoi(req.URL.Path[1:]); n < 200 || n%4 == 0 {
				return reply{status: 502}
			}
			return reply{}
		})
		if n := countOK(w.drain(pages(home, 1000)...)); n != 600 {
			t.Errorf("fetched %d pages, want 600", n)
		}
	})
}

func TestQueueWaitsADayAtMost(t *testing.T) {
	inFleet(t, "User-agent: *\nCrawl-delay: 86401\n", func(t *testing.T, w *web, start func() worker) {
		w.serve("http://b.example/", retryAfter(503, "1000000"))
		w.serve("http://c.example/robots.txt", retryAfter(503, "1000000"))
		want(t, start().get(home), nil)
		for _, o := range start().drain(home, home+"2", "http://b.example/", "http://c.example/") {
			want(t, o.err, polite.ErrTooSoon)
		}
		w.wantClock(time.Second)

		w.serve("http://d.example/robots.txt", reply{body: "User-agent: *\nCrawl-delay: 86400\n"})
		start().drain("http://d.example/", "http://d.example/2")
		w.wantArrivals("http://d.example/2", 86401)
	})
}

func TestQueueQueuesEachHop(t *testing.T) {
	inWeb(t, slowRules, func(t *testing.T, w *web) {
		w.serve(home, redirect("http://consent.example/?to=a b"))
		w.serve("http://consent.example/?to=a%20b", redirect(home+"?ok"))
		w.serve("http://b.example/", redirect("/"))
		w.serve("http://c.example/", redirect(private))
		w.serve("http://d.example/", redirect("http://10.0.0.1/"))
		w.serve("http://e.example/", redirect("http://wiki.example/"))
		w.Base = dialGuard(w, "wiki.example")
		got := w.drain(home, "http://b.example/", "http://c.example/", "http://d.example/", "http://e.example/")
		w.wantArrivals(home, 0)
		w.wantArrivals(home+"?ok", 10)
		w.wantArrivals("http://b.example/", make([]float64, 11)...)
		if got[home].final != home+"?ok" || got["http://b.example/"].err == nil {
			t.Errorf("got %v", got)
		}
		want(t, got["http://c.example/"].err, polite.ErrDisallowed)
		wantPrivate(t, got["http://d.example/"].err)
		wantPrivate(t, got["http://e.example/"].err)
		for _, a := range w.log() {
			if a.req.Header.Get("Accept") == "" {
				t.Errorf("%s had no Accept", a.req.URL)
			}
		}
	})
}

func TestQueueSendsALoginToItsOwnSiteOnly(t *testing.T) {
	inWeb(t, "", func(t *testing.T, w *web) {
		w.serve("http://me:secret@a.example/", redirect("/2"))
		w.serve("http://me:secret@a.example/2", redirect("http://b.example/"))
		w.drain("http://me:secret@a.example/")
		var withLogin []string
		for _, a := range w.log() {
			if _, password, _ := a.req.BasicAuth(); password == "secret" {
				withLogin = append(withLogin, a.req.URL.Host+a.req.URL.Path)
			}
		}
		if !slices.Equal(withLogin, []string{"a.example/", "a.example/2"}) {
			t.Errorf("the login went to %q", withLogin)
		}
	})
}

func TestQueueResumesAfterACancel(t *testing.T) {
	inWeb(t, slowRules, func(t *testing.T, w *web) {
		w.serve("http://b.example/", reply{after: 20 * time.Second})
		w.serve("http://c.example/", reply{status: 502})
		queue := &polite.Queue{Transport: w.Transport}
		ctx, cancel := context.WithTimeout(t.Context(), 15*time.Second)
		defer cancel()
		first := drain(ctx, t, queue, append(pages(home, 4), "http://b.example/", "http://c.example/")...)
		w.wantClock(15 * time.Second)
		pending, second := queue.Pending(), drain(t.Context(), t, queue)
		if len(first) != 2 || len(pending) != 4 || countOK(second) != 3 || queue.Pending() != nil {
			t.Errorf("reported %v, left %v, and then reported %v", first, pending, second)
		}
	})
}

func TestQueuesShareAStore(t *testing.T) {
	inFleet(t, slowRules, func(t *testing.T, w *web, start func() worker) {
		workers := []worker{start(), start()}
		together(2, func(i int) { workers[i].drain(pages(fmt.Sprint(home, i, "/"), 5)...) })()
		log := w.log()[1:]
		for i := 1; i < len(log); i++ {
			if gap := log[i].at - log[i-1].at; gap < 10*time.Second || gap > 12*time.Second {
				t.Errorf("page %d came after %v", i, gap)
			}
		}

		workers[0].link.cut()
		for _, o := range workers[0].drain(pages(home, 3)...) {
			if want(t, o.err, polite.ErrTooSoon); !errors.Is(o.err, errStoreDown) {
				t.Errorf("got %v, want the store's error", o.err)
			}
		}
	})
}

// broadCrawl returns a Transport to hosts with delays of 0, 0, 1 and 5 seconds in turn,
// at which a request takes 100 ms, and their URLs by host.
func broadCrawl(hosts, perHost int) (*polite.Transport, []*url.URL) {
	var urls []*url.URL
	for i := range hosts * perHost {
		urls = append(urls, parse(fmt.Sprintf("http://%d.example/page/%d", i/perHost, i%perHost)))
	}
	return &polite.Transport{Agent: "ExampleBot", Base: transportFunc(func(req *http.Request) (*http.Response, error) {
		time.Sleep(100 * time.Millisecond)
		host, _ := strconv.Atoi(strings.TrimSuffix(req.URL.Host, ".example"))
		return reply{body: fmt.Sprint(rules, "Crawl-delay: ", []int{0, 0, 1, 5}[host%4])}.response(), nil
	})}, urls
}

func runQueue(ctx context.Context, transport *polite.Transport, urls []*url.URL) error {
	queue := &polite.Queue{Transport: transport, Workers: 64}
	for _, u := range urls {
		queue.Add(u)
	}
	return queue.Run(ctx, func(*url.URL, *http.Response, error) {})
}

// The times are on a fake clock, so the machine's speed does not change them.
func TestBroadCrawl(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		transport, urls := broadCrawl(3000, 4)
		start := time.Now()
		err := runQueue(t.Context(), transport, urls)
		if t.Logf("a Queue: %v", time.Since(start)); err != nil || time.Since(start) > 30*time.Second || transport.Stats().Pages != 12_000 {
			t.Errorf("got %v and %+v", err, transport.Stats())
		}
		for _, order := range []string{"sorted", "shuffled"} {
			transport, urls := broadCrawl(3000, 4)
			if order == "shuffled" {
				rand.New(rand.NewPCG(1, 1)).Shuffle(len(urls), func(i, j int) { urls[i], urls[j] = urls[j], urls[i] })
			}
			start, next := time.Now(), new(atomic.Int32)
			together(64, func(int) {
				for i := int(next.Add(1)); i <= len(urls); i = int(next.Add(1)) {
					resp, err := transport.RoundTrip(&http.Request{URL: urls[i-1]})
					if want(t, err, nil); err == nil {
						resp.Body.Close()
					}
				}
			})()
			t.Logf("a pool, %s: %v", order, time.Since(start))
		}
	})
}

func TestQueueWorksOnNoMoreHostsThanTheCacheHolds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		transport, urls := broadCrawl(5000, 3)
		transport.CacheSize = 3 << 20
		if err := runQueue(t.Context(), transport, urls); err != nil {
			t.Fatal(err)
		}
		if s := transport.Stats(); s.Evictions == 0 || s.Fetches > 6000 {
			t.Errorf("5,000 hosts took %+v", s)
		}
	})
}

func BenchmarkQueue(b *testing.B) {
	for _, hosts := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(hosts, "x10"), func(b *testing.B) {
			var heap runtime.MemStats
			var cacheBytes int
			for b.Loop() {
				transport := &polite.Transport{Agent: "ExampleBot", Base: transportFunc(func(*http.Request) (*http.Response, error) {
					return reply{body: rules}.response(), nil
				})}
				queue := &polite.Queue{Transport: transport, Workers: 64}
				for i := range hosts * 10 {
					queue.Add(parse(fmt.Sprintf("https://www.site-%d.example/page/%d", i/10, i)))
				}
				var once sync.Once
				queue.Run(b.Context(), func(*url.URL, *http.Response, error) {
					once.Do(func() {
						runtime.GC()
						runtime.ReadMemStats(&heap)
						cacheBytes = transport.Stats().CacheBytes
					})
				})
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*hosts*10), "ns/URL")
			b.ReportMetric(float64(int(heap.HeapAlloc)-cacheBytes)/1e6, "MB")
		})
	}
}

func TestQueueTriesEachSectionOfASite(t *testing.T) {
	for _, status := range []int{502, 503} {
		inWeb(t, "", func(t *testing.T, w *web) {
			w.failPages(func(req *http.Request) reply {
				if strings.HasPrefix(req.URL.Path, "/bad/") {
					return reply{status: status}
				}
				return reply{}
			})
			if n := countOK(w.drain(append(pages(home+"bad/", 1000), pages(home+"good/", 20)...)...)); n != 20 {
				t.Errorf("status %d: fetched %d pages, want 20", status, n)
			}
		})
	}
}

func TestQueueSpendsNoDaysOnPagesThatPauseTheirHost(t *testing.T) {
	inWeb(t, "", func(t *testing.T, w *web) {
		w.failPages(func(req *http.Request) reply {
			if strings.HasSuffix(req.URL.Path, "9") {
				return reply{status: 503}
			}
			return reply{}
		})
		if n := countOK(w.drain(pages(home, 1000)...)); n != 900 || time.Since(w.start) > 3*time.Hour {
			t.Errorf("fetched %d pages in %v", n, time.Since(w.start))
		}
	})
}
