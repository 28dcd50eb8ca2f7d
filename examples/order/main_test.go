package main

import (
	"cmp"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRun(t *testing.T) {
	t.Setenv("BRAID_CACHE", cmp.Or(os.Getenv("BRAID_CACHE"), t.TempDir()))
	var out strings.Builder
	require.NoError(t, run(t.Context(), &out))
	assert.Equal(t, `Order A-1 for 40: shipped as "TRK-1001"
Order A-2 for 25: refunded
Order A-3 for 5000: declined
A reminder went out: Please confirm order A-2.
`, out.String())
}
