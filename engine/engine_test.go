package engine

import (
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/store"
)

func TestOpenRefusesAFileThatIsNoDatabase(t *testing.T) {
	path := filepath.Join(t.TempDir(), "notes.txt")
	require.NoError(t, os.WriteFile(path, []byte("notes"), 0o600))
	_, err := Open(t.Context(), path, Options{})
	assert.ErrorAs(t, err, new(*store.OpenError))
}

func TestOpenRefusesBadLimitsAndLetsGoOfTheFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "braid.db")
	for _, limits := range []Limits{{Steps: -1}, {CacheBytes: -1}, {PluginMemory: -1}} {
		assert.ErrorContains(t, errorOf(Open(t.Context(), path, Options{Limits: limits})), "negative")
		assert.NoFileExists(t, path+".lock")
	}
}

func TestAClosedEngineIsUnavailable(t *testing.T) {
	r := newRig(t, Options{}, approval)
	id := r.start("approval", nil).ID
	require.NoError(t, r.Close())
	for _, err := range []error{
		errorOf(r.Deploy(r.ctx, api.DeployRequest{Workflows: workflowFiles(counter)})),
		errorOf(r.Workflows(r.ctx)),
		errorOf(r.Definition(r.ctx, "approval", 0)),
		errorOf(r.Modules(r.ctx)),
		errorOf(r.Start(r.ctx, api.StartRequest{Workflow: "approval"})),
		errorOf(r.Start(r.ctx, api.StartRequest{Workflow: "approval", IdempotencyKey: "a"})),
		errorOf(r.Signal(r.ctx, api.SignalRequest{Instance: id})),
		errorOf(r.Instance(r.ctx, id)),
		errorOf(r.Instances(r.ctx, api.InstancesRequest{})),
		errorOf(r.Incidents(r.ctx, api.IncidentsRequest{})),
		errorOf(r.History(r.ctx, api.HistoryRequest{Instance: id})),
	} {
		refused(t, err, api.Unavailable, "closed")
	}
}

// closing begins to close the engine, and returns once it refuses commands.
func (r *rig) closing() <-chan error {
	closed := make(chan error, 1)
	go func() { closed <- r.Close() }()
	<-r.trees.closed
	return closed
}

func TestCloseWaitsForACommitAndRefusesWhatIsQueued(t *testing.T) {
	r := newRig(t, Options{}, counter)
	id := r.start("counter", nil).ID
	first, release := r.holdSignal(id)
	second := queued(r.ctx, r.Signal, api.SignalRequest{Instance: id})
	closed := r.closing()
	release()
	require.NoError(t, errors.Join((<-first).err, <-closed))
	refused(t, (<-second).err, api.Unavailable)
	r.reopen()
	assert.Equal(t, 1, number(t, r.show(id), "n"))
}

func TestARunThatCloseCutShortGoesOnAtOpen(t *testing.T) {
	r := newRig(t, stepwise, spinner)
	id, answer, release := r.holdRun(r.ctx, countTo(10))
	closed := r.closing()
	release()
	refused(t, (<-answer).err, api.Unavailable)
	require.NoError(t, <-closed)

	r.reopen()
	require.NoError(t, r.Settle(r.ctx))
	assert.Equal(t, []string{id}, idsOf(r.list(api.InstancesRequest{State: api.Completed})))
	assert.Len(t, r.events(id, "entered"), 12)
}

func TestCloseUnderLoad(t *testing.T) {
	const callers = 16
	r := newRig(t, Options{}, counter)
	acknowledged := make([]*api.Instance, callers)
	var busy sync.WaitGroup
	busy.Add(callers)
	closed := make(chan error, 1)
	go func() {
		busy.Wait()
		closed <- r.Close()
	}()
	together(callers, func(i int) {
		underWay := sync.OnceFunc(busy.Done)
		defer underWay()
		instance, err := r.Start(r.ctx, api.StartRequest{Workflow: "counter"})
		for err == nil {
			if acknowledged[i] = instance; instance.Records > 5 {
				underWay()
			}
			var result *api.SignalResult
			if result, err = r.Signal(r.ctx, api.SignalRequest{Instance: instance.ID}); err == nil {
				instance, err = result.Instance, errorOf(r.History(r.ctx, api.HistoryRequest{Instance: instance.ID}))
				acknowledged[i] = instance
			}
		}
		assert.Equal(t, api.Unavailable, api.CodeOf(err), err)
	})
	require.NoError(t, <-closed)
	r.reopen()
	for _, instance := range acknowledged {
		assert.Equal(t, instance, r.show(instance.ID))
	}
}
