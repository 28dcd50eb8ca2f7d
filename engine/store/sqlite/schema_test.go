package sqlite

import (
	"database/sql"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/engine/store"
)

// refusal returns the message with which a path is refused.
func refusal(t *testing.T, path string, options Options) string {
	t.Helper()
	_, err := Open(t.Context(), path, options)
	refused, ok := errors.AsType[*store.OpenError](err)
	require.True(t, ok, "expected an OpenError, and got %v", err)
	assert.Contains(t, refused.Message, path)
	return refused.Message
}

// execute runs statements as another program would, and leaves the database open.
func execute(t *testing.T, path, statements string) *sql.DB {
	t.Helper()
	db, err := sql.Open("sqlite3", path)
	require.NoError(t, err)
	_, err = db.ExecContext(t.Context(), statements)
	require.NoError(t, err)
	return db
}

type maker func(t *testing.T, path string)

func holding(content string) maker {
	return func(t *testing.T, path string) { require.NoError(t, os.WriteFile(path, []byte(content), 0o600)) }
}

func executing(statements string) maker {
	return func(t *testing.T, path string) { require.NoError(t, execute(t, path, statements).Close()) }
}

// ours makes a database of Braid's, and then does something to it.
func ours(then maker) maker {
	return func(t *testing.T, path string) {
		s := open(t, path, Options{})
		commitOne(t, s)
		require.NoError(t, s.Close())
		then(t, path)
	}
}

func edited(edit func(content string) string) maker {
	return ours(func(t *testing.T, path string) {
		holding(edit(files(t, filepath.Dir(path))["braid.db"]))(t, path)
	})
}

func TestAFileThatCannotBeUsedIsLeftAsItWas(t *testing.T) {
	for name, test := range map[string]struct {
		make  maker
		cause string
	}{
		"short text":            {holding("hello"), "not a SQLite database"},
		"long text":             {holding(strings.Repeat("workflow: expense\n", 500)), "not a SQLite database"},
		"another's tables":      {executing("CREATE TABLE notes (text)"), "another program"},
		"another's, with a log": {executing("PRAGMA journal_mode = WAL; CREATE TABLE notes (text)"), "another program"},
		"another's mark":        {executing("PRAGMA application_id = 7"), "another program"},
		"another's version":     {executing("PRAGMA user_version = 1"), "another program"},
		"a newer schema":        {ours(executing("PRAGMA user_version = 99")), "version 99, and this Braid knows 1"},
		"cut in its header":     {edited(func(c string) string { return c[:60] }), "truncated"},
		"cut after a page":      {edited(func(c string) string { return c[:8192] }), "truncated"},
		"cut in its last page":  {edited(func(c string) string { return c[:len(c)-1] }), "truncated"},
		"a damaged schema": {
			edited(func(c string) string { return c[:100] + strings.Repeat("\xff", 3996) + c[4096:] }), "malformed",
		},
		"a directory":  {func(t *testing.T, path string) { require.NoError(t, os.Mkdir(path, 0o700)) }, "it is a directory"},
		"a link loops": {func(t *testing.T, path string) { require.NoError(t, os.Symlink(path, path)) }, "too many"},
	} {
		t.Run(name, func(t *testing.T) {
			path := newPath(t)
			test.make(t, path)
			before := files(t, filepath.Dir(path))
			assert.Contains(t, refusal(t, path, Options{DiscardUnused: true}), test.cause)
			assert.True(t, maps.Equal(before, files(t, filepath.Dir(path))), "the directory has changed")
		})
	}
}

func TestAPathThatNamesNoFileIsRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	assert.Contains(t, refusal(t, "missing/braid.db", Options{}), "the directory missing does not exist")
	for _, path := range []string{"", ":memory:", "postgres://localhost/braid"} {
		assert.Contains(t, refusal(t, path, Options{}), "expected the path of a SQLite file")
	}
	assert.Empty(t, files(t, "."))
}

func TestAnEmptyFileIsANewDatabase(t *testing.T) {
	path := newPath(t)
	holding("")(t, path)
	catalog, err := open(t, path, Options{}).Catalog(t.Context())
	require.NoError(t, err)
	assert.Zero(t, catalog.Revision)
}

// crashed copies an open database and its log, which is what a crash leaves.
func crashed(t *testing.T, path string) string {
	copied := newPath(t)
	for _, suffix := range []string{"", "-wal"} {
		holding(files(t, filepath.Dir(path))["braid.db"+suffix])(t, copied+suffix)
	}
	return copied
}

func TestCommitsThatAreOnlyInTheLogAreFound(t *testing.T) {
	path := newPath(t)
	c := commitOne(t, open(t, path, Options{}))
	loaded, err := open(t, crashed(t, path), Options{}).Load(t.Context(), c.Instance.ID)
	require.NoError(t, err)
	assert.Equal(t, c.Records, loaded.Records)
}

func TestASchemaThatIsOnlyInTheLogIsChecked(t *testing.T) {
	path := newPath(t)
	defer execute(t, path, "PRAGMA journal_mode = WAL; CREATE TABLE notes (text)").Close()
	assert.Contains(t, refusal(t, crashed(t, path), Options{}), "another program")

	path = newPath(t)
	require.NoError(t, open(t, path, Options{}).Close())
	defer execute(t, path, "PRAGMA user_version = 99").Close()
	assert.Contains(t, refusal(t, crashed(t, path), Options{}), "version 99")
}
