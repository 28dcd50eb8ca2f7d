package engine

import (
	"database/sql"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/store"
	"github.com/braid-engine/braid/engine/store/storetest"
)

// aging is a rig whose clock moves only by whole days, and which sweeps only when asked.
type aging struct {
	*rig
	days *atomic.Int64
}

func newAging(t *testing.T, workflows ...string) aging {
	days := new(atomic.Int64)
	now := func() time.Time { return time.Date(2027, 1, 4+int(days.Load()), 9, 0, 0, 0, time.UTC) }
	return aging{newRig(t, Options{Now: now, Manual: true}, workflows...), days}
}

func (r aging) keep(state api.State, keep string) {
	r.t.Helper()
	require.NoError(r.t, r.SetRetention(r.ctx, api.Policy{State: state, Keep: keep}))
}

// sweepOn requires what a sweep on a day does, and that a dry run foretells it and deletes nothing.
func (r aging) sweepOn(day int64, spared int, deleted map[string]int) {
	r.t.Helper()
	r.days.Store(day)
	left := len(r.list(api.InstancesRequest{}))
	for _, dryRun := range []bool{true, false} {
		require.Len(r.t, r.list(api.InstancesRequest{}), left)
		swept, err := r.Sweep(r.ctx, api.SweepRequest{DryRun: dryRun})
		require.NoError(r.t, err)
		require.Equal(r.t, &api.Swept{Deleted: deleted, Spared: spared}, swept, "day %d, dry run %t", day, dryRun)
	}
	for _, count := range deleted {
		left -= count
	}
	require.Len(r.t, r.list(api.InstancesRequest{}), left)
}

func (r aging) holding(id string, held bool) {
	r.t.Helper()
	instance, err := r.Hold(r.ctx, id, held)
	require.NoError(r.t, err)
	require.Equal(r.t, held, instance.Held)
}

var noneDeleted = map[string]int{}

func TestRetentionIsOffByDefaultAndCountsFromTheEnd(t *testing.T) {
	r := newAging(t, approval)
	r.signal(r.start("approval", nil).ID, "")
	late, canceled := r.start("approval", nil), r.start("approval", nil)
	require.NoError(t, errorOf(r.Cancel(r.ctx, api.CancelRequest{Instance: canceled.ID})))
	r.sweepOn(1000, 0, noneDeleted)
	r.signal(late.ID, "")
	r.keep(api.Completed, "P2D")
	r.sweepOn(1001, 0, map[string]int{"approval": 1})
	r.sweepOn(1002, 0, map[string]int{"approval": 1})
	assert.Equal(t, []string{canceled.ID}, idsOf(r.list(api.InstancesRequest{})))
	r.keep(api.Canceled, "P1Y")
	r.sweepOn(1002, 0, map[string]int{"approval": 1})
}

func TestAWorkflowsRetentionComesBeforeItsTenantsAndTheSites(t *testing.T) {
	r := newAging(t)
	r.shareAll(endingAs("plain", "one"), endingAs("brief", "one")+"retention: {completed: P1D}", endingAs("lasting", "one")+"retention: {completed: forever}")
	policies := []api.Policy{{Site: true, State: api.Completed, Keep: "P3D"}, {State: api.Completed, Keep: "P5D"}}
	require.NoError(t, r.SetRetention(r.ctx, policies...))
	r.acrossReopen(func() {
		stored, err := r.Retention(r.ctx)
		require.NoError(t, err)
		assert.Equal(t, policies, stored)
	})
	other := aging{r.as("other"), r.days}
	for _, workflow := range []string{"plain", "brief", "lasting"} {
		r.start(workflow, nil)
		other.start(workflow, nil)
	}
	r.sweepOn(4, 0, map[string]int{"brief": 1})
	other.sweepOn(4, 0, map[string]int{"brief": 1, "plain": 1})
	r.keep(api.Completed, "")
	r.sweepOn(4, 0, map[string]int{"plain": 1})
	r.sweepOn(1000, 0, noneDeleted)
}

func TestInstancesOfASharedWorkflowKeepItsRetentionWhenItIsHidden(t *testing.T) {
	r := newAging(t)
	r.shareAll(endingAs("check", "shared") + "retention: {completed: P9D}")
	shared := r.start("check", nil)
	r.deploy(endingAs("check", "own") + "retention: {completed: P1D}")
	r.start("check", nil)
	r.sweepOn(2, 0, map[string]int{"check": 1})
	assert.Equal(t, []string{shared.ID}, idsOf(r.list(api.InstancesRequest{})))
	r.sweepOn(9, 0, map[string]int{"check": 1})
}

func TestAPolicyThatMakesNoSenseIsRefusedWithTheRest(t *testing.T) {
	r := newAging(t)
	for _, bad := range []api.Policy{{State: api.Running, Keep: "P1D"}, {State: api.Failed, Keep: "soon"}, {State: api.Failed, Keep: "-P1D"}} {
		refused(t, r.SetRetention(r.ctx, api.Policy{State: api.Completed, Keep: "P1D"}, bad), api.Invalid)
	}
	assert.Zero(t, r.tap.Count(storetest.OpPublish))
}

