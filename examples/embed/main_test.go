package main

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRun(t *testing.T) {
	t.Setenv("BRAID_CACHE", cmp.Or(os.Getenv("BRAID_CACHE"), t.TempDir()))
	database := filepath.Join(t.TempDir(), "orders.db")
	for range 2 {
		var out strings.Builder
		require.NoError(t, run(t.Context(), database, &out))
		assert.Equal(t, "version 1 of order waits at confirm\nit is completed, with a total of 59.97\n", out.String())
	}
}
