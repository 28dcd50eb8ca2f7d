package engine

import (
	"database/sql"
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/store"
	"github.com/braid-engine/braid/engine/store/storetest"
)

// inMemory counts the instances that the engine holds.
func (r *rig) inMemory() int {
	r.trees.mu.Lock()
	defer r.trees.mu.Unlock()
	return len(r.trees.trees)
}

func TestTheCacheKeepsThoseThatWereUsedLast(t *testing.T) {
	const room = 4
	r := newRig(t, Options{Limits: Limits{CacheBytes: room*50_000 + 25_000}}, counter, approval)
	var ids []string
	for range 10 {
		ids = append(ids, r.start("counter", api.Values{"ballast": strings.Repeat("x", 50_000)}).ID)
	}
	assert.Equal(t, room, r.inMemory())
	r.signal(ids[6], "")
	assert.Zero(t, r.tap.Count(storetest.OpLoad))
	assert.Equal(t, 1, number(t, r.signal(ids[0], ""), "n"))
	assert.Equal(t, 2, number(t, r.signal(ids[6], ""), "n"))
	assert.Equal(t, 1, r.tap.Count(storetest.OpLoad))
	r.show(ids[7])
	assert.Equal(t, 2, r.tap.Count(storetest.OpLoad))

	r.signal(r.start("approval", nil).ID, "")
	refused(t, errorOf(r.Instance(r.ctx, uuid.NewString())), api.NotFound)
	assert.Equal(t, room, r.inMemory(), "an instance that has ended, or that is not there, takes no room")
}

func TestAnInstanceIsTheSameFromTheStoreAsInMemory(t *testing.T) {
	r := newRig(t, Options{Limits: Limits{CacheBytes: 1}}, wide(80, waits), approval)
	other, instance := r.start("approval", nil), r.start("wide", nil)
	for len(instance.Waiting) > 0 {
		r.show(other.ID)
		require.Equal(t, instance, r.show(instance.ID))
		result, err := r.Signal(r.ctx, api.SignalRequest{Token: instance.Waiting[0].Token})
		require.NoError(t, err)
		instance = result.Instance
	}
	assert.Equal(t, "done", outcomeOf(instance))
	assert.Equal(t, 2*80, r.tap.Count(storetest.OpLoad))
	stored, err := r.store.Load(r.ctx, uuid.MustParse(instance.ID))
	require.NoError(t, err)
	assert.Positive(t, stored.Snapshot.Through)
}

func TestSnapshotsKeepLoadsShortAndWritesInProportion(t *testing.T) {
	const ballast, signals = 20_000, 400
	r := newRig(t, Options{}, counter)
	id := r.start("counter", api.Values{"ballast": strings.Repeat("x", ballast)}).ID
	r.tap.Batches()
	for range signals {
		r.signal(id, "")
	}
	recorded, snapshotted := 0, 0
	for _, batch := range r.tap.Batches() {
		change := batch[0].(*store.Commit).Changes[0]
		if recorded += len(change.Records[0].Events) + recordOverhead; change.Snapshot != nil {
			snapshotted += len(change.Snapshot.State)
		}
	}
	assert.Less(t, recorded, signals*1000, "a signal does not write the variables that it leaves alone")
	assert.Less(t, snapshotted, recorded+ballast)
	stored, err := r.store.Load(r.ctx, uuid.MustParse(id))
	require.NoError(t, err)
	assert.Less(t, len(stored.Records), ballast/recordOverhead)
	r.reopen()
	assert.Equal(t, signals, number(t, r.show(id), "n"))
}

func TestRecoveryCallsNoPlugin(t *testing.T) {
	r := newRig(t, Options{}, counter, needy, wide(3, waits))
	r.add(rule("1.0.0", true))
	r.deploy(gate("rules.check"))
	long := r.start("counter", nil)
	for range 60 {
		long = r.signal(long.ID, "")
	}
	joining, err := r.Signal(r.ctx, api.SignalRequest{Token: r.start("wide", nil).Waiting[0].Token})
	require.NoError(t, err)
	instances := []*api.Instance{long, joining.Instance, r.start("needy", nil), r.signal(r.start("gate", nil).ID, "")}

	r.options.Host, err = NewHost(Options{})
	require.NoError(t, err)
	require.NoError(t, r.options.Host.Close()) // so that any call would fail
	r.reopen()
	for _, instance := range instances {
		assert.Equal(t, instance, r.show(instance.ID))
		assert.Len(t, r.history(instance.ID), instance.Records)
	}
}

func TestADamagedInstanceHarmsNoOther(t *testing.T) {
	for cause, damage := range map[string]string{
		"record 1 of its history is missing": `DELETE FROM history WHERE instance = ? AND number = 1`,
		"cannot be loaded":                   `UPDATE history SET events = x'ffffff' WHERE instance = ? AND number = 2`,
		"snapshot is damaged":                `INSERT INTO snapshots VALUES (?, 'default', 1, x'7b')`,
	} {
		r := newRig(t, Options{}, counter)
		damaged, sound := uuid.MustParse(r.signal(r.start("counter", nil).ID, "").ID), r.start("counter", nil)
		require.NoError(t, r.Close())
		db, err := sql.Open("sqlite3", r.path)
		require.NoError(t, err)
		require.NoError(t, errorOf(db.ExecContext(r.ctx, damage, damaged[:])))
		require.NoError(t, db.Close())
		r.reopen()
		assert.ErrorContains(t, errorOf(r.Signal(r.ctx, api.SignalRequest{Instance: damaged.String()})), cause)
		assert.Equal(t, 1, number(t, r.signal(sound.ID, ""), "n"))
	}
}
