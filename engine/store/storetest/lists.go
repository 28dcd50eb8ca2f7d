package storetest

import (
	"fmt"
	"slices"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/engine/store"
)

// filters checks each combination of a filter's fields against [matches].
func filters(s *suite) {
	var rows []store.Instance
	var commits []*store.Change
	for i := range 96 {
		c := First(func(in *store.Instance) {
			in.Tenant, in.Workflow.Name = []string{"acme", "other"}[i%2], []string{"expense", "order"}[i/2%2]
			in.State = []string{"running", "completed", "failed"}[i/4%3]
			in.CorrelationKey, in.Busy = []string{"order-1", ""}[i/12%2], i/24%2 == 0
			if in.Ended = in.State != "running"; i < 8 {
				in.IdempotencyKey = fmt.Sprint("request-", i/4)
			}
		})
		commits, rows = append(commits, c), append(rows, c.Instance)
	}
	s.commit(commits...)
	s.checkFilters(rows, [][]func(*store.Filter){
		{func(f *store.Filter) { f.Tenant = "acme" }, func(f *store.Filter) { f.Tenant = "nobody" }},
		{func(f *store.Filter) { f.State = "running" }, func(f *store.Filter) { f.State = "completed" }},
		{func(f *store.Filter) { f.ID = commits[0].Instance.ID }},
		{func(f *store.Filter) { f.Workflow = "expense" }},
		{func(f *store.Filter) { f.CorrelationKey = "order-1" }},
		{func(f *store.Filter) { f.IdempotencyKey = "request-0" }},
		{func(f *store.Filter) { f.Busy = true }},
	})
}

func treeFilters(s *suite) {
	var rows []store.Instance
	for i := range 8 {
		vary := func(in *store.Instance) {
			in.Status, in.Busy = []string{"in review", "", "paid"}[len(rows)%3], len(rows)%4 < 3
			rows = append(rows, *in)
		}
		root := First(func(in *store.Instance) {
			in.Tenant, in.Workflow.Name = []string{"acme", "other"}[i%2], []string{"expense", "check"}[i/2%2]
			in.RootWorkflow = in.Workflow.Name
		}, vary)
		child, async := childOf(root, vary), childOf(root, detached, vary)
		recursive := childOf(child, func(in *store.Instance) { in.Workflow.Name = "expense" }, vary)
		s.apply(Commit(root, child, async, recursive), Commit(Next(async), childOf(async, vary)))
		rows[len(rows)-3] = Next(async).Instance
	}
	s.checkFilters(rows, [][]func(*store.Filter){
		{func(f *store.Filter) { f.Tenant = "acme" }},
		{func(f *store.Filter) { f.Workflow = "expense" }, func(f *store.Filter) { f.Workflow = "check" }},
		{func(f *store.Filter) { f.RootWorkflow = "expense" }},
		{func(f *store.Filter) { f.Status = "in review" }},
		{func(f *store.Filter) { f.Parent = rows[0].ID }, func(f *store.Filter) { f.Tree = rows[0].ID }, func(f *store.Filter) { f.Tree = rows[2].ID }},
		{func(f *store.Filter) { f.TopLevel = true }},
		{func(f *store.Filter) { f.Busy = true }},
		{func(f *store.Filter) { f.Oldest = true }},
	})
}

// checkFilters pages through each filter that has at most one change of each choice. The rows are all, oldest first.
func (s *suite) checkFilters(rows []store.Instance, choices [][]func(*store.Filter)) {
	all := []store.Filter{{Limit: 5}}
	for _, changes := range choices {
		for _, before := range all {
			for _, change := range changes {
				f := before
				change(&f)
				all = append(all, f)
			}
		}
	}
	for _, f := range all {
		want := slices.DeleteFunc(slices.Clone(rows), func(in store.Instance) bool { return !matches(&f, &in) })
		if !f.Oldest {
			slices.Reverse(want)
		}
		for page := range slices.Chunk(want, f.Limit) {
			require.Equal(s, page, s.instances(f), "%+v", f)
			f.After = page[len(page)-1].ID
		}
		require.Empty(s, s.instances(f), "%+v", f)
	}
}

