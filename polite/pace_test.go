package polite_test

import (
	"context"
	"net/http"
	"strconv"
	"testing"
	"time"

	"github.com/robots/robots/polite"
)

const slow = rules + "Crawl-delay: 10\n"

var shortLived = http.Header{"Cache-Control": {"max-age=60"}}

func TestDelayIsTheSlowestAskedFor(t *testing.T) {
	for _, test := range []struct {
		lines    string
		minDelay time.Duration
		want     float64
	}{
		{"", 0, 0},
		{"", -time.Second, 0},
		{"", 3 * time.Second, 3},
		{"Crawl-delay: 2.5", time.Second, 2.5},
		{"Crawl-delay: 2.5", 3 * time.Second, 3},
		{"Request-rate: 6/1m", 0, 10},
		{"Crawl-delay: 2\nRequest-rate: 1/5", 0, 5},
		{"Crawl-delay: 7\nRequest-rate: 1/5", 0, 7},
		{"Request-rate: 1/5 2300-0100\nRequest-rate: 1/50 1200-1300", 0, 5}, // the fake clock starts at midnight
		{"User-agent: OtherBot\nCrawl-delay: 5\nRequest-rate: 1/5", 0, 0},
	} {
		t.Run(test.lines, func(t *testing.T) {
			inWeb(t, rules+test.lines, func(t *testing.T, w *web) {
				w.MinDelay = test.minDelay
				together(3, func(int) { want(t, w.get(home), nil) })()
				w.wantArrivals(home, 0, test.want, 2*test.want)
			})
		})
	}
}

func TestSiteDelayCountsFromTheAnswerAndMinDelayFromTheStart(t *testing.T) {
	for file, starts := range map[string][]float64{slow: {0, 35, 45, 55}, rules: {0, 10, 20, 30}} {
		inWeb(t, file, func(t *testing.T, w *web) {
			w.MinDelay = 10 * time.Second
			w.serve(home+"0", reply{after: 25 * time.Second})
			together(4, func(i int) { want(t, w.get(home+strconv.Itoa(i)), nil) })()
			for i, start := range starts {
				w.wantArrivals(home+strconv.Itoa(i), start)
			}
		})
	}
}

func TestIdleTimeEarnsNoBurst(t *testing.T) {
	inWeb(t, slow, func(t *testing.T, w *web) {
		want(t, w.get(home), nil)
		time.Sleep(100 * time.Second)
		together(2, func(int) { want(t, w.get(home), nil) })()
		w.wantArrivals(home, 0, 100, 110)
	})
}

func TestOtherHostsNeverWait(t *testing.T) {
	inWeb(t, slow, func(t *testing.T, w *web) {
		w.MinDelay = time.Second
		wait := together(3, func(int) { want(t, w.get(home), nil) })
		for _, other := range []string{"http://b.example/", "http://www.a.example/", "http://a.example:81/"} {
			want(t, w.get(other), nil)
		}
		w.wantClock(0)
		wait()
	})
}

func TestRefusalsAndChecksTakeNoTurn(t *testing.T) {
	inWeb(t, slow, func(t *testing.T, w *web) {
		want(t, w.get(robotsTxt), nil)
		want(t, w.get(private), polite.ErrDisallowed)
		want(t, w.check(home), nil)
		want(t, w.get(home), nil)
		want(t, w.get(private), polite.ErrDisallowed)
		want(t, w.check(home), nil)
		want(t, w.get(robotsTxt), nil)
		w.wantClock(0)
	})
}

func TestCancelledCallersJustLeave(t *testing.T) {
	inWeb(t, slow, func(t *testing.T, w *web) {
		w.MaxWait = day
		want(t, w.get(home), nil)
		ctx, cancel := context.WithCancel(t.Context())
		quitters := together(200, func(i int) {
			if i%2 == 0 {
				want(t, w.getContext(ctx, home), context.Canceled)
			} else {
				want(t, w.Wait(ctx, parse(home)), context.Canceled)
			}
			w.wantClock(3 * time.Second)
		})
		stayer := together(1, func(int) { want(t, w.get(home), nil) })
		time.Sleep(3 * time.Second)
		cancel()
		quitters()
		stayer()
		want(t, w.wait(home), nil)
		w.wantClock(20 * time.Second)
		w.wantArrivals(home, 0, 10)
	})
}

