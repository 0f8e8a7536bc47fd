package fleet

// Each step waits for what the sites have seen, and never for a set time. The one
// bound on time is the least gap between pages, which a slow machine only widens.

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"
)

const delay = 100 * time.Millisecond

// A site fails the test if it gets a page too soon, or one that it forbids.
type site struct {
	t   *testing.T
	url string

	mu       sync.Mutex
	fetches  int
	pages    map[string]int // by worker
	last     time.Time      // when a page last came or was answered
	trap     string         // This worker's next request is never answered.
	isSprung bool
}

func startSite(t *testing.T) *site {
	s := &site{t: t, pages: map[string]int{}}
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

func (s *site) locked(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var isTrapped bool
	s.locked(func() {
		isTrapped = s.trap == r.UserAgent()
		if s.isSprung = s.isSprung || isTrapped; r.URL.Path == "/robots.txt" {
			s.fetches++
			return
		}
		if gap := time.Since(s.last); gap < delay || r.URL.Path != "/page" {
			s.t.Errorf("%s asked for %s%s after %v", r.UserAgent(), s.url, r.URL.Path, gap)
		}
		s.last = time.Now()
		s.pages[r.UserAgent()]++
	})
	if isTrapped {
		<-r.Context().Done()
		return
	}
	time.Sleep(delay / 4) // This gives workers time to collide.
	if r.URL.Path == "/robots.txt" {
		fmt.Fprintf(w, "User-agent: *\nDisallow: /private\nCrawl-delay: %v\n", delay.Seconds())
	} else {
		s.locked(func() { s.last = time.Now() })
	}
}

// wantProgress waits until each site has had three more pages from each worker.
func wantProgress(t *testing.T, sites []*site, workers ...worker) {
	t.Helper()
	for _, s := range sites {
		s.locked(func() { clear(s.pages) })
	}
	for _, s := range sites {
		for _, w := range workers {
			eventually(t, "pages from "+w.name, func() (done bool) {
				s.locked(func() { done = s.pages[w.name] >= 3 })
				return done
			})
		}
	}
}

func TestProcessesShareAFolder(t *testing.T) {
	t.Parallel()
	testFleet(t, t.TempDir(), func() {})
}

func TestProcessesShareRedis(t *testing.T) {
	// The log is written before each reply, so it outlasts a kill even with no fsync.
	onEachServer(t, func(t *testing.T, server *redisServer) {
		testFleet(t, "redis:"+server.address, func() {
			kill(server.process)
			time.Sleep(3 * time.Second) // This outlasts go-redis's retries, so workers see the failure.
			server.start(t)
		})
	}, "--appendonly", "yes", "--appendfsync", "no")
}

func testFleet(t *testing.T, store string, restartStore func()) {
	var sites []*site
	for range 8 {
		sites = append(sites, startSite(t))
	}
	late := startSite(t)
	a, b, victim := startWorker(t, "a", store), startWorker(t, "b", store), startWorker(t, "victim", store)
	for _, w := range []worker{a, b, victim} {
		w.crawl(sites...)
	}
	wantProgress(t, sites, a, b, victim)

	// The victim dies with one site's turn, and in the middle of another's fetch.
	traps := []*site{sites[0], late}
	for _, s := range traps {
		s.locked(func() { s.trap = victim.name })
	}
	victim.crawl(late)
	for _, s := range traps {
		eventually(t, "the victim's request", func() (done bool) {
			s.locked(func() { done = s.isSprung })
			return done
		})
	}
	a.crawl(late)
	b.crawl(late)
	kill(victim.process)
	late.locked(func() { late.fetches-- }) // That one was never answered.
	sites = append(sites, late)
	wantProgress(t, sites, a, b)

	restartStore()
	newcomer := startWorker(t, "newcomer", store)
	newcomer.crawl(sites...)
	wantProgress(t, sites, a, b, newcomer)

	for _, s := range sites {
		s.locked(func() {
			if s.fetches != 1 {
				t.Errorf("%s had %d fetches of robots.txt", s.url, s.fetches)
			}
		})
	}
}
