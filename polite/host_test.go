package polite_test

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/robots/robots/polite"
)

func TestMaxInFlight(t *testing.T) {
	for limit, starts := range map[int][]float64{0: {0, 0, 0, 0, 5, 5}, 2: {0, 0, 5, 5, 10, 10}, -1: {0, 0, 0, 0, 0, 0}} {
		inWeb(t, rules, func(t *testing.T, w *web) {
			w.MaxInFlight = limit
			w.serve(home, reply{after: 5 * time.Second})
			wait := together(6, func(int) {
				want(t, w.get(home), nil)
			})
			want(t, w.get(robotsTxt), nil)
			want(t, w.check("https://a.example/"), nil)
			w.wantClock(0)
			wait()
			w.wantArrivals(home, starts...)
		})
	}
}

func TestAHungPageKeepsItsSlot(t *testing.T) {
	for file, delay := range map[string]float64{rules: 0, slow: 10} {
		inWeb(t, file, func(t *testing.T, w *web) {
			w.MaxInFlight, w.MaxWait, w.Timeout = 1, day, 2*time.Hour
			w.serve(home+"hung", reply{after: time.Hour})
			hung := together(1, func(int) { want(t, w.get(home+"hung"), nil) })
			want(t, w.get(home), nil)
			w.wantArrivals(home, 3600+delay)
			hung()
		})
	}
}

func TestWaitingForASlotIsBounded(t *testing.T) {
	for _, test := range []struct{ maxWait, timeout, refusedAt time.Duration }{
		{-1, 0, 0}, {5 * time.Second, 0, 5 * time.Second}, {0, 8 * time.Second, 4 * time.Second},
	} {
		inWeb(t, rules, func(t *testing.T, w *web) {
			w.MaxWait = test.maxWait
			w.serve(home, reply{after: 30 * time.Second})
			out := together(4, func(int) { want(t, w.get(home), nil) })
			client := &http.Client{Transport: w.Transport, Timeout: test.timeout}
			together(3, func(int) {
				_, err := client.Get(home)
				if got := want(t, err, polite.ErrTooSoon); time.Until(got.RetryAt) <= 0 {
					t.Error("RetryAt would make a caller spin")
				}
				w.wantClock(test.refusedAt)
			})()
			out()
		})
	}
}

func TestAPanicInBaseFreesTheSlot(t *testing.T) {
	inWeb(t, rules, func(t *testing.T, w *web) {
		w.MaxInFlight = 1
		w.serve(home+"bad", reply{do: func() { panic("oops") }})
		func() {
			defer func() {
				if recover() != "oops" {
					t.Error("the panic did not reach the caller")
				}
			}()
			w.get(home + "bad")
		}()
		want(t, w.get(home), nil)
		w.wantClock(0)
	})
}

func TestPaceIsPerHost(t *testing.T) {
	inWeb(t, rules, func(t *testing.T, w *web) {
		w.MinDelay = time.Second
		for i, page := range []string{home, "https://a.example/", "http://a.example./", "https://A.example.:443/"} {
			want(t, w.get(page), nil)
			w.wantArrivals(page, float64(i))
		}
		want(t, w.get("http://a.example:81/"), nil)
		want(t, w.get("http://a.example.:81/"), nil)
		w.wantClock(4 * time.Second)
	})
}

func TestOneOriginsDelayBindsItsHost(t *testing.T) {
	inWeb(t, slow, func(t *testing.T, w *web) {
		const secure = "https://a.example/"
		for _, page := range []string{home, secure, home} {
			want(t, w.get(page), nil)
		}
		w.wantArrivals(secure, 10)
		w.wantArrivals(home, 0, 20)
	})
}

func TestPaceKey(t *testing.T) {
	inWeb(t, "", func(t *testing.T, w *web) {
		w.MinDelay = time.Second
		w.PaceKey = func(u *url.URL) string {
			if strings.HasSuffix(u.Host, ".blogs.example") {
				return "blogs"
			}
			return ""
		}
		w.serve("http://c.blogs.example/", redirect("http://d.blogs.example/"))
		for _, page := range []string{"http://a.blogs.example/", "http://B.Blogs.example.:80/", "http://c.blogs.example/", home, "http://b.example/"} {
			want(t, w.get(page), nil)
		}
		w.wantArrivals("http://d.blogs.example/", 2)
		w.wantClock(2 * time.Second)
	})
}

func TestASlowBaseBringsNoPagesTogether(t *testing.T) {
	inWeb(t, rules+"Crawl-delay: 1\n", func(t *testing.T, w *web) {
		w.Base = transportFunc(func(req *http.Request) (*http.Response, error) {
			if req.URL.Path == "/" { // The dial ends after five seconds, for all who wait for it.
				time.Sleep(time.Until(w.start.Add(5 * time.Second)))
			}
			return w.answer(req)
		})
		together(3, func(int) { want(t, w.get(home), nil) })()
		w.wantArrivals(home, 5, 6, 7)
	})
}