func TestOnlySameHostHopsSkipTheWait(t *testing.T) {
	inWeb(t, slow, func(t *testing.T, w *web) {
		w.serve(home+"same", redirect("http://A.example:80/again"))
		w.serve("http://A.example:80/again", redirect(home))
		w.serve("http://b.example/", redirect(home))
		want(t, w.get(home+"same"), nil)
		want(t, w.get("http://b.example/"), nil)

		// A request for robots.txt has had no turn to pass on.
		w.serve(robotsTxt, redirect(home))
		want(t, w.get(robotsTxt), nil)
		w.wantArrivals(home, 0, 30, 40)
	})
}

// A request keeps its Response when it is sent again or cloned for the next page.
func TestARedirectSkipsTheWaitOnce(t *testing.T) {
	inWeb(t, slow, func(t *testing.T, w *web) {
		w.serve(home+"old", redirect(home))
		resp, err := w.client.Get(home + "old")
		for range 2 {
			want(t, err, nil)
			resp, err = w.client.Do(resp.Request.Clone(t.Context()))
		}
		want(t, err, nil)
		w.wantArrivals(home, 0, 20, 30)
	})
}

func TestARedirectLoopIsPaced(t *testing.T) {
	inWeb(t, slow, func(t *testing.T, w *web) {
		w.serve(home, redirect(home))
		w.client.CheckRedirect = func(_ *http.Request, via []*http.Request) error {
			if len(via) == 13 {
				return http.ErrUseLastResponse
			}
			return nil
		}
		want(t, w.get(home), nil)
		w.wantArrivals(home, 0, 0, 0, 0, 0, 0, 60, 60, 60, 60, 60, 60, 120)
	})
}

func TestACachedRedirectHasNoTurnToPassOn(t *testing.T) {
	inWeb(t, slow, func(t *testing.T, w *web) {
		w.client.Transport = transportFunc(func(req *http.Request) (*http.Response, error) {
			if req.URL.Path != "/old" {
				return w.RoundTrip(req)
			}
			cached := redirect(home).response()
			cached.Request = req
			return cached, nil
		})
		for range 3 {
			want(t, w.get(home+"old"), nil)
		}
		w.wantArrivals(home, 0, 10, 20)
	})
}

func TestTooSoonCountsTheQueue(t *testing.T) {
	for _, test := range []struct {
		name             string
		maxWait, timeout time.Duration
		admitted         int
	}{
		{"a minute by default", 0, 0, 7},
		{"MaxWait", 25 * time.Second, 0, 3},
		{"never sleep", -1, 0, 1},
		{"half of Client.Timeout", 0, 40 * time.Second, 3},
		{"just under", 0, 40*time.Second - 2, 2},
	} {
		t.Run(test.name, func(t *testing.T) {
			inWeb(t, slow, func(t *testing.T, w *web) {
				w.MaxWait, w.client.Timeout = test.maxWait, test.timeout
				wait := together(test.admitted, func(int) { want(t, w.get(home), nil) })
				for range 2 {
					got := want(t, w.get(home), polite.ErrTooSoon)
					if wait := time.Until(got.RetryAt); wait != time.Duration(test.admitted)*10*time.Second {
						t.Errorf("retry in %v", wait)
					}
				}
				w.wantClock(0)
				wait()
			})
		})
	}
}

func TestHugeDelayIsNeverShortened(t *testing.T) {
	inWeb(t, rules+"Crawl-delay: 99999999999999999999\n", func(t *testing.T, w *web) {
		want(t, w.get(home), nil)
		time.Sleep(400 * day)
		if got := want(t, w.get(home), polite.ErrTooSoon); time.Until(got.RetryAt) < 200*365*day {
			t.Errorf("RetryAt is %v", got.RetryAt)
		}
		ctx, cancel := context.WithTimeout(t.Context(), 3*day)
		defer cancel()
		want(t, w.Wait(ctx, parse(home)), polite.ErrTooSoon)
		w.wantClock(400 * day)
	})
}

func TestRulesAreCheckedAgainAfterTheSleep(t *testing.T) {
	for _, test := range []struct {
		file string
		err  error
		at   time.Duration
	}{
		{"User-agent: *\nDisallow: /\n", polite.ErrDisallowed, 90},
		{rules + "Crawl-delay: 100\n", nil, 100},
		{rules + "Crawl-delay: 1000\n", polite.ErrTooSoon, 90},
		{rules, nil, 90},
	} {
		inWeb(t, "", func(t *testing.T, w *web) {
			w.MaxWait = 2 * time.Minute
			w.serve(robotsTxt, reply{body: rules + "Crawl-delay: 90\n", header: shortLived})
			want(t, w.get(home), nil)
			w.serve(robotsTxt, reply{body: test.file})
			want(t, w.get(home), test.err)
			w.wantClock(test.at * time.Second)
		})
	}
}

