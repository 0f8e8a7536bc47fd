package main

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// maxLinks is how many symbolic links in a row are followed.
const maxLinks = 40

// replaceFile writes a file whole or not at all, so that a server never sends half of it. It
// follows a link, even one that leads to no file yet, and keeps the file's mode.
func replaceFile(path string, data []byte) error {
	for range maxLinks {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		// Joining would resolve a .. by its text, which is wrong if the folder is itself a link.
		if folder, _ := filepath.Split(path); !filepath.IsAbs(target) {
			target = folder + target
		}
		path = target
	}
	old, err := os.Stat(path)
	if err == nil && !old.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file", path)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	folder, _ := filepath.Split(path)
	temporary, err := os.OpenFile(folder+".robots-"+rand.Text(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return fmt.Errorf("cannot write beside %s: %w", path, errors.Unwrap(err))
	}
	defer os.Remove(temporary.Name())
	if old != nil {
		err = temporary.Chmod(old.Mode())
	}
	_, writeErr := temporary.Write(data)
	if err := cmp.Or(err, writeErr, temporary.Sync(), temporary.Close()); err != nil {
		return err
	}
	return os.Rename(temporary.Name(), path)
}
