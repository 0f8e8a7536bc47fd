package cache

// Workers share a file through a record in the store. A worker that finds no fresh record
// takes a lease, fetches the file and writes the record, while the others wait. The lease
// is a key that holds its owner's random name, and expires unless it is renewed.

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/robots/robots/internal/fetch"
	"github.com/robots/robots/polite/internal/clock"
	"github.com/robots/robots/polite/internal/store"
)

// maxFetchWait is how long a worker waits for the others before it fetches by itself.
const maxFetchWait = fetch.Timeout + store.LeaseTerm

// key returns the store's key for an origin's record or lease. It is part of the stored
// format. Workers with PublicOnly have separate keys, since they may not fetch everything
// that the others can.
func (c *Cache) key(kind string, origin Origin) string {
	if c.config.Client.PublicOnly {
		kind += ":public"
	}
	return kind + ":" + origin.String()
}

// refreshShared is refresh for a Cache with a store. If the store is down, it asks the site.
func (c *Cache) refreshShared(ctx context.Context, f *flight, known *Entry) (*Entry, error) {
	key := c.key("file", f.origin)
	var record []byte
	load := func() error {
		read, err := c.config.Store.Get(key)
		if err == nil {
			record = read.Value
			known = merged(known, decodeRecord(c.config.Store.FullKey(key), record, read.Asked, read.Left, c.config.Agents))
		}
		return err
	}
	err := load()
	if errors.Is(err, errors.ErrUnsupported) {
		return nil, err
	} else if known.IsFresh() {
		return known, nil
	}
	return c.withSlot(ctx, f.origin, known, func() (*Entry, error) {
		for start := time.Now(); err == nil && time.Since(start) < maxFetchWait; {
			var release func()
			if release, err = c.lease(c.key("fetching", f.origin)); err != nil {
				break
			} else if release != nil {
				defer release()
			} else if clock.Await(ctx.Done(), store.PollAfter(2*time.Since(start))) {
				return nil, ctx.Err()
			}
			// Read the record even after taking the lease, since the last holder may just have written
			// it.
			if err = load(); known.IsFresh() {
				return known, nil
			} else if release != nil {
				break
			}
		}
		e, err := c.fetch(ctx, f.origin, known)
		if err == nil && e.Failure != ErrPaused && c.isWanted(f) {
			// The compare-and-swap protects a record that this worker has not seen, which may be a
			// good copy. If the write fails, the only cost is that another worker fetches the file
			// again.
			value, ttl := encodeRecord(c.config.Store.FullKey(key), e, time.Now())
			_, _ = c.config.Store.CompareAndSwap(key, record, value, ttl)
		}
		return e, err
	})
}

// lease takes the lease under key, and renews it until release is called. It
// returns no function if another worker has the lease.
func (c *Cache) lease(key string) (release func(), err error) {
	owner, client := []byte(rand.Text()), c.config.Store
	if taken, err := client.CompareAndSwap(key, nil, owner, store.LeaseTerm); !taken {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		for !clock.Await(ctx.Done(), store.RenewEvery) {
			_, _ = client.CompareAndSwap(key, owner, owner, store.LeaseTerm)
		}
	}()
	return func() {
		cancel()
		_, _ = client.CompareAndSwap(key, owner, nil, 0) // If this fails, the lease runs out.
	}, nil
}

// deleteRecord deletes the origin's record. If another worker writes one meanwhile, that
// is a new answer and is kept.
func (c *Cache) deleteRecord(origin Origin) {
	key := c.key("file", origin)
	if read, err := c.config.Store.Get(key); err == nil {
		_, _ = c.config.Store.CompareAndSwap(key, read.Value, nil, 0)
	}
}

// merged returns the entry that lasts longer, with the later good copy. Either may be nil.
func merged(a, b *Entry) *Entry {
	if a == nil || b != nil && b.Expires.After(a.Expires) {
		a, b = b, a
	}
	if b == nil || b.Good == nil || a.Good != nil && !b.Good.Fetched.After(a.Good.Fetched) {
		return a
	}
	if a.Failure == nil {
		return b // The site has answered again since.
	}
	both := *a
	both.Good = b.Good
	return &both
}
