package plugintest

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/abi"
)

func TestPathsResolveAsInTheEngine(t *testing.T) {
	tiers, err := Values{"x": 1, "token.x": 2, "list": JSON(`[{"a":1.50}]`), "global.rate": 3}.tiers()
	require.NoError(t, err)
	for path, want := range map[string]string{
		"x": "2", "instance.x": "1", "token.x": "2", "token.list": "", "global.rate": "3",
		"list.0.a": "1.50", "list.1": "", "x.y": "", "system.label": "null", "call.state": "",
		"*": `{"list":[{"a":1.50}],"x":2}`,
	} {
		assert.Equal(t, want, string(tiers.find(abi.ParsePath(path))), path)
	}
}

func TestAPathIsNotAVariable(t *testing.T) {
	_, err := Values{"customer.city": "Bern"}.tiers()
	assert.ErrorContains(t, err, "give the whole variable")
}
