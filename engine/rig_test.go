package engine

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/store/sqlite"
	"github.com/braid-engine/braid/engine/store/storetest"
)

// rig is an engine on a database of its own. Its lower-case methods act for
// ctx, and end the test if they are refused.
type rig struct {
	*Engine
	t       testing.TB
	ctx     context.Context
	path    string
	options Options
	tap     *storetest.Tap
}

// newRig opens an engine and deploys workflows. Unless the options say otherwise,
// no slice ends for lack of time, so that a busy machine changes no history.
func newRig(t testing.TB, options Options, workflows ...string) *rig {
	t.Helper()
	options.Host, options.Logger = cmp.Or(options.Host, sharedHost), cmp.Or(options.Logger, slog.New(slog.DiscardHandler))
	options.slice, options.retry = cmp.Or(options.slice, time.Hour), cmp.Or(options.retry, time.Millisecond)
	r := &rig{t: t, ctx: t.Context(), path: filepath.Join(t.TempDir(), "braid.db"), options: options}
	r.reopen()
	t.Cleanup(func() { require.NoError(t, r.Close()) })
	if len(workflows) > 0 {
		r.deploy(workflows...)
	}
	return r
}

// reopen closes the engine, and opens another on its database with a new tap.
func (r *rig) reopen() {
	r.t.Helper()
	if r.Engine != nil {
		require.NoError(r.t, r.Close())
	}
	s, err := sqlite.Open(r.ctx, r.path, sqlite.Options{})
	require.NoError(r.t, err)
	r.tap = &storetest.Tap{Store: s}
	r.Engine, err = New(r.ctx, r.tap, r.options)
	require.NoError(r.t, err)
}

// as returns the rig acting for a tenant, until the next reopen.
func (r *rig) as(tenant string) *rig {
	acting := *r
	acting.ctx = api.WithTenant(r.ctx, tenant)
	return &acting
}

func files[Content string | []byte](name string, contents ...Content) []api.File {
	var list []api.File
	for _, content := range contents {
		list = append(list, api.File{Name: name, Content: []byte(content)})
	}
	return list
}

func workflowFiles(sources ...string) []api.File { return files("workflow.yaml", sources...) }

func (r *rig) publish(request api.DeployRequest) *api.Deployment {
	r.t.Helper()
	deployment, err := r.Deploy(r.ctx, request)
	require.NoError(r.t, err)
	return deployment
}

// deploy returns the first of the workflows.
func (r *rig) deploy(sources ...string) api.Workflow {
	r.t.Helper()
	return r.publish(api.DeployRequest{Workflows: workflowFiles(sources...)}).Workflows[0]
}

func (r *rig) start(workflow string, variables api.Values) *api.Instance {
	r.t.Helper()
	instance, err := r.Start(r.ctx, api.StartRequest{Workflow: workflow, Variables: variables})
	require.NoError(r.t, err)
	return instance
}

// signal requires that a token is claimed: the one at a node, or with "" the only one.
func (r *rig) signal(id, node string) *api.Instance {
	r.t.Helper()
	result, err := r.Signal(r.ctx, api.SignalRequest{Instance: id, Node: node})
	require.NoError(r.t, err)
	require.True(r.t, result.Claimed)
	return result.Instance
}

func (r *rig) resolve(request api.ResolveRequest) *api.Instance {
	r.t.Helper()
	instance, err := r.Resolve(r.ctx, request)
	require.NoError(r.t, err)
	return instance
}

func (r *rig) show(id string) *api.Instance {
	r.t.Helper()
	instance, err := r.Instance(r.ctx, id)
	require.NoError(r.t, err)
	return instance
}

// list returns up to a page of the largest size.
func (r *rig) list(request api.InstancesRequest) []api.Summary {
	r.t.Helper()
	request.Limit = api.MaxPageSize
	page, err := r.Instances(r.ctx, request)
	require.NoError(r.t, err)
	return page.Items
}

func (r *rig) openIncidents() []api.Incident {
	r.t.Helper()
	page, err := r.Incidents(r.ctx, api.IncidentsRequest{})
	require.NoError(r.t, err)
	return page.Items
}

func (r *rig) history(id string) []api.Record {
	r.t.Helper()
	var records []api.Record
	for record, err := range api.Records(r.ctx, r, api.HistoryRequest{Instance: id}) {
		require.NoError(r.t, err)
		records = append(records, record)
	}
	return records
}

// events returns those of one kind from an instance's history.
func (r *rig) events(id, kind string) []api.Event {
	r.t.Helper()
	var events []api.Event
	for _, record := range r.history(id) {
		for _, event := range record.Events {
			if event.Kind == kind {
				events = append(events, event)
			}
		}
	}
	return events
}

// refused requires an error of that code, whose message has each of the parts.
func refused(t testing.TB, err error, code api.Code, parts ...string) api.Error {
	t.Helper()
	refusal, ok := errors.AsType[*api.Error](err)
	require.True(t, ok, "expected a refusal, and got %v", err)
	require.Equal(t, code, refusal.Code, refusal.Message)
	for _, part := range parts {
		require.Contains(t, refusal.Message, part)
	}
	return *refusal
}

// errorOf drops a call's result.
func errorOf[T any](_ T, err error) error { return err }

// outcomeOf is an instance's outcome, or else its state.
func outcomeOf(instance *api.Instance) string {
	if instance.Outcome == nil {
		return string(instance.State)
	}
	return *instance.Outcome
}

func idsOf(list []api.Summary) []string {
	var ids []string
	for _, summary := range list {
		ids = append(ids, summary.ID)
	}
	return ids
}
