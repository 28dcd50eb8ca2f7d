package files_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/internal/files"
)

func TestAddSortsFilesByTheirEnding(t *testing.T) {
	t.Chdir(t.TempDir())
	names := []string{"a.yaml", "b.WASM"}
	for _, name := range names {
		require.NoError(t, os.WriteFile(name, []byte(name[:1]), 0o600))
	}
	var request api.DeployRequest
	require.NoError(t, files.Add(&request, names))
	assert.Equal(t, []api.File{{Name: "a.yaml", Content: []byte("a")}}, request.Workflows)
	assert.Equal(t, []api.File{{Name: "b.WASM", Content: []byte("b")}}, request.Modules)
}

func TestAFileThatCannotBeReadIsBadInput(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("huge", nil, 0o600))
	require.NoError(t, os.Truncate("huge", int64(abi.DefaultLimits.ModuleBytes)+1))
	for path, cause := range map[string]string{"absent": "cannot read absent: ", ".": "cannot read .: ", "huge": "huge: the file is larger than the limit"} {
		_, err := files.Read(path)
		assert.ErrorContains(t, err, cause)
		assert.Equal(t, api.Invalid, api.CodeOf(err))
	}
}
