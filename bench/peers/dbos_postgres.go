package peers

import (
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/dbos-inc/dbos-transact-golang/dbos"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/braid-engine/braid/bench/harness"
	"github.com/braid-engine/braid/internal/pgtemp"
)

// DBOSPostgres returns DBOS Transact on a private PostgreSQL server. It is
// unavailable where PostgreSQL is not installed.
func DBOSPostgres() harness.Contender { return dbosContender("dbos-postgres", openDBOSPostgres) }

func openDBOSPostgres(ctx context.Context, dir string) (dbosStorage, error) {
	server, err := pgtemp.Start(ctx, pgtemp.Options{Dir: dir, Settings: postgresSettings()})
	if errors.Is(err, pgtemp.ErrNotInstalled) {
		return dbosStorage{}, fmt.Errorf("%w: %w", harness.ErrUnavailable, err)
	}
	if err != nil {
		return dbosStorage{}, err
	}
	pool, err := pgxpool.New(ctx, fmt.Sprintf("%s&pool_max_conns=%d", server.URL(), postgresPoolSize()))
	if err != nil {
		return dbosStorage{}, errors.Join(err, server.Stop())
	}
	return dbosStorage{
		config: dbos.Config{SystemDBPool: pool},
		check:  func(ctx context.Context) (string, error) { return checkPostgres(ctx, pool) },
		close: func() error {
			pool.Close()
			return server.Stop()
		},
	}, nil
}

// postgresPoolSize allows enough connections for commits to share a sync, and
// few enough that their processes do not fight over the cores.
func postgresPoolSize() int { return min(max(4*runtime.NumCPU(), 8), 64) }

func postgresSettings() map[string]string {
	settings := map[string]string{"shared_buffers": "256MB", "jit": "off"}
	if runtime.GOOS == "darwin" {
		// The counterpart of SQLite's fullfsync.
		settings["wal_sync_method"] = "fsync_writethrough"
	}
	return settings
}

// checkPostgres describes a server, or fails unless it syncs every commit.
func checkPostgres(ctx context.Context, pool *pgxpool.Pool) (string, error) {
	var version, fsync, synchronous string
	err := pool.QueryRow(ctx, `SELECT split_part(current_setting('server_version'), ' ', 1),
		current_setting('fsync'), current_setting('synchronous_commit')`).Scan(&version, &fsync, &synchronous)
	if err != nil {
		return "", fmt.Errorf("read PostgreSQL's settings: %w", err)
	}
	if fsync != "on" || synchronous != "on" {
		return "", fmt.Errorf("PostgreSQL has fsync %s and synchronous_commit %s, not both on", fsync, synchronous)
	}
	return fmt.Sprintf("PostgreSQL %s on loopback, fsync and synchronous_commit on, pool of %d",
		version, pool.Config().MaxConns), nil
}