func TestAHoldKeepsWhatIsAboveAndBelowIt(t *testing.T) {
	r := newAging(t, lineage...)
	r.keep(api.Completed, "P1D")
	root := r.start("hire", nil).ID
	middle := r.childAt(root)
	r.holding(middle, true)
	last := r.signal(r.childAt(middle), "").ID
	r.reopen()
	r.sweepOn(1, 3, noneDeleted)
	for _, id := range []string{root, middle, last} {
		refused(t, errorOf(r.Delete(r.ctx, id)), api.Conflict, middle+" is held")
	}
	r.holding(middle, false)
	r.sweepOn(1, 0, map[string]int{"hire": 1, "vet": 1, "approval": 1})
}

func TestRetentionTakesNothingOfWhatStillRuns(t *testing.T) {
	r := newAging(t, approval, needy, endingAs("check", "one"), parentOf("sends", "approval, wait_mode: async"),
		strings.Replace(parentOf("pauses", "check"), "{type: end}", "{type: wait}", 1))
	r.keep(api.Completed, "0")
	halted, pausing := r.start("needy", nil), r.start("pauses", nil)
	sending := r.start("sends", nil)
	require.NoError(t, r.Settle(r.ctx))
	r.sweepOn(1, 2, noneDeleted)
	for _, summary := range r.list(api.InstancesRequest{}) {
		refused(t, errorOf(r.Delete(r.ctx, summary.ID)), api.Conflict, "is running")
	}
	r.signal(pausing.ID, "")
	r.signal(r.list(api.InstancesRequest{Parent: sending.ID})[0].ID, "")
	r.sweepOn(1, 0, map[string]int{"pauses": 1, "check": 1, "sends": 1, "approval": 1})
	assert.Equal(t, halted.Incidents, r.openIncidents())
}

func TestASweepDeletesInSmallBatches(t *testing.T) {
	// The child's name sorts after its parent's, so it is met first as a child.
	r := newAging(t, endingAs("work", "one"), wide(2*deleteBatch+10, "type: subprocess, config: {process: work}"))
	r.keep(api.Completed, "P1D")
	r.start("wide", nil)
	together(deleteBatch+10, func(int) { assert.NoError(t, r.tryStarting("work")) })
	r.tap.Batches()
	r.sweepOn(1, 0, map[string]int{"wide": 1, "work": 3*deleteBatch + 20})
	var sizes []int
	for _, batch := range r.tap.Batches() {
		if write, ok := batch[0].(*store.Delete); ok {
			sizes = append(sizes, len(write.Instances))
		}
	}
	assert.Equal(t, []int{deleteBatch, deleteBatch, 11, deleteBatch, 10}, sizes)
}

func TestADeleteThatIsCutShortLeavesNoOrphan(t *testing.T) {
	r := newAging(t, endingAs("work", "one"), wide(deleteBatch+10, "type: subprocess, config: {process: work}"))
	id := r.start("wide", nil).ID
	r.crashAfter(1)
	refused(t, errorOf(r.Delete(r.ctx, id)), api.Unavailable)
	r.reopen()
	assert.Equal(t, 11, r.deleteInstance(id))
	assert.Empty(t, r.list(api.InstancesRequest{}))
}

func TestDeleteLeavesNoRowOfATreeInAnyTable(t *testing.T) {
	r := newAging(t, parentOf("hire", "laden, input: [ballast]"), `
workflow: laden
on_message: [{message: stop, to: done}]
nodes:
  start: {type: start, next: [tell, work, hear, price, nap]}
  tell: {type: notify, config: {message: begun}}
  work: {type: job, config: {topic: pay}}
  hear: {type: wait, config: {message: paid}}
  price: {`+fails+`}
  nap: {type: sleep, config: {after: P1D}}
  done: {type: end}
`)
	for _, fail := range []bool{false, true} {
		root := r.start("hire", api.Values{"ballast": strings.Repeat("x", shortHistory)}).ID
		child := r.childAt(root)
		if fail {
			r.resolve(api.ResolveRequest{Incident: r.show(child).Incidents[0].ID, Action: api.Fail})
		}
		require.NoError(t, errorOf(r.Cancel(r.ctx, api.CancelRequest{Instance: root})))
		assert.Equal(t, 2, r.deleteInstance(root))
		for _, id := range []string{root, child} {
			assert.Equal(t, noInstance(id), errorOf(r.Instance(r.ctx, id)))
		}
	}
	require.NoError(t, r.Close())
	db, err := sql.Open("sqlite3", r.path)
	require.NoError(t, err)
	defer db.Close()
	var tables string
	require.NoError(t, db.QueryRowContext(r.ctx, `SELECT group_concat(name, ' ') FROM sqlite_schema
		WHERE type = 'table' AND name NOT IN ('catalog', 'workflows', 'sqlite_sequence')`).Scan(&tables))
	for table := range strings.FieldsSeq(tables) {
		var rows int
		require.NoError(t, db.QueryRowContext(r.ctx, "SELECT count(*) FROM "+table).Scan(&rows))
		assert.Zero(t, rows, table)
	}
}
