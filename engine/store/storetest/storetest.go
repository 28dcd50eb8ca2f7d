// Package storetest is the conformance suite that every driver of package store
// passes, and a [Tap] for tests of what stands on a store.
package storetest

import (
	"fmt"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/engine/store"
)

// Database makes an empty database that lasts as long as the test, and returns
// the function that opens it. The suite closes one store before it opens the next.
type Database func(t *testing.T) (open func() (store.Store, error))

// Run runs the suite, each test on a database of its own.
func Run(t *testing.T, database Database) {
	for _, test := range []struct {
		name string
		run  func(*suite)
	}{
		{"a commit is read back", commitIsReadBack},
		{"a later commit changes only what may change", laterCommit},
		{"stale commits spoil no neighbor", staleCommits},
		{"duplicate keys spoil no neighbor", duplicateKeys},
		{"a commit is whole or absent", atomicity},
		{"a commit that cannot be written fails no other caller", badCommitAmongCallers},
		{"a load starts at the snapshot", loadFromSnapshot},
		{"history is paged by count", historyByCount},
		{"history is paged by size", historyBySize},
		{"every filter picks and pages", filters},
		{"incidents open and close", incidentsOpenAndClose},
		{"incidents are paged by tenant and instance", incidentPaging},
		{"workflows are published", workflows},
		{"modules are published and activated", modules},
		{"a change to another revision is refused whole", staleChange},
		{"live workflows are those of instances that have not ended", liveWorkflows},
		{"a tree is written in one commit", treeInOneCommit},
		{"a tree's commit is whole or absent", treeIsWholeOrAbsent},
		{"every filter of trees picks and pages", treeFilters},
		{"deletion takes all of an instance, and no other", deletion},
		{"groups are listed once", groups},
		{"alarms are paged by time and id", alarms},
		{"notifications are in the order of their commits", notificationsInOrder},
		{"jobs are listed", jobsAreListed},
		{"leases are taken, extended and run out", leases},
		{"a held job is not offered", heldJobs},
		{"a job is claimed only under its lease", jobClaims},
		{"racing leases share no job", racingLeases},
		{"the oldest live message is matched", oldestMessageFirst},
		{"the oldest wait is matched, and then listeners", oldestWaitFirst},
		{"a message's id is known until it is forgotten", messageIDs},
		{"a message moves only from its state", messageMoves},
		{"a message is claimed once", messageClaims},
		{"unsettled messages are found", unsettledMessages},
		{"messages are forgotten in batches", messagesAreForgotten},
		{"a version is retired and restored", retiring},
		{"standings are replaced", standings},
		{"policies are replaced and removed", policies},
		{"schedules advance once", schedules},
		{"a workflow is deleted only without instances", deletingAWorkflow},
		{"everything outlasts a close", reopening},
		{"a closed store refuses", closed},
		{"text is kept as it is", oddText},
		{"one of racing commits wins", racingCommits},
		{"one of racing changes wins", racingChanges},
		{"a load sees one commit", consistentLoads},
	} {
		t.Run(test.name, func(t *testing.T) {
			s := &suite{T: t, opener: database(t)}
			s.open()
			t.Cleanup(func() { require.NoError(t, s.store.Close()) })
			test.run(s)
		})
	}
}

type suite struct {
	*testing.T
	opener func() (store.Store, error)
	store  store.Store
}

func (s *suite) open() {
	var err error
	s.store, err = s.opener()
	require.NoError(s, err)
}

var epoch = time.Date(2027, 1, 4, 9, 0, 0, 123456000, time.UTC)

func at(second int) time.Time { return epoch.Add(time.Duration(second) * time.Second) }

// must takes the result of a read, and gives it to a test unless the read failed.
func must[T any](result T, err error) func(*suite) T {
	return func(s *suite) T {
		s.Helper()
		require.NoError(s, err)
		return result
	}
}

// First returns the first change of a new instance, with one record. The
// instance is the tenant acme's, and runs version 1 of its workflow expense.
func First(changes ...func(*store.Instance)) *store.Change {
	c := &store.Change{
		Instance: store.Instance{
			ID: uuid.Must(uuid.NewV7()), Tenant: "acme", Workflow: store.WorkflowRef{Owner: "acme", Name: "expense", Version: 1},
			StartedAt: epoch, TreeVersion: 1, State: "running", UpdatedAt: epoch,
		},
		New: true, Records: []store.Record{record(1)},
	}
	c.Instance.Tree, c.Instance.Root = c.Instance.ID, c.Instance.ID
	for _, change := range changes {
		change(&c.Instance)
	}
	if c.Instance.Parent == uuid.Nil {
		c.Instance.RootWorkflow = c.Instance.Workflow.Name
	}
	return c
}

