package storetest_test

import (
	"bytes"
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/robots/robots/polite"
	"github.com/robots/robots/polite/dirstore"
	"github.com/robots/robots/polite/storetest"
)

// A flawed store is a correct one with the named flaw.
type flawed struct {
	polite.Store
	flaw string
}

func (s flawed) Get(ctx context.Context, key string) ([]byte, time.Duration, time.Time, error) {
	value, left, now, err := s.Store.Get(ctx, key)
	switch s.flaw {
	case "never ages":
		left = time.Hour
	case "counts whole seconds":
		now = now.Truncate(time.Second)
	}
	return value, left, now, err
}

func (s flawed) CompareAndSwap(ctx context.Context, key string, old, value []byte, ttl time.Duration) (bool, error) {
	switch s.flaw {
	case "cuts values":
		value = value[:min(len(value), 64<<10)]
	case "cuts keys":
		key = key[:min(len(key), 255)]
	case "never expires":
		ttl = time.Hour
	case "ignores its context":
		ctx = context.Background()
	case "compares nothing":
		old, _, _, _ = s.Store.Get(ctx, key)
	case "is not atomic":
		current, _, _, _ := s.Store.Get(ctx, key)
		if time.Sleep(time.Millisecond); bytes.Equal(current, old) {
			_, err := flawed{s.Store, "compares nothing"}.CompareAndSwap(ctx, key, old, value, ttl)
			return true, err
		}
	}
	return s.Store.CompareAndSwap(ctx, key, old, value, ttl)
}

func TestFlawsAreFound(t *testing.T) {
	for flaw, check := range map[string]string{
		"never ages": "expiry", "never expires": "expiry", "cuts values": "values", "cuts keys": "keys", "compares nothing": "comparison",
		"is not atomic": "one winner", "counts whole seconds": "clock", "ignores its context": "context",
	} {
		dir := t.TempDir()
		synctest.Test(t, func(t *testing.T) {
			store, err := dirstore.Open(dir)
			if err != nil {
				t.Fatal(err)
			}
			if err := storetest.TestStore(t.Context(), flawed{store, flaw}); err == nil || !strings.Contains("\n"+err.Error(), "\n"+check+": ") {
				t.Errorf("a store that %s: got %v, want a failure of %q", flaw, err, check)
			}
		})
	}
}
