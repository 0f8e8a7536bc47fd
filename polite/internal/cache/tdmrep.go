package cache

// An origin's tdmrep.json is kept beside its robots.txt, and is evicted with it. The
// caller does the fetching, since the request must wait for a turn like any page.

import (
	"context"
	"errors"
	"time"

	"github.com/robots/robots/internal/fetch"
	"github.com/robots/robots/page"
	"github.com/robots/robots/polite/internal/pace"
)

// A tdmRep is the result of the last fetch of a tdmrep.json. It is immutable.
type tdmRep struct {
	data    []byte
	err     error
	expires time.Time
	backOff time.Duration

	base, policy *page.Policy // policy is base combined with this file.
}

// A Postponed wraps the error of a request that was not sent. It says nothing about the
// site, so it is not cached.
type Postponed struct{ Err error }

func (p Postponed) Error() string { return p.Err.Error() }

var errOtherFetch = errors.New("another call is still waiting for it")

// WithTDMRep returns policy with the origin's tdmrep.json. If that is not cached, one caller
// gets it with download, and the others wait for up to maxWait. The only error is ctx's.
func (c *Cache) WithTDMRep(ctx context.Context, origin Origin, policy *page.Policy, maxWait time.Duration, download func() ([]byte, error)) (*page.Policy, error) {
	file := c.tdmRepOf(origin)
	if time.Until(file.expires) <= 0 {
		slot, err := c.tdmSlots.Acquire(ctx, origin.String(), pace.Request{MaxWait: maxWait})
		if err != nil {
			return policy.WithTDMRep(nil, errOtherFetch), ctx.Err()
		}
		defer slot.Release(ctx, time.Time{}, false)
		if file = c.tdmRepOf(origin); time.Until(file.expires) <= 0 {
			data, err := download()
			if _, ok := err.(Postponed); ok || ctx.Err() != nil {
				return policy.WithTDMRep(nil, err), ctx.Err()
			}
			file = newTDMRep(file, data, err)
		}
	}
	if file.base != policy {
		file.base, file.policy = policy, policy.WithTDMRep(file.data, file.err)
		c.setTDMRep(origin, file)
	}
	return file.policy, nil
}

func newTDMRep(old tdmRep, data []byte, err error) tdmRep {
	if err == nil {
		return tdmRep{data: data, expires: time.Now().Add(fetch.MaxLifetime)}
	}
	backOff := nextBackOff(old.backOff)
	return tdmRep{err: err, expires: time.Now().Add(backOff), backOff: backOff}
}

func (c *Cache) tdmRepOf(origin Origin) tdmRep {
	c.mu.Lock()
	defer c.mu.Unlock()
	if it := c.items[origin]; it != nil && it.tdm != nil {
		return *it.tdm
	}
	return tdmRep{}
}

func (c *Cache) setTDMRep(origin Origin, file tdmRep) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if it := c.items[origin]; it != nil {
		it.tdm = &file
		c.put(origin, it.entry)
	}
}
