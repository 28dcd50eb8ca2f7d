package engine

import (
	"fmt"

	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/api"
)

// parentOf is a workflow whose node call is a subprocess with a config, which begins with the child's name.
func parentOf(name, config string) string {
	return fmt.Sprintf(`
workflow: %s
nodes:
  start: {type: start, next: call}
  call: {type: subprocess, config: {process: %s}, next: done}
  done: {type: end}
`, name, config)
}

// endingAs is a workflow that ends at once with an outcome.
func endingAs(name, outcome string) string {
	return fmt.Sprintf("workflow: %s\nnodes:\n  start: {type: start, next: %[2]s}\n  %[2]s: {type: end}\n", name, outcome)
}

// childAt returns the id of the child that an instance's first parked token waits for.
func (r *rig) childAt(id string) string {
	r.t.Helper()
	waiting := r.show(id).Waiting
	require.NotEmpty(r.t, waiting)
	require.Equal(r.t, "child", waiting[0].For)
	return waiting[0].Name
}

func (r *rig) tryDeploying(sources ...string) error {
	return errorOf(r.Deploy(r.ctx, api.DeployRequest{Workflows: workflowFiles(sources...)}))
}

func (r *rig) tryStarting(workflow string) error {
	return errorOf(r.Start(r.ctx, api.StartRequest{Workflow: workflow}))
}

func (r *rig) shareAll(sources ...string) {
	r.t.Helper()
	r.publish(api.DeployRequest{Workflows: workflowFiles(sources...), Shared: true})
}

// tryManaging changes a workflow of the tenant's own, or one of its versions.
func (r *rig) tryManaging(change api.Management, workflow string, version int) error {
	return errorOf(r.Manage(r.ctx, api.ManageRequest{Workflow: workflow, Change: change, Version: version}))
}

func (r *rig) manageOwn(change api.Management, workflow string, version int) {
	r.t.Helper()
	require.NoError(r.t, r.tryManaging(change, workflow, version))
}

func (r *rig) definitionOf(workflow string, version int) *api.Definition {
	r.t.Helper()
	definition, err := r.Definition(r.ctx, workflow, version)
	require.NoError(r.t, err)
	return definition
}

func (r *rig) deleteInstance(id string) int {
	r.t.Helper()
	count, err := r.Delete(r.ctx, id)
	require.NoError(r.t, err)
	return count
}

// acrossReopen runs a check that changes no workflow, on the engine as it is and on the next.
func (r *rig) acrossReopen(check func()) {
	r.t.Helper()
	check()
	r.reopen()
	check()
}
