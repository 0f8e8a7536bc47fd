// Package dirstore is a polite.Store in a folder. It serves a crawler that is
// restarted, and the processes of one machine. The folder must be on a local
// file system, where locks work and there is one clock.
package dirstore

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"
)

// A Store keeps each key in a file. It is safe for concurrent use, by any number of
// processes, and has nothing to close. Its methods are those of polite.Store.
type Store struct {
	root string
	// Waiting for a file lock occupies a thread and cannot be cancelled. So only one caller
	// for each key waits for the lock, and the others wait for that caller's channel in
	// writers.
	writers sync.Map // from file to chan struct{}
}

// Open returns the store in the folder at path. If there is no such folder, it
// makes one that only this user can read.
func Open(path string) (*Store, error) {
	if path == "" {
		return nil, errors.New("dirstore: the path is empty")
	}
	root, err := filepath.Abs(filepath.Join(path, layoutVersion))
	if err == nil {
		err = os.MkdirAll(root, 0o700)
	}
	if err != nil {
		return nil, wrap(err)
	}
	return &Store{root: root}, nil
}

// Get returns the value of key, how long it has left, and the time. It waits for no lock.
func (s *Store) Get(ctx context.Context, key string) (value []byte, left time.Duration, now time.Time, err error) {
	if err := ctx.Err(); err != nil {
		return nil, 0, now, err
	}
	value, left, err = s.fileOf(key).read()
	return value, left, time.Now(), wrap(err)
}

// CompareAndSwap gives key a new value for ttl, if its value is old.
func (s *Store) CompareAndSwap(ctx context.Context, key string, old, value []byte, ttl time.Duration) (swapped bool, err error) {
	f := s.fileOf(key)
	err = s.whileLocked(ctx, f, func() error {
		current, _, err := f.read()
		if swapped = err == nil && bytes.Equal(current, old); !swapped {
			return err
		}
		return f.write(value, time.Now().Add(ttl))
	})
	if err != nil {
		return false, wrap(err)
	}
	if swapped && len(value) > 0 { // Only this can grow a shard.
		f.sweepShard()
	}
	return swapped, nil
}

func (s *Store) whileLocked(ctx context.Context, f file, do func() error) error {
	done := make(chan struct{})
	for {
		other, isBusy := s.writers.LoadOrStore(f, done)
		if !isBusy {
			break
		}
		select {
		case <-other.(chan struct{}):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	defer close(done)
	defer s.writers.Delete(f)
	unlock, err := f.lock(0)
	if err != nil {
		return err
	}
	defer unlock()
	if err := ctx.Err(); err != nil { // The caller may have left during the wait for the lock.
		return err
	}
	return do()
}

func wrap(err error) error {
	if err != nil {
		return fmt.Errorf("dirstore: %w", err)
	}
	return nil
}
