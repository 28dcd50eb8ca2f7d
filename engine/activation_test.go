package engine

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/internal/testguest"
	"github.com/braid-engine/braid/internal/testguest/wasm"
)

func TestActivationIsRefusedWhole(t *testing.T) {
	trapping := testguest.Guest{Describe: describe("2.0.0", providesCheck), OnConfigure: wasm.Unreachable}
	for _, when := range []string{
		"rules.check",
		"{type: rules.check}",
		"{type: all, conditions: [true, {type: any, conditions: [rules.check]}]}",
	} {
		r := gated(t, when)
		for cause, module := range map[string][]byte{
			`unknown condition "rules.check"`: lacking("2.0.0"),
			"over is needed":                  testguest.Fixed(describe("2.0.0", providesCheck), `{"error":"over is needed"}`, ""),
			"missing property 'over'":         withSchema("2.0.0", `{"required":["over"]}`),
			"unreachable":                     trapping.Bytes(),
		} {
			_, err := r.Deploy(r.ctx, api.DeployRequest{
				Modules: moduleFiles(testguest.Condition("harmless").Bytes(), module), Workflows: workflowFiles(approval),
			})
			refused(t, err, api.Conflict, "gate version 1, at pause", cause)
		}
		for range 2 {
			assert.Equal(t, map[string]bool{"1.0.0": true}, r.versions())
			assert.Equal(t, "yes", r.pass())
			refused(t, errorOf(r.Definition(r.ctx, "approval", 0)), api.NotFound)
			r.reopen()
		}
	}
}

func TestAnOldVersionBarsActivationWhileItRuns(t *testing.T) {
	r := gated(t, "rules.check")
	running := r.start("gate", nil)
	r.deploy(gate("true"))
	refused(t, r.tryAdding(lacking("2.0.0")), api.Conflict, "gate version 1")
	r.signal(running.ID, "")
	assert.True(t, r.add(lacking("2.0.0")).Active)
}

func TestAModuleAndItsWorkflowsCanChangeTogether(t *testing.T) {
	r := gated(t, "rules.check")
	r.publish(api.DeployRequest{Modules: moduleFiles(lacking("2.0.0")), Workflows: workflowFiles(gate("{type: not, condition: rules.other}"))})
	assert.Equal(t, "no", r.pass())
}

func TestAWorkflowThatIsBrokenAlreadyBarsNoOtherModule(t *testing.T) {
	r := gated(t, "rules.check")
	r.options.Limits.Modules = map[string]abi.Limits{"rules": {ModuleBytes: 10}}
	r.reopen()
	assert.Equal(t, "running", r.pass())
	assert.True(t, r.add(testguest.Condition("harmless").Bytes()).Active)
}

func TestActivationReportsChangedReadsAndOutcomes(t *testing.T) {
	version := func(version, setup string) []byte {
		return testguest.Fixed(describe(version, `"provides":[{"kind":"task","name":"score"}]`), setup, `{"do":"advance"}`)
	}
	r := newRig(t, Options{})
	assert.Empty(t, r.add(version("1.0.0", `{"reads":["amount","city"],"outcomes":["low","high"]}`)).Changes)
	r.deploy(wide(1, "type: rules.score"))
	const second = `{"reads":["amount","customer.age"],"optional":["customer.age"],"outcomes":["low","unsure"]}`
	assert.Equal(t, []string{
		"wide version 1, at work: rules.score@2.0.0 now reads customer.age (optional)",
		"wide version 1, at work: rules.score@2.0.0 no longer reads city",
		"wide version 1, at work: rules.score@2.0.0 now gives the outcome unsure",
		"wide version 1, at work: rules.score@2.0.0 no longer gives the outcome high",
	}, r.add(version("2.0.0", second)).Changes)
	assert.Empty(t, r.add(version("3.0.0", second)).Changes)
}

func TestANewReadNeverFailsOpenOnAnOldInstance(t *testing.T) {
	r := gated(t, "{type: any, conditions: [rules.check]}")
	id := r.start("gate", nil).ID
	added := r.add(testguest.Fixed(describe("2.0.0", providesCheck), `{"reads":["city"]}`, `{"live":true}`))
	assert.Equal(t, []string{"gate version 1, at pause: rules.check@2.0.0 now reads city"}, added.Changes)
	if incidents := r.signal(id, "").Incidents; assert.Len(t, incidents, 1) {
		assert.Contains(t, incidents[0].Message, "city is not set")
	}
}

func TestAConfigIsCheckedAgainstItsSchemaAtDeploy(t *testing.T) {
	r := newRig(t, Options{})
	r.add(withSchema("1.0.0", `{"properties":{"over":{"anyOf":[{"type":"number"},{"type":"null"}]}},"additionalProperties":false}`))
	for config, want := range map[string][]string{
		"ovre: 1":    {`unknown key "ovre"`, "over"},
		"over: high": {"over: got string, want number, or got string, want null"},
	} {
		_, err := r.Deploy(r.ctx, api.DeployRequest{Workflows: workflowFiles(gate("{type: rules.check, " + config + "}"))})
		refused(t, err, api.Invalid, append(want, "workflow.yaml:5:")...)
	}
}

func TestConditionsCannotNestWithoutEnd(t *testing.T) {
	r := newRig(t, Options{})
	r.add(testguest.Fixed(describe("1.0.0", providesCheck), `{"conditions":[{"type":"rules.check"}]}`, `{"live":true}`))
	refused(t, errorOf(r.Deploy(r.ctx, api.DeployRequest{Workflows: workflowFiles(gate("rules.check"))})), api.Invalid, "limit of 16")
}
