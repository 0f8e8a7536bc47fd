// Package schedule hands a crawl's URLs to a pool of workers, each when its host is ready.
//
// It knows no pacing rule. A worker takes a host's first job and asks the pacer for a
// turn, without waiting. If the turn is refused, the worker says when to try again, and
// the host waits in a heap until then. Only one worker at a time asks for a turn at each
// host, so a slow fetch of robots.txt occupies only one worker.
package schedule

import (
	"context"
	"math/rand/v2"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/robots/robots/internal/fetch"
	"github.com/robots/robots/polite/internal/clock"
	"github.com/robots/robots/polite/internal/timeheap"
)

// A Job is one URL that was added. There may be millions, so it is kept small.
type Job struct {
	Added *url.URL
	URL   *url.URL // the one to request, after any redirects
	Guard fetch.Guard

	Hops, Failures uint8

	next *Job // in its host's list
}

// A host has the jobs that share a pace. It is forgotten when it has none left.
type host struct {
	key         string
	added       clock.Time
	first, last *Job
	attempts    int  // how many of its jobs the workers have
	isAsking    bool // A worker is asking for a turn for one of its jobs.
	isStarted   bool // A worker has had one of its jobs.
	slotFreed   bool // A request has ended since the current worker began to ask.
	ready       timeheap.Item[*host]
}

// A delayed is a job that must wait while the rest of its host goes on.
type delayed struct {
	key string
	job *Job
}

// A Schedule is safe for concurrent use. The zero Schedule is empty.
type Schedule struct {
	once  sync.Once
	clock clock.Clock

	mu        sync.Mutex
	changed   sync.Cond   // Idle workers wait on this.
	timer     *time.Timer // It wakes a worker when the next host or job is due.
	hosts     map[string]*host
	unstarted []*host              // the hosts that are not started, in the order that they came
	started   timeheap.Heap[*host] // the started hosts that have a job to hand out
	delayed   timeheap.Heap[delayed]
	attempts  map[*Job]bool
}

func (s *Schedule) lock() {
	s.once.Do(func() {
		s.clock, s.changed.L = clock.New(), &s.mu
		s.hosts, s.attempts = map[string]*host{}, map[*Job]bool{}
	})
	s.mu.Lock()
}

// Add puts u behind the other jobs of the host key.
func (s *Schedule) Add(key string, u *url.URL) {
	s.lock()
	defer s.mu.Unlock()
	s.insert(key, &Job{Added: u, URL: u}, false)
}

func (s *Schedule) insert(key string, job *Job, isUrgent bool) {
	h := s.hosts[key]
	if h == nil {
		h = &host{key: strings.Clone(key), added: s.clock.Now()} // The key may be part of a long URL.
		s.hosts[h.key], s.unstarted, h.ready.Value = h, append(s.unstarted, h), h
	}
	switch {
	case h.first == nil:
		h.first, h.last = job, job
		s.markReady(h, s.clock.Now())
	case isUrgent:
		h.first, job.next = job, h.first
	default:
		h.last, h.last.next = job, job
	}
}

// markReady makes h's first job available from the given time.
func (s *Schedule) markReady(h *host, at clock.Time) {
	if h.isStarted && !h.isAsking && h.first != nil {
		s.started.Set(&h.ready, at)
	}
	s.changed.Signal()
}

// Pending returns the added URL of each job that has not ended, in no order.
func (s *Schedule) Pending() (urls []*url.URL) {
	s.lock()
	defer s.mu.Unlock()
	for _, h := range s.hosts {
		for job := h.first; job != nil; job = job.next {
			urls = append(urls, job.Added)
		}
	}
	for _, item := range s.delayed.Items() {
		urls = append(urls, item.Value.job.Added)
	}
	for job := range s.attempts {
		urls = append(urls, job.Added)
	}
	return urls
}

func (s *Schedule) isEmpty() bool { return len(s.hosts) == 0 && s.delayed.First() == nil }

// Run calls do for each attempt, on the given number of goroutines, until no job is left
// or ctx ends. Once maxStarted hosts are started, it starts another only if none of those
// is ready.
func (s *Schedule) Run(ctx context.Context, workers, maxStarted int, do func(*Attempt)) error {
	defer context.AfterFunc(ctx, func() {
		s.lock()
		defer s.mu.Unlock()
		s.changed.Broadcast()
	})()
	var pool sync.WaitGroup
	for range workers {
		pool.Go(func() {
			for a := s.next(ctx, maxStarted); a != nil; a = s.next(ctx, maxStarted) {
				a.run(do)
			}
		})
	}
	pool.Wait()
	s.lock()
	defer s.mu.Unlock()
	if s.timer != nil {
		s.timer.Stop()
	}
	if s.isEmpty() {
		return nil
	}
	return ctx.Err()
}

// next waits until a host is ready. It returns nil if no job is left or ctx has ended.
func (s *Schedule) next(ctx context.Context, maxStarted int) *Attempt {
	s.lock()
	defer s.mu.Unlock()
	for ctx.Err() == nil && !s.isEmpty() {
		now := s.clock.Now()
		s.insertDue(now)
		if h := s.takeHost(now, maxStarted); h != nil {
			job := h.first
			h.first, job.next = job.next, nil
			h.attempts++
			h.isAsking, h.isStarted, h.slotFreed, s.attempts[job] = true, true, false, true
			s.changed.Signal() // The next worker takes another host, or sets the timer.
			return &Attempt{Job: job, schedule: s, host: h, isAsking: true}
		}
		s.wakeAfter(min(s.started.FirstAt(), s.delayed.FirstAt()).Sub(now))
		s.changed.Wait()
	}
	s.changed.Broadcast()
	return nil
}

func (s *Schedule) wakeAfter(d time.Duration) {
	if s.timer != nil {
		s.timer.Reset(d)
		return
	}
	s.timer = time.AfterFunc(d, func() {
		s.lock()
		defer s.mu.Unlock()
		s.changed.Signal()
	})
}

// insertDue gives the delayed jobs that are due back to their hosts. It shuffles them,
// so that a site which has been failing is not always tested with the same broken page.
func (s *Schedule) insertDue(now clock.Time) {
	var due []delayed
	for s.delayed.FirstAt() <= now {
		due = append(due, s.delayed.First().Value)
		s.delayed.Remove(s.delayed.First())
	}
	for _, i := range rand.Perm(len(due)) {
		// A hop goes first, since its URL may expire. A retry goes last, or a slow host's
		// first few URLs would spend all their tries on one outage.
		s.insert(due[i].key, due[i].job, due[i].job.Failures == 0)
	}
}

// takeHost returns the host that has been ready for longest, or nil. Starting hosts early
// lets their delays overlap. But each started host needs its robots.txt in the cache until
// its last job, so once there are maxStarted of them, they come first.
func (s *Schedule) takeHost(now clock.Time, maxStarted int) *host {
	due := s.started.FirstAt()
	if len(s.unstarted) > 0 && (due > now || s.unstarted[0].added <= due && len(s.hosts)-len(s.unstarted) < maxStarted) {
		h := s.unstarted[0]
		s.unstarted[0], s.unstarted = nil, s.unstarted[1:]
		return h
	}
	if due > now {
		return nil
	}
	first := s.started.First()
	s.started.Remove(first)
	return first.Value
}
