package engine

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/internal/testguest"
)

// screening has a contract, and hiring keeps it.
const (
	screening = `
workflow: screening
callable_as: subprocess
inputs: {name: {type: string, required: true}}
outputs: {clear: {score: {type: number}}}
nodes:
  start: {type: start, next: pause}
  pause: {type: wait, next: rate}
  rate: {type: variables, config: {values: {score: 7}}, next: clear}
  clear: {type: end}
`
	hiring = `
workflow: hiring
inputs: {candidate: {type: string, default: Ana}}
nodes:
  start: {type: start, next: call}
  call: {type: subprocess, config: {process: screening, input: [candidate|name], output: [score]}, next: {to: done, outcome: clear}}
  done: {type: end}
`
)

// breaches are changes to screening that hiring does not fit, by what is said of them.
var breaches = map[string]*strings.Replacer{
	"requires the input surname":      strings.NewReplacer("{name:", "{surname:"),
	"is of type integer":              strings.NewReplacer("type: string", "type: integer"),
	"do not name score":               strings.NewReplacer("score", "rank"),
	`"flagged", and no flow takes it`: strings.NewReplacer("clear", "flagged"),
	"cannot be a child":               strings.NewReplacer("callable_as: subprocess", "callable_as: top_level"),
}

func TestAParentIsHeldToItsChildsContract(t *testing.T) {
	r := newRig(t, Options{})
	refused(t, r.tryDeploying(hiring), api.Invalid, `no workflow "screening"`)
	for cause, breach := range breaches {
		r.deploy(breach.Replace(screening))
		problems := refused(t, r.tryDeploying(hiring), api.Invalid, cause).Problems
		require.NotEmpty(t, problems)
		assert.Equal(t, 6, problems[0].Line, cause)
	}
	r.deploy(hiring, screening)
	id := r.start("hiring", nil).ID
	r.signal(r.childAt(id), "")
	assert.Equal(t, 7, number(t, r.show(id), "score"))
	refused(t, errorOf(r.Start(r.ctx, api.StartRequest{Workflow: "screening", Variables: api.Values{"name": "Ana"}})), api.Invalid, "subprocess")
}

func TestAChildIsHeldToItsParents(t *testing.T) {
	r := newRig(t, Options{}, screening, hiring)
	r.acrossReopen(func() {
		for cause, breach := range breaches {
			refused(t, r.tryDeploying(breach.Replace(screening)), api.Conflict, "hiring version 1, at call", cause)
		}
		refused(t, r.tryManaging(api.Retire, "screening", 1), api.Conflict, "hiring version 1, at call", "retired")
	})
	assert.Len(t, r.definitionOf("screening", 0).Versions, 1)
}

func TestAParentAndItsChildChangeTogetherOnceNoOldParentRuns(t *testing.T) {
	r := newRig(t, Options{}, screening, hiring)
	running := r.start("hiring", nil)
	renamed := []string{strings.ReplaceAll(hiring, "score", "rank"), strings.ReplaceAll(screening, "score", "rank")}
	refused(t, r.tryDeploying(renamed...), api.Conflict, "hiring version 1")
	r.signal(r.childAt(running.ID), "")
	assert.Equal(t, 2, r.deploy(renamed...).Version)
	refused(t, r.tryManaging(api.Retire, "screening", 2), api.Conflict, "hiring version 2", "rank")
	refused(t, r.tryManaging(api.Retire, "hiring", 2), api.Conflict, "hiring version 1", "score")
}

func TestAChildThatIsWrongIsReportedAlone(t *testing.T) {
	r := newRig(t, Options{})
	assert.Len(t, refused(t, r.tryDeploying(hiring, screening+"colour: red"), api.Invalid, "colour").Problems, 1)
}

func TestAPinnedParentKeepsItsVersion(t *testing.T) {
	pinned := func(version string) string {
		return strings.Replace(hiring, "process: screening", "process: screening, version: "+version, 1)
	}
	r := newRig(t, Options{}, screening, pinned("1"))
	r.deploy(breaches["do not name score"].Replace(screening))
	r.acrossReopen(func() {
		assert.Equal(t, 1, r.show(r.childAt(r.start("hiring", nil).ID)).Version)
		refused(t, r.tryManaging(api.Retire, "screening", 1), api.Conflict, "hiring version 1")
		refused(t, r.tryDeploying(pinned("2")), api.Invalid, "do not name score")
		refused(t, r.tryDeploying(pinned("3")), api.Invalid, "no version 3")
	})
}

