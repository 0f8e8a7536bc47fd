package polite

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// storeTimeout bounds each call, even to a Store that ignores its context.
	storeTimeout = 2 * time.Second
	// probeTimeout bounds the call that asks whether the Store is up.
	probeTimeout = time.Second
	// storeRest is how long a Store that has failed, or a key that hangs, is left alone.
	storeRest = time.Second

	// probeKey is read to learn whether a Store is up. Nothing is kept under it.
	probeKey = "probe"
	// maxFailedKeys bounds the keys whose failures are remembered one by one.
	maxFailedKeys = 1024
)

var errStoreTimeout = fmt.Errorf("no answer within %v", storeTimeout)

// A breaker makes the calls to a Store. Once that is down, it lets through only
// one at a time, so that a Store that hangs does not slow every page. If it still
// answers a probe, a failure is one key's alone, as for a damaged file or a slow shard.
type breaker struct {
	store    Store
	failures atomic.Uint64

	mu        sync.Mutex
	err       error     // This is nil while the store is up.
	retry     time.Time // when to try a store that is down
	recovered time.Time // when it last came back

	failedKeys map[string]keyFailure // the last of each while the store was up
}

type keyFailure struct {
	at  time.Time
	err error
}

// call calls do, unless the store or the key is being left alone.
func (b *breaker) call(key string, do func(context.Context) error) error {
	if err := b.resting(key); err != nil {
		b.failures.Add(1)
		return err
	}
	return b.insist(key, do)
}

// resting returns the failure that keeps a call for key from being made, if any.
func (b *breaker) resting(key string) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch last := b.failedKeys[key]; {
	case errors.Is(last.err, errStoreTimeout) && time.Since(last.at) < storeRest:
		return last.err
	case b.err != nil && time.Now().Before(b.retry):
		return b.err
	case b.err != nil:
		b.retry = time.Now().Add(storeTimeout + storeRest) // This call tries it for all.
	}
	return nil
}

// insist calls do in any case. After an error do may still be running, so what it sets must not be read.
func (b *breaker) insist(key string, do func(context.Context) error) error {
	// The probe for a slow call starts early, so a store that hangs costs one time-out and not two.
	probe := sync.OnceValue(b.answers)
	defer time.AfterFunc(storeTimeout-probeTimeout, func() { probe() }).Stop()
	err := within(storeTimeout, do)
	isUp := err == nil || probe()
	b.mu.Lock()
	defer b.mu.Unlock()
	if isUp && b.err != nil {
		b.err, b.recovered = nil, time.Now()
	}
	if err == nil {
		return nil
	}
	b.failures.Add(1)
	if err = fmt.Errorf("the Store failed: %w", err); isUp {
		b.noteFailedKey(key, err)
	} else {
		b.err, b.retry = err, time.Now().Add(storeRest)
	}
	return err
}

func (b *breaker) answers() bool {
	return within(probeTimeout, func(ctx context.Context) error {
		_, _, err := b.store.Get(ctx, probeKey)
		return err
	}) == nil
}

func (b *breaker) noteFailedKey(key string, err error) {
	if len(b.failedKeys) == maxFailedKeys {
		b.failedKeys, b.recovered = nil, time.Now() // Every key now counts as having just failed.
	}
	if b.failedKeys == nil {
		b.failedKeys = map[string]keyFailure{}
	}
	b.failedKeys[key] = keyFailure{time.Now(), err}
}

// sinceFailure returns how long the store has served key, which is centuries if it has never failed.
func (b *breaker) sinceFailure(key string) time.Duration {
	b.mu.Lock()
	defer b.mu.Unlock()
	return min(time.Since(b.recovered), time.Since(b.failedKeys[key].at))
}

// within calls do with a time-out. It takes nothing from a caller's context: a call
// that was cut short could leave a lease that nobody knows of.
func within(timeout time.Duration, do func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	done := make(chan error, 1)
	go func() {
		defer func() {
			if value := recover(); value != nil { // Nobody else could recover on this goroutine.
				done <- fmt.Errorf("panic: %.500v", fmt.Sprint(value))
			}
		}()
		done <- do(ctx)
	}()
	select {
	case err := <-done:
		// Callers would take these two for their own context's.
		if !errors.Is(err, context.DeadlineExceeded) && !errors.Is(err, context.Canceled) {
			return err
		}
	case <-ctx.Done():
	}
	return errStoreTimeout
}
