package engine

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/store"
	"github.com/braid-engine/braid/engine/store/storetest"
	"github.com/braid-engine/braid/internal/testguest"
)

func napFor(span string) api.Values { return api.Values{"span": span} }

// alarmWatch counts the reads of the index of alarms.
type alarmWatch struct {
	store.Store
	reads atomic.Int64
}

func (w *alarmWatch) Alarms(ctx context.Context, after store.Alarm, limit int) ([]store.Alarm, error) {
	w.reads.Add(1)
	return w.Store.Alarms(ctx, after, limit)
}

func TestAnEarlierTimerWakesTheSchedulerWhichNeverPolls(t *testing.T) {
	r, watch := newRig(t, unprompted, napper), &alarmWatch{}
	far := r.startMany(20, "napper", napFor("1h"))
	r.reopenWith(func(s store.Store) store.Store { watch.Store = s; return watch })
	near := r.start("napper", napFor("200ms"))
	ended := r.awaited(near.ID)
	assert.Equal(t, "done", outcomeOf(ended))
	assert.False(t, ended.UpdatedAt.Before(near.WakeAt), "it is never early")
	assert.LessOrEqual(t, watch.reads.Load(), int64(6), "at the opening, the start, the deadline and the commit")
	assert.Zero(t, r.tap.Count(storetest.OpLoad), "no sleeper is looked at")
	assert.Len(t, r.show(far[0]).Waiting, 1)
}

func TestTimersThatAreOverdueAtOpenFireOnce(t *testing.T) {
	r, clock := dialled(t, napper)
	ids := make([]string, 2*concurrentAlarms+10)
	together(len(ids), func(i int) { ids[i] = r.start("napper", napFor("1h")).ID })
	clock.turn(time.Hour)
	r.options.Manual, r.options.nap = false, unprompted.nap
	r.reopen()
	r.completes(ids...)
	for _, id := range ids {
		assert.Equal(t, 2, r.show(id).Records)
	}
}

// unloadable is a store in which one instance is damaged.
type unloadable struct {
	store.Store
	id    string
	loads atomic.Int64
}

func (u *unloadable) Load(ctx context.Context, id uuid.UUID) (*store.Loaded, error) {
	loaded, err := u.Store.Load(ctx, id)
	if id.String() == u.id && err == nil {
		u.loads.Add(1)
		loaded.Records[0].Number++
	}
	return loaded, err
}

func TestABrokenTimerStopsNoOther(t *testing.T) {
	r, clock := dialled(t, napper)
	for _, hostile := range testguest.Hostile {
		if hostile.Name == "spin" {
			r.add(hostile.Module("rules"))
		}
	}
	r.deploy(`
workflow: spinning
nodes:
  start: {type: start, next: pause}
  pause: {type: sleep, config: {after: 1m}, next: {to: done, when: rules.check}}
  done: {type: end}
`)
	damaged, spinning := &unloadable{id: r.start("napper", napFor("1m")).ID}, r.start("spinning", nil).ID
	others := r.startMany(10, "napper", napFor("2m"))
	clock.turn(time.Hour)
	r.options.Manual = false
	r.reopenWith(func(s store.Store) store.Store { damaged.Store = s; return damaged })
	r.completes(others...)
	assert.Len(t, r.awaited(spinning).Incidents, 1)
	assert.EqualValues(t, 1, damaged.loads.Load(), "it is left alone for a while")
}

func TestATimerThatFailedIsTriedAgainWhicheverWayTheClockGoes(t *testing.T) {
	for _, jump := range []time.Duration{time.Second, -time.Hour} {
		r, clock := dialled(t, napper)
		id := r.start("napper", napFor("1m")).ID
		clock.turn(2 * time.Hour)
		r.tap.Once(storetest.OpCommit, storetest.FailBefore(errors.New("full")))
		next, err := r.Tick(r.ctx)
		require.ErrorContains(t, err, "full")
		assert.Equal(t, clock.now().Add(r.retry), next)
		clock.turn(jump)
		assert.Zero(t, r.ticked())
		assert.Equal(t, "done", outcomeOf(r.show(id)))
		assert.Empty(t, r.scheduler.failed)
	}
}

func TestTheSchedulerFollowsAClockThatJumps(t *testing.T) {
	clock := newDial(t, "2027-01-04T09:00:00Z")
	r := newRig(t, Options{Now: clock.now, nap: 5 * time.Millisecond}, napper)
	before := r.start("napper", napFor("1h")).ID
	clock.turn(-24 * time.Hour)
	after := r.start("napper", napFor("2h")).ID
	clock.turn(3 * time.Hour)
	r.completes(after)
	assert.Len(t, r.show(before).Waiting, 1)
	clock.turn(22 * time.Hour)
	r.completes(before)
}

func TestADeadlineThatHasPassedBeatsALaterSignal(t *testing.T) {
	r, clock := dialled(t, `
workflow: timed
nodes:
  start: {type: start, next: step}
  step: {type: wait, timers: [{after: 1m}], next: [done, {to: late, outcome: timeout}]}
  done: {type: end}
  late: {type: end}
`)
	id := r.start("timed", nil).ID
	clock.turn(time.Minute)
	result, err := r.Signal(r.ctx, api.SignalRequest{Instance: id, Node: "step"})
	require.NoError(t, err)
	assert.False(t, result.Claimed)
	assert.Equal(t, "late", outcomeOf(result.Instance))
}

func TestATimerWaitsWhileItsInstanceIsSuspended(t *testing.T) {
	r, clock := dialled(t, napper, oneStep("parent", `type: subprocess, config: {process: napper, input: [span]}`))
	id, parent := r.start("napper", napFor("1m")).ID, r.start("parent", napFor("1m")).ID
	require.NoError(t, errorOf(r.Suspend(r.ctx, id)))
	r.reopen()
	clock.turn(time.Hour)
	assert.Zero(t, r.ticked())
	assert.Equal(t, "done", outcomeOf(r.show(parent)), "a child's timer is found through its tree")
	assert.Equal(t, "suspended", outcomeOf(r.show(id)))
	require.NoError(t, errorOf(r.Resume(r.ctx, id)))
	assert.Equal(t, "done", outcomeOf(r.show(id)))
}
