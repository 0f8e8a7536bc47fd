package schedule

import (
	"time"

	"github.com/robots/robots/polite/internal/clock"
	"github.com/robots/robots/polite/internal/timeheap"
)

// An Attempt is one worker's try at a job. The job ends with the attempt, unless the
// worker calls WaitForHost or Requeue.
type Attempt struct {
	*Job
	schedule *Schedule
	host     *host
	isAsking bool
	wasSent  bool // Unblock was called, so it may have had a slot.
	hasEnded bool
}

// Unblock lets other workers have the host's next job. The worker calls it as soon as
// this job has its turn or needs none.
func (a *Attempt) Unblock() {
	a.schedule.lock()
	defer a.schedule.mu.Unlock()
	a.wasSent = true
	a.stopAsking(a.schedule.clock.Now())
}

func (a *Attempt) stopAsking(ready clock.Time) {
	if a.isAsking {
		a.isAsking, a.host.isAsking = false, false
		a.schedule.markReady(a.host, ready)
	}
}

// WaitForHost puts the job back at the front of its host's list, and hands out none of the
// host's jobs until the given time.
func (a *Attempt) WaitForHost(until time.Time) {
	s := a.schedule
	s.lock()
	defer s.mu.Unlock()
	s.insert(a.host.key, a.Job, true)
	if !a.host.slotFreed { // If a slot was freed meanwhile, the host is ready again at once.
		a.stopAsking(s.clock.FromTime(until))
	}
	a.end()
}

// Requeue gives the job to the host key, at the given time.
func (a *Attempt) Requeue(key string, at time.Time) {
	s := a.schedule
	s.lock()
	defer s.mu.Unlock()
	s.delayed.Set(&timeheap.Item[delayed]{Value: delayed{key, a.Job}}, s.clock.FromTime(at))
	a.end()
}

func (a *Attempt) run(do func(*Attempt)) {
	defer func() { // The caller's code may end the goroutine.
		a.schedule.lock()
		defer a.schedule.mu.Unlock()
		a.end()
	}()
	do(a)
}

func (a *Attempt) end() {
	s, h := a.schedule, a.host
	if a.hasEnded {
		return
	}
	a.hasEnded = true
	delete(s.attempts, a.Job)
	if h.attempts--; h.attempts == 0 && h.first == nil {
		delete(s.hosts, h.key)
	}
	if a.stopAsking(s.clock.Now()); a.wasSent {
		h.slotFreed = true
		s.markReady(h, s.clock.Now()) // The host may be waiting for this slot.
	}
}
