package host

import (
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/abi"
)

// compiles runs a guest on a new host, and reports whether it had to be compiled.
func compiles(t *testing.T, dir string) (compiled bool) {
	t.Helper()
	h := newHost(t, Options{CacheDir: dir, OnCompile: func(name string) {
		assert.Equal(t, "guest", name)
		compiled = true
	}})
	assert.Equal(t, live, call(t, configure(t, h.Module(sourceOf(onCall(), abi.Limits{})), "acme"), ""))
	return compiled
}

func filesIn(t *testing.T, dir string) (paths []string) {
	require.NoError(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			paths = append(paths, path)
		}
		return err
	}))
	return paths
}

func TestCacheIsPrivateAndSavesCompiling(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "cache")
	assert.True(t, compiles(t, dir))
	assert.False(t, compiles(t, dir))
	info, err := os.Stat(dir)
	require.NoError(t, err)
	assert.Equal(t, fs.FileMode(0o700), info.Mode().Perm())
}

func TestDamagedCacheIsRebuilt(t *testing.T) {
	dir := t.TempDir()
	compiles(t, dir)
	files := filesIn(t, dir)
	require.Len(t, files, 4)
	for _, path := range files {
		content, err := os.ReadFile(path)
		require.NoError(t, err)
		content[len(content)/20] ^= 1
		require.NoError(t, os.WriteFile(path, content, 0o600))
		assert.True(t, compiles(t, dir), path)
		assert.False(t, compiles(t, dir), path)

		require.NoError(t, os.Remove(path))
		assert.True(t, compiles(t, dir), path)
	}
}

func TestUnusableCacheStopsNothing(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(file, nil, 0o600))
	assert.True(t, compiles(t, file))
	assert.True(t, compiles(t, file))
}

func TestHostsMayFillOneCacheAtOnce(t *testing.T) {
	dir := t.TempDir()
	var hosts sync.WaitGroup
	for range 8 {
		m := newHost(t, Options{CacheDir: dir}).Module(sourceOf(onCall(), abi.Limits{}))
		hosts.Go(func() {
			_, err := m.Describe()
			assert.NoError(t, err)
		})
	}
	hosts.Wait()
	assert.False(t, compiles(t, dir))
}

func TestLimitsHoldForCachedModules(t *testing.T) {
	dir := t.TempDir()
	compiles(t, dir)
	_, err := newHost(t, Options{CacheDir: dir}).Module(sourceOf(onCall(), abi.Limits{ModuleBytes: 100})).Describe()
	assert.ErrorContains(t, err, "passes the module limit of 100 bytes")
}
