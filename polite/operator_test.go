package polite_test

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/robots/robots/polite"
)

func TestPeek(t *testing.T) {
	inWeb(t, "", func(t *testing.T, w *web) {
		peek := func(url string, known bool, verdict error) {
			t.Helper()
			got := w.Peek(parse(url))
			if want(t, got.Err, verdict); got.Known != known || got.Allowed != (known && verdict == nil) {
				t.Errorf("%s: got %+v", url, got)
			}
		}
		w.serve(robotsTxt, reply{body: slow, after: time.Second})
		peek(home, false, nil)
		peek(robotsTxt, true, nil)
		peek("ftp://a.example/", true, polite.ErrDisallowed)
		w.wantArrivals(robotsTxt)

		wait := together(2, func(int) { want(t, w.get(home), nil) })
		peek(home, false, nil)
		w.wantClock(0)
		time.Sleep(2 * time.Second)
		peek("http://A.example:80/", true, nil)
		peek(private, true, polite.ErrDisallowed)
		w.wantTurnIn(home, 19*time.Second)
		wait()

		time.Sleep(day)
		peek(home, false, nil)
		w.wantTurnIn(home, 0)
	})
}

func TestForget(t *testing.T) {
	inWeb(t, "", func(t *testing.T, w *web) {
		w.Forget(nil)
		w.serve(robotsTxt, reply{status: 500})
		want(t, w.check(home), polite.ErrUnreachable)
		w.serve(robotsTxt, reply{body: slow})
		w.Forget(parse("http://A.example/any"))
		want(t, w.get(home), nil)

		// A caller who is asleep goes by the new file, and still keeps the delay.
		sleeper := together(1, func(int) { want(t, w.get(home), polite.ErrDisallowed) })
		w.serve(robotsTxt, reply{body: "User-agent: *\nDisallow: /\n"})
		w.Forget(parse(home))
		sleeper()
		w.wantArrivals(robotsTxt, 0, 0, 10)
	})
}

func TestForgetGivesUpOnAFetchUnderWay(t *testing.T) {
	inWeb(t, "", func(t *testing.T, w *web) {
		w.serve(robotsTxt, reply{after: time.Second})
		early := together(1, func(int) { want(t, w.check(private), nil) })
		w.serve(robotsTxt, reply{body: rules})
		w.Forget(parse(home))
		want(t, w.check(private), polite.ErrDisallowed)
		early()
		want(t, w.check(private), polite.ErrDisallowed)
	})
}

func TestStats(t *testing.T) {
	inWeb(t, slow, func(t *testing.T, w *web) {
		w.serve("http://down.example/robots.txt", reply{status: 500})
		w.serve("http://busy.example/", retryAfter(429, "3600"))
		w.serve(home, reply{after: time.Second})
		for _, page := range []string{private, "http://down.example/", "http://busy.example/", "http://busy.example/"} {
			w.get(page)
		}
		want(t, w.check(home), nil)
		defer together(3, func(int) { want(t, w.get(home), nil) })()
		got := w.Stats()
		if diff := cmp.Diff(polite.Stats{
			CacheHits: 5, CacheMisses: 3, Fetches: 3, FetchFailures: 1, Pages: 2, Pauses: 1, Disallowed: 1, Unreachable: 1, TooSoon: 1,
			Origins: 3, CacheBytes: max(got.CacheBytes, 1), Hosts: 2, InFlight: 1, Waiting: 2,
		}, got); diff != "" {
			t.Errorf("Stats (-want +got):\n%s", diff)
		}
	})
}

func TestPeekGivesNoTurnDuringABackOff(t *testing.T) {
	inWeb(t, "", func(t *testing.T, w *web) {
		w.serve(robotsTxt, reply{status: 500})
		want(t, w.check(home), polite.ErrUnreachable)
		w.wantTurnIn(home, time.Minute)
	})
}

func TestForgetCoversAFetchThatFailsLater(t *testing.T) {
	inWeb(t, "", func(t *testing.T, w *web) {
		w.serve(robotsTxt, reply{status: 500, after: time.Second})
		wait := together(1, func(int) { want(t, w.check(home), polite.ErrUnreachable) })
		w.serve(robotsTxt, reply{body: rules})
		w.Forget(parse(home))
		wait()
		want(t, w.check(home), nil)
	})
}
