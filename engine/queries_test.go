package engine

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/api"
)

// pages follows a list to its end.
func pages[T any](t *testing.T, limit int, list func(api.Paging) (*api.Page[T], error)) (all [][]T) {
	t.Helper()
	for paging := (api.Paging{Limit: limit}); ; {
		page, err := list(paging)
		require.NoError(t, err)
		all = append(all, page.Items)
		if paging.Cursor = page.Next; page.Next == "" {
			return all
		}
	}
}

func TestInstancesAreFilteredAndPaged(t *testing.T) {
	r := newRig(t, Options{}, approval, counter)
	var all []api.Summary
	for i := range 8 {
		instance, err := r.Start(r.ctx, api.StartRequest{
			Workflow: []string{"approval", "counter"}[i%2], CorrelationKey: []string{"order-1", "order-2"}[i/4],
		})
		require.NoError(t, err)
		if i%4 == 0 {
			instance = r.signal(instance.ID, "")
		}
		all = append(all, instance.Summary)
	}
	for request, picked := range map[api.InstancesRequest][]int{
		{}:                          {7, 6, 5, 4, 3, 2, 1, 0},
		{Workflow: "counter"}:       {7, 5, 3, 1},
		{State: api.Completed}:      {4, 0},
		{CorrelationKey: "order-1"}: {3, 2, 1, 0},
		{Workflow: "approval", State: api.Running, CorrelationKey: "order-2"}: {6},
	} {
		var want []api.Summary
		for _, i := range picked {
			want = append(want, all[i])
		}
		assert.Equal(t, slices.Collect(slices.Chunk(want, 2)), pages(t, 2, func(paging api.Paging) (*api.Page[api.Summary], error) {
			request.Paging = paging
			return r.Instances(r.ctx, request)
		}), "%+v", request)
	}
	assert.Equal(t, []api.Summary{}, r.list(api.InstancesRequest{CorrelationKey: "order"}))
}

func TestIncidentsArePaged(t *testing.T) {
	r := newRig(t, Options{}, wide(3, fails))
	first, second := r.start("wide", nil), r.start("wide", nil)
	for id, want := range map[string][]api.Incident{"": slices.Concat(first.Incidents, second.Incidents), second.ID: second.Incidents} {
		require.NotEmpty(t, want)
		assert.Equal(t, slices.Collect(slices.Chunk(want, 2)), pages(t, 2, func(paging api.Paging) (*api.Page[api.Incident], error) {
			return r.Incidents(r.ctx, api.IncidentsRequest{Instance: id, Paging: paging})
		}))
	}
	require.NoError(t, errorOf(r.Cancel(r.ctx, api.CancelRequest{Instance: first.ID})))
	assert.Equal(t, second.Incidents, r.openIncidents())
}

func TestBadListsAreRefused(t *testing.T) {
	r := newRig(t, Options{}, approval)
	id := r.start("approval", nil).ID
	for paging, want := range map[api.Paging]string{
		{Limit: -1}: "from 1 to 1000", {Limit: api.MaxPageSize + 1}: "from 1 to 1000", {Cursor: "-1"}: "not a cursor",
	} {
		refused(t, errorOf(r.Instances(r.ctx, api.InstancesRequest{Paging: paging})), api.Invalid, want)
		refused(t, errorOf(r.Incidents(r.ctx, api.IncidentsRequest{Paging: paging})), api.Invalid, want)
		refused(t, errorOf(r.History(r.ctx, api.HistoryRequest{Instance: id, Paging: paging})), api.Invalid, want)
	}
	refused(t, errorOf(r.Instances(r.ctx, api.InstancesRequest{State: "runnig"})), api.Invalid, "running")
	refused(t, errorOf(r.History(r.ctx, api.HistoryRequest{Instance: "00000000-0000-0000-0000-000000000000"})), api.NotFound)
}
