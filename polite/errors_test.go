package polite_test

import (
	"log/slog"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/robots/robots/polite"
)

func TestCodes(t *testing.T) {
	inFleet(t, slowRules, func(t *testing.T, w *web, start func() worker) {
		a, b, cutOff := start(), start(), start()
		a.MaxWait, a.MaxInFlight, b.MaxWait, cutOff.MaxWait = -1, 1, -1, -1
		cutOff.link.cut()
		w.serve("http://busy.example/", retryAfter(429, "600"))
		w.serve("http://down.example/robots.txt", reply{status: 500})
		w.serve("http://sly.example/", redirect("http://10.0.0.1/"))
		want(t, a.get(home), nil)
		want(t, a.get("http://busy.example/"), nil)
		want(t, a.wait("http://full.example/"), nil)
		for _, test := range []struct {
			err, kind error
			code      string
			status    int
		}{
			{a.get(private), polite.ErrDisallowed, "rule", 0},
			{a.check("ftp://a.example/"), polite.ErrDisallowed, "bad_url", 0},
			{a.check(home + strings.Repeat("a", 40_000)), polite.ErrDisallowed, "bad_url", 0},
			{a.get("http://sly.example/"), polite.ErrDisallowed, "private_address", 0},
			{a.get("http://down.example/"), polite.ErrUnreachable, "unreachable", 500},
			{a.get("https://busy.example/"), polite.ErrUnreachable, "paused", 429},
			{a.get(home), polite.ErrTooSoon, "delay", 0},
			{a.get("http://busy.example/"), polite.ErrTooSoon, "paused", 429},
			{b.get("http://busy.example/"), polite.ErrTooSoon, "paused", 429},
			{a.get("http://full.example/other"), polite.ErrTooSoon, "busy", 0},
			{cutOff.get(home), polite.ErrTooSoon, "store", 0},
		} {
			if got := want(t, test.err, test.kind); got.Code != test.code || got.Status != test.status {
				t.Errorf("%v: got %q and %d, want %q and %d", test.err, got.Code, got.Status, test.code, test.status)
			}
		}
	})
}

func TestLogValue(t *testing.T) {
	inWeb(t, rules, func(t *testing.T, w *web) {
		w.serve(home, retryAfter(429, "600"))
		want(t, w.get(home), nil)
		for page, fields := range map[string]string{
			"http://me:secret@a.example/private": `err.code=rule err.url=http://a.example/private err.rule="Disallow: /private" err.line=2 err.group=*`,
			home:                                 "err.code=paused err.url=http://a.example/ err.status=429 err.retry_at=",
		} {
			var line strings.Builder
			_, err := w.RoundTrip(&http.Request{URL: parse(page)})
			slog.New(slog.NewTextHandler(&line, nil)).Info("refused", "err", err)
			if !strings.Contains(line.String(), fields) {
				t.Errorf("got %s, want %s", &line, fields)
			}
		}
	})
}

func TestTimeoutBoundsRobotsTxt(t *testing.T) {
	inWeb(t, "", func(t *testing.T, w *web) {
		w.Timeout = time.Second
		w.serve(robotsTxt, reply{status: 302, header: map[string][]string{"Location": {robotsTxt}}, after: 600 * time.Millisecond})
		err := w.get(home)
		want(t, err, polite.ErrUnreachable)
		wantTimeout(t, err)
		w.wantClock(time.Second)
	})
}
