package polite_test

import (
	"fmt"
	"net/http"
	"net/url"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/robots/robots"
	"github.com/robots/robots/polite"
)

// everywhere returns a Transport to a web in which every URL answers with file.
func everywhere(file string) *polite.Transport {
	return &polite.Transport{Agent: "ExampleBot", Base: transportFunc(func(*http.Request) (*http.Response, error) {
		return reply{body: file}.response(), nil
	})}
}

func numbered(i int) *url.URL {
	return &url.URL{Scheme: "https", Host: "site" + strconv.Itoa(i) + ".example", Path: "/"}
}

func TestOneEntryForEachOrigin(t *testing.T) {
	inWeb(t, "", func(t *testing.T, w *web) {
		const location = "http://xn--bcher-kva.example/robots.txt"
		w.serve(location, reply{body: slow})
		hosts := strings.Fields(`bücher.example BÜCHER.example XN--bcher-kva.example xn--bcher-kva.example
			bücher.example:80 bücher.example:080 bücher.example: me:pw@bücher.example`)
		for range 2 {
			for _, host := range hosts {
				want(t, w.check("http://"+host+"/private"), polite.ErrDisallowed)
				want(t, w.get("http://"+host+"/"), nil)
			}
		}
		w.wantArrivals(location, 0)
		w.wantClock(time.Duration(2*len(hosts)-1) * 10 * time.Second)
		for _, other := range []string{"https://bücher.example", "http://bücher.example:81", "http://www.bücher.example"} {
			want(t, w.check(other+"/private"), nil)
		}
	})
}

func TestASiteInSteadyUseIsNotEvicted(t *testing.T) {
	inWeb(t, rules, func(t *testing.T, w *web) {
		w.CacheSize = 20 << 10
		for i := range 100 {
			want(t, w.Check(t.Context(), numbered(i)), nil)
			want(t, w.check(home), nil)
		}
		want(t, w.Check(t.Context(), numbered(99)), nil)
		want(t, w.Check(t.Context(), numbered(0)), nil)
		w.wantArrivals(robotsTxt, 0)
		w.wantArrivals(numbered(99).String()+"robots.txt", 0)
		w.wantArrivals(numbered(0).String()+"robots.txt", 0, 0)
	})
}

func TestEvictionForgetsEverySpelling(t *testing.T) {
	inWeb(t, rules, func(t *testing.T, w *web) {
		w.CacheSize = 1
		for _, url := range []string{"http://A.example/", "http://b.example/", "http://A.example/"} {
			want(t, w.check(url), nil)
		}
		w.wantArrivals(robotsTxt, 0, 0)
	})
}

func TestFileLargerThanTheCacheIsFetchedOnce(t *testing.T) {
	inWeb(t, rules, func(t *testing.T, w *web) {
		w.CacheSize = 1
		want(t, w.get(home), nil)
		want(t, w.get(home), nil)
		w.wantArrivals(robotsTxt, 0)
	})
}

func TestEvictionJumpsNoDelay(t *testing.T) {
	for name, use := range map[string]func(*web, string) error{"RoundTrip": (*web).get, "Wait": (*web).wait} {
		for _, file := range []string{slow, rules + "Request-rate: 1/10\n"} {
			t.Run(name, func(t *testing.T) {
				inWeb(t, file, func(t *testing.T, w *web) {
					w.CacheSize, w.MinDelay = 1, time.Second
					want(t, use(w, home), nil)
					for i := range 3 {
						time.Sleep(time.Second)
						want(t, use(w, numbered(i).String()), nil)
						want(t, w.check(home), nil)
					}
					w.wantClock(3 * time.Second) // the other origins' first pages did not wait
					want(t, use(w, home), nil)
					w.wantClock(10 * time.Second)
					w.wantArrivals(robotsTxt, 0, 1, 2, 3)
				})
			})
		}
	}
}

func TestEvictionCostsASleeperNoFetch(t *testing.T) {
	inWeb(t, "", func(t *testing.T, w *web) {
		w.CacheSize = 1
		w.serve(robotsTxt, reply{body: slow, after: 2 * time.Second})
		sleepers := together(4, func(int) { want(t, w.get(home), nil) })
		for i := range 30 {
			time.Sleep(time.Second)
			want(t, w.Check(t.Context(), numbered(i)), nil)
		}
		sleepers()
		w.wantArrivals(robotsTxt, 0)
		w.wantArrivals(home, 2, 12, 22, 32)
	})
}

