package engine

import (
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/store"
	"github.com/braid-engine/braid/host"
	"github.com/braid-engine/braid/internal/testguest"
)

// gated returns a rig with version 1.0.0 of rules, which says yes, and a gate on a condition.
func gated(t *testing.T, when string) *rig {
	t.Helper()
	r := newRig(t, Options{})
	r.publish(api.DeployRequest{Modules: moduleFiles(rule("1.0.0", true)), Workflows: workflowFiles(gate(when))})
	return r
}

func TestActivationTakesEffectAtTheNextStep(t *testing.T) {
	for _, when := range []string{"rules.check", "{type: rules.check}", "{type: all, conditions: [true, rules.check]}"} {
		r := gated(t, when)
		assert.Equal(t, "yes", r.pass(), when)
		running, restarted := r.start("gate", nil), r.start("gate", nil)
		r.add(rule("2.0.0", false))
		assert.Equal(t, "no", outcomeOf(r.signal(running.ID, "")), when)
		r.reopen()
		assert.Equal(t, "no", outcomeOf(r.signal(restarted.ID, "")), when)
		assert.Equal(t, map[string]bool{"1.0.0": false, "2.0.0": true}, r.versions())
	}
}

func TestActivationReachesAnInstanceInTheMiddleOfARun(t *testing.T) {
	r := newRig(t, Options{slice: sliceTime, Limits: Limits{Steps: 1 << 60}})
	r.add(rule("1.0.0", true))
	r.deploy(strings.Replace(spinner, "n < until", "rules.check", 1))
	_, answer, release := r.holdRun(r.ctx, endless)
	release()
	r.add(rule("2.0.0", false))
	got := <-answer
	require.NoError(t, got.err)
	assert.Equal(t, "done", outcomeOf(got.value))
}

func TestAModuleIsRunFromTheStore(t *testing.T) {
	r := gated(t, "rules.check")
	// Written behind the engine's back, this version is in no host and no cache.
	module := rule("2.0.0-"+uuid.NewString(), false)
	stored, err := r.store.Catalog(r.ctx)
	require.NoError(t, err)
	row := stored.Modules[0]
	row.Version, row.Digest, row.Bytes = "2.0.0", host.Digest(module), module
	row.Description = []byte(describe(row.Version, providesCheck))
	require.NoError(t, r.store.Publish(r.ctx, &store.CatalogChange{Revision: stored.Revision, Modules: []store.Module{row}}))
	r.reopen()
	assert.Equal(t, "no", r.pass())
}

func TestAModuleIsNotReadFromTheStoreOfAnEngineThatHasClosed(t *testing.T) {
	module := rule("2.0.0-"+uuid.NewString(), false)
	// Each engine knows the module from its store, and none has loaded it.
	stored := func() *rig {
		r := gated(t, "rules.check")
		require.NoError(t, r.store.Publish(r.ctx, &store.CatalogChange{Revision: 1, Modules: []store.Module{{
			Owner: api.DefaultTenant, Name: "rules", Version: "2.0.0", Digest: host.Digest(module), Active: true,
			Description: []byte(describe("2.0.0", providesCheck)), Bytes: module,
		}}}))
		r.reopen()
		return r
	}
	first, second, third := stored(), stored(), stored()
	require.NoError(t, first.Close())
	require.NoError(t, third.Close())
	assert.Equal(t, "no", second.pass())
}

func TestAnInactiveVersionIsUsedOnlyByItsPinnedName(t *testing.T) {
	r := gated(t, "rules.check")
	added := r.publish(api.DeployRequest{Modules: moduleFiles(rule("2.0.0", false), rule("1.0.0", true)), Inactive: true}).Modules
	assert.Equal(t, []bool{false, true}, []bool{added[0].Active, added[1].Active})
	r.reopen()
	assert.Equal(t, map[string]bool{"1.0.0": true, "2.0.0": false}, r.versions())
	assert.Equal(t, "yes", r.pass())

	r.deploy(gate("rules.check@2.0.0"))
	assert.Equal(t, "no", r.pass())
	r.add(lacking("3.0.0"))
	assert.Equal(t, "no", r.pass())
	_, err := r.Deploy(r.ctx, api.DeployRequest{Workflows: workflowFiles(gate("{type: rules.check@9.0.0}"))})
	refused(t, err, api.Invalid, "rules.check@9.0.0")
}

func TestANameAndVersionNeverChangeTheirBytes(t *testing.T) {
	r := gated(t, "rules.check")
	r.reopen()
	refused(t, r.tryAdding(rule("1.0.0", false)), api.Invalid, "rules 1.0.0", "other bytes")
	_, err := r.Deploy(r.ctx, api.DeployRequest{Modules: moduleFiles(rule("2.0.0", true), rule("2.0.0", false))})
	refused(t, err, api.Invalid, "rules 2.0.0", "other bytes")
	assert.Equal(t, "yes", r.pass())
}

