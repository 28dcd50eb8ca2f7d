package sqlite

import (
	"database/sql"
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/engine/store"
)

func plan(t *testing.T, s *Store, query string, args ...any) string {
	t.Helper()
	steps, err := list(t.Context(), s.readers, func(rows *sql.Rows, step *string) error {
		return rows.Scan(new(int), new(int), new(int), step)
	}, "EXPLAIN QUERY PLAN "+query, args...)
	require.NoError(t, err)
	return strings.Join(steps, "; ")
}

func TestListsOfInstancesUseTheirIndexes(t *testing.T) {
	s, id := open(t, newPath(t), Options{}), uuid.New()
	for want, f := range map[string]store.Filter{
		"PRIMARY KEY (id=?)":                                                 {Tenant: "a", ID: id},
		"PRIMARY KEY (id<?)":                                                 {Tenant: "a", State: "completed", After: id},
		"INDEX instances_busy":                                               {Busy: true},
		"instances_busy_by_tree (tree=?)":                                    {Busy: true, Tree: id, Oldest: true},
		"instances_by_parent (parent=? AND id>?)":                            {Parent: id, Oldest: true, After: id},
		"instances_by_status (tenant=? AND status=? AND id<?)":               {Tenant: "a", Status: "paid", After: id},
		"instances_by_root_workflow (tenant=? AND root_workflow=? AND id<?)": {Tenant: "a", RootWorkflow: "w", After: id},
		"instances_by_workflow (tenant=? AND workflow=?)":                    {Tenant: "a", Workflow: "w", State: "completed"},
		"instances_by_workflow (tenant=? AND workflow=? AND id<?":            {Tenant: "a", Workflow: "w", After: id},
		"instances_by_state (state=? AND tenant=? AND id<?)":                 {Tenant: "a", Workflow: "w", State: "running", After: id},
		"instances_by_correlation (tenant=? AND correlation_key=? AND id<?)": {
			Tenant: "a", Workflow: "w", State: "running", CorrelationKey: "k", After: id,
		},
		"instances_by_idempotency (tenant=? AND workflow=? AND idempotency_key=?)": {Tenant: "a", Workflow: "w", IdempotencyKey: "k"},
	} {
		query, args := selectInstances(&f)
		actual := plan(t, s, query, args...)
		assert.Contains(t, actual, want)
		assert.NotContains(t, actual, "TEMP B-TREE", "a page must not sort the whole list")
	}
}

func TestListsOfIncidentsUseTheirIndexes(t *testing.T) {
	s, id := open(t, newPath(t), Options{}), uuid.New()
	for want, f := range map[string]store.IncidentFilter{
		"incidents_by_tenant (tenant=? AND (instance,number)>(?,?))": {Tenant: "a", AfterInstance: id, AfterNumber: 3},
		"instance=? AND number>?)":                                   {Tenant: "a", Instance: id, AfterInstance: id, AfterNumber: 3},
	} {
		query, args := selectIncidents(&f)
		actual := plan(t, s, query, args...)
		assert.Contains(t, actual, want)
		assert.NotContains(t, actual, "TEMP B-TREE")
	}
}

func TestHistoryUsesItsIndex(t *testing.T) {
	actual := plan(t, open(t, newPath(t), Options{}), selectRecords, []byte("id"), 0, 10)
	assert.Contains(t, actual, "(instance=? AND number>?)")
	assert.NotContains(t, actual, "TEMP B-TREE")
}
