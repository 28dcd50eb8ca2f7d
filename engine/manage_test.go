package engine

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/api"
)

func (r *rig) saveDraft(source string) api.Workflow {
	r.t.Helper()
	return r.publish(api.DeployRequest{Workflows: workflowFiles(source), Draft: true}).Workflows[0]
}

func TestADraftRunsOnlyOnceItIsPublished(t *testing.T) {
	r := newRig(t, Options{})
	assert.Equal(t, api.Workflow{Name: "check", HasDraft: true}, r.saveDraft(endingAs("check", "one")))
	r.acrossReopen(func() {
		refused(t, r.tryStarting("check"), api.NotFound, "only a draft")
		refused(t, r.tryDeploying(parentOf("hire", "check")), api.Invalid, "only a draft")
	})
	r.manageOwn(api.Publish, "check", 0)
	r.saveDraft(endingAs("check", "two"))
	r.acrossReopen(func() {
		assert.Equal(t, "one", outcomeOf(r.start("check", nil)))
		assert.Contains(t, r.definitionOf("check", 0).Draft, "two")
	})
	r.deploy(endingAs("check", "two"))
	r.acrossReopen(func() {
		assert.False(t, r.definitionOf("check", 0).HasDraft, "deploying a draft's text publishes it")
		refused(t, r.tryManaging(api.Publish, "check", 0), api.Conflict, "no draft")
	})
}

func TestADraftThatIsWrongIsKeptUntilItIsDiscarded(t *testing.T) {
	r := newRig(t, Options{}, endingAs("check", "one"))
	r.saveDraft("workflow: check\nnodes: {start: {type: start, next: nowhere}}")
	r.acrossReopen(func() {
		refused(t, r.tryManaging(api.Publish, "check", 0), api.Invalid, "the draft of check", "nowhere")
	})
	r.manageOwn(api.Discard, "check", 0)
	r.acrossReopen(func() {
		definition := r.definitionOf("check", 0)
		assert.Empty(t, definition.Draft)
		assert.Len(t, definition.Versions, 1)
	})
	refused(t, errorOf(r.Deploy(r.ctx, api.DeployRequest{Workflows: workflowFiles("nodes: {}"), Draft: true})), api.Invalid, "workflow")
}

func TestADraftHidesNoSharedWorkflow(t *testing.T) {
	r := newRig(t, Options{})
	r.shareAll(endingAs("check", "shared"))
	refused(t, r.tryManaging(api.Disable, "check", 0), api.Conflict, "shared by all tenants")
	r.saveDraft(endingAs("check", "own"))
	assert.Equal(t, "shared", outcomeOf(r.start("check", nil)))
	r.manageOwn(api.Publish, "check", 0)
	assert.Equal(t, "own", outcomeOf(r.start("check", nil)))
}

func TestADisabledDraftIsPublishedDisabledAndDiscardedWhole(t *testing.T) {
	r := newRig(t, Options{})
	for name, change := range map[string]api.Management{"published": api.Publish, "discarded": api.Discard} {
		r.saveDraft(endingAs(name, "one"))
		r.manageOwn(api.Disable, name, 0)
		r.manageOwn(change, name, 0)
	}
	r.deploy(endingAs("discarded", "two"))
	r.acrossReopen(func() {
		refused(t, r.tryStarting("published"), api.Conflict, "disabled")
		assert.Equal(t, "two", outcomeOf(r.start("discarded", nil)))
	})
}

func TestRetiringMovesTheLatestBack(t *testing.T) {
	r := newRig(t, Options{}, endingAs("approval", "one"))
	r.deploy(approval)
	running := r.start("approval", nil)
	r.manageOwn(api.Retire, "approval", 2)
	r.acrossReopen(func() {
		assert.Equal(t, "one", outcomeOf(r.start("approval", nil)))
		assert.True(t, r.definitionOf("approval", 2).Retired)
		assert.Contains(t, r.definitionOf("approval", 2).Source, "review")
	})
	r.manageOwn(api.Retire, "approval", 1)
	r.acrossReopen(func() { refused(t, r.tryStarting("approval"), api.Conflict, "every version") })
	assert.Equal(t, "done", outcomeOf(r.signal(running.ID, "")))
	r.manageOwn(api.Restore, "approval", 1)
	r.acrossReopen(func() { assert.Equal(t, 1, r.start("approval", nil).Version) })
	assert.Equal(t, 3, r.deploy(approval).Version, "a retired version's content is a new version")
}

