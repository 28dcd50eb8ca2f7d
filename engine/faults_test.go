package engine

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/store"
	"github.com/braid-engine/braid/engine/store/storetest"
)

var errDisk = errors.New("the disk failed")

// commitFaults are the ways for a commit to fail, by whether it is written.
var commitFaults = map[bool]storetest.Hook{false: storetest.FailBefore(errDisk), true: storetest.FailAfter(errDisk)}

func TestASignalWhoseCommitFailedCanBeRepeatedByItsToken(t *testing.T) {
	for written, fault := range commitFaults {
		r := newRig(t, Options{}, counter)
		signal := api.SignalRequest{Token: r.start("counter", nil).Waiting[0].Token}
		r.tap.Once(storetest.OpCommit, fault)
		refused(t, errorOf(r.Signal(r.ctx, signal)), api.Unavailable, "not known", errDisk.Error())
		result, err := r.Signal(r.ctx, signal)
		require.NoError(t, err)
		assert.Equal(t, !written, result.Claimed)
		assert.Equal(t, 1, number(t, result.Instance, "n"))
	}
}

func TestAStartWhoseCommitFailedCanBeRepeatedByItsKey(t *testing.T) {
	for written, fault := range commitFaults {
		r := newRig(t, Options{}, counter)
		start := api.StartRequest{Workflow: "counter", IdempotencyKey: "a"}
		r.tap.Once(storetest.OpCommit, fault)
		refused(t, errorOf(r.Start(r.ctx, start)), api.Unavailable)
		instance, err := r.Start(r.ctx, start)
		require.NoError(t, err)
		assert.Equal(t, written, instance.Repeated)
		assert.Len(t, r.list(api.InstancesRequest{}), 1)
	}
}

func TestAStaleCommitIsRunAgain(t *testing.T) {
	r := newRig(t, stepwise, counter)
	id := r.start("counter", nil).ID
	stale, proceed := storetest.FailBefore(store.ErrStale), func(proceed func() error) error { return proceed() }
	r.tap.Once(storetest.OpCommit, stale, stale, proceed, stale, proceed, stale)
	assert.Equal(t, 1, number(t, r.signal(id, ""), "n"))
	assert.Len(t, r.events(id, "signaled"), 1)
	assert.Equal(t, 4, r.tap.Count(storetest.OpLoad))
}

func TestAStoreThatIsAlwaysStaleHangsNobody(t *testing.T) {
	r := newRig(t, Options{}, counter)
	id := r.start("counter", nil).ID
	r.tap.Always(storetest.OpCommit, storetest.FailBefore(store.ErrStale))
	refused(t, errorOf(r.Signal(r.ctx, api.SignalRequest{Instance: id})), api.Unavailable)
	refused(t, errorOf(r.Start(r.ctx, api.StartRequest{Workflow: "counter"})), api.Unavailable)
	r.tap.Always(storetest.OpCommit, nil)
	assert.Equal(t, 1, number(t, r.signal(id, ""), "n"))
}

// unclosed lets a second engine use a store that the first will close.
type unclosed struct{ store.Store }

func (unclosed) Close() error { return nil }

func TestTheLoserOfARaceBetweenEnginesReloads(t *testing.T) {
	r := newRig(t, Options{}, counter)
	rival := *r
	var err error
	rival.Engine, err = New(r.ctx, unclosed{r.tap}, r.options)
	require.NoError(t, err)
	defer rival.Close()

	instance := r.start("counter", nil)
	rival.signal(instance.ID, "")
	result, err := r.Signal(r.ctx, api.SignalRequest{Token: instance.Waiting[0].Token})
	require.NoError(t, err)
	assert.False(t, result.Claimed)
	assert.Equal(t, 1, number(t, result.Instance, "n"))

	rival.deploy(approval)
	assert.Equal(t, 2, r.deploy(approvalTwo).Version)
}

