package dirstore

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/robots/robots/polite/storetest"
)

func inStore(t *testing.T, test func(t *testing.T, s *Store, parent string)) {
	parent := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		s, err := Open(filepath.Join(parent, "store"))
		if err != nil {
			t.Fatal(err)
		}
		test(t, s, parent)
	})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func put(t *testing.T, s *Store, key string, ttl time.Duration) {
	t.Helper()
	if swapped, err := s.CompareAndSwap(t.Context(), key, nil, []byte("x"), ttl); !swapped {
		t.Fatalf("%q was not written: %v", key, err)
	}
}

func keysInOneShard(n int) (keys []string) {
	for i := 0; len(keys) < n; i++ {
		if sum := sha256.Sum256(fmt.Append(nil, i)); sum[0] == 0 && sum[1] < 16 {
			keys = append(keys, fmt.Sprint(i))
		}
	}
	return keys
}

// dataFiles returns the files of keys.
func dataFiles(t *testing.T, dir string) (paths []string) {
	must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && entry.Name() != "swept" {
			paths = append(paths, path)
		}
		return err
	}))
	return paths
}

func TestContract(t *testing.T) {
	inStore(t, func(t *testing.T, s *Store, _ string) { must(t, storetest.TestStore(t.Context(), s)) })
}

func TestKeysChooseNoPath(t *testing.T) {
	inStore(t, func(t *testing.T, s *Store, parent string) {
		keys := []string{"", "..", "../../x", `..\..\x`, filepath.Join(parent, "x"), "lock", "NUL", "a\x00b"}
		for _, key := range keys {
			put(t, s, key, time.Hour)
		}
		if all, inside := dataFiles(t, parent), dataFiles(t, s.root); len(all) != len(keys) || len(inside) != len(keys) {
			t.Errorf("the files are %q", all)
		}
	})
}

func TestExpiredFilesAreRemoved(t *testing.T) {
	keys := keysInOneShard(5)
	inStore(t, func(t *testing.T, s *Store, _ string) {
		put(t, s, keys[0], time.Hour)
		must(t, os.Chtimes(dataFiles(t, s.root)[0], time.Time{}, time.Now())) // as a copy would
		put(t, s, keys[1], time.Minute)
		put(t, s, keys[2], time.Minute)
		put(t, s, keys[3], time.Hour)
		time.Sleep(sweepEvery)
		put(t, s, keys[4], time.Hour)
		if files := dataFiles(t, s.root); len(files) != 3 {
			t.Errorf("the files are %q, want 3", files)
		}
	})
}

// The layout is a stored format, so its bytes are spelt out here.
func TestStoredFiles(t *testing.T) {
	const (
		path   = "9f8/9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08" // of the key "test"
		expiry = "\x7f\x00\x00\x00\x00\x00\x00\x00"
	)
	for content, want := range map[string]string{expiry + "value": "value", "\x00" + expiry[1:] + "expired": "", "\x7f": ""} {
		inStore(t, func(t *testing.T, s *Store, parent string) {
			file := filepath.Join(parent, "store", "v1", path)
			must(t, os.MkdirAll(filepath.Dir(file), 0o700))
			must(t, os.WriteFile(file, []byte(content), 0o600))
			if value, _, _, err := s.Get(t.Context(), "test"); string(value) != want || err != nil {
				t.Errorf("with %q, Get = %q, %v", content, value, err)
			}
		})
	}
}

func TestAStuckWriterStopsOnlyWritesToItsKey(t *testing.T) {
	keys := keysInOneShard(2)
	inStore(t, func(t *testing.T, s *Store, _ string) {
		put(t, s, keys[0], time.Minute)
		must(t, s.whileLocked(t.Context(), s.fileOf(keys[0]), func() error {
			if value, _, _, err := s.Get(t.Context(), keys[0]); string(value) != "x" {
				t.Errorf("Get = %q, %v", value, err)
			}
			time.Sleep(sweepEvery) // The next write sweeps the shard, and finds the stuck key expired.
			put(t, s, keys[1], time.Hour)
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			defer cancel()
			if _, err := s.CompareAndSwap(ctx, keys[0], nil, []byte("y"), time.Hour); err == nil {
				t.Error("a write got past the lock")
			}
			return nil
		}))
	})
}

// Each Store stands for a process, so only the lock files keep them apart.
func TestStoresOnOneFolderLoseNoUpdate(t *testing.T) {
	const stores, updates = 4, 100
	dir := t.TempDir()
	var wg sync.WaitGroup
	var s *Store
	for range stores {
		store, err := Open(dir)
		must(t, err)
		s = store
		wg.Go(func() {
			for done := 0; done < updates; {
				old, _, _, _ := store.Get(t.Context(), "count")
				if swapped, err := store.CompareAndSwap(t.Context(), "count", old, []byte(string(old)+"x"), time.Hour); err != nil {
					t.Error(err)
					return
				} else if swapped {
					done++
				}
			}
		})
	}
	wg.Wait()
	if value, _, _, err := s.Get(t.Context(), "count"); len(value) != stores*updates {
		t.Errorf("%d updates are left, %v", len(value), err)
	}
}

func TestOpenRefusesWhatIsNoFolder(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(file, nil, 0o600))
	for _, path := range []string{"", file} {
		if _, err := Open(path); err == nil {
			t.Errorf("Open(%q) succeeded", path)
		}
	}
}