func TestWaitReleasesCallersADelayApart(t *testing.T) {
	inWeb(t, slow, func(t *testing.T, w *web) {
		w.MaxWait = -1 // so a request that does not go straight out fails
		together(10, func(i int) {
			want(t, w.wait(home), nil)
			w.wantClock(time.Duration(i) * 10 * time.Second)
			want(t, w.get(home), nil)
		})()
	})
}

func TestWaitCountsFromTheRequestThatFollowed(t *testing.T) {
	inWeb(t, slow, func(t *testing.T, w *web) {
		w.MaxWait = -1
		together(3, func(int) {
			want(t, w.wait(home), nil)
			time.Sleep(time.Second)
			want(t, w.get(home), nil)
		})()
		w.wantArrivals(home, 1, 12, 23)
	})
}

func TestOnlyARequestForTheSameURLTakesOverWaitsTurn(t *testing.T) {
	for _, test := range []struct {
		page  string
		after time.Duration
		sent  []float64
	}{
		{home, 0, []float64{0, 10}},
		{"http://A.example:80#top", time.Second, []float64{1, 11}},
		{home, time.Second + 1, []float64{10, 20}},
		{home + "other", 0, []float64{10, 20}},
		{"https://a.example/", 0, []float64{10, 10}},
	} {
		inWeb(t, slow, func(t *testing.T, w *web) {
			want(t, w.wait(home), nil)
			time.Sleep(test.after)
			together(2, func(int) { want(t, w.get(test.page), nil) })()
			w.wantArrivals(test.page, test.sent...)
		})
	}
}

func TestARequestAfterWaitObeysAPauseAndTheLastRequest(t *testing.T) {
	inWeb(t, rules, func(t *testing.T, w *web) {
		w.MinDelay = 300 * time.Millisecond
		want(t, w.wait(home+"first"), nil)
		want(t, w.wait(home+"second"), nil)
		want(t, w.get(home+"first"), nil)
		want(t, w.get(home+"second"), nil)
		w.wantArrivals(home+"first", 0.3)
		w.wantArrivals(home+"second", 0.6)

		w.serve(robotsTxt, retryAfter(429, "20"))
		want(t, w.wait(home), nil)
		want(t, w.get(robotsTxt), nil)
		want(t, w.get(home), nil)
		w.wantArrivals(home, 20.9)
	})
}

func TestWaitAndRequestsShareOneQueue(t *testing.T) {
	inWeb(t, slow, func(t *testing.T, w *web) {
		want(t, w.get(home), nil)
		together(4, func(i int) {
			if i%2 == 1 {
				want(t, w.get(home), nil)
				return
			}
			want(t, w.wait(home+"other"), nil)
			w.wantClock(time.Duration(i+1) * 10 * time.Second)
		})()
		w.wantArrivals(home, 0, 20, 40)
	})
}

func TestRedirectsCountAgainstTheRate(t *testing.T) {
	for _, minDelay := range []time.Duration{0, 10 * time.Second} {
		inWeb(t, slow, func(t *testing.T, w *web) {
			if w.MinDelay = minDelay; minDelay > 0 {
				w.serve(robotsTxt, reply{})
			}
			// The second hop is to an origin that asks for no delay.
			w.serve(home+"old", redirect("/older"))
			w.serve(home+"older", redirect("https://a.example/"))
			for range 3 {
				want(t, w.get(home+"old"), nil)
			}
			w.wantArrivals("https://a.example/", 0, 30, 60)
		})
	}
}

func TestWaitChecksAgain(t *testing.T) {
	inWeb(t, "", func(t *testing.T, w *web) {
		w.serve(robotsTxt, reply{body: rules + "Crawl-delay: 3600\n", header: shortLived})
		want(t, w.get(home), nil)
		w.serve(robotsTxt, reply{body: "User-agent: *\nDisallow: /\n"})
		want(t, w.wait(home), polite.ErrDisallowed)
		w.wantClock(time.Hour)
	})
}

func TestDotSegmentsDoNotMakeAPageRobotsTxt(t *testing.T) {
	inWeb(t, slow, func(t *testing.T, w *web) {
		want(t, w.check(private+"/../robots.txt"), polite.ErrDisallowed)
		want(t, w.get(private+"/../robots.txt"), polite.ErrDisallowed)
		const allowed = home + "a/../robots.txt"
		want(t, w.get(allowed), nil)
		want(t, w.get(allowed), nil)
		w.wantArrivals(allowed, 0, 10)
	})
}
