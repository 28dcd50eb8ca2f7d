package peers

import (
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/braid-engine/braid/bench/harness"
	"github.com/braid-engine/braid/bench/workloads"
	"github.com/braid-engine/braid/internal/pgtemp"
)

// A peer that left a goroutine behind would slow the contenders after it.
func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// dataDir returns an empty directory that PostgreSQL's user can enter.
func dataDir(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.Chmod(dir, 0o755))
	require.NoError(t, os.Chmod(filepath.Dir(dir), 0o755))
	return dir
}

// requireStarted excuses a missing PostgreSQL, except in CI.
func requireStarted(t *testing.T, err error) {
	t.Helper()
	if errors.Is(err, pgtemp.ErrNotInstalled) && os.Getenv("CI") != "true" {
		t.Skip(err)
	}
	require.NoError(t, err)
}

func TestEveryPeerRunsEveryBaseline(t *testing.T) {
	for _, peer := range []harness.Contender{DBOSPostgres(), DBOSSQLite(), GoWorkflows()} {
		for _, w := range workloads.All() {
			if w.Baseline != w.Name {
				continue
			}
			t.Run(peer.Name+"/"+w.Name, func(t *testing.T) {
				t.Parallel()
				require.Contains(t, peer.Workloads, w.Name)
				engine, err := peer.Open(t.Context(), dataDir(t), w)
				requireStarted(t, err)

				var wg sync.WaitGroup
				for _, n := range []int64{0, 7, -w.Adds, -1 << 52, 1<<52 - 1} {
					wg.Go(func() {
						got, err := engine.Run(t.Context(), n)
						assert.NoError(t, err)
						assert.Equal(t, n+w.Adds, got)
					})
				}
				wg.Wait()
				require.NoError(t, engine.Close())
			})
		}
	}
}

func TestSQLiteThatDoesNotSyncIsRefused(t *testing.T) {
	_, err := checkGowSource(t.Context(), sqlitePath(t.TempDir())+"?_pragma=journal_mode(WAL)&_pragma=synchronous(NORMAL)")
	require.ErrorContains(t, err, "synchronous 1")
}

func TestPostgresThatDoesNotSyncIsRefused(t *testing.T) {
	for _, setting := range []string{"fsync", "synchronous_commit"} {
		t.Run(setting, func(t *testing.T) {
			t.Parallel()
			server, err := pgtemp.Start(t.Context(), pgtemp.Options{Dir: dataDir(t), Settings: map[string]string{setting: "off"}})
			requireStarted(t, err)
			defer func() { assert.NoError(t, server.Stop()) }()
			pool, err := pgxpool.New(t.Context(), server.URL())
			require.NoError(t, err)
			defer pool.Close()

			_, err = checkPostgres(t.Context(), pool)
			require.ErrorContains(t, err, setting+" off")
		})
	}
}
