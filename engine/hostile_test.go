package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/store/storetest"
	"github.com/braid-engine/braid/internal/testguest"
	"github.com/braid-engine/braid/internal/testguest/wasm"
)

func TestAHostileGuestCostsOneIncident(t *testing.T) {
	for _, hostile := range testguest.Hostile {
		t.Run(hostile.Name, func(t *testing.T) {
			r := newRig(t, Options{}, counter)
			r.add(hostile.Module("rules"))
			r.deploy(gate("rules.check"))
			id, bystander := r.start("gate", nil).ID, r.start("counter", nil).ID

			began := time.Now()
			answer := async(r.ctx, r.Signal, api.SignalRequest{Instance: id})
			signals := 0
			for ; len(answer) == 0 && signals < 5; signals++ {
				r.signal(bystander, "")
			}
			if hostile.Name == "spin" {
				assert.Equal(t, 5, signals, "others do not wait for the guest")
			}
			got := <-answer
			assert.Less(t, time.Since(began), 2*time.Second)
			require.NoError(t, got.err)
			assert.Equal(t, signals+1, number(t, r.signal(bystander, ""), "n"))

			incidents := r.openIncidents()
			require.Len(t, incidents, 1)
			assert.Equal(t, incidents, got.value.Instance.Incidents)
			assert.Equal(t, "step_failed", incidents[0].Kind)
			for _, part := range []string{"rules.check@1.0.0", hostile.Cause, testguest.LastWords} {
				assert.Contains(t, incidents[0].Message, part)
			}

			r.add(rule("2.0.0", true))
			assert.Equal(t, "yes", outcomeOf(r.resolve(api.ResolveRequest{Incident: incidents[0].ID, Action: api.Retry})))
			assert.Empty(t, r.openIncidents())
		})
	}
}

func withSchema(version, schema string) []byte {
	return testguest.Fixed(describe(version, `"provides":[{"kind":"condition","name":"check","config_schema":`+schema+`}]`), `{}`, `{"live":true}`)
}

func TestABadModuleIsRefusedAndNothingIsStored(t *testing.T) {
	r := newRig(t, Options{Limits: Limits{Modules: map[string]abi.Limits{
		"*": {ModuleBytes: 4 << 10}, "tight": {ModuleBytes: 100}, "braid": abi.DefaultLimits,
	}}})
	good, trapping, padded := rule("1.0.0", true), testguest.Condition("rules"), testguest.Condition("rules")
	trapping.OnStart, padded.Call = wasm.Unreachable, strings.Repeat(" ", 4<<10)
	for _, test := range []struct {
		module []byte
		cause  string
	}{
		{nil, "not a"},
		{[]byte(approval), "not a"},
		{good[:len(good)/2], ""},
		{[]byte("\x00asm\x01\x00\x00\x00"), "export"},
		{padded.Bytes(), "limit of 4 KiB"},
		{testguest.Condition("tight").Bytes(), "limit of 100 bytes"},
		{trapping.Bytes(), "unreachable"},
		{testguest.Fixed("nonsense", "", ""), "describe"},
		{testguest.Condition("braid").Bytes(), "that of the built-in module"},
		{withSchema("1.0.0", `{"type":7}`), "config_schema"},
	} {
		_, err := r.Deploy(r.ctx, api.DeployRequest{Modules: moduleFiles(rule("0.1.0", true), test.module), Workflows: workflowFiles(approval)})
		refused(t, err, api.Invalid, "module.wasm", test.cause)
	}
	assert.Zero(t, r.tap.Count(storetest.OpPublish))
	assert.Empty(t, r.versions())
}

func TestAConfigSchemaCannotReadFiles(t *testing.T) {
	r := newRig(t, Options{})
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("schema.json", []byte(`{"type":"object"}`), 0o600))
	path, err := filepath.Abs("schema.json")
	require.NoError(t, err)
	for _, schema := range []string{
		fmt.Sprintf(`{"$ref":"file://%s"}`, path), fmt.Sprintf(`{"$schema":"file://%s"}`, path),
		fmt.Sprintf(`{"$id":"file://%s.root","$ref":"schema.json"}`, path),
	} {
		refused(t, r.tryAdding(withSchema("1.0.0", schema)), api.Invalid, "config_schema", "schema.json")
	}
	assert.True(t, r.add(withSchema("1.0.0", `{"$ref":"#/$defs/own","$defs":{"own":{"type":"object"}}}`)).Active)
}

func TestAConfigSchemaThatCouldTakeTooLongIsRefused(t *testing.T) {
	doubling := `"0":true`
	for i := range 15 {
		doubling += fmt.Sprintf(`,"%d":{"allOf":[{"$ref":"#/$defs/%[2]d"},{"$ref":"#/$defs/%[2]d"}]}`, i+1, i)
	}
	r := newRig(t, Options{})
	for schema, cause := range map[string]string{
		`{"$defs":{` + doubling + `}}`:                                "more values than the limit",
		`{"anyOf":[{"items":{"$ref":"#"}},{"items":{"$ref":"#"}}]}`:   "recursive",
		`{"$dynamicAnchor":"a","items":{"$dynamicRef":"#a"}}`:         "$dynamicRef",
		`{"$anchor":"a","items":{"$ref":"#a"}}`:                       "not a pointer",
		`{"items":{"$id":"other","items":{"$ref":"#/not"}},"not":{}}`: "$id only at its top",
		`{"$ref":"#/$defs/none"}`:                                     "leads nowhere",
		`{"multipleOf":1e-99999}`:                                     "out of range",
		`{"title":"` + strings.Repeat("x", 64<<10) + `"}`:             "the limit is 65536",
	} {
		refused(t, r.tryAdding(withSchema("1.0.0", schema)), api.Invalid, "config_schema", cause)
	}
	r.add(withSchema("1.0.0", `{"$id":"urn:rules","$defs":{"a/b c":{"allOf":[{"maximum":1e3}]}},"properties":{"$ref":{"$ref":"#/$defs/a~1b%20c/allOf/0"}}}`))
	refused(t, r.tryDeploying(gate("{type: rules.check, $ref: 1001}")), api.Invalid, "maximum")
}

func TestTheBuiltInSchemasAreWithinTheBounds(t *testing.T) {
	r := newRig(t, Options{})
	modules, err := r.Modules(r.ctx)
	require.NoError(t, err)
	var provides []string
	for i, p := range modules[0].Plugins {
		if p.ConfigSchema != "" {
			provides = append(provides, fmt.Sprintf(`{"kind":"condition","name":"p%d","config_schema":%s}`, i, p.ConfigSchema))
		}
	}
	require.NotEmpty(t, provides)
	require.NoError(t, r.tryAdding(testguest.Fixed(describe("1.0.0", `"provides":[`+strings.Join(provides, ",")+`]`), `{}`, `{}`)))
}