func TestAddingAnOldVersionAgainRollsBack(t *testing.T) {
	r := newRig(t, Options{})
	first := r.add(rule("1.0.0", true))
	assert.Equal(t, host.Digest(rule("1.0.0", true)), first.Digest)
	assert.Equal(t, []api.Plugin{{Kind: "condition", Name: "rules.check"}}, first.Plugins)
	r.deploy(gate("rules.check"))
	r.add(rule("2.0.0", false))
	assert.Equal(t, first, r.add(rule("1.0.0", true)))
	assert.Equal(t, "yes", r.pass())
	r.reopen()
	assert.Equal(t, map[string]bool{"1.0.0": true, "2.0.0": false}, r.versions())
}

func TestOfVersionsAddedTogetherTheLastIsActive(t *testing.T) {
	r := newRig(t, Options{})
	added := r.publish(api.DeployRequest{Modules: moduleFiles(rule("2.0.0", true), rule("1.0.0", true))}).Modules
	assert.Equal(t, []bool{false, true}, []bool{added[0].Active, added[1].Active})
	r.reopen()
	assert.Equal(t, map[string]bool{"1.0.0": true, "2.0.0": false}, r.versions())
}

func TestStateIsFinishedByTheVersionThatHoldsIt(t *testing.T) {
	for _, test := range []struct{ kind, without, verdict, nodes string }{
		{"task", `{"do":"park","state":1}`, "advance", `
  start: {type: start, next: b}
  b: {type: rules.hold, next: [{to: one, outcome: one}, {to: two, outcome: two}]}`},
		{"join", `{"do":"wait","state":1}`, "fire", `
  start: {type: start, next: [a, b]}
  a: {next: gather}
  b: {type: wait, next: gather}
  gather: {join: rules.hold, next: [{to: one, outcome: one}, {to: two, outcome: two}]}`},
	} {
		t.Run(test.kind, func(t *testing.T) {
			r := newRig(t, Options{})
			r.add(stateful("1.0.0", test.kind, test.without, `{"do":"`+test.verdict+`","outcome":"one"}`))
			r.deploy("workflow: held\nnodes:\n  one: {type: end}\n  two: {type: end}" + test.nodes)
			inMemory, replayed := r.start("held", nil), r.start("held", nil)
			snapshotted := r.start("held", api.Values{"ballast": strings.Repeat("x", shortHistory)})
			r.add(stateful("2.0.0", test.kind, test.without, `{"do":"`+test.verdict+`","outcome":"two"}`))
			later := r.start("held", nil)

			assert.Equal(t, "one", outcomeOf(r.signal(inMemory.ID, "b")))
			r.reopen()
			assert.Equal(t, "one", outcomeOf(r.signal(replayed.ID, "b")))
			assert.Equal(t, "one", outcomeOf(r.signal(snapshotted.ID, "b")))
			assert.Equal(t, "two", outcomeOf(r.signal(later.ID, "b")))
		})
	}
}

func TestADottedNameIsAnExpressionUnlessItNamedAPluginAtDeploy(t *testing.T) {
	r := newRig(t, Options{}, gate("rules.check"))
	r.add(rule("1.0.0", false))
	r.reopen()
	instance := r.start("gate", api.Values{"rules": map[string]bool{"check": true}})
	assert.Equal(t, "yes", outcomeOf(r.signal(instance.ID, "")))
	assert.True(t, r.deploy(gate("rules.check")).New, "the same text now means something else")
	assert.Equal(t, "no", r.pass())
}

func TestAModulesGatewayIsFixedAtDeploy(t *testing.T) {
	gateway := func(version, split string) []byte {
		return testguest.Fixed(describe(version, `"provides":[{"kind":"split","name":"second"}],
			"gateways":[{"name":"pick","join":{"type":"immediate"},"split":{"type":"`+split+`"}}]`), `{}`, `{"take":[1]}`)
	}
	const picking = `
workflow: picking
nodes:
  start: {type: start, next: pick}
  pick: {type: rules.pick, next: [one, two]}
  one: {type: end}
  two: {type: end}
`
	r := newRig(t, Options{})
	assert.Contains(t, r.add(gateway("1.0.0", "second")).Plugins, api.Plugin{Kind: "gateway", Name: "rules.pick"})
	r.deploy(picking)
	r.add(gateway("2.0.0", "first"))
	assert.Equal(t, "two", outcomeOf(r.start("picking", nil)))
	r.deploy(picking)
	assert.Equal(t, "one", outcomeOf(r.start("picking", nil)))
}

func TestHistoryNamesTheVersionThatDecided(t *testing.T) {
	r := gated(t, "{type: not, condition: rules.check}")
	first := r.signal(r.start("gate", nil).ID, "")
	r.add(rule("2.0.0", false))
	second := r.signal(r.start("gate", nil).ID, "")
	for id, want := range map[string]api.Event{
		first.ID:  {Plugin: "rules.check@1.0.0", Answer: `{"live":true}`},
		second.ID: {Plugin: "rules.check@2.0.0", Answer: `{"live":false}`},
	} {
		want.Kind, want.Token, want.Node, want.PluginKind, want.Branch, want.Nested = "decided", id+".t2", "pause", "condition", "held", true
		assert.Contains(t, r.events(id, "decided"), want)
	}
}
