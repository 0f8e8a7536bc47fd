package polite

import (
	"context"
	"time"
)

// A Store is the memory that Transports share, between processes and across
// restarts. It holds bytes under keys, each until an expiry, and knows nothing of
// what they mean. Packages dirstore and redisstore have one each, and package
// storetest tests others.
//
// A key is any text. A key that has no value, or whose value has expired, has the
// empty value. Each call is atomic, and may be concurrent with any other. A call
// whose context has ended fails.
//
// An error that matches [errors.ErrUnsupported] means that the store can never work as it
// is configured. The Transport returns such an error to its callers, instead of treating
// it as an outage.
type Store interface {
	// Get returns the value of key, how much of its ttl is left, and the time on the
	// store's own clock. All workers go by that clock, so theirs need not agree.
	Get(ctx context.Context, key string) (value []byte, left time.Duration, now time.Time, err error)

	// CompareAndSwap gives key a new value for ttl, if its value is old, and reports
	// whether it did. An empty value deletes the key; any other has a positive ttl.
	CompareAndSwap(ctx context.Context, key string, old, value []byte, ttl time.Duration) (swapped bool, err error)
}
