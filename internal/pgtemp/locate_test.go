//go:build unix

package pgtemp

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestLocateTakesTheBestInstallation(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	install := func(dir, script string, programs ...string) string {
		dir = filepath.Join(root, dir)
		require.NoError(t, os.MkdirAll(dir, 0o755))
		for _, program := range programs {
			require.NoError(t, os.WriteFile(filepath.Join(dir, program), []byte("#!/bin/sh\n"+script), 0o755))
		}
		return dir
	}
	finds := func(want, why string) {
		t.Helper()
		got, err := locate(root)
		require.NoError(t, err)
		require.Equal(t, want, got, why)
	}
	t.Setenv("PATH", install("path", ""))

	install("17/bin", "", "psql")
	_, err = locate(root)
	require.ErrorIs(t, err, ErrNotInstalled, "a client is no server")

	install("9/bin", "", "initdb", "postgres")
	finds(install("15/bin", "", "initdb", "postgres"), "versions compare as numbers")

	configured := install("configured", "", "initdb", "postgres")
	install("path", "echo '"+configured+"'", "pg_config")
	finds(configured, "pg_config comes before the Debian layout")

	finds(install("path", "", "initdb", "postgres"), "PATH comes first")
}
