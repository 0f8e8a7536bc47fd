package dirstore

// A key's file is named by its SHA-256 in hex, so no key can choose a path:
//
//	v1/9f8/9f86d081...        its expiry, in Unix nanoseconds and 8 big-endian bytes, and then its value
//	v1/9f8/9f86d081....lock   exists while the key is being written, and is locked by its writer
//	v1/9f8/swept              its time says when the shard's expired files were last removed
//
// A file is replaced by renaming. So readers need no lock, and a process that is
// killed leaves the old file whole.

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"
	"github.com/rogpeppe/go-internal/robustio"
)

const (
	layoutVersion = "v1"
	// shardDigits gives 4,096 shards, which keeps a sweep short with millions of files.
	shardDigits = 3
	expirySize  = 8
	sweepEvery  = 10 * time.Minute
)

// A file is the path of a key's file.
type file string

func (s *Store) fileOf(key string) file {
	sum := sha256.Sum256([]byte(key))
	name := hex.EncodeToString(sum[:])
	return file(filepath.Join(s.root, name[:shardDigits], name))
}

func (f file) shard() string { return filepath.Dir(string(f)) }

// lock takes the key's lock, waiting if another writer has it. With the flag os.O_EXCL, it
// fails instead of waiting.
func (f file) lock(flag int) (unlock func(), err error) {
	path := string(f) + ".lock"
	for {
		lock, err := lockedfile.OpenFile(path, os.O_RDWR|os.O_CREATE|flag, 0o600)
		if errors.Is(err, fs.ErrNotExist) {
			if err = os.MkdirAll(f.shard(), 0o700); err == nil {
				continue
			}
		}
		if err != nil {
			return nil, err
		}
		// A holder removes the lock file when it unlocks. A lock on a removed file excludes
		// nobody, so check that path still names the file that was opened.
		opened, err := lock.Stat()
		if err != nil {
			lock.Close()
			return nil, err
		}
		if named, err := os.Stat(path); err == nil && os.SameFile(opened, named) {
			return func() {
				// Windows cannot remove an open file, so try again after closing it. That is safe, because
				// the removal fails if another writer has opened the file.
				err := os.Remove(path)
				if lock.Close(); err != nil && runtime.GOOS == "windows" {
					_ = os.Remove(path)
				}
			}, nil
		}
		lock.Close()
	}
}

// read returns nothing for a file that is missing, too short to hold an expiry, or expired.
func (f file) read() (value []byte, left time.Duration, err error) {
	data, err := robustio.ReadFile(string(f))
	if err != nil || len(data) < expirySize {
		return nil, 0, unlessMissing(err)
	}
	if left = time.Until(time.Unix(0, int64(binary.BigEndian.Uint64(data)))); left <= 0 {
		return nil, 0, nil
	}
	return data[expirySize:], left, nil
}

// write replaces the key's value. The caller must hold the key's lock.
func (f file) write(value []byte, expiry time.Time) error {
	if len(value) == 0 {
		return robustio.RemoveAll(string(f))
	}
	temp := string(f) + ".draft"
	if err := os.WriteFile(temp, append(binary.BigEndian.AppendUint64(nil, uint64(expiry.UnixNano())), value...), 0o600); err != nil {
		_ = os.Remove(temp)
		return err
	}
	// Use the expiry as the modification time, so that a sweep need not open live files.
	_ = os.Chtimes(temp, time.Time{}, expiry)
	return robustio.Rename(temp, string(f)) // On Windows this waits for a reader to finish.
}

// sweepShard removes the expired files of f's shard, at most once in sweepEvery. It skips
// keys that are locked, and leaves any failure for the next sweep.
func (f file) sweepShard() {
	mark, now := filepath.Join(f.shard(), "swept"), time.Now()
	if info, err := os.Stat(mark); err == nil && now.Sub(info.ModTime()).Abs() < sweepEvery {
		return
	}
	_ = os.WriteFile(mark, nil, 0o600)
	_ = os.Chtimes(mark, time.Time{}, now)
	entries, _ := os.ReadDir(f.shard())
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && len(entry.Name()) == 2*sha256.Size && !info.ModTime().After(now) {
			file(filepath.Join(f.shard(), entry.Name())).removeIfExpired()
		}
	}
}

// removeIfExpired reads the expiry from inside the file, since copying the folder may have
// changed the modification times.
func (f file) removeIfExpired() {
	unlock, err := f.lock(os.O_EXCL)
	if err != nil {
		return
	}
	defer unlock()
	if _, left, err := f.read(); err == nil && left == 0 {
		_ = os.Remove(string(f))
	}
}

func unlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
