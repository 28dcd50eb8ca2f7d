package engine

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/store"
	"github.com/braid-engine/braid/engine/store/storetest"
)

// impatient leaves its child by one of two flows, and then waits, so that each exit shows as a token.
const impatient = `
workflow: impatient
nodes:
  start: {type: start, next: call}
  call:
    type: subprocess
    config: {process: approval}
    timers: [{after: P1D}]
    next: [{to: answered, outcome: done}, {to: gave_up, outcome: timeout}]
  answered: {type: wait}
  gave_up: {type: wait}
`

func TestAChildsEndRacesItsParentToOneExit(t *testing.T) {
	for name, test := range map[string]struct {
		options Options
		faulty  bool
	}{"whole": {Options{}, false}, "stepwise": {stepwise, false}, "faulty": {Options{}, true}, "stepwise and faulty": {stepwise, true}} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, test.options, approval, impatient)
			var parents []*api.Instance
			for range 24 {
				parents = append(parents, r.start("impatient", nil))
			}
			if r.reopen(); test.faulty {
				chance := rand.New(rand.NewPCG(3, 4))
				faults := []storetest.Hook{commitFaults[false], commitFaults[true], storetest.FailBefore(store.ErrStale)}
				r.tap.Always(storetest.OpCommit, func(proceed func() error) error {
					if i := chance.IntN(8); i < len(faults) { // commits come one at a time
						return faults[i](proceed)
					}
					return proceed()
				})
			}
			together(4*len(parents), func(i int) { r.contend(parents[i/4], (i+i/4)%4, i/4%2 == 0) })
			r.reopen()
			require.NoError(t, r.Settle(r.ctx))
			for _, before := range parents {
				parent, child := r.show(before.ID), r.show(before.Waiting[0].Name)
				require.True(t, child.State.Ended(), "no orphan")
				assert.Empty(t, parent.Incidents)
				assert.Len(t, r.events(child.ID, "concluded"), 1)
				if parent.State != api.Canceled {
					require.Len(t, parent.Waiting, 1)
					assert.Contains(t, []string{"answered", "gave_up"}, parent.Waiting[0].Node)
					// A timeout may come between a child's end and its parent's next step.
					assert.True(t, parent.Waiting[0].Node == "gave_up" || child.State == api.Completed)
				}
			}
		})
	}
}

// contend signals a parent's child, or cancels the parent or times it out, until the store has an answer.
func (r *rig) contend(parent *api.Instance, turn int, cancels bool) {
	err := errClosed
	for api.CodeOf(err) == api.Unavailable {
		switch {
		case turn < 2:
			_, err = r.Signal(r.ctx, api.SignalRequest{Instance: parent.Waiting[0].Name, Node: "review"})
		case cancels:
			_, err = r.Cancel(r.ctx, api.CancelRequest{Instance: parent.ID})
		default:
			_, err = r.FireTimer(r.ctx, api.FireTimerRequest{Token: parent.Waiting[0].Token})
		}
	}
	assert.Contains(r.t, []api.Code{api.Conflict, api.NotFound, ""}, api.CodeOf(err), err)
	assert.Equal(r.t, err == nil, api.CodeOf(err) == "", err)
}

// crashAfter has the store take that many more commits, and then none. It reports whether one was refused.
func (r *rig) crashAfter(commits int) *atomic.Bool {
	var crashed atomic.Bool
	r.tap.Always(storetest.OpCommit, func(proceed func() error) error {
		if commits--; commits >= 0 { // commits come one at a time
			return proceed()
		}
		crashed.Store(true)
		return errDisk
	})
	return &crashed
}

func TestATreeGoesOnFromEveryCommit(t *testing.T) {
	r := newRig(t, Options{slice: time.Nanosecond, retry: time.Hour}, endingAs("leaf", "one"), parentOf("sends", "waits, wait_mode: async"),
		parentOf("waits", "leaf"), `
workflow: top
nodes:
  start: {type: start, next: [first, second]}
  first: {type: subprocess, config: {process: sends}, next: gather}
  second: {type: subprocess, config: {process: waits}, for_each: {in: "[1, 2]", as: item}, next: gather}
  gather: {join: matching, next: done}
  done: {type: end}
`)
	for commits := 1; ; commits++ {
		crashed := r.crashAfter(commits)
		if err := r.tryStarting("top"); err != nil {
			refused(t, err, api.Unavailable)
		}
		require.NoError(t, r.Settle(r.ctx))
		r.reopen()
		require.NoError(t, r.Settle(r.ctx))
		var ends []string
		all := r.list(api.InstancesRequest{})
		for _, summary := range all {
			ends = append(ends, fmt.Sprint(summary.Workflow, " ", summary.State))
		}
		require.ElementsMatch(t, slices.Concat(
			[]string{"top completed", "sends completed"}, slices.Repeat([]string{"waits completed", "leaf completed"}, 3),
		), ends, "after %d commits", commits)
		if r.deleteInstance(all[len(all)-1].ID); !crashed.Load() {
			assert.Greater(t, commits, 10)
			return
		}
	}
}

func TestAnAsyncChildRunsThoughItsLaunchSeemedToFail(t *testing.T) {
	r := newRig(t, Options{}, endingAs("check", "one"), parentOf("hire", "check, wait_mode: async"))
	r.tap.Once(storetest.OpCommit, commitFaults[true])
	resumed, release := r.tap.Hold(storetest.OpCommit)
	refused(t, r.tryStarting("hire"), api.Unavailable)
	<-resumed
	release()
	require.NoError(t, r.Settle(r.ctx))
	assert.Len(t, r.list(api.InstancesRequest{State: api.Completed}), 2)
}

func TestAChildsLongRunGoesOnAfterAClose(t *testing.T) {
	r := newRig(t, stepwise, spinner, parentOf("outer", "inner, input: [until], output: [n]"), parentOf("inner", "spinner, input: [until], output: [n]"))
	r.tap.Once(storetest.OpCommit, slices.Repeat([]storetest.Hook{func(proceed func() error) error { return proceed() }}, 10)...)
	_, answer, release := r.holdRun(r.ctx, api.StartRequest{Workflow: "outer", Variables: api.Values{"until": 40}})
	closed := r.closing()
	release()
	require.NoError(t, <-closed)
	refused(t, (<-answer).err, api.Unavailable)
	r.reopen()
	ended, err := r.Await(r.ctx, r.list(api.InstancesRequest{TopLevel: true})[0].ID)
	require.NoError(t, err)
	assert.Equal(t, 40, number(t, ended, "n"))
	assert.Len(t, r.events(r.list(api.InstancesRequest{Workflow: "spinner"})[0].ID, "entered"), 42)
}
