package engine

import (
	"fmt"

	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/internal/testguest"
	"github.com/braid-engine/braid/internal/testguest/wasm"
)

// describe is the description of a version of the module rules, with the members that say what it provides.
func describe(version, members string) string {
	return fmt.Sprintf(`{"abi":1,"name":"rules","version":%q,%s}`, version, members)
}

const providesCheck = `"provides":[{"kind":"condition","name":"check"}]`

// rule is a version of rules whose condition check always gives one answer.
func rule(version string, live bool) []byte {
	return testguest.Fixed(describe(version, providesCheck), `{}`, fmt.Sprintf(`{"live":%t}`, live))
}

// lacking is a version of rules that has no check.
func lacking(version string) []byte {
	return testguest.Fixed(describe(version, `"provides":[{"kind":"condition","name":"other"}]`), `{}`, `{"live":true}`)
}

// stateful is a version of rules whose plugin hold gives one answer while it has no state, and another once it has.
func stateful(version, kind, without, with string) []byte {
	const unsetRequestBytes, sizeParameter = 4, 1
	address := uint32(testguest.CallAddress)
	return testguest.Guest{
		Describe:  describe(version, fmt.Sprintf(`"provides":[{"kind":%q,"name":"hold"}]`, kind)),
		Configure: `{"reads":["call.state"]}`,
		Call:      without + with,
		OnCall: wasm.Do(
			wasm.Get(sizeParameter), wasm.Const(unsetRequestBytes), wasm.Ne,
			wasm.If(testguest.Answer(address+uint32(len(without)), uint32(len(with)))),
			testguest.Answer(address, uint32(len(without))),
		),
	}.Bytes()
}

// gate is a workflow that waits, and then ends with yes if a condition holds, and otherwise with no.
func gate(when string) string {
	return fmt.Sprintf(`
workflow: gate
nodes:
  start: {type: start, next: pause}
  pause: {type: wait, next: [{to: held, when: %s}, {to: other, else: true}]}
  held: {type: end, config: {outcome: "yes"}}
  other: {type: end, config: {outcome: "no"}}
`, when)
}

// pass runs a gate to its end, and returns its outcome.
func (r *rig) pass() string {
	r.t.Helper()
	return outcomeOf(r.signal(r.start("gate", nil).ID, ""))
}

func moduleFiles(modules ...[]byte) []api.File { return files("module.wasm", modules...) }

// add stores and activates a module.
func (r *rig) add(module []byte) api.Module {
	r.t.Helper()
	return r.publish(api.DeployRequest{Modules: moduleFiles(module)}).Modules[0]
}

func (r *rig) tryAdding(module []byte) error {
	return errorOf(r.Deploy(r.ctx, api.DeployRequest{Modules: moduleFiles(module)}))
}

// versions says of each module that was added whether it is active, by version.
func (r *rig) versions() map[string]bool {
	r.t.Helper()
	modules, err := r.Modules(r.ctx)
	require.NoError(r.t, err)
	require.True(r.t, modules[0].BuiltIn)
	versions := map[string]bool{}
	for _, m := range modules[1:] {
		versions[m.Version] = m.Active
	}
	return versions
}
