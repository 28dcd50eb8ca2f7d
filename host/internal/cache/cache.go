// Package cache keeps directories of derived files on disk, for any number of
// processes at once. An entry appears whole or not at all, and is found only
// while its files are as they were written.
package cache

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

const (
	sealName = "seal"
	// maxAge is how long an entry that nothing uses is kept.
	maxAge = 30 * 24 * time.Hour
	// maxDraftAge is how long a draft may take before its writer is presumed dead.
	maxDraftAge  = time.Hour
	draftPattern = "draft-*"
)

// Cache is a directory of entries, which it owns.
type Cache struct {
	dir string
}

// Open makes the directory if need be, and sees that it is private to this user.
func Open(dir string) (*Cache, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	info, err := os.Lstat(dir)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() || !owned(info) {
		return nil, fmt.Errorf("%s is not a directory of this user's", dir)
	}
	if !private(info) {
		// A checksum is no defence against whoever could write here.
		if err := errors.Join(os.RemoveAll(dir), os.Mkdir(dir, 0o700)); err != nil {
			return nil, err
		}
	}
	return &Cache{dir: dir}, nil
}

// Find returns the directory of an entry, if it is there and intact.
func (c *Cache) Find(key string) (dir string, ok bool) {
	dir = filepath.Join(c.dir, key)
	sealed, err := os.ReadFile(filepath.Join(dir, sealName))
	if err != nil {
		return "", false
	}
	if sum, err := checksum(dir); err != nil || sum != string(sealed) {
		return "", false
	}
	now := time.Now()
	_ = os.Chtimes(dir, now, now) // an entry that cannot be marked as used is only pruned sooner
	return dir, true
}

// Put has fill write the files of an entry into an empty directory, and then
// puts that in the place of any entry of the same key.
func (c *Cache) Put(key string, fill func(dir string) error) error {
	c.prune()
	draft, err := os.MkdirTemp(c.dir, draftPattern)
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	if err := fill(draft); err != nil {
		return err
	}
	sum, err := checksum(draft)
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(draft, sealName), []byte(sum), 0o600); err != nil {
		return err
	}
	// The old entry is moved aside. Removing it in place could empty one that another writer has just put there.
	dir, old := filepath.Join(c.dir, key), draft+"-old"
	defer os.RemoveAll(old)
	if err := os.Rename(dir, old); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.Rename(draft, dir); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil // another writer's entry is as good
}

// prune removes what it can of old entries and abandoned drafts.
func (c *Cache) prune() {
	entries, _ := os.ReadDir(c.dir)
	for _, entry := range entries {
		age := maxAge
		if draft, _ := filepath.Match(draftPattern, entry.Name()); draft {
			age = maxDraftAge
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > age {
			_ = os.RemoveAll(filepath.Join(c.dir, entry.Name()))
		}
	}
}

// checksum covers the name, size and content of every file but the seal.
func checksum(dir string) (string, error) {
	sum := crc32.New(crc32.MakeTable(crc32.Castagnoli))
	root := os.DirFS(dir)
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || name == sealName {
			return err
		}
		file, err := root.Open(name)
		if err != nil {
			return err
		}
		defer file.Close()
		size, err := io.Copy(sum, file)
		fmt.Fprintln(sum, name, size)
		return err
	})
	return fmt.Sprintf("%08x\n", sum.Sum32()), err
}
