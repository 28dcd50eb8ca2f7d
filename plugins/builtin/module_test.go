package builtin_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/plugins/builtin"
	"github.com/braid-engine/braid/sdk"
	"github.com/braid-engine/braid/sdk/plugintest"
)

type (
	values = plugintest.Values
	raw    = plugintest.JSON
)

// configure also holds every built-in to being pure, and every config that it
// accepts to its schema.
func configure(t *testing.T, kind abi.Kind, name, config string) *plugintest.Plugin {
	t.Helper()
	p := plugintest.Configure(t, builtin.Module, kind, name, config)
	assert.True(t, p.Setup.Pure)

	d := plugintest.Describe(t, builtin.Module)
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(d.Find(kind, name).ConfigSchema))
	require.NoError(t, err)
	compiler := jsonschema.NewCompiler()
	require.NoError(t, compiler.AddResource("urn:config", document))
	schema, err := compiler.Compile("urn:config")
	require.NoError(t, err)
	instance, err := jsonschema.UnmarshalJSON(strings.NewReader(config))
	require.NoError(t, err)
	assert.NoError(t, schema.Validate(instance))
	return p
}

// refuses checks configs against the messages that they are refused with.
func refuses(t *testing.T, kind abi.Kind, name string, messages map[string]string) {
	t.Helper()
	for config, want := range messages {
		_, err := plugintest.TryConfigure(t, builtin.Module, kind, name, config)
		assert.ErrorContains(t, err, want, config)
	}
}

func TestEveryPluginAndKeyIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../../docs/builtins.md")
	require.NoError(t, err)
	for _, p := range plugintest.Describe(t, builtin.Module).Provides {
		assert.NotEmpty(t, p.Summary, p.Name)
		assert.Contains(t, string(page), "`"+p.Name+"`")
		var schema struct {
			Properties map[string]struct{ Description string }
		}
		require.NoError(t, json.Unmarshal(p.ConfigSchema, &schema))
		for key, property := range schema.Properties {
			assert.NotEmpty(t, property.Description, key)
			assert.Contains(t, string(page), "`"+key+"`")
		}
		refuses(t, p.Kind, p.Name, map[string]string{`{"bogus": 1}`: `unknown key "bogus"`})
	}
}

func TestGateways(t *testing.T) {
	var got []string
	for _, g := range plugintest.Describe(t, builtin.Module).Gateways {
		got = append(got, fmt.Sprintf("%s %s %s %t", g.Name, g.Join, g.Split, g.OpensPass))
	}
	assert.Equal(t, []string{
		`exclusive {"type":"immediate"} {"type":"first"} false`,
		`parallel {"type":"wait_all"} {"type":"all"} false`,
		`inclusive {"type":"matching"} {"type":"all"} true`,
	}, got)
}

func TestCommonCallsMakeNoGarbage(t *testing.T) {
	for _, use := range []string{
		`{"kind": "task", "name": "variables", "config": {"set": {"n": "n + 1"}}}`,
		`{"kind": "condition", "name": "expression", "config": {"expression": "n * 2 > 100"}}`,
	} {
		guest, request := sdk.NewGuest(builtin.Module), abi.AppendValue(nil, "1000")
		guest.Configure(0, []byte(use))
		require.NotContains(t, string(guest.Call(0, request)), "error")
		assert.Zero(t, testing.AllocsPerRun(10, func() { guest.Call(0, request) }), use)
	}
}
