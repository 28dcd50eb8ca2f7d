//go:build unix

package pgtemp

import (
	"context"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// installed returns the directory of the server's programs.
func installed(t *testing.T) string {
	t.Helper()
	bin, err := locate(debianRoot)
	if err != nil && os.Getenv("CI") != "true" {
		t.Skip(err)
	}
	require.NoError(t, err)
	return bin
}

// reachableDir returns an empty directory that the server's user can enter.
func reachableDir(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.Chmod(dir, 0o755))
	require.NoError(t, os.Chmod(filepath.Dir(dir), 0o755))
	return dir
}

func assertNoFiles(t *testing.T, dir string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Empty(t, entries)
}

func TestServerRunsUntilStopped(t *testing.T) {
	psql, dir := filepath.Join(installed(t), "psql"), reachableDir(t)
	query := func(address, sql string) (string, error) {
		out, err := exec.Command(psql, "-XAtw", "-c", sql, address).CombinedOutput()
		return string(out), err
	}

	ctx, cancel := context.WithCancel(t.Context())
	server, err := Start(ctx, Options{Dir: dir, Settings: map[string]string{"work_mem": "7MB"}})
	cancel()
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, server.Stop()) })

	out, err := query(server.URL(),
		"SELECT current_setting('work_mem'), current_setting('fsync'), current_setting('listen_addresses')")
	require.NoError(t, err, out)
	assert.Equal(t, "7MB|on|127.0.0.1\n", out)

	address, err := url.Parse(server.URL())
	require.NoError(t, err)
	address.User = url.UserPassword(superuser, "wrong")
	out, err = query(address.String(), "SELECT 1")
	require.Error(t, err)
	assert.Contains(t, out, "password authentication failed")

	require.NoError(t, server.Stop())
	assertNoFiles(t, dir)
	listener, err := net.Listen("tcp", address.Host)
	require.NoError(t, err, "the port is free again")
	require.NoError(t, listener.Close())
}

func TestFailedStartSaysWhyAndLeavesNothing(t *testing.T) {
	installed(t)

	t.Run("unknown setting", func(t *testing.T) {
		dir := reachableDir(t)
		_, err := Start(t.Context(), Options{Dir: dir, Settings: map[string]string{"no_such_setting": "1"}})
		require.ErrorContains(t, err, "no_such_setting")
		assertNoFiles(t, dir)
	})
	t.Run("cancelled", func(t *testing.T) {
		dir := reachableDir(t)
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		_, err := Start(ctx, Options{Dir: dir})
		require.ErrorIs(t, err, context.Canceled)
		assertNoFiles(t, dir)
	})
	t.Run("directory private to root", func(t *testing.T) {
		if os.Geteuid() != 0 {
			t.Skip("only root runs the server as another user")
		}
		dir := t.TempDir()
		_, err := Start(t.Context(), Options{Dir: dir})
		require.ErrorContains(t, err, "must be able to reach "+dir)
		assertNoFiles(t, dir)
	})
}