func TestCachedCheckAllocatesNothing(t *testing.T) {
	transport := everywhere(rules)
	for _, page := range []string{"https://a.example/some/page?q=1", "https://A.example:443/", "https://bücher.example/"} {
		u := parse(page)
		if allocs := testing.AllocsPerRun(100, func() {
			if err := transport.Check(t.Context(), u); err != nil {
				t.Fatal(err)
			}
		}); allocs != 0 {
			t.Errorf("%s: %v allocations", page, allocs)
		}
	}
}

func TestSiteResolvesSitemapsOnce(t *testing.T) {
	transport, u := everywhere(repeatLines(1000, "Sitemap: /%d.xml\n")), parse(home)
	if allocs := testing.AllocsPerRun(10, func() {
		site, err := transport.Site(t.Context(), u)
		if err != nil || site.Sitemaps[0] != home+"0.xml" {
			t.Fatal(site, err)
		}
		site.Sitemaps[0] = "the caller's own"
	}); allocs > 30 {
		t.Errorf("%v allocations", allocs)
	}
}

func TestFileOutlivesTheCollector(t *testing.T) {
	for _, rules := range []int{1, 1000} {
		transport := everywhere(repeatLines(rules, "Disallow: /%d\n") + "Host: a.example")
		for range 2 {
			site, err := transport.Site(t.Context(), parse(home))
			if err != nil {
				t.Fatal(err)
			}
			if records := slices.Collect(site.File.Records()); len(records) != 1 || records[0].Line != rules+2 {
				t.Errorf("got %v", records)
			}
			runtime.GC()
		}
	}
}

func liveBytes() int {
	runtime.GC()
	runtime.GC() // the second empties the pools
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func repeatLines(n int, format string) string {
	var file strings.Builder
	for i := range n {
		fmt.Fprintf(&file, format, i)
	}
	return "User-agent: *\n" + file.String()
}

// BenchmarkCheck compares a cached Check with its parts: Check should cost no
// more than AllowedURL plus twice ClockLockMap.
func BenchmarkCheck(b *testing.B) {
	file := repeatLines(20, "Disallow: /section-%d/\n")
	u := parse("https://www.example.com/articles/2027/01/robots?page=2")
	b.Run("Check", func(b *testing.B) {
		transport, ctx := everywhere(file), b.Context()
		transport.Check(ctx, u)
		b.ReportAllocs()
		for b.Loop() {
			if err := transport.Check(ctx, u); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("AllowedURL", func(b *testing.B) {
		group := robots.ParseBytes([]byte(file)).Group("ExampleBot")
		for b.Loop() {
			group.AllowedURL(u)
		}
	})
	b.Run("ClockLockMap", func(b *testing.B) {
		var mu sync.Mutex
		expiries := map[string]time.Time{strings.Clone(u.Host): time.Now().Add(day)}
		for b.Loop() {
			mu.Lock()
			expires := expiries[u.Host]
			mu.Unlock()
			if time.Now().After(expires) {
				b.Fatal("expired")
			}
		}
	})
}

// BenchmarkPage gives what a Transport adds to a page that need not wait, and the
// cost of the calls that a scheduler makes.
func BenchmarkPage(b *testing.B) {
	transport := everywhere(rules + repeatLines(100, "Sitemap: /%d.xml\n"))
	req := (&http.Request{URL: parse(home), Header: http.Header{"User-Agent": {"ExampleBot"}}}).WithContext(b.Context())
	get := func(through http.RoundTripper) {
		resp, err := through.RoundTrip(req)
		if err != nil {
			b.Fatal(err)
		}
		resp.Body.Close()
	}
	for _, call := range []struct {
		name string
		do   func()
	}{
		{"Base", func() { get(transport.Base) }},
		{"RoundTrip", func() { get(transport) }},
		{"Peek", func() { transport.Peek(req.URL) }},
		{"Site", func() { transport.Site(req.Context(), req.URL) }},
	} {
		b.Run(call.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				call.do()
			}
		})
	}
}

// BenchmarkMillionOrigins reports the live heap as a default cache meets ever
// more origins, each of which is sent a page.
func BenchmarkMillionOrigins(b *testing.B) {
	for b.Loop() {
		transport := everywhere(rules + "Crawl-delay: 0.001\n")
		before := liveBytes()
		for i := 1; i <= 1_000_000; i++ {
			resp, err := transport.RoundTrip(&http.Request{URL: numbered(i)})
			if err != nil {
				b.Fatal(err)
			}
			resp.Body.Close()
			if i == 10_000 || i == 100_000 || i%500_000 == 0 {
				b.ReportMetric(float64(liveBytes()-before)/(1<<20), fmt.Sprintf("MiB@%04dk", i/1000))
			}
		}
		runtime.KeepAlive(transport)
	}
}
