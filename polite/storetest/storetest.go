// Package storetest tests an implementation of [polite.Store]:
//
//	if err := storetest.TestStore(t.Context(), store); err != nil {
//		t.Fatal(err)
//	}
package storetest

// A slow machine must not fail a correct store. So a value that should last gets a ttl of
// an hour. A value that should expire gets a second, and the check sleeps for longer.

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
// [polite.Store], or nil. It takes a few seconds. Its keys are random and expire within an
// hour, so the store need not be empty. It cannot check that expired values are removed
// from storage.
func TestStore(ctx context.Context, store polite.Store) error {
	failures := make([]error, len(checks))
	var wg sync.WaitGroup
	for i, check := range checks {
		wg.Go(func() {
			c := &checker{ctx: ctx, store: store, prefix: "storetest:" + rand.Text()}
			if check.run(c); c.err != nil {
				failures[i] = fmt.Errorf("%s: %w", check.name, c.err)
			}
		})
	}
	wg.Wait()
	return errors.Join(failures...)
}

const pastASecond = 1100 * time.Millisecond

var checks = []struct {
	name string
	run  func(*checker)
}{
	{"values", func(c *checker) {
		old := ""
		for _, value := range []string{"", strings.Repeat("\x00\xff\r\n", 200<<10), "short", "short", "", "again"} {
			c.set("", old, value, time.Hour)
			c.want("", value)
			old = value
		}
	}},
	{"keys", func(c *checker) {
		long := strings.Repeat("x", 1000)
		keys := []string{"a", "A", "/../a", `\a`, ":a b\x00", "é", long + "1", long + "2"}
		for _, key := range keys {
			c.set(key, "", key, time.Hour)
		}
		for _, key := range keys {
			c.want(key, key)
		}
	}},
	{"comparison", func(c *checker) {
		c.require(!c.swap("", "a", "b", time.Hour), "a key with no value was taken to have one")
		c.set("", "", "a", time.Hour)
		for _, old := range []string{"", "A", "a ", "b"} {
			c.require(!c.swap("", old, "b", time.Hour) && !c.swap("", old, "", 0), "%q was taken for %q", old, "a")
		}
		c.want("", "a")
	}},
	{"one winner", func(c *checker) {
		c.set("old", "", "old", time.Hour)
		for _, old := range []string{"", "old"} {
			var winners atomic.Int32
			var wg sync.WaitGroup
			for i := range 16 {
				wg.Go(func() {
					if c.swap(old, old, fmt.Sprint(i), time.Hour) {
						winners.Add(1)
					}
				})
			}
			wg.Wait()
			c.require(winners.Load() == 1, "%d callers replaced %q", winners.Load(), old)
		}
	}},
	{"expiry", func(c *checker) {
		c.set("brief", "", "x", time.Second)
		c.set("renewed", "", "x", time.Hour/2)
		c.set("renewed", "x", "x", time.Hour)
		time.Sleep(pastASecond)
		c.want("brief", "")
		c.set("brief", "", "y", time.Hour)
		left, _ := c.want("renewed", "x")
		c.require(left > time.Hour-time.Minute && left <= time.Hour-time.Second, "a second into an hour, Get says that %v is left", left)
	}},
	{"clock", func(c *checker) {
		const step = 20 * time.Millisecond // A clock that counts whole seconds would shorten delays.
		_, last := c.want("", "")
		for range 3 {
			time.Sleep(step)
			_, now := c.want("", "")
			c.require(now.Sub(last) >= step/2 && now.Sub(last) < time.Minute, "in %v, the clock went from %v to %v", step, last, now)
			last = now
		}
	}},
	{"context", func(c *checker) {
		ctx, cancel := context.WithCancel(c.ctx)
		cancel()
		_, err := c.store.CompareAndSwap(ctx, c.prefix, nil, []byte("x"), time.Hour)
		c.require(err != nil, "CompareAndSwap ignored a context that had ended")
	}},
}

// A checker makes one check's calls, and keeps the first failure.
type checker struct {
	ctx    context.Context
	store  polite.Store
	prefix string

	mu  sync.Mutex
	err error
}

func (c *checker) note(err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.err == nil {
		c.err = err
	}
}

func (c *checker) require(ok bool, format string, args ...any) {
	if !ok {
		c.note(fmt.Errorf(format, args...))
	}
}

func (c *checker) swap(key, old, value string, ttl time.Duration) bool {
	swapped, err := c.store.CompareAndSwap(c.ctx, c.prefix+key, []byte(old), []byte(value), ttl)
	c.note(err)
	return swapped
}

// set is a swap that must succeed.
func (c *checker) set(key, old, value string, ttl time.Duration) {
	c.require(c.swap(key, old, value, ttl), "CompareAndSwap(%.80q) did not replace %.40q", c.prefix+key, old)
}

// want checks the value of key.
func (c *checker) want(key, want string) (left time.Duration, now time.Time) {
	got, left, now, err := c.store.Get(c.ctx, c.prefix+key)
	c.note(err)
	c.require(bytes.Equal(got, []byte(want)), "Get(%.80q) = %.40q (%d bytes), want %.40q (%d bytes)", c.prefix+key, got, len(got), want, len(want))
	return left, now
}
