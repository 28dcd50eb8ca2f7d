package engine

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/api"
)

func TestATenantSeesNothingOfAnother(t *testing.T) {
	r := newRig(t, Options{}, approval, needy)
	r.add(rule("1.0.0", true))
	waiting, halted := r.start("approval", nil), r.start("needy", nil)
	for range 2 { // in memory, and then from the store
		other := r.as("other")
		for _, err := range []error{
			errorOf(r.Instance(other.ctx, waiting.ID)),
			errorOf(r.Signal(other.ctx, api.SignalRequest{Token: waiting.Waiting[0].Token})),
			errorOf(r.Cancel(other.ctx, api.CancelRequest{Instance: waiting.ID})),
			errorOf(r.Resolve(other.ctx, api.ResolveRequest{Incident: halted.Incidents[0].ID, Action: api.Skip})),
			errorOf(r.History(other.ctx, api.HistoryRequest{Instance: waiting.ID})),
			errorOf(r.Incidents(other.ctx, api.IncidentsRequest{Instance: halted.ID})),
		} {
			assert.Regexp(t, `^there is no instance [0-9a-f-]{36}$`, refused(t, err, api.NotFound).Message)
		}
		assert.NotContains(t, refused(t, errorOf(r.Start(other.ctx, api.StartRequest{Workflow: "approval"})), api.NotFound).Message, "needy")
		refused(t, errorOf(r.Definition(other.ctx, "approval", 1)), api.NotFound)
		refused(t, errorOf(r.Deploy(other.ctx, api.DeployRequest{Workflows: workflowFiles(gate("{type: rules.check}"))})), api.Invalid)
		assert.Empty(t, other.list(api.InstancesRequest{}))
		assert.Empty(t, other.openIncidents())
		assert.Empty(t, other.versions())
		r.reopen()
	}
	assert.Equal(t, waiting, r.show(waiting.ID))
	assert.Equal(t, halted, r.show(halted.ID))
}

func TestATenantsOwnWorkflowHidesASharedOne(t *testing.T) {
	r := newRig(t, Options{})
	r.publish(api.DeployRequest{Workflows: workflowFiles(approval), Shared: true})
	before := r.as("acme").start("approval", nil)
	r.as("acme").deploy(approvalTwo)
	r.reopen()
	for tenant, want := range map[string]string{"acme": "settled", "other": "done"} {
		acting := r.as(tenant)
		assert.Equal(t, want, outcomeOf(acting.signal(acting.start("approval", nil).ID, "")))
		list, err := r.Workflows(acting.ctx)
		require.NoError(t, err)
		require.Len(t, list, 1)
		assert.Equal(t, tenant == "other", list[0].Shared)
	}
	assert.Equal(t, "done", outcomeOf(r.as("acme").signal(before.ID, "")))
}

func TestASharedWorkflowUsesSharedModulesOnly(t *testing.T) {
	r := newRig(t, Options{})
	r.publish(api.DeployRequest{Modules: moduleFiles(rule("1.0.0", true)), Workflows: workflowFiles(gate("rules.check")), Shared: true})
	acme, other := r.as("acme"), r.as("other")
	acme.add(rule("2.0.0", false))
	assert.Equal(t, "yes", acme.pass())
	acme.deploy(gate("rules.check"))
	other.deploy(gate("rules.check"))
	assert.Equal(t, []string{"no", "yes"}, []string{acme.pass(), other.pass()})
}

func TestASharedModuleMustSuitEveryTenant(t *testing.T) {
	r := newRig(t, Options{})
	r.publish(api.DeployRequest{Modules: moduleFiles(rule("1.0.0", true)), Shared: true})
	r.as("acme").deploy(gate("rules.check"))
	refused(t, errorOf(r.Deploy(r.ctx, api.DeployRequest{Modules: moduleFiles(lacking("2.0.0")), Shared: true})), api.Conflict, "gate")
	r.add(lacking("2.0.0"))
	assert.Equal(t, "yes", r.as("acme").pass())
}