func TestWaitReleasesByFreeSlots(t *testing.T) {
	inWeb(t, rules, func(t *testing.T, w *web) {
		w.MaxWait = -1
		w.serve(home+"old", reply{status: http.StatusFound, header: http.Header{"Location": {home}}, after: time.Second})
		w.serve(home, reply{after: 2 * time.Second})
		together(200, func(int) {
			want(t, w.wait(home+"old"), nil)
			time.Sleep(500 * time.Millisecond)
			want(t, w.get(home+"old"), nil)
		})()
		w.wantClock(200 / 4 * 3500 * time.Millisecond)
	})
}

func TestWaitAllowsForRequestsThatStartLate(t *testing.T) {
	inWeb(t, rules+"Crawl-delay: 0.01\n", func(t *testing.T, w *web) {
		w.MaxWait = -1
		w.serve(home, reply{after: 5 * time.Second})
		together(10, func(i int) {
			want(t, w.wait(home), nil)
			time.Sleep(time.Duration(i) * 50 * time.Millisecond)
			want(t, w.get(home), nil)
		})()
	})
}

func TestWaitWithNoRequestHoldsItsSlotForASecond(t *testing.T) {
	for _, test := range []struct {
		file  string
		slots int
		took  time.Duration
	}{
		{rules, 0, 2 * time.Second}, {rules, -1, 0}, {rules + "Crawl-delay: 0.1", 0, 8 * time.Second}, {slow, 0, 80 * time.Second},
	} {
		inWeb(t, test.file, func(t *testing.T, w *web) {
			w.MaxInFlight = test.slots
			for range 9 {
				want(t, w.wait(home), nil)
			}
			w.wantClock(test.took)
		})
	}
}

func TestABusyWorkerDoesNotStarveWait(t *testing.T) {
	for file, took := range map[string]time.Duration{slow: 11 * time.Second, rules: time.Second} {
		inWeb(t, file, func(t *testing.T, w *web) {
			w.MaxInFlight = 1
			w.serve(home, reply{after: time.Second})
			worker := together(1, func(int) {
				for range 20 {
					want(t, w.get(home), nil)
				}
			})
			want(t, w.wait(home+"mine"), nil)
			w.wantClock(took)
			worker()
		})
	}
}

func TestNeitherOriginStarves(t *testing.T) {
	for _, test := range []struct {
		maxWait time.Duration
		workers int
	}{{0, 1}, {0, 8}, {10 * time.Second, 8}, {-1, 1}, {-1, 8}} {
		inWeb(t, rules+"Crawl-delay: 30\n", func(t *testing.T, w *web) {
			w.MaxWait = test.maxWait
			wantBothOriginsServed(t, w, w, w, test.workers)
		})
	}
}

// wantBothOriginsServed crawls home and its https twin for half an hour, in which
// home's delay of 30 seconds allows about 30 pages of each.
func wantBothOriginsServed(t *testing.T, w, plain, secure *web, workers int) {
	const secureHome = "https://a.example/"
	w.serve(secureHome, reply{after: 300 * time.Millisecond})
	w.serve(home, reply{after: 300 * time.Millisecond})
	together(2*workers, func(i int) {
		client, page := secure, secureHome
		if i >= workers {
			client, page = plain, home
		}
		for time.Since(w.start) < 30*time.Minute {
			if refusal, ok := errors.AsType[*polite.Error](client.get(page)); ok {
				time.Sleep(time.Until(refusal.RetryAt))
			}
		}
	})()
	pages := map[string]int{}
	for _, a := range w.log() {
		pages[a.req.URL.String()]++
	}
	if pages[home] < 10 || pages[secureHome] < 10 {
		t.Errorf("MaxWait %v and %d workers sent %v", plain.MaxWait, workers, pages)
	}
}

func TestWaitRefusesATurnPastItsDeadline(t *testing.T) {
	inWeb(t, slow, func(t *testing.T, w *web) {
		want(t, w.get(home), nil)
		ctx, cancel := context.WithTimeout(t.Context(), 25*time.Second)
		defer cancel()
		inTime := together(2, func(int) { want(t, w.Wait(ctx, parse(home)), nil) })
		if got := want(t, w.Wait(ctx, parse(home)), polite.ErrTooSoon); time.Until(got.RetryAt) != 30*time.Second {
			t.Errorf("retry in %v", time.Until(got.RetryAt))
		}
		w.wantClock(0)
		inTime()
	})
}

func TestASleeperDoesNotPoll(t *testing.T) {
	for name, use := range map[string]func(*web, string) error{"RoundTrip": (*web).get, "Wait": (*web).wait} {
		t.Run(name, func(t *testing.T) {
			inWeb(t, "", func(t *testing.T, w *web) {
				w.MaxWait = day
				w.serve(robotsTxt, reply{body: rules + "Crawl-delay: 3600\n", header: http.Header{"Cache-Control": {"no-cache"}}})
				together(5, func(int) { want(t, use(w, home), nil) })()
				w.wantArrivals(robotsTxt, 0, 3600, 7200, 10800, 14400)
			})
		})
	}
}