func TestARunOutlastsFailuresOfTheStoreUnasked(t *testing.T) {
	for _, fault := range commitFaults {
		r := newRig(t, stepwise, spinner)
		id, answer, release := r.holdRun(r.ctx, countTo(10))
		r.tap.Once(storetest.OpCommit, fault)
		r.tap.Once(storetest.OpLoad, storetest.FailBefore(errDisk), storetest.FailBefore(errDisk))
		resumed, goOn := r.tap.Hold(storetest.OpLoad)
		release()
		refused(t, (<-answer).err, api.Unavailable, id)
		<-resumed
		goOn()
		require.NoError(t, r.Settle(r.ctx))
		assert.Equal(t, "done", outcomeOf(r.show(id)))
		assert.Len(t, r.events(id, "entered"), 12)
	}
}

func TestAFailedLoadIsUnavailable(t *testing.T) {
	r := newRig(t, Options{}, counter)
	instance := r.start("counter", nil)
	r.reopen()
	r.tap.Once(storetest.OpLoad, storetest.FailBefore(errDisk))
	refused(t, errorOf(r.Instance(r.ctx, instance.ID)), api.Unavailable, errDisk.Error())
	assert.Equal(t, instance, r.show(instance.ID))
}

func TestNothingIsShownBeforeItIsDurable(t *testing.T) {
	r := newRig(t, Options{}, approval)
	before := r.start("approval", nil)
	held, fail := make(chan struct{}), make(chan struct{})
	r.tap.Once(storetest.OpCommit, func(func() error) error {
		close(held)
		<-fail
		return errDisk
	})
	signal := async(r.ctx, r.Signal, api.SignalRequest{Instance: before.ID})
	<-held
	read := queued(r.ctx, r.Instance, before.ID)
	assert.Equal(t, []api.Summary{before.Summary}, r.list(api.InstancesRequest{}))
	assert.Len(t, r.history(before.ID), 1)
	assert.Empty(t, signal)
	close(fail)
	refused(t, (<-signal).err, api.Unavailable)
	assert.Equal(t, reply[*api.Instance]{value: before}, <-read)
}

func TestUnderRandomFaultsNothingIsLostOrAppliedTwice(t *testing.T) {
	r := newRig(t, stepwise, counter)
	var ids []string
	for range 3 {
		ids = append(ids, r.start("counter", nil).ID)
	}
	var mu sync.Mutex
	chance := rand.New(rand.NewPCG(1, 2))
	faults := []storetest.Hook{commitFaults[false], commitFaults[true], storetest.FailBefore(store.ErrStale)}
	r.tap.Always(storetest.OpCommit, func(proceed func() error) error {
		if i := chance.IntN(15); i < len(faults) { // commits come one at a time
			return faults[i](proceed)
		}
		return proceed()
	})

	// A signal that was claimed is in history once, one that was not never, and one that failed at most once.
	least, most := map[api.JSON]int{}, map[api.JSON]int{}
	together(6, func(caller int) {
		for i := range 60 {
			payload := api.JSON(fmt.Sprint(caller*1000 + i))
			result, err := r.Signal(r.ctx, api.SignalRequest{Instance: ids[caller%len(ids)], Payload: payload})
			mu.Lock()
			if err != nil {
				assert.Equal(t, api.Unavailable, api.CodeOf(err), err)
				most[payload] = 1
			} else if result.Claimed {
				least[payload], most[payload] = 1, 1
			}
			mu.Unlock()
		}
	})
	r.reopen()
	require.NoError(t, r.Settle(r.ctx))
	applied := map[api.JSON]int{}
	for _, id := range ids {
		signals := r.events(id, "signaled")
		assert.Len(t, signals, number(t, r.show(id), "n"))
		for _, signal := range signals {
			applied[signal.Payload]++
			assert.LessOrEqual(t, applied[signal.Payload], most[signal.Payload], signal.Payload)
		}
	}
	assert.NotEmpty(t, least)
	assert.Subset(t, applied, least)
}
