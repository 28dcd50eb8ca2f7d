package storetest

import (
	"slices"
	"sync"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/engine/store"
)

func commitIsReadBack(s *suite) {
	c := First(func(in *store.Instance) {
		in.Workflow = store.WorkflowRef{Owner: store.Shared, Name: "expense", Version: 7}
		in.Label, in.Initiator, in.CorrelationKey, in.IdempotencyKey = "Claim by Ana", "ana", "order-1", "request-1"
		in.Outcome, in.Status, in.Busy, in.UpdatedAt = "paid", "in review", true, epoch.Add(time.Microsecond)
	})
	c.Records = append(c.Records, record(2))
	s.absent(c)
	s.commit(c)
	assert.Equal(s, &store.Loaded{Instance: c.Instance, Records: c.Records}, s.load(c))
	assert.Equal(s, []store.Instance{c.Instance}, s.instances(store.Filter{Limit: 10}))
}

func laterCommit(s *suite) {
	first := First(func(in *store.Instance) { in.Label, in.Busy = "first", true })
	second := Next(first)
	in := &second.Instance
	in.State, in.Outcome, in.Status, in.Ended, in.Busy = "completed", "paid", "settled", true, false
	want := *in
	in.Label, in.StartedAt = "second", epoch.Add(time.Hour)
	s.commit(first)
	s.commit(second)
	assert.Equal(s, &store.Loaded{Instance: want, Records: slices.Concat(first.Records, second.Records)}, s.load(first))
}

// laden gives a commit something to write in every table.
func laden(c *store.Change) *store.Change {
	c.Snapshot = &store.Snapshot{Through: c.Records[0].Number, State: []byte("state")}
	c.Raised = append(c.Raised, incident(c, 9))
	return c
}

func staleCommits(s *suite) {
	first := First(func(in *store.Instance) { in.IdempotencyKey = "request-1" })
	first.Raised = []store.Incident{incident(first, 1)}
	second := Next(first)
	s.commit(first, second)
	stored, again := s.load(first), *first

	for name, stale := range map[string]*store.Change{
		"the first again":    &again,
		"behind":             Next(first),
		"ahead":              Next(Next(second)),
		"of no instance yet": Next(First()),
	} {
		stale.Instance.State, stale.Resolved = "failed", []uint64{1}
		before, after := First(), First()
		assert.Equal(s, []error{nil, store.ErrStale, nil}, s.try(before, laden(stale), after), name)
		assert.Equal(s, stored, s.load(first), name)
		assert.Equal(s, first.Raised, s.incidents(store.IncidentFilter{Tenant: "acme", Limit: 10}), name)
		assert.Equal(s, before.Records, s.load(before).Records, name)
		assert.Equal(s, after.Records, s.load(after).Records, name)
	}
	assert.Equal(s, []error{nil, store.ErrStale}, s.try(Next(second), Next(second)), "within one transaction")
}

func duplicateKeys(s *suite) {
	keyed := func(in *store.Instance) { in.IdempotencyKey = "request-1" }
	commits := []*store.Change{
		First(keyed),
		laden(First(keyed)),
		First(keyed, func(in *store.Instance) { in.Tenant = "other" }),
		First(keyed, func(in *store.Instance) { in.Workflow.Name = "order" }),
		First(), First(),
	}
	assert.Equal(s, []error{nil, store.ErrDuplicate, nil, nil, nil, nil}, s.try(commits...))
	s.absent(commits[1])
	assert.Len(s, s.instances(store.Filter{Limit: 10}), 5)

	// A key holds for every version of the name, whoever owns it.
	later := First(keyed, func(in *store.Instance) { in.Workflow.Owner, in.Workflow.Version = store.Shared, 2 })
	assert.Equal(s, []error{store.ErrDuplicate}, s.try(later))
	s.absent(later)
}

// unwritable returns a commit that fails after some of it has been written.
func unwritable(c *store.Change) *store.Change {
	laden(c)
	c.Raised = append(c.Raised, c.Raised[0])
	return c
}

func atomicity(s *suite) {
	first, fresh := First(), unwritable(First())
	s.commit(first)
	stored := s.load(first)
	for _, c := range []*store.Change{fresh, unwritable(Next(first))} {
		_, err := s.store.Commit(s.Context(), []store.Write{Commit(c)})
		require.Error(s, err)
		require.NotErrorIs(s, err, store.ErrStale)
		require.NotErrorIs(s, err, store.ErrDuplicate)
	}
	s.absent(fresh)
	assert.Equal(s, stored, s.load(first))
	assert.Empty(s, s.incidents(store.IncidentFilter{Tenant: "acme", Limit: 10}))
	s.commit(Next(first))
}

func badCommitAmongCallers(s *suite) {
	Deploy(s, s.store, *First())
	writer := store.NewWriter(s.store)
	commits, errs := make([]*store.Change, 32), make([]error, 32)
	var callers sync.WaitGroup
	for i := range commits {
		if commits[i] = First(); i%8 == 7 {
			unwritable(commits[i])
		}
		callers.Go(func() { errs[i] = writer.Commit(Commit(commits[i])) })
	}
	callers.Wait()
	for i, c := range commits {
		if i%8 == 7 {
			assert.Error(s, errs[i])
			s.absent(c)
		} else {
			assert.NoError(s, errs[i])
			assert.Equal(s, c.Records, s.load(c).Records)
		}
	}
}