func TestAnEmbeddedVersionIsRecordedAtDeploy(t *testing.T) {
	outer, inner := parentOf("outer", "inner, child_mode: embedded"), parentOf("inner", "approval, child_mode: embedded")
	r := newRig(t, Options{}, outer, inner, approval)
	assert.False(t, r.deploy(outer, inner).New)
	r.deploy(endingAs("approval", "waved"))
	r.manageOwn(api.Retire, "approval", 1)
	r.acrossReopen(func() {
		assert.Equal(t, 1, r.definitionOf("inner", 0).Nodes[0].Embeds)
		assert.Equal(t, "done", outcomeOf(r.signal(r.start("outer", nil).ID, "call/call/review")))
	})
	assert.Equal(t, 2, r.deploy(outer, inner).Version, "the same text embeds other versions")
	r.acrossReopen(func() { assert.Equal(t, "done", outcomeOf(r.start("outer", nil))) })
}

func TestAWorkflowCannotEmbedItself(t *testing.T) {
	embedding := func(name, child string) string { return parentOf(name, child+", child_mode: embedded") }
	r := newRig(t, Options{})
	refused(t, r.tryDeploying(embedding("a", "a")), api.Invalid, "embed itself")
	refused(t, r.tryDeploying(embedding("a", "b"), embedding("b", "c"), embedding("c", "a")), api.Invalid, "embed itself")
	r.deploy(embedding("a", "b"), embedding("b", "c"), endingAs("c", "one"))
	r.acrossReopen(func() {
		refused(t, r.tryDeploying(embedding("c", "a")), api.Invalid, "c → a → b → c")
		refused(t, r.tryDeploying(embedding("c", "c, version: 1")), api.Invalid, "embed itself")
	})
	r.deploy(parentOf("d", "e"), parentOf("e", "d")) // separate children are guarded as they run

	r.shareAll(embedding("f", "g"), endingAs("g", "one"))
	r.deploy(embedding("g", "f"))
	assert.Equal(t, "done", outcomeOf(r.start("g", nil)), "the shared g is another workflow")
}

func TestASharedParentCallsOnlySharedChildrenInItsTenant(t *testing.T) {
	r := newRig(t, Options{}, endingAs("approval", "own"))
	_, err := r.Deploy(r.ctx, api.DeployRequest{Workflows: workflowFiles(parentOf("hire", "approval")), Shared: true})
	refused(t, err, api.Invalid, "only shared ones")
	refused(t, r.as("other").tryDeploying(parentOf("lend", "approval")), api.Invalid, "no workflow")

	r.shareAll(approval, parentOf("hire", "approval"))
	for _, acting := range []*rig{r, r.as("other")} {
		id := acting.start("hire", nil).ID
		child := acting.childAt(id)
		assert.Equal(t, []string{child, id}, idsOf(acting.list(api.InstancesRequest{})))
		assert.Equal(t, "done", outcomeOf(acting.signal(child, "review")))
	}
}

func TestATenantsParentsHoldTheSharedChildAndWhatWouldHideIt(t *testing.T) {
	r := newRig(t, Options{})
	r.shareAll(screening)
	r.as("other").deploy(hiring)
	breaking := breaches["do not name score"].Replace(screening)
	refused(t, errorOf(r.Deploy(r.ctx, api.DeployRequest{Workflows: workflowFiles(breaking), Shared: true})), api.Conflict, "hiring version 1")
	refused(t, r.as("other").tryDeploying(breaking), api.Conflict, "hiring version 1")
	assert.NoError(t, r.tryDeploying(breaking))
}

func TestActivationReachesEmbeddedAndPinnedChildren(t *testing.T) {
	for _, config := range []string{"gate, child_mode: embedded", "gate, version: 1"} {
		r := gated(t, "rules.check")
		r.deploy(parentOf("inner", config), parentOf("outer", "inner, version: 1"))
		r.deploy(gate("true"), endingAs("inner", "alone"))
		r.acrossReopen(func() { refused(t, r.tryAdding(lacking("2.0.0")), api.Conflict, "gate version 1, at pause") })

		// Once nothing uses them, they bar no module, and cannot come back into use without their plugin.
		r.deploy(endingAs("outer", "alone"))
		r.add(lacking("2.0.0"))
		refused(t, r.tryManaging(api.Retire, "outer", 2), api.Conflict, "gate version 1, at pause")
		refused(t, r.tryDeploying(parentOf("later", "inner, version: 1")), api.Invalid, "gate version 1, at pause")
	}
}

func TestActivationReachesThePluginsOfTimers(t *testing.T) {
	for kind, node := range map[string]string{
		"deadline":       "{type: wait, timers: [{deadline: rules.check}]}",
		"timeout_action": "{type: wait, timers: [{after: P1D, action: rules.check}]}",
	} {
		r := newRig(t, Options{})
		r.add(testguest.Fixed(describe("1.0.0", `"provides":[{"kind":"`+kind+`","name":"check"}]`), `{}`, `{}`))
		r.deploy("workflow: timed\nnodes:\n  start: {type: start, next: pause}\n  pause: " + node)
		r.acrossReopen(func() {
			refused(t, r.tryAdding(lacking("2.0.0")), api.Conflict, "timed version 1, at pause", "rules.check")
		})
	}
}
