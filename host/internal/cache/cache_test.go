package cache

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func withEntries(t *testing.T, keys ...string) *Cache {
	c, err := Open(filepath.Join(t.TempDir(), "cache"))
	require.NoError(t, err)
	for _, key := range keys {
		require.NoError(t, c.Put(key, fill))
	}
	return c
}

func fill(dir string) error { return os.WriteFile(filepath.Join(dir, "code"), []byte("code"), 0o600) }

func (c *Cache) has(key string) bool {
	_, ok := c.Find(key)
	return ok
}

func TestFailedPutLeavesNothing(t *testing.T) {
	c, full := withEntries(t), errors.New("the disk is full")
	assert.ErrorIs(t, c.Put("a", func(dir string) error { return errors.Join(fill(dir), full) }), full)
	left, err := os.ReadDir(c.dir)
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestEntryWithAnAddedFileIsNotFound(t *testing.T) {
	c := withEntries(t, "a")
	dir, ok := c.Find("a")
	require.True(t, ok)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "more"), nil, 0o600))
	assert.False(t, c.has("a"))
}

func TestDirectoryThatWasOpenToOthersIsEmptied(t *testing.T) {
	c := withEntries(t, "a")
	require.NoError(t, os.Chmod(c.dir, 0o777))
	c, err := Open(c.dir)
	require.NoError(t, err)
	assert.False(t, c.has("a"))
	info, err := os.Stat(c.dir)
	require.NoError(t, err)
	assert.True(t, private(info))
}

func TestLinkIsNotFollowed(t *testing.T) {
	link := filepath.Join(t.TempDir(), "link")
	require.NoError(t, os.Symlink(t.TempDir(), link))
	_, err := Open(link)
	assert.ErrorContains(t, err, "not a directory")
}

func TestUnusedEntriesAndAbandonedDraftsArePruned(t *testing.T) {
	c := withEntries(t, "unused", "used", "recent", "draft-1")
	for key, age := range map[string]time.Duration{"unused": maxAge, "used": maxAge, "recent": maxDraftAge, "draft-1": maxDraftAge} {
		then := time.Now().Add(-2 * age)
		require.NoError(t, os.Chtimes(filepath.Join(c.dir, key), then, then))
	}
	require.True(t, c.has("used"))
	require.NoError(t, c.Put("new", fill))
	for key, want := range map[string]bool{"unused": false, "draft-1": false, "used": true, "recent": true, "new": true} {
		assert.Equal(t, want, c.has(key), key)
	}
}
