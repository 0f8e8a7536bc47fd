package polite_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/robots/robots/polite"
)

const (
	chaosHosts    = 6
	chaosMinDelay = time.Second
)

// A chaos is a web that answers at random, and checks each page as it arrives.
type chaos struct {
	t *testing.T

	mu     sync.Mutex
	random *rand.Rand
	hosts  [chaosHosts]chaosHost
	pages  int
}

type chaosHost struct {
	out                   int
	started, answered     time.Time
	pausedAt, pausedUntil time.Time
}

// chaosDelay gives every other host a Crawl-delay.
func chaosDelay(host int) time.Duration { return time.Duration(host%2*host) * time.Second }

func (c *chaos) RoundTrip(req *http.Request) (*http.Response, error) {
	host := int(req.URL.Host[0] - '0')
	r := c.arrive(req, host)
	select {
	case <-time.After(r.after):
	case <-req.Context().Done():
		r = reply{err: req.Context().Err()}
	}
	if req.URL.Path != "/robots.txt" {
		c.depart(host, r)
	}
	if r.err != nil {
		return nil, r.err
	}
	return r.response(), nil
}

func (c *chaos) arrive(req *http.Request, host int) (r reply) {
	c.mu.Lock()
	defer c.mu.Unlock()
	r = []reply{{status: 503}, retryAfter(429, "20"), {err: io.ErrUnexpectedEOF}, redirect("/hop"), redirect("/private"), {}}[min(c.random.IntN(25), 5)]
	if req.URL.Path == "/robots.txt" {
		if r.status/100 == 3 || r.status == 0 && r.err == nil {
			r = reply{body: fmt.Sprint(rules, "Crawl-delay: ", chaosDelay(host).Seconds()), header: shortLived}
		}
	} else {
		c.check(req, host)
	}
	r.after = time.Duration(c.random.IntN(8000)) * time.Millisecond
	return r
}

func (c *chaos) check(req *http.Request, host int) {
	h, now, delay := &c.hosts[host], time.Now(), chaosDelay(host)
	switch isHop := req.Response != nil; {
	case strings.HasPrefix(req.URL.Path, "/private"):
		c.t.Errorf("%s is forbidden", req.URL)
	case h.out >= 4 || h.out > 0 && delay > 0:
		c.t.Errorf("%s came with %d others out", req.URL, h.out)
	case now.After(h.pausedAt) && now.Before(h.pausedUntil):
		c.t.Errorf("%s came during a pause", req.URL)
	case !isHop && (now.Sub(h.started) < chaosMinDelay || now.Sub(h.answered) < delay):
		c.t.Errorf("%s came %v after a start and %v after an answer", req.URL, now.Sub(h.started), now.Sub(h.answered))
	case !isHop:
		h.started = now
	}
	h.out++
	c.pages++
}

func (c *chaos) depart(host int, r reply) {
	c.mu.Lock()
	defer c.mu.Unlock()
	h := &c.hosts[host]
	h.out, h.answered = h.out-1, time.Now()
	if pause := map[int]time.Duration{503: time.Second, 429: 20 * time.Second}[r.status]; pause > 0 && h.answered.Add(pause).After(h.pausedUntil) {
		h.pausedAt, h.pausedUntil = h.answered, h.answered.Add(pause)
	}
}

// work makes one call at random. A patient one must get its page in good time.
func (c *chaos) work(w *web, random *rand.Rand) {
	page := []string{"http://", "https://"}[random.IntN(2)] + strconv.Itoa(random.IntN(chaosHosts)) + ".example/"
	ctx, cancel := context.WithCancel(c.t.Context())
	defer cancel()
	defer time.AfterFunc(time.Duration(random.IntN(30))*time.Second, cancel).Stop()
	start := time.Now()
	switch random.IntN(10) {
	case 0:
		w.Wait(ctx, parse(page))
	case 1:
		w.getContext(ctx, page+"private")
	case 2:
		w.Forget(parse(page))
		w.Peek(parse(page))
	case 3, 4:
		w.getContext(ctx, page)
	case 5, 6:
		w.wait(page)
		fallthrough
	default:
		for err := w.get(page); errors.Is(err, polite.ErrTooSoon); err = w.get(page) {
			time.Sleep(time.Until(want(c.t, err, polite.ErrTooSoon).RetryAt))
		}
	}
	if took := time.Since(start); took > 20*time.Minute {
		c.t.Errorf("a caller for %s starved for %v", page, took)
	}
}

// Whatever mixture of calls, cancellations, failures, refreshes and evictions there
// is, no page is forbidden or early, no caller starves, and nothing is left over.
func TestChaos(t *testing.T) {
	for seed := range uint64(4) {
		inWeb(t, "", func(t *testing.T, w *web) {
			c := &chaos{t: t, random: rand.New(rand.NewPCG(seed, 0))}
			w.Base, w.CacheSize, w.MinDelay, w.Timeout = c, 4<<10, chaosMinDelay, 7*time.Second
			w.MaxWait = []time.Duration{0, 10 * time.Second}[seed%2]
			var workers sync.WaitGroup
			for worker := range uint64(24) {
				workers.Go(func() {
					random := rand.New(rand.NewPCG(seed, worker+1))
					for range 100 {
						time.Sleep(time.Duration(random.IntN(10_000)) * time.Millisecond)
						c.work(w, random)
					}
				})
			}
			workers.Wait()
			time.Sleep(time.Minute) // for abandoned fetches
			synctest.Wait()
			if s := w.Stats(); c.pages < 500 || s.Evictions == 0 || s.Pauses == 0 || s.InFlight+s.Waiting+s.Fetching != 0 {
				t.Errorf("seed %d: %d pages, %+v", seed, c.pages, s)
			}
		})
	}
}