// Commit returns the commit of a tree's changes, of which the root's is the first.
func Commit(changes ...*store.Change) *store.Commit {
	commit := new(store.Commit)
	for _, change := range changes {
		commit.Changes = append(commit.Changes, *change)
	}
	return commit
}

// Next returns the change that follows one, with one record.
func Next(before *store.Change) *store.Change {
	c := &store.Change{Instance: before.Instance, Records: []store.Record{record(before.Records[len(before.Records)-1].Number + 1)}}
	if c.Instance.Tree == c.Instance.ID {
		c.Instance.TreeVersion++
	}
	c.Instance.UpdatedAt = c.Records[0].At
	return c
}

func record(number int) store.Record {
	return store.Record{
		Number: number, At: epoch.Add(time.Duration(number) * time.Second),
		Command: "signal", Events: fmt.Appendf(nil, "events \x00\xff %d", number),
	}
}

func incident(c *store.Change, number uint64) store.Incident {
	return store.Incident{
		Instance: c.Instance.ID, Number: number, Workflow: c.Instance.Workflow.Name,
		Node: "review", Kind: "no_route", Message: fmt.Sprint("incident ", number),
	}
}

// Deploy publishes the workflow versions that some changes run, if the store lacks them.
func Deploy(t testing.TB, s store.Store, changes ...store.Change) {
	t.Helper()
	for _, c := range changes {
		ref := c.Instance.Workflow
		if _, err := s.Workflow(t.Context(), ref); err == nil {
			continue
		}
		catalog, err := s.Catalog(t.Context())
		require.NoError(t, err)
		require.NoError(t, s.Publish(t.Context(), &store.CatalogChange{
			Revision: catalog.Revision, Workflows: []store.Workflow{workflow(ref.Owner, ref.Name, ref.Version)},
		}))
	}
}

// attempt deploys what writes need, carries them out together, and returns their refusals.
func (s *suite) attempt(writes ...store.Write) []error {
	s.Helper()
	for _, write := range writes {
		if commit, ok := write.(*store.Commit); ok {
			Deploy(s, s.store, commit.Changes...)
		}
	}
	refusals, err := s.store.Commit(s.Context(), writes)
	require.NoError(s, err)
	require.Len(s, refusals, len(writes))
	return refusals
}

// apply is attempt for writes that must not be refused.
func (s *suite) apply(writes ...store.Write) {
	s.Helper()
	require.Equal(s, make([]error, len(writes)), s.attempt(writes...))
}

// try is attempt for changes that are each a commit of their own.
func (s *suite) try(changes ...*store.Change) []error {
	s.Helper()
	writes := make([]store.Write, len(changes))
	for i, change := range changes {
		writes[i] = Commit(change)
	}
	return s.attempt(writes...)
}

func (s *suite) commit(commits ...*store.Change) {
	s.Helper()
	require.Equal(s, make([]error, len(commits)), s.try(commits...))
}

func (s *suite) load(c *store.Change) *store.Loaded {
	s.Helper()
	loaded, err := s.store.Load(s.Context(), c.Instance.ID)
	require.NoError(s, err)
	return loaded
}

func (s *suite) history(c *store.Change, after, limit int) []store.Record {
	s.Helper()
	records, err := s.store.History(s.Context(), c.Instance.ID, after, limit)
	require.NoError(s, err)
	return records
}

func (s *suite) instances(filter store.Filter) []store.Instance {
	s.Helper()
	rows, err := s.store.Instances(s.Context(), filter)
	require.NoError(s, err)
	return rows
}

func (s *suite) incidents(filter store.IncidentFilter) []store.Incident {
	s.Helper()
	rows, err := s.store.Incidents(s.Context(), filter)
	require.NoError(s, err)
	return rows
}

// absent requires that nothing of an instance is stored.
func (s *suite) absent(c *store.Change) {
	s.Helper()
	_, err := s.store.Load(s.Context(), c.Instance.ID)
	require.ErrorIs(s, err, store.ErrNotFound)
	require.Empty(s, s.history(c, 0, 1))
	require.Empty(s, s.incidents(store.IncidentFilter{Tenant: c.Instance.Tenant, Instance: c.Instance.ID, Limit: 1}))
}
