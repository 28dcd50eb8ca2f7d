package sqlite

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/braid-engine/braid/engine/store"
	"github.com/braid-engine/braid/engine/store/storetest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestConformance(t *testing.T) {
	storetest.Run(t, func(t *testing.T) func() (store.Store, error) {
		path := newPath(t)
		return func() (store.Store, error) { return Open(t.Context(), path, Options{}) }
	})
}

func newPath(t *testing.T) string { return filepath.Join(t.TempDir(), "braid.db") }

func open(t *testing.T, path string, options Options) *Store {
	t.Helper()
	s, err := Open(t.Context(), path, options)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, s.Close()) })
	return s
}

func commitOne(t *testing.T, s *Store) *store.Change {
	t.Helper()
	c := storetest.First()
	storetest.Deploy(t, s, *c)
	require.NoError(t, store.NewWriter(s).Commit(storetest.Commit(c)))
	return c
}

// files returns what a directory holds, by name. A directory or a broken link has no content.
func files(t *testing.T, directory string) map[string]string {
	t.Helper()
	entries, err := os.ReadDir(directory)
	require.NoError(t, err)
	contents := map[string]string{}
	for _, entry := range entries {
		content, _ := os.ReadFile(filepath.Join(directory, entry.Name()))
		contents[entry.Name()] = string(content)
	}
	return contents
}

func TestPragmas(t *testing.T) {
	s := open(t, newPath(t), Options{})
	for name, want := range map[string]string{
		"journal_mode": "wal", "synchronous": "2", "foreign_keys": "1", "fullfsync": "1", "checkpoint_fullfsync": "1", "user_version": "1",
	} {
		var actual string
		require.NoError(t, s.writer.conn.QueryRowContext(t.Context(), "PRAGMA "+name).Scan(&actual))
		assert.Equal(t, want, actual, name)
	}
	_, err := s.readers.ExecContext(t.Context(), "DELETE FROM catalog")
	assert.ErrorContains(t, err, "readonly")
}

func TestASettingThatTheDriverIgnoresIsNoticed(t *testing.T) {
	_, err := connect(t.Context(), uri(newPath(t), "_journal_mode=WAL&synchronous=FULL&_foreign_keys=on"))
	assert.EqualError(t, err, "its synchronous is 1, and must be 2")
}

func TestOddPaths(t *testing.T) {
	for _, name := range []string{"with space", "what?mode=ro", "a#b", "100%", "%41", "a&b=c", "file:x", "請求書", "مطالبة"} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			require.NoError(t, os.Mkdir(name, 0o700))
			path := filepath.Join(name, name)
			s := open(t, path, Options{})
			c := commitOne(t, s)
			require.NoError(t, s.Close())
			assert.Len(t, files(t, "."), 1)
			assert.Len(t, files(t, name), 1)
			assert.Contains(t, files(t, name)[name], "SQLite format 3")
			_, err := open(t, path, Options{}).Load(t.Context(), c.Instance.ID)
			assert.NoError(t, err)
		})
	}
}

func TestOnlyItsOwnerCanReadANewDatabase(t *testing.T) {
	path := newPath(t)
	commitOne(t, open(t, path, Options{}))
	for _, suffix := range []string{"", "-wal", "-shm"} {
		info, err := os.Stat(path + suffix)
		require.NoError(t, err)
		assert.Equal(t, os.FileMode(0o600), info.Mode().Perm(), suffix)
	}
}

func TestDiscardUnused(t *testing.T) {
	discard := Options{DiscardUnused: true}
	for name, test := range map[string]struct {
		use  func(t *testing.T, path string) *Store
		kept int
	}{
		"only read": {func(t *testing.T, path string) *Store {
			s := open(t, path, discard)
			_, err := s.Catalog(t.Context())
			require.NoError(t, err)
			return s
		}, 0},
		"not asked for": {func(t *testing.T, path string) *Store { return open(t, path, Options{}) }, 1},
		"committed to": {func(t *testing.T, path string) *Store {
			s := open(t, path, discard)
			commitOne(t, s)
			return s
		}, 1},
		"published to": {func(t *testing.T, path string) *Store {
			s := open(t, path, discard)
			require.NoError(t, s.Publish(t.Context(), &store.CatalogChange{}))
			return s
		}, 1},
		"there before": {func(t *testing.T, path string) *Store {
			require.NoError(t, open(t, path, Options{}).Close())
			return open(t, path, discard)
		}, 1},
	} {
		t.Run(name, func(t *testing.T) {
			path := newPath(t)
			require.NoError(t, test.use(t, path).Close())
			assert.Len(t, files(t, filepath.Dir(path)), test.kept)
		})
	}
}

func TestACommitIsNotInterruptedByItsContext(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	s := open(t, newPath(t), Options{})
	refusals, err := s.Commit(ended, []store.Write{storetest.Commit(storetest.Next(commitOne(t, s)))})
	require.NoError(t, err)
	assert.Equal(t, []error{nil}, refusals)
}