func matches(f *store.Filter, in *store.Instance) bool {
	return fits(f.Tenant, in.Tenant) && fits(f.ID, in.ID) && fits(f.Workflow, in.Workflow.Name) && fits(f.State, in.State) &&
		fits(f.CorrelationKey, in.CorrelationKey) && fits(f.IdempotencyKey, in.IdempotencyKey) && fits(f.Busy, in.Busy) &&
		fits(f.Status, in.Status) && fits(f.Parent, in.Parent) && fits(f.RootWorkflow, in.RootWorkflow) &&
		fits(f.TopLevel, in.Parent == uuid.Nil) && fits(f.Tree, in.Tree) && f.Tree != in.ID
}

func fits[T comparable](wanted, actual T) bool {
	var zero T
	return wanted == zero || wanted == actual
}

func incidentsOpenAndClose(s *suite) {
	first, other := First(), First()
	first.Raised, other.Raised = []store.Incident{incident(first, 1), incident(first, 2)}, []store.Incident{incident(other, 1)}
	s.commit(first, other)
	all := store.IncidentFilter{Tenant: "acme", Limit: 10}
	assert.Equal(s, slices.Concat(first.Raised, other.Raised), s.incidents(all))

	second := Next(first)
	second.Raised, second.Resolved = []store.Incident{incident(first, 3), incident(first, 4)}, []uint64{1, 3}
	s.commit(second)
	assert.Equal(s, []store.Incident{incident(first, 2), incident(first, 4), incident(other, 1)}, s.incidents(all))
}

func incidentPaging(s *suite) {
	commits := []*store.Change{First(), First(func(in *store.Instance) { in.Tenant = "other" }), First()}
	for _, c := range commits {
		c.Raised = []store.Incident{incident(c, 2), incident(c, 10), incident(c, 1<<40)}
	}
	s.commit(commits[2], commits[1], commits[0])
	for _, test := range []struct {
		tenant   string
		instance uuid.UUID
		want     []store.Incident
	}{
		{"acme", uuid.Nil, slices.Concat(commits[0].Raised, commits[2].Raised)},
		{"other", uuid.Nil, commits[1].Raised},
		{"acme", commits[2].Instance.ID, commits[2].Raised},
		{"acme", commits[1].Instance.ID, nil},
	} {
		f := store.IncidentFilter{Tenant: test.tenant, Instance: test.instance, Limit: 2}
		for page := range slices.Chunk(test.want, f.Limit) {
			require.Equal(s, page, s.incidents(f), "%+v", f)
			f.AfterInstance, f.AfterNumber = page[len(page)-1].Instance, page[len(page)-1].Number
		}
		assert.Empty(s, s.incidents(f), "%+v", f)
	}
}

func liveWorkflows(s *suite) {
	of := func(owner string, version int, state string) *store.Change {
		return First(func(in *store.Instance) {
			in.Workflow.Owner, in.Workflow.Version, in.State, in.Ended = owner, version, state, state != "running"
		})
	}
	ending := of("acme", 5, "running")
	canceled := Next(ending)
	canceled.Instance.State, canceled.Instance.Ended = "canceled", true
	s.commit(of("acme", 1, "running"), of("acme", 1, "running"), of("acme", 1, "completed"), of(store.Shared, 1, "running"),
		of("acme", 2, "completed"), of("acme", 3, "failed"), of("acme", 4, "running"), ending, canceled)
	live, err := s.store.UsedWorkflows(s.Context(), true)
	require.NoError(s, err)
	assert.ElementsMatch(s, []store.WorkflowRef{
		{Owner: "acme", Name: "expense", Version: 1}, {Owner: "acme", Name: "expense", Version: 4}, {Name: "expense", Version: 1},
	}, live)
}
