// Package storetest tests an implementation of [polite.Store]:
//
//	if err := storetest.TestStore(t.Context(), store); err != nil {
//		t.Fatal(err)
//	}
package storetest

// A slow machine must not fail a correct store. So what should last is given an hour,
// and what should end is given a second and then slept out.

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/robots/robots/polite"
)

// TestStore returns every way in which it finds that store breaks the contract of
// [polite.Store], or nil. It takes a few seconds. Its keys are random and expire
// within an hour, so the store need not be empty. It cannot see whether what has
// expired still takes up room.
func TestStore(ctx context.Context, store polite.Store) error {
	failures := make([]error, len(checks))
	var wg sync.WaitGroup
	for i, check := range checks {
		wg.Go(func() {
			p := &probe{ctx: ctx, store: store, prefix: "storetest:" + rand.Text()}
			if check.run(p); p.err != nil {
				failures[i] = fmt.Errorf("%s: %w", check.name, p.err)
			}
		})
	}
	wg.Wait()
	return errors.Join(failures...)
}

const pastASecond = 1100 * time.Millisecond

var checks = []struct {
	name string
	run  func(*probe)
}{
	{"values", func(p *probe) {
		old := ""
		for _, value := range []string{"", strings.Repeat("\x00\xff\r\n", 200<<10), "short", "short", "", "again"} {
			p.set("", old, value, time.Hour)
			p.want("", value)
			old = value
		}
	}},
	{"keys", func(p *probe) {
		long := strings.Repeat("x", 1000)
		keys := []string{"a", "A", "/../a", `\a`, ":a b\x00", "é", long + "1", long + "2"}
		for _, key := range keys {
			p.set(key, "", key, time.Hour)
		}
		for _, key := range keys {
			p.want(key, key)
		}
	}},
	{"comparison", func(p *probe) {
		p.require(!p.swap("", "a", "b", time.Hour), "a key with no value was taken to have one")
		p.set("", "", "a", time.Hour)
		for _, old := range []string{"", "A", "a ", "b"} {
			p.require(!p.swap("", old, "b", time.Hour) && !p.swap("", old, "", 0), "%q was taken for %q", old, "a")
		}
		p.want("", "a")
	}},
	{"one winner", func(p *probe) {
		p.set("old", "", "old", time.Hour)
		for _, old := range []string{"", "old"} {
			var winners atomic.Int32
			var wg sync.WaitGroup
			for i := range 16 {
				wg.Go(func() {
					if p.swap(old, old, fmt.Sprint(i), time.Hour) {
						winners.Add(1)
					}
				})
			}
			wg.Wait()
			p.require(winners.Load() == 1, "%d callers replaced %q", winners.Load(), old)
		}
	}},
	{"expiry", func(p *probe) {
		p.set("brief", "", "x", time.Second)
		p.set("renewed", "", "x", time.Hour/2)
		p.set("renewed", "x", "x", time.Hour)
		time.Sleep(pastASecond)
		p.want("brief", "")
		p.set("brief", "", "y", time.Hour)
		left, _ := p.want("renewed", "x")
		p.require(left > time.Hour-time.Minute && left <= time.Hour-time.Second, "a second into an hour, Get says that %v is left", left)
	}},
	{"clock", func(p *probe) {
		const step = 20 * time.Millisecond // A clock that counts whole seconds would shorten delays.
		_, last := p.want("", "")
		for range 3 {
			time.Sleep(step)
			_, now := p.want("", "")
			p.require(now.Sub(last) >= step/2 && now.Sub(last) < time.Minute, "in %v, the clock went from %v to %v", step, last, now)
			last = now
		}
	}},
	{"context", func(p *probe) {
		ctx, cancel := context.WithCancel(p.ctx)
		cancel()
		_, err := p.store.CompareAndSwap(ctx, p.prefix, nil, []byte("x"), time.Hour)
		p.require(err != nil, "CompareAndSwap ignored a context that had ended")
	}},
}

// A probe makes one check's calls, and keeps its first failure.
type probe struct {
	ctx    context.Context
	store  polite.Store
	prefix string

	mu  sync.Mutex
	err error
}

func (p *probe) note(err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.err == nil {
		p.err = err
	}
}

func (p *probe) require(ok bool, format string, args ...any) {
	if !ok {
		p.note(fmt.Errorf(format, args...))
	}
}

func (p *probe) swap(key, old, value string, ttl time.Duration) bool {
	swapped, err := p.store.CompareAndSwap(p.ctx, p.prefix+key, []byte(old), []byte(value), ttl)
	p.note(err)
	return swapped
}

// set is a swap that must succeed.
func (p *probe) set(key, old, value string, ttl time.Duration) {
	p.require(p.swap(key, old, value, ttl), "CompareAndSwap(%.80q) did not replace %.40q", p.prefix+key, old)
}

// want checks the value of key.
func (p *probe) want(key, want string) (left time.Duration, now time.Time) {
	got, left, now, err := p.store.Get(p.ctx, p.prefix+key)
	p.note(err)
	p.require(bytes.Equal(got, []byte(want)), "Get(%.80q) = %.40q (%d bytes), want %.40q (%d bytes)", p.prefix+key, got, len(got), want, len(want))
	return left, now
}
