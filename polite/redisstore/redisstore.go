// Package redisstore is a polite.Store in Redis or Valkey, for a crawler on many
// machines. It is a module of its own, so that only its users download go-redis.
//
// Each call is one command on one key, which suits a cluster, and goes by the
// server's clock. Every key starts with "polite:" and has an expiry.
package redisstore

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/redis/go-redis/v9"
)

const prefix = "polite:"

var (
	getScript = redis.NewScript(`
		local time = redis.call('TIME')
		return {redis.call('GET', KEYS[1]) or '', redis.call('PTTL', KEYS[1]), time[1] * 1e6 + time[2]}`)

	swapScript = redis.NewScript(`
		if (redis.call('GET', KEYS[1]) or '') ~= ARGV[1] then return 0 end
		if ARGV[2] == '' then redis.call('DEL', KEYS[1]) else redis.call('SET', KEYS[1], ARGV[2], 'PX', ARGV[3]) end
		return 1`)
)

var errRing = fmt.Errorf("redisstore: %w: a Ring moves keys when a shard dies, which loses delays and pauses; use a Client or a ClusterClient", errors.ErrUnsupported)

// A Store is safe for concurrent use. Its methods are those of polite.Store.
type Store struct {
	client redis.UniversalClient
}

// New returns the store behind client, which remains the caller's to close. The
// client must not be a [redis.Ring]: with one, every call fails.
func New(client redis.UniversalClient) *Store { return &Store{client} }

// Get returns the value of key, how long it has left, and the server's time.
func (s *Store) Get(ctx context.Context, key string) (value []byte, left time.Duration, now time.Time, err error) {
	result, err := s.run(ctx, getScript, key)
	if err != nil {
		return nil, 0, now, err
	}
	reply, _ := result.Slice()
	if len(reply) != 3 {
		return nil, 0, now, errors.New("redisstore: the reply is not a value and its times")
	}
	text, _ := reply[0].(string)
	milliseconds, _ := reply[1].(int64) // This is negative for a key that is missing.
	microseconds, _ := reply[2].(int64)
	return []byte(text), time.Duration(max(milliseconds, 0)) * time.Millisecond, time.UnixMicro(microseconds), nil
}

// CompareAndSwap gives key a new value for ttl, if its value is old.
func (s *Store) CompareAndSwap(ctx context.Context, key string, old, value []byte, ttl time.Duration) (swapped bool, err error) {
	// This rounds up, so that no delay is shortened.
	result, err := s.run(ctx, swapScript, key, old, value, ttl.Milliseconds()+1)
	if err != nil {
		return false, err
	}
	return result.Bool()
}

func (s *Store) run(ctx context.Context, script *redis.Script, key string, args ...any) (*redis.Cmd, error) {
	if _, isRing := s.client.(*redis.Ring); isRing {
		return nil, errRing
	}
	result := script.Run(ctx, s.client, []string{prefix + key}, args...)
	if err := result.Err(); err != nil {
		return nil, fmt.Errorf("redisstore: %w", err)
	}
	return result, nil
}
