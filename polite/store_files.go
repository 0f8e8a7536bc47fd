package polite

// The fleet shares a file through a record. Whoever finds none that is fresh takes
// a lease, fetches, and puts one. The others wait for it.

import (
	"context"
	"crypto/rand"
	"sync/atomic"
	"time"

	"github.com/robots/robots/internal/fetch"
)

// maxFetchWait is how long a worker waits for the others before it fetches by itself.
const maxFetchWait = fetch.Timeout + leaseTerm

// fileName keeps Transports with PublicOnly apart, since they may not see all that the others do.
func (t *Transport) fileName(k key) string {
	if t.PublicOnly {
		return "public:" + k.String()
	}
	return k.String()
}

func (t *Transport) recordKey(k key) string { return t.fleet.key("file", t.fileName(k)) }

// sharedState is nextState for a Transport with a Store.
func (t *Transport) sharedState(ctx context.Context, k key, known *state, forgotten *atomic.Bool) (s *state, refusal error) {
	f, owner, start := t.fleet, rand.Text(), time.Now()
	recordKey, leaseKey := t.recordKey(k), f.key("fetch", t.fileName(k))
	leased := false
	isLatest := false // The record was read under the lease, so nobody has a newer one.
	for {
		// This runs again with the lease in hand, since its last holder may just have finished.
		stored, err := f.load(recordKey, t.agents)
		if known = merged(known, stored); known.isFresh() {
			return known, nil
		}
		isLatest = leased && err == nil
		if leased || err != nil || time.Since(start) > maxFetchWait {
			break
		}
		wait, err := f.take(leaseKey, owner, leaseTerm, 0, 0)
		if err != nil {
			break
		}
		if leased = wait <= 0; leased {
			defer f.release(leaseKey, owner, 0, 0)
			stopRenewing := f.keep(leaseKey, owner, 0, maxFetchWait)
			defer stopRenewing()
		} else if !sleepFor(ctx, pollAfter(min(wait, leaseTerm), 4*time.Since(start))) {
			return nil, nil
		}
	}
	s, refusal = t.fetchState(ctx, k, known)
	// A failure must not replace a good copy that this worker could not see.
	if s != nil && (s.failure == nil || isLatest) && !forgotten.Load() {
		record, ttl := encodeRecord(recordKey, s, time.Now())
		f.put(recordKey, record, ttl)
	}
	return s, refusal
}

// merged returns the state that lasts longer, with the later good copy. Either may be nil.
func merged(a, b *state) *state {
	if a == nil || b != nil && b.expires.After(a.expires) {
		a, b = b, a
	}
	if b == nil || b.good == nil || a.good != nil && !b.good.fetched.After(a.good.fetched) {
		return a
	}
	if a.failure == nil {
		return b // The site has answered again since.
	}
	both := *a
	both.good = b.good
	return &both
}

// load returns nil if there is no record, or none that can be read.
func (f *fleet) load(key string, agents []string) (*state, error) {
	var record []byte
	var left time.Duration
	asked := time.Now()
	if err := f.call(key, func(ctx context.Context) (err error) {
		record, left, err = f.store.Get(ctx, key)
		return err
	}); err != nil {
		return nil, err
	}
	return decodeRecord(key, record, asked, left, agents), nil
}

// put only counts a failure, which costs another worker a fetch.
func (f *fleet) put(key string, record []byte, ttl time.Duration) {
	_ = f.call(key, func(ctx context.Context) error { return f.store.Put(ctx, key, record, ttl) })
}

// forgetShared deletes k's record, if there is a Store.
func (t *Transport) forgetShared(k key) {
	if f := t.fleet; f != nil {
		t.cache.forget(k) // This keeps a fetch that is under way from putting it back.
		key := t.recordKey(k)
		_ = f.insist(key, func(ctx context.Context) error { return f.store.Put(ctx, key, nil, 0) })
	}
}
