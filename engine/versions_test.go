package engine

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/store"
	"github.com/braid-engine/braid/engine/store/storetest"
)

var approvalTwo = strings.ReplaceAll(approval, "done", "settled")

func TestTheSameContentMakesNoVersion(t *testing.T) {
	r := newRig(t, Options{})
	first := r.deploy(approval)
	require.True(t, first.New)
	first.New = false
	for name, source := range map[string]string{
		"the same text": approval,
		"a comment":     "# Reviewed.\n" + approval,
		"a layout":      approval + "layout: {start: {x: 10, y: 20}}\n",
		"reordered keys, in JSON": `{"nodes": {"done": {"type": "end"},
			"review": {"next": "done", "config": {"payload_variable": "answer"}, "type": "wait"},
			"start": {"next": "review", "type": "start"}}, "workflow": "approval"}`,
	} {
		r.reopen()
		assert.Equal(t, first, r.deploy(source), name)
		definition, err := r.Definition(r.ctx, "approval", 0)
		require.NoError(t, err)
		assert.Equal(t, strings.TrimSpace(source), strings.TrimSpace(definition.Source), name)
	}
}

func TestReorderedConfigMakesNoVersion(t *testing.T) {
	r := newRig(t, Options{}, wide(2, "type: variables, config: {set: {a: 1, b: 2}, values: {c: 3}}"))
	assert.False(t, r.deploy(wide(2, "config: {values: {c: 3}, set: {b: 2, a: 1}}, type: variables")).New)
}

func TestInstancesStayOnTheirVersion(t *testing.T) {
	r := newRig(t, Options{}, approval)
	old := r.start("approval", nil)
	assert.Equal(t, 2, r.deploy(approvalTwo).Version)
	recent := r.start("approval", nil)
	assert.Equal(t, 3, r.deploy(approval).Version, "going back is a change too")
	r.reopen()
	old, recent = r.signal(old.ID, ""), r.signal(recent.ID, "")
	assert.Equal(t, []any{1, "done", 2, "settled"}, []any{old.Version, outcomeOf(old), recent.Version, outcomeOf(recent)})
}

func TestDefinition(t *testing.T) {
	now := time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC)
	r := newRig(t, Options{Now: func() time.Time { return now }}, spinner, approval)
	r.deploy(spinner + "description: Counts.\n")
	list, err := r.Workflows(r.ctx)
	require.NoError(t, err)
	assert.Equal(t, []api.Workflow{
		{Name: "approval", Version: 1, DeployedAt: now}, {Name: "spinner", Version: 2, Description: "Counts.", DeployedAt: now},
	}, list)

	definition, err := r.Definition(r.ctx, "spinner", 1)
	require.NoError(t, err)
	assert.Equal(t, api.Workflow{Name: "spinner", Version: 1, DeployedAt: now}, definition.Workflow)
	assert.Equal(t, []api.Node{
		{ID: "add", Type: "variables", Flows: []api.Flow{{To: "add", When: "n < until"}, {To: "done", Else: true}}},
		{ID: "done", Type: "end"},
		{ID: "start", Type: "start", Flows: []api.Flow{{To: "add"}}},
	}, definition.Nodes)
	refused(t, errorOf(r.Definition(r.ctx, "spinner", 3)), api.NotFound, "its newest is 2")
	refused(t, errorOf(r.Definition(r.ctx, "spiner", 0)), api.NotFound, "spinner")
}

func TestARefusedDeployStoresNothing(t *testing.T) {
	r := newRig(t, Options{})
	for want, request := range map[string]api.DeployRequest{
		"nothing to deploy":     {},
		"holds no workflow":     {Workflows: workflowFiles(approval, "")},
		"defined twice":         {Workflows: workflowFiles(approval, approvalTwo)},
		"tests and no workflow": {Workflows: workflowFiles("test: alone\n")},
		`no workflow "other"`:   {Workflows: workflowFiles(approval), Trial: &api.StartRequest{Workflow: "other"}},
		"amount is required":    {Workflows: workflowFiles(claim), Trial: &api.StartRequest{}},
	} {
		refused(t, errorOf(r.Deploy(r.ctx, request)), api.Invalid, want)
	}

	_, err := r.Deploy(r.ctx, api.DeployRequest{Workflows: workflowFiles(counter, strings.Replace(approval, "next: done", "next: dome", 1))})
	problems := refused(t, err, api.Invalid, "workflow.yaml:5:").Problems
	require.NotEmpty(t, problems)
	assert.Equal(t, []any{"workflow.yaml", 5, 66}, []any{problems[0].File, problems[0].Line, problems[0].Column})

	ended, cancel := context.WithCancel(r.ctx)
	cancel()
	assert.ErrorIs(t, errorOf(r.Deploy(ended, api.DeployRequest{Workflows: workflowFiles(approval)})), context.Canceled)
	assert.Zero(t, r.tap.Count(storetest.OpPublish))
	refused(t, errorOf(r.Start(r.ctx, api.StartRequest{Workflow: "approval"})), api.NotFound)
}

func TestRacingDeploysEachMakeAVersion(t *testing.T) {
	r := newRig(t, Options{})
	versions := make([]int, 4)
	together(len(versions), func(i int) {
		deployment, err := r.Deploy(r.ctx, api.DeployRequest{Workflows: workflowFiles(fmt.Sprintf("%sdescription: Take %d\n", approval, i))})
		if assert.NoError(t, err) {
			versions[i] = deployment.Workflows[0].Version
		}
	})
	assert.ElementsMatch(t, []int{1, 2, 3, 4}, versions)
}

func TestADeployThatTheStoreFails(t *testing.T) {
	r := newRig(t, Options{}, approval)
	second := api.DeployRequest{Workflows: workflowFiles(approvalTwo)}
	r.tap.Once(storetest.OpPublish, storetest.FailBefore(errDisk), storetest.FailBefore(store.ErrStale), storetest.FailAfter(errDisk))
	for _, version := range []int{1, 1, 2} {
		refused(t, errorOf(r.Deploy(r.ctx, second)), api.Unavailable)
		assert.Equal(t, version, r.start("approval", nil).Version)
	}
	assert.False(t, r.publish(second).Workflows[0].New)
}