func TestAChangeThatMakesNoSenseIsRefused(t *testing.T) {
	r := newRig(t, Options{}, approval)
	refused(t, r.tryManaging(api.Retire, "approval", 0), api.Invalid, "take a version")
	refused(t, r.tryManaging(api.Disable, "approval", 1), api.Invalid, "take a version")
	refused(t, r.tryManaging(api.Retire, "approval", 2), api.NotFound, "no version 2")
	refused(t, r.tryManaging(api.Restore, "approval", -1), api.NotFound, "no version -1")
	refused(t, r.tryManaging("pause", "approval", 0), api.Invalid, "pause")
	refused(t, r.tryManaging(api.Disable, "approval2", 0), api.NotFound, `"approval"`)
	refused(t, r.as("other").tryManaging(api.Remove, "approval", 0), api.NotFound)
}

func TestADisabledWorkflowRunsOnlyWhereItIsEmbeddedOrHasBegun(t *testing.T) {
	r := newRig(t, Options{}, approval, parentOf("launches", "approval"), parentOf("embeds", "approval, child_mode: embedded"))
	running := r.start("approval", nil)
	r.manageOwn(api.Disable, "approval", 0)
	r.deploy(approval + "description: second")
	var halted *api.Instance
	r.acrossReopen(func() {
		refused(t, r.tryStarting("approval"), api.Conflict, "disabled")
		assert.Equal(t, "done", outcomeOf(r.signal(r.start("embeds", nil).ID, "call/review")))
		halted = r.start("launches", nil)
		require.Len(t, halted.Incidents, 1)
		assert.Equal(t, "launch_refused", halted.Incidents[0].Kind)
	})
	assert.Equal(t, "done", outcomeOf(r.signal(running.ID, "")))
	r.manageOwn(api.Enable, "approval", 0)
	r.acrossReopen(func() { assert.NoError(t, r.tryStarting("approval")) })
	r.resolve(api.ResolveRequest{Incident: halted.Incidents[0].ID, Action: api.Retry})
	assert.Equal(t, 2, r.show(r.childAt(halted.ID)).Version)
}

func TestDeletingIsRefusedWithWhatIsInTheWay(t *testing.T) {
	r := newRig(t, Options{}, endingAs("check", "one"), parentOf("hire", "check"), parentOf("lend", "check, version: 1"))
	hired := r.start("hire", nil)
	r.acrossReopen(func() {
		refused(t, r.tryManaging(api.Remove, "check", 0), api.Conflict, "hire version 1, at call", "lend version 1, at call")
	})
	r.deploy(endingAs("hire", "alone"))
	r.manageOwn(api.Remove, "lend", 0)
	assert.NotContains(t, refused(t, r.tryManaging(api.Remove, "check", 0), api.Conflict, "hire version 1").Message, "lend")
	r.deleteInstance(hired.ID)
	alone := r.start("check", nil)
	refused(t, r.tryManaging(api.Remove, "check", 0), api.Conflict, "it has instances")
	r.deleteInstance(alone.ID)
	r.manageOwn(api.Remove, "check", 0)
	r.acrossReopen(func() {
		refused(t, r.tryStarting("check"), api.NotFound)
		refused(t, r.tryManaging(api.Retire, "hire", 2), api.Conflict, "cannot run", "hire version 1, at call")
	})
}

func TestAWorkflowThatCallsOnlyItselfCanBeDeleted(t *testing.T) {
	r := newRig(t, Options{}, parentOf("nest", "nest, allow_recursion: true"))
	assert.NoError(t, r.tryManaging(api.Remove, "nest", 0))
}

func TestAnyVersionThatEmbedsAWorkflowKeepsIt(t *testing.T) {
	r := newRig(t, Options{})
	r.shareAll(endingAs("check", "shared"))
	r.deploy(parentOf("hire", "check, child_mode: embedded"))
	r.deploy(endingAs("hire", "alone"), endingAs("check", "own"))
	_, err := r.Manage(r.ctx, api.ManageRequest{Workflow: "check", Change: api.Remove, Shared: true})
	refused(t, err, api.Conflict, "hire version 1, at call, which embeds it")
	r.manageOwn(api.Remove, "check", 0)
	r.reopen()
	r.manageOwn(api.Retire, "hire", 2)
	assert.Equal(t, "done", outcomeOf(r.start("hire", nil)))
}

func TestAWorkflowThatIsDeployedAgainAfterADeleteStartsAfresh(t *testing.T) {
	hire := parentOf("hire", "approval, child_mode: embedded")
	r := newRig(t, Options{}, endingAs("approval", "one"), hire)
	r.deleteInstance(r.start("hire", nil).ID)
	r.saveDraft(endingAs("approval", "two"))
	r.manageOwn(api.Disable, "approval", 0)
	r.manageOwn(api.Remove, "hire", 0)
	r.manageOwn(api.Remove, "approval", 0)
	assert.Equal(t, 1, r.deploy(approval, hire).Version)
	r.acrossReopen(func() {
		assert.False(t, r.definitionOf("approval", 0).HasDraft)
		assert.Len(t, r.start("approval", nil).Waiting, 1)
		assert.Len(t, r.start("hire", nil).Waiting, 1, "the same parent now embeds another child")
	})
}
