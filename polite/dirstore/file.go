package dirstore

// A key's file is named by its SHA-256 in hex, so no key can choose a path:
//
//	v1/9f8/9f86d081...   its expiry, in Unix nanoseconds and 8 big-endian bytes, and then its data
//	v1/9f8/lock          held by whoever uses that shard, and never removed
//	v1/9f8/swept         its time says when the shard's expired files were last removed
//
// A file is replaced by renaming, so a process that is killed leaves the old one whole.

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"
)

const (
	layoutVersion = "v1"
	// shardDigits gives 4,096 shards, which keeps a sweep short with millions of files.
	shardDigits = 3
	expirySize  = 8
	sweepEvery  = 10 * time.Minute
)

// A file is a key's path, and the moment at which its shard was locked.
type file struct {
	path string
	now  time.Time
}

func (f file) sibling(name string) string { return filepath.Join(filepath.Dir(f.path), name) }

func (s *Store) withFile(ctx context.Context, key string, do func(file) error) error {
	sum := sha256.Sum256([]byte(key))
	select {
	case s.gates[sum[0]] <- struct{}{}:
		defer func() { <-s.gates[sum[0]] }()
	case <-ctx.Done():
		return ctx.Err()
	}
	name := hex.EncodeToString(sum[:])
	f := file{path: filepath.Join(s.root, name[:shardDigits], name)}
	if err := f.whileLocked(ctx, do); err != nil {
		return fmt.Errorf("dirstore: %w", err)
	}
	return nil
}

func (f file) whileLocked(ctx context.Context, do func(file) error) error {
	if err := os.MkdirAll(filepath.Dir(f.path), 0o700); err != nil {
		return err
	}
	unlock, err := lockedfile.MutexAt(f.sibling("lock")).Lock()
	if err != nil {
		return err
	}
	defer unlock()
	if err := ctx.Err(); err != nil { // The caller may have left during the wait for the lock.
		return err
	}
	f.now = time.Now()
	return do(f)
}

// read returns nothing for a file that is missing, too short to hold an expiry, or expired.
func (f file) read() (data []byte, left time.Duration, err error) {
	data, err = os.ReadFile(f.path)
	if err != nil || len(data) < expirySize {
		return nil, 0, unlessMissing(err)
	}
	if left = time.Unix(0, int64(binary.BigEndian.Uint64(data))).Sub(f.now); left <= 0 {
		return nil, 0, nil
	}
	return data[expirySize:], left, nil
}

func (f file) write(data []byte, expiry time.Time) error {
	if !expiry.After(f.now) {
		return unlessMissing(os.Remove(f.path))
	}
	f.sweep()
	draft := f.sibling("draft")
	if err := os.WriteFile(draft, append(binary.BigEndian.AppendUint64(nil, uint64(expiry.UnixNano())), data...), 0o600); err != nil {
		return err
	}
	// With its expiry as its time, a live file need not be opened by a sweep.
	_ = os.Chtimes(draft, time.Time{}, expiry)
	return os.Rename(draft, f.path)
}

// sweep removes the expired files of f's shard, now and then. Only a write can
// grow a shard, so nothing else needs to. What fails is left for the next sweep.
func (f file) sweep() {
	mark := f.sibling("swept")
	if info, err := os.Stat(mark); err == nil && f.now.Sub(info.ModTime()).Abs() < sweepEvery {
		return
	}
	_ = os.WriteFile(mark, nil, 0o600)
	_ = os.Chtimes(mark, time.Time{}, f.now)
	entries, _ := os.ReadDir(filepath.Dir(f.path))
	for _, entry := range entries {
		if info, err := entry.Info(); err != nil || len(entry.Name()) != 2*sha256.Size || info.ModTime().After(f.now) {
			continue
		}
		// A copy of the folder may have other times, so the file has the last word.
		other := file{f.sibling(entry.Name()), f.now}
		if _, left, err := other.read(); err == nil && left == 0 {
			_ = os.Remove(other.path)
		}
	}
}

func unlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
