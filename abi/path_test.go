package abi_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/abi"
)

func TestAPathIsDottedUnlessAKeyHoldsADot(t *testing.T) {
	for written, path := range map[string]abi.Path{`"a.0.b"`: {"a", "0", "b"}, `["a","b.c"]`: {"a", "b.c"}} {
		encoded, err := json.Marshal(path)
		require.NoError(t, err)
		assert.Equal(t, written, string(encoded))
		var decoded abi.Path
		require.NoError(t, json.Unmarshal(encoded, &decoded))
		assert.Equal(t, path, decoded)
	}
}

func TestAPathsKeysAreTextsOrIndexes(t *testing.T) {
	var path abi.Path
	require.NoError(t, json.Unmarshal([]byte(`["a", 2]`), &path))
	assert.Equal(t, abi.Path{"a", "2"}, path)
	for _, written := range []string{`[]`, `7`, `["a", -1]`, `["a", 1.5]`, `[["a"]]`} {
		assert.ErrorContains(t, json.Unmarshal([]byte(written), &path), "a dotted string or an array of keys", written)
	}
}
