package engine

import (
	"context"
	"math"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/kernel"
	"github.com/braid-engine/braid/engine/store"
	"github.com/braid-engine/braid/engine/store/storetest"
)

// stepwise ends a slice after each step.
var stepwise = Options{slice: time.Nanosecond}

var endless = api.StartRequest{Workflow: "spinner", Variables: api.Values{"until": math.MaxInt64}}

// holdRun starts an instance whose second slice waits to be committed until release.
func (r *rig) holdRun(ctx context.Context, request api.StartRequest) (id string, answer <-chan reply[*api.Instance], release func()) {
	r.tap.Once(storetest.OpCommit, func(proceed func() error) error { return proceed() })
	held, release := r.tap.Hold(storetest.OpCommit)
	r.t.Cleanup(release)
	answer = async(ctx, r.Start, request)
	<-held
	return r.list(api.InstancesRequest{})[0].ID, answer, release
}

func countTo(until int) api.StartRequest {
	return api.StartRequest{Workflow: "spinner", Variables: api.Values{"until": until}}
}

func TestQueuedCommandsShareACommit(t *testing.T) {
	r := newRig(t, Options{}, counter)
	id := r.start("counter", nil).ID
	first, release := r.holdSignal(id)
	r.tap.Batches()
	answers := []<-chan reply[*api.SignalResult]{first}
	for range 5 {
		answers = append(answers, queued(r.ctx, r.Signal, api.SignalRequest{Instance: id}))
	}
	bad := queued(r.ctx, r.Signal, api.SignalRequest{Instance: id, Node: "nowhere"})
	answers = append(answers, queued(r.ctx, r.Signal, api.SignalRequest{Instance: id}))
	release()
	for i, answer := range answers {
		got := <-answer
		require.NoError(t, got.err)
		assert.Equal(t, i+1, number(t, got.value.Instance, "n"), "each sees the instance as its own command left it")
	}
	refused(t, (<-bad).err, api.Invalid, "nowhere")
	batches := r.tap.Batches()
	require.Len(t, batches, 1)
	assert.Len(t, batches[0][0].(*store.Commit).Changes[0].Records, 6)
}

func TestALongRunCommitsInSlices(t *testing.T) {
	r := newRig(t, stepwise, spinner)
	instance := r.start("spinner", api.Values{"until": 10})
	assert.Equal(t, "done", outcomeOf(instance))
	assert.False(t, instance.Busy)
	assert.Equal(t, 12, r.tap.Count(storetest.OpCommit))
	records := r.history(instance.ID)
	require.Len(t, records, 12)
	assert.Equal(t, []string{"start", "continue", "continue"}, []string{records[0].Command, records[1].Command, records[11].Command})
}

func TestALongRunLetsOthersAndACancelIn(t *testing.T) {
	r := newRig(t, Options{slice: sliceTime, Limits: Limits{Steps: math.MaxInt}}, spinner, approval)
	id, answer, release := r.holdRun(r.ctx, endless)
	release()
	assert.Equal(t, "done", outcomeOf(r.signal(r.start("approval", nil).ID, "")))
	running := r.show(id)
	assert.True(t, running.Busy)
	assert.Empty(t, answer, "the start waits until the instance rests")

	canceled, err := r.Cancel(r.ctx, api.CancelRequest{Instance: id})
	require.NoError(t, err)
	assert.Equal(t, api.Canceled, canceled.State)
	assert.Equal(t, reply[*api.Instance]{value: canceled}, <-answer)
}

func TestWatchersOfALongRunDoNotHoldUpACancel(t *testing.T) {
	// Only its size ends a slice here.
	r := newRig(t, Options{Limits: Limits{Steps: math.MaxInt}}, spinner)
	id, answer, release := r.holdRun(r.ctx, endless)
	var reads []<-chan reply[*api.Instance]
	for range 5 {
		reads = append(reads, queued(r.ctx, r.Instance, id))
	}
	cancel := queued(r.ctx, r.Cancel, api.CancelRequest{Instance: id})
	release()
	for _, read := range reads {
		require.NoError(t, (<-read).err)
	}
	require.NoError(t, (<-cancel).err)
	assert.Equal(t, 3, (<-answer).value.Records)
}

func TestARunGoesOnWithoutItsCaller(t *testing.T) {
	r := newRig(t, stepwise, spinner)
	ctx, leave := context.WithCancel(r.ctx)
	id, answer, release := r.holdRun(ctx, countTo(10))
	leave()
	err := (<-answer).err
	assert.ErrorIs(t, err, context.Canceled)
	assert.ErrorContains(t, err, id)
	assert.ErrorIs(t, r.Settle(ctx), context.Canceled)
	release()
	require.NoError(t, r.Settle(r.ctx))
	assert.Equal(t, 10, number(t, r.show(id), "n"))
}

func TestACommandIsDroppedIfItsCallerLeavesBeforeItsTurn(t *testing.T) {
	r := newRig(t, Options{}, counter)
	id := r.start("counter", nil).ID
	first, release := r.holdSignal(id)
	ctx, leave := context.WithCancel(r.ctx)
	second := queued(ctx, r.Signal, api.SignalRequest{Instance: id})
	leave()
	assert.ErrorIs(t, (<-second).err, context.Canceled)
	release()
	require.NoError(t, (<-first).err)
	assert.Equal(t, 1, number(t, r.show(id), "n"))

	assert.ErrorIs(t, errorOf(r.Start(ctx, api.StartRequest{Workflow: "counter"})), context.Canceled)
	assert.ErrorIs(t, errorOf(r.Instances(ctx, api.InstancesRequest{})), context.Canceled)
	assert.Len(t, r.list(api.InstancesRequest{}), 1)
}

func TestAPanicFailsOnlyItsOwnCommand(t *testing.T) {
	r := newRig(t, Options{}, counter)
	id := r.start("counter", nil).ID
	first, release := r.holdSignal(id)
	signal := api.SignalRequest{Instance: id}
	breaking := func(ctx context.Context, id uuid.UUID) (*api.Instance, error) {
		return r.change(ctx, id, "cancel", func(run *kernel.Run) error {
			run.Cancel(true)
			panic("the command broke")
		})
	}
	before, broken, after := queued(r.ctx, r.Signal, signal), queued(r.ctx, breaking, uuid.MustParse(id)), queued(r.ctx, r.Signal, signal)
	release()
	assert.ErrorContains(t, (<-broken).err, "the command broke")
	for _, answer := range []<-chan reply[*api.SignalResult]{first, before, after} {
		assert.NoError(t, (<-answer).err)
	}
	assert.Equal(t, 3, number(t, r.show(id), "n"))
}
