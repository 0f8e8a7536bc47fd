package redisstore_test

// This module does not import polite, so integration/fleet runs the test kit on it.
// These tests are of what is particular to Redis.

import (
	"crypto/rand"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/robots/robots/polite/redisstore"
)

func connect(t *testing.T) (client *redis.Client, store *redisstore.Store, key string) {
	address := os.Getenv("ROBOTS_REDIS")
	if address == "" {
		t.Skip("needs Redis: set ROBOTS_REDIS to the address of a server for tests")
	}
	client, key = redis.NewClient(&redis.Options{Addr: address}), rand.Text()
	t.Cleanup(func() { client.Close() })
	return client, redisstore.New(client), key
}

func TestEveryKeyExpires(t *testing.T) {
	client, store, key := connect(t)
	ctx := t.Context()
	wantTTL := func(name string, err error, want time.Duration) {
		t.Helper()
		got, ttlErr := client.PTTL(ctx, "polite:"+key+name).Result()
		const missing = -2
		if err != nil || ttlErr != nil || want == 0 && got != missing || got < want-time.Minute || got > want+time.Second {
			t.Errorf("%s lasts %v (%v, %v), want %v", name, got, err, ttlErr, want)
		}
	}
	_, err := store.CompareAndSwap(ctx, key+"record", nil, []byte("x"), time.Hour)
	wantTTL("record", err, time.Hour)
	_, err = store.CompareAndSwap(ctx, key+"record", []byte("x"), nil, 0)
	wantTTL("record", err, 0)
	if swapped, err := store.CompareAndSwap(ctx, key, nil, []byte("x"), time.Nanosecond); !swapped {
		t.Errorf("a ttl under a millisecond gave %v", err)
	}
}

func TestErrorIsNoMiss(t *testing.T) {
	client, store, key := connect(t)
	client.Close()
	if _, _, _, err := store.Get(t.Context(), key); err == nil {
		t.Error("Get hid the error")
	}
	if _, err := store.CompareAndSwap(t.Context(), key, nil, nil, 0); err == nil {
		t.Error("CompareAndSwap hid the error")
	}
}

func TestARingIsRefused(t *testing.T) {
	ring := redis.NewRing(&redis.RingOptions{}) // It has no shard to dial.
	defer ring.Close()
	store := redisstore.New(ring)
	_, _, _, getErr := store.Get(t.Context(), "key")
	_, swapErr := store.CompareAndSwap(t.Context(), "key", nil, []byte("x"), time.Hour)
	for _, err := range []error{getErr, swapErr} {
		if !errors.Is(err, errors.ErrUnsupported) || !strings.Contains(err.Error(), "Ring") {
			t.Errorf("got %v", err)
		}
	}
}
