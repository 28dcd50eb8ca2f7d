package storetest

import (
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/engine/store"
)

var (
	expense       = store.WorkflowName{Owner: "acme", Name: "expense"}
	sharedExpense = store.WorkflowName{Owner: store.Shared, Name: "expense"}
)

// change publishes against the current revision, and returns the refusal.
func (s *suite) change(change store.CatalogChange) error {
	change.Revision = s.catalog().Revision
	return s.store.Publish(s.Context(), &change)
}

func retiring(s *suite) {
	w := workflow("acme", "expense", 1)
	w.Calls, w.Messages = []string{"check", "pay"}, []string{"claim filed"}
	for _, w.Retired = range []bool{false, true, false} {
		s.publish([]store.Workflow{w})
		assert.Equal(s, w, s.workflow(w.WorkflowRef))
		assert.Equal(s, []store.Workflow{listedWorkflow(w)}, s.catalog().Workflows)
	}
}

func standings(s *suite) {
	shared := store.Standing{WorkflowName: sharedExpense, Disabled: true}
	require.NoError(s, s.change(store.CatalogChange{Standings: []store.Standing{shared, {WorkflowName: expense, Disabled: true, Draft: "one"}}}))
	own := store.Standing{WorkflowName: expense, Draft: "two\nlines"}
	require.NoError(s, s.change(store.CatalogChange{Standings: []store.Standing{own}}))
	assert.ElementsMatch(s, []store.Standing{shared, own}, s.catalog().Standings)
	require.NoError(s, s.change(store.CatalogChange{Standings: []store.Standing{{WorkflowName: expense}}}))
	assert.Equal(s, []store.Standing{shared}, s.catalog().Standings)
}

func policies(s *suite) {
	site, failed := store.Policy{State: "completed", Keep: "P1D"}, store.Policy{Owner: "acme", State: "failed", Keep: "P2D"}
	require.NoError(s, s.change(store.CatalogChange{Policies: []store.Policy{site, failed, {Owner: "acme", State: "completed", Keep: "P3D"}}}))
	failed.Keep = "forever"
	require.NoError(s, s.change(store.CatalogChange{Policies: []store.Policy{failed, {Owner: "acme", State: "completed"}}}))
	assert.ElementsMatch(s, []store.Policy{site, failed}, s.catalog().Policies)
}

func schedule(of store.WorkflowName, key string, second int) store.Schedule {
	return store.Schedule{WorkflowName: of, Key: key, NextAt: at(second)}
}

func (s *suite) timetable(of store.WorkflowName, schedules ...store.Schedule) {
	require.NoError(s, s.change(store.CatalogChange{Timetables: []store.Timetable{{WorkflowName: of, Schedules: schedules}}}))
}

func (s *suite) schedules(limit int) []store.Schedule {
	return must(s.store.Schedules(s.Context(), limit))(s)
}

func schedules(s *suite) {
	daily, hourly, shared := schedule(expense, "daily", 3), schedule(expense, "hourly", 1), schedule(sharedExpense, "hourly", 2)
	s.timetable(expense, daily, hourly)
	s.timetable(sharedExpense, shared)
	assert.Equal(s, []store.Schedule{hourly, shared}, s.schedules(2))

	hourly.NextAt, hourly.Last = at(5), uuid.New()
	advance := &store.Advance{Schedule: hourly, Was: at(1)}
	assert.Equal(s, []error{nil, store.ErrStale}, s.attempt(advance, advance))
	weekly := schedule(expense, "weekly", 4)
	s.timetable(expense, schedule(expense, "hourly", 9), weekly)
	assert.Equal(s, []store.Schedule{shared, weekly, hourly}, s.schedules(10), "one whose key stays keeps its times")

	weekly.NextAt = time.Time{}
	assert.Equal(s, []error{store.ErrStale, nil}, s.attempt(&store.Advance{Schedule: weekly, Was: at(3)}, &store.Advance{Schedule: weekly, Was: at(4)}))
	s.timetable(sharedExpense)
	assert.Equal(s, []store.Schedule{hourly}, s.schedules(10))
}

func deletingAWorkflow(s *suite) {
	shared, c := workflow(store.Shared, "expense", 1), First(ended)
	s.publish([]store.Workflow{workflow("acme", "expense", 1), workflow("acme", "expense", 2), shared})
	require.NoError(s, s.change(store.CatalogChange{Standings: []store.Standing{{WorkflowName: expense, Draft: "draft"}}}))
	s.timetable(expense, schedule(expense, "daily", 1))
	s.commit(c, First(func(in *store.Instance) { in.Workflow = shared.WorkflowRef }))
	assert.ElementsMatch(s, []store.WorkflowRef{c.Instance.Workflow, shared.WorkflowRef}, must(s.store.UsedWorkflows(s.Context(), false))(s))
	before := s.catalog()
	for _, name := range []store.WorkflowName{expense, sharedExpense} {
		assert.ErrorIs(s, s.change(store.CatalogChange{Deleted: []store.WorkflowName{name}, Policies: []store.Policy{{State: "failed", Keep: "P1D"}}}), store.ErrStale)
	}
	assert.Equal(s, before, s.catalog())

	s.apply(deletionOf(c))
	require.NoError(s, s.change(store.CatalogChange{Deleted: []store.WorkflowName{expense}}))
	assert.Equal(s, &store.Catalog{Revision: before.Revision + 1, Workflows: []store.Workflow{listedWorkflow(shared)}}, s.catalog())
	assert.Empty(s, s.schedules(10))
	_, err := s.store.Commit(s.Context(), []store.Write{Commit(First())})
	assert.Error(s, err, "no instance is left without its workflow")
}
