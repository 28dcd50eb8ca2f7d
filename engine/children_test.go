package engine

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/api"
)

// lineage is three workflows, each of which waits for the next.
var lineage = []string{parentOf("hire", "vet"), parentOf("vet", "approval"), approval}

func TestAChildKnowsItsParentAndItsRoot(t *testing.T) {
	r := newRig(t, Options{}, append(lineage, parentOf("announce", "hire, wait_mode: async"))...)
	top := r.start("announce", nil).ID
	require.NoError(t, r.Settle(r.ctx))
	alone := r.start("approval", nil).ID
	r.acrossReopen(func() {
		children := r.list(api.InstancesRequest{Parent: top})
		require.Len(t, children, 1)
		hire := children[0].ID
		vet := r.childAt(hire)
		last := r.childAt(vet)
		assert.Equal(t, &api.Parent{Instance: top, Node: "call", Async: true, Root: top, RootWorkflow: "announce", Depth: 1}, children[0].Parent)
		assert.Equal(t, &api.Parent{Instance: vet, Node: "call", Root: top, RootWorkflow: "announce", Depth: 3}, r.show(last).Parent)
		assert.Equal(t, []api.Summary{r.show(last).Summary}, r.list(api.InstancesRequest{Parent: vet}))
		for request, want := range map[api.InstancesRequest][]string{
			{TopLevel: true}:                                 {alone, top},
			{RootWorkflow: "announce"}:                       {last, vet, hire, top},
			{RootWorkflow: "announce", State: api.Running}:   {last, vet, hire},
			{RootWorkflow: "announce", Workflow: "approval"}: {last},
			{RootWorkflow: "announce", TopLevel: true}:       {top},
			{RootWorkflow: "hire"}:                           nil,
		} {
			assert.Equal(t, want, idsOf(r.list(request)), "%+v", request)
		}
	})
}

func TestACommandFindsAChildWhereverItsTreeIs(t *testing.T) {
	for name, displace := range map[string]func(*rig){
		"cached":   func(*rig) {},
		"evicted":  func(r *rig) { r.start("approval", nil) },
		"reopened": (*rig).reopen,
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, Options{Limits: Limits{CacheBytes: 1}}, lineage...)
			root := r.start("hire", nil).ID
			child := r.childAt(r.childAt(root))
			displace(r)
			suspended, err := r.Suspend(r.ctx, child)
			require.NoError(t, err)
			assert.Equal(t, []string{suspended.ID}, idsOf(r.list(api.InstancesRequest{State: api.Suspended})))
			displace(r)
			require.NoError(t, errorOf(r.Resume(r.ctx, child)))
			displace(r)
			assert.Equal(t, child, r.signal(child, "").ID)
			assert.Len(t, r.list(api.InstancesRequest{RootWorkflow: "hire", State: api.Completed}), 3)
		})
	}
}

func TestAnotherTenantsChildIsLikeNoneAtAll(t *testing.T) {
	r := newRig(t, Options{}, lineage...)
	child := r.childAt(r.start("hire", nil).ID)
	before := r.list(api.InstancesRequest{})
	r.acrossReopen(func() {
		for _, id := range []string{child, child, newID().String()} { // the second time, the child's tree is known
			ctx := api.WithTenant(r.ctx, "other")
			for i, err := range []error{
				errorOf(r.Instance(ctx, id)), errorOf(r.Await(ctx, id)), errorOf(r.Suspend(ctx, id)),
				errorOf(r.Hold(ctx, id, true)), errorOf(r.Delete(ctx, id)),
				errorOf(r.Signal(ctx, api.SignalRequest{Token: id + ".t2"})), errorOf(r.Cancel(ctx, api.CancelRequest{Instance: id})),
				errorOf(r.Instances(ctx, api.InstancesRequest{Parent: id})), errorOf(r.History(ctx, api.HistoryRequest{Instance: id})),
			} {
				assert.Equal(t, noInstance(id), err, i)
			}
		}
	})
	assert.Equal(t, before, r.list(api.InstancesRequest{}))
}

func TestMoreChildrenThanAreKeptInMemory(t *testing.T) {
	r := newRig(t, Options{}, approval, wide(2*keptChildren, "type: subprocess, config: {process: approval}"))
	root := r.start("wide", nil)
	require.Len(t, root.Waiting, 2*keptChildren)
	together(len(root.Waiting), func(i int) {
		assert.NoError(t, errorOf(r.Signal(r.ctx, api.SignalRequest{Instance: root.Waiting[i].Name})))
	})
	assert.Equal(t, "done", outcomeOf(r.show(root.ID)))
}

func TestAwaitReturnsAtAnEndOrAnIncident(t *testing.T) {
	r := newRig(t, Options{}, lineage...)
	root := r.start("hire", nil).ID
	middle := r.childAt(root)
	first, second, ofChild := queued(r.ctx, r.Await, root), queued(r.ctx, r.Await, root), queued(r.ctx, r.Await, middle)
	r.signal(r.childAt(middle), "")
	assert.Equal(t, reply[*api.Instance]{value: r.show(middle)}, <-ofChild)
	for _, answer := range []<-chan reply[*api.Instance]{first, second, async(r.ctx, r.Await, root)} {
		assert.Equal(t, reply[*api.Instance]{value: r.show(root)}, <-answer)
	}

	r.deploy(gate("amount > 1"))
	id := r.start("gate", nil).ID
	halted := queued(r.ctx, r.Await, id)
	require.Len(t, r.signal(id, "").Incidents, 1)
	assert.Equal(t, reply[*api.Instance]{value: r.show(id)}, <-halted)
}

func TestAwaitEndsWithItsContextOrItsEngine(t *testing.T) {
	r := newRig(t, Options{}, approval)
	id := r.start("approval", nil).ID
	ctx, leave := context.WithCancel(r.ctx)
	leaving, staying := queued(ctx, r.Await, id), queued(r.ctx, r.Await, id)
	leave()
	assert.ErrorIs(t, (<-leaving).err, context.Canceled)
	require.NoError(t, r.Close())
	refused(t, (<-staying).err, api.Unavailable, "closed")
	assert.Empty(t, r.watchers.watching)
}

func TestAQueuedCommandReturnsOnceItIsDurable(t *testing.T) {
	r := newRig(t, Options{}, approval+"execution: queued")
	started := r.start("approval", nil)
	assert.True(t, started.Busy)
	assert.Empty(t, started.Waiting)
	r.reopen()
	require.NoError(t, r.Settle(r.ctx))
	assert.Equal(t, api.Running, r.signal(started.ID, "review").State)
	ended, err := r.Await(r.ctx, started.ID)
	require.NoError(t, err)
	assert.Equal(t, "done", outcomeOf(ended))
}

func TestAParentWaitsForAQueuedChildToRest(t *testing.T) {
	r := newRig(t, Options{}, endingAs("check", "one")+"execution: queued", parentOf("hire", "check"))
	assert.Equal(t, "done", outcomeOf(r.start("hire", nil)))
}