func TestASleeperLearnsThatAHugeDelayIsGone(t *testing.T) {
	for _, hasCompany := range []bool{false, true} {
		inWeb(t, "", func(t *testing.T, w *web) {
			w.serve(robotsTxt, reply{body: rules + "Crawl-delay: 99999999\n", header: shortLived})
			want(t, w.get(home), nil)
			w.serve(robotsTxt, reply{body: rules})
			sleeper := together(1, func(int) { want(t, w.wait(home), nil) })
			end := day
			if hasCompany {
				end = time.Hour
				time.Sleep(end)
				want(t, w.wait(home), nil)
			}
			sleeper()
			w.wantClock(end)
		})
	}
}

func TestEvictionNeitherForgetsNorInventsAWait(t *testing.T) {
	inWeb(t, rules+"Crawl-delay: 3600\n", func(t *testing.T, w *web) {
		w.CacheSize, w.MinDelay, w.MaxWait = 1, time.Minute, -1
		w.serve("http://busy.example/", retryAfter(429, "3600"))
		w.serve("http://down.example/robots.txt", reply{status: 500})
		for _, verdicts := range [][]error{{nil, nil, polite.ErrUnreachable}, {polite.ErrTooSoon, polite.ErrUnreachable, polite.ErrUnreachable}} {
			for i, page := range []string{home, "http://busy.example/", "http://down.example/"} {
				want(t, w.get(page), verdicts[i])
			}
			for i := range 3000 {
				want(t, w.get(numbered(i).String()), verdicts[0])
			}
		}
		w.wantTurnIn("http://busy.example/", time.Hour)
		time.Sleep(time.Minute)
		if got := want(t, w.get("http://down.example/"), polite.ErrUnreachable); time.Until(got.RetryAt) != 2*time.Minute {
			t.Errorf("the back-off is %v", time.Until(got.RetryAt))
		}
		w.wantArrivals("http://down.example/robots.txt", 0, 60)
	})
}

func TestRecordsOfPaceAreBoundedAndExpire(t *testing.T) {
	inWeb(t, rules, func(t *testing.T, w *web) {
		w.MinDelay = 10 * time.Second
		w.LimitHosts(100)
		for round := range 3 {
			for i := range 100 {
				want(t, w.get(numbered(100*round+i).String()), nil)
			}
			got := want(t, w.get(home), polite.ErrTooSoon)
			if got.Cause == nil || time.Until(got.RetryAt) != w.MinDelay || w.Stats().Hosts != 100 {
				t.Errorf("got %v, with %d hosts", &got, w.Stats().Hosts)
			}
			time.Sleep(w.MinDelay)
		}
	})
}

func TestRequestsGoInOrder(t *testing.T) {
	inWeb(t, rules, func(t *testing.T, w *web) {
		w.MaxInFlight = 1
		var pages, sent []string
		for i := range 20 {
			pages = append(pages, home+strconv.Itoa(i))
			w.serve(pages[i], reply{after: time.Second})
		}
		together(len(pages), func(i int) { want(t, w.get(pages[i]), nil) })()
		for _, a := range w.log()[1:] {
			sent = append(sent, a.req.URL.String())
		}
		if !slices.Equal(sent, pages) {
			t.Errorf("sent %q", sent)
		}
	})
}

func TestAFarRetryKeepsNoSlotFromWait(t *testing.T) {
	inWeb(t, "User-agent: *\nCrawl-delay: 86400\n", func(t *testing.T, w *web) {
		w.MaxInFlight = 1
		want(t, w.get(home), nil)
		want(t, w.get(home+"refused"), polite.ErrTooSoon)
		w.serve(robotsTxt, reply{body: rules})
		w.Forget(parse(home))
		want(t, w.wait(home), nil)
		w.wantClock(0)
	})
}

func TestALineBehindASlowerOriginIsTooSoonAtOnce(t *testing.T) {
	inWeb(t, "User-agent: *\nCrawl-delay: 3600\n", func(t *testing.T, w *web) {
		const quick = "https://a.example/"
		w.MaxWait = day
		want(t, w.get(quick), nil)
		wait := together(1, func(int) { want(t, w.get(home), nil) })

		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		for _, err := range []error{w.Wait(ctx, parse(quick)), w.getContext(ctx, quick)} {
			if got := want(t, err, polite.ErrTooSoon).RetryAt.Sub(w.start); got != time.Hour {
				t.Errorf("RetryAt is after %v, want an hour", got)
			}
		}
		w.wantClock(0)
		w.wantTurnIn(quick, time.Hour)
		wait()
	})
}
