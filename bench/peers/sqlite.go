package peers

import (
	"context"
	"database/sql"
	"fmt"
	"net/url"
	"path/filepath"
)

// sqlitePragmas are given to each peer's SQLite. The first three make it as
// durable as Braid's; only macOS heeds fullfsync. The cache holds a whole
// trial's database, and statement journals play no part in durability.
var sqlitePragmas = []string{
	"journal_mode(WAL)", "synchronous(FULL)", "fullfsync(ON)",
	"cache_size(-65536)", "temp_store(MEMORY)",
}

// sqlitePath returns the path of a database in dir, escaped for a file: URI.
func sqlitePath(dir string) string {
	return (&url.URL{Path: filepath.Join(dir, "peer.db")}).EscapedPath()
}

// checkSQLite describes a database, or fails unless it syncs every commit.
func checkSQLite(ctx context.Context, db *sql.DB) (string, error) {
	const full = 2
	var version, journal string
	var synchronous int
	err := db.QueryRowContext(ctx,
		"SELECT sqlite_version(), journal_mode, synchronous FROM pragma_journal_mode, pragma_synchronous",
	).Scan(&version, &journal, &synchronous)
	if err != nil {
		return "", fmt.Errorf("read SQLite's settings: %w", err)
	}
	if journal != "wal" || synchronous != full {
		return "", fmt.Errorf("SQLite has journal_mode %s and synchronous %d, not wal and %d (FULL)", journal, synchronous, full)
	}
	return fmt.Sprintf("SQLite %s, WAL, synchronous FULL", version), nil
}
