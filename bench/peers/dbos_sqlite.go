package peers

import (
	"context"
	"database/sql"
	"errors"

	"github.com/dbos-inc/dbos-transact-golang/dbos"
	_ "github.com/dbos-inc/dbos-transact-golang/dbos/driver/sqlite" // DBOS requires it even for a database that it is handed.
	_ "github.com/mattn/go-sqlite3"                                 // The driver that Braid uses.

	"github.com/braid-engine/braid/bench/harness"
)

// DBOSSQLite returns DBOS Transact on SQLite.
func DBOSSQLite() harness.Contender { return dbosContender("dbos-sqlite", openDBOSSQLite) }

// openDBOSSQLite hands DBOS a database that is already open, because one that
// it opens itself gets synchronous NORMAL and the slower pure-Go driver. With a
// single connection, writers queue in Go instead of sleeping in SQLite's busy
// handler, so DBOS never needs to recognise this driver's busy errors.
func openDBOSSQLite(ctx context.Context, dir string) (dbosStorage, error) {
	db, err := sql.Open("sqlite3",
		"file:"+sqlitePath(dir)+"?_synchronous=FULL&_txlock=immediate&_foreign_keys=on&_stmt_cache_size=128")
	if err != nil {
		return dbosStorage{}, err
	}
	db.SetMaxOpenConns(1)
	for _, pragma := range sqlitePragmas {
		if _, err := db.ExecContext(ctx, "PRAGMA "+pragma); err != nil {
			return dbosStorage{}, errors.Join(err, db.Close())
		}
	}
	return dbosStorage{
		config: dbos.Config{SQLiteSystemDB: db},
		check: func(ctx context.Context) (string, error) {
			settings, err := checkSQLite(ctx, db)
			return settings + ", mattn driver with cached statements, one connection", err
		},
		close: db.Close,
	}, nil
}
