package polite_test

import (
	"io"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/robots/robots/polite"
)

func retryAfter(status int, value string) reply {
	return reply{status: status, header: http.Header{"Retry-After": {value}}}
}

func (w *web) wantTurnIn(url string, want time.Duration) {
	w.t.Helper()
	if got := time.Until(w.Peek(parse(url)).Turn); got != want {
		w.t.Errorf("the next turn is in %v, want %v", got, want)
	}
}

func TestRetryAfterPausesTheHost(t *testing.T) {
	for value, pause := range map[string]time.Duration{
		"3600": time.Hour, "Sat, 01 Jan 2000 03:00:00 GMT": 3 * time.Hour, "99999999999999999999": day,
		"0": time.Second, "soon": time.Second,
	} {
		for _, status := range []int{429, 503} {
			inWeb(t, rules, func(t *testing.T, w *web) {
				w.MaxWait = -1
				want(t, w.check("https://a.example./"), nil)
				w.serve(home, retryAfter(status, value))
				if resp, err := w.client.Get(home); err != nil || resp.StatusCode != status {
					t.Fatalf("got %v, %v", resp, err)
				}
				for _, page := range []string{home, "https://a.example./"} {
					if got := want(t, w.get(page), polite.ErrTooSoon); time.Until(got.RetryAt) != pause {
						t.Errorf("Retry-After: %s: retry in %v", value, time.Until(got.RetryAt))
					}
				}
				want(t, w.get("http://b.example/"), nil)
				want(t, w.get(robotsTxt), nil)
				want(t, w.wait(home), nil)
				w.wantClock(pause)
			})
		}
	}
}

func TestPauseDoublesUntilAnotherAnswer(t *testing.T) {
	inWeb(t, rules, func(t *testing.T, w *web) {
		w.MaxWait = day
		w.serve(home, reply{status: 503})
		w.serve(home+"broken", reply{err: io.ErrUnexpectedEOF})
		w.serve(home+"500", reply{status: 500})
		for _, seconds := range []time.Duration{1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 600, 600} {
			want(t, w.get(home), nil)
			w.wantTurnIn(home, seconds*time.Second)
			want(t, w.get(home+"broken"), io.ErrUnexpectedEOF) // An error is no sign of recovery.
		}
		want(t, w.get(home+"500"), nil)
		want(t, w.get(home), nil)
		w.wantTurnIn(home, time.Second)
	})
}

func TestPagesAlreadyOutNeitherDoubleNorEndAPause(t *testing.T) {
	inWeb(t, rules, func(t *testing.T, w *web) {
		w.serve(home, reply{status: 429, after: time.Second})
		w.serve(home+"fine", reply{after: 1500 * time.Millisecond})
		fine := together(1, func(int) { want(t, w.get(home+"fine"), nil) })
		together(3, func(int) { want(t, w.get(home), nil) })()
		w.wantTurnIn(home, time.Second)
		fine()
		want(t, w.get(home), nil)
		w.wantTurnIn(home, 2*time.Second)
	})
}

func TestALongPauseTurnsTheLineAwayAtOnce(t *testing.T) {
	inWeb(t, rules, func(t *testing.T, w *web) {
		overloaded := retryAfter(429, "3600")
		overloaded.after = time.Second
		w.serve(home, overloaded)
		w.MaxInFlight = 1
		together(100, func(i int) {
			if err := w.get(home); i > 0 {
				want(t, err, polite.ErrTooSoon)
			}
		})()
		w.wantClock(time.Second)
		w.wantArrivals(home, 0)
	})
}

func TestRetryAfterOnRobotsTxtPausesPages(t *testing.T) {
	for name, ask := range map[string]func(*web) error{
		"our fetch":    func(w *web) error { return w.check(home) },
		"the caller's": func(w *web) error { return w.get(robotsTxt) },
	} {
		t.Run(name, func(t *testing.T) {
			inWeb(t, rules, func(t *testing.T, w *web) {
				want(t, w.check(home), nil)
				time.Sleep(day)
				w.serve(robotsTxt, retryAfter(503, "3600"))
				want(t, ask(w), nil)
				want(t, w.get(home), polite.ErrTooSoon)
				want(t, w.get("https://a.example/"), polite.ErrUnreachable)
				w.serve(robotsTxt, reply{})
				want(t, w.wait(home), nil)
				w.wantClock(day + time.Hour)
			})
		})
	}
}

func TestARedirectNeverSkipsAPause(t *testing.T) {
	inWeb(t, rules, func(t *testing.T, w *web) {
		moved := redirect(home)
		moved.after = time.Second
		w.serve(home+"old", moved)
		w.serve(home+"busy", retryAfter(429, "30"))
		wait := together(1, func(int) { want(t, w.get(home+"old"), nil) })
		want(t, w.get(home+"busy"), nil)
		wait()
		w.wantArrivals(home, 30)
	})
}

func TestFetchesOfRobotsTxtHaveSlotsOfTheirOwn(t *testing.T) {
	inWeb(t, rules, func(t *testing.T, w *web) {
		w.PaceKey = func(*url.URL) string { return "one" }
		want(t, w.check(home), nil)
		w.serve(home, reply{after: 50 * time.Second})
		pages := together(4, func(int) { want(t, w.get(home), nil) })
		for i := range 20 {
			w.serve(numbered(i).String()+"robots.txt", reply{after: 20 * time.Second})
		}
		// The last waits 80 seconds for its slot, which is outside the fetch's time-out.
		together(20, func(i int) { want(t, w.Check(t.Context(), numbered(i)), nil) })()
		for i := range 20 {
			w.wantArrivals(numbered(i).String()+"robots.txt", float64(i/4*20))
		}
		pages()
		w.wantArrivals(home, 0, 0, 0, 0)
	})
}

func TestNoRobotsTxtIsFetchedInAPause(t *testing.T) {
	const secure = "https://a.example/"
	inFleet(t, "", func(t *testing.T, w *web, start func() worker) {
		w.serve(robotsTxt, reply{body: rules, header: shortLived})
		w.serve(home, retryAfter(429, "600"))
		a := start()
		want(t, a.get(home), nil)
		time.Sleep(2 * time.Minute)
		for _, worker := range []worker{a, start()} {
			want(t, worker.check(home), nil)
			want(t, worker.check(private), polite.ErrDisallowed)
			if got := want(t, worker.check(secure), polite.ErrUnreachable); got.RetryAt.Sub(w.start) != 10*time.Minute {
				t.Errorf("RetryAt is %v", got.RetryAt)
			}
		}
		time.Sleep(8 * time.Minute)
		want(t, a.check(home), nil)
		want(t, a.check(secure), nil)
		w.wantArrivals(robotsTxt, 0, 600)
		w.wantArrivals(secure+"robots.txt", 600)
	})
}
