package storetest

import (
	"sync"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/engine/store"
)

var payments = store.Queue{Tenant: "acme", Topic: "pay"}

func openJob(c *store.Change, token int64, queue store.Queue, due time.Time) store.WaitChange {
	return store.WaitChange{Op: store.OpenJob, ID: token, Job: &store.Job{
		JobRef: store.JobRef{Instance: c.Instance.ID, Token: token}, Queue: queue, Node: "charge", DueAt: due,
	}}
}

// withJobs stores an instance whose tokens, from 1, are payments due at those seconds.
func (s *suite) withJobs(seconds ...int) *store.Change {
	c := First()
	for i, second := range seconds {
		c.Waits = append(c.Waits, openJob(c, int64(i+1), payments, at(second)))
	}
	s.commit(c)
	return c
}

// waiting returns the next change of an instance, with some changes to its waits.
func waiting(before *store.Change, waits ...store.WaitChange) *store.Change {
	c := Next(before)
	c.Waits = waits
	return c
}

func (s *suite) jobs(filter store.JobFilter) []store.Job {
	return must(s.store.Jobs(s.Context(), filter))(s)
}

// lease takes payments for ten seconds, under the number of the second at which it does.
func (s *suite) lease(second, most int) []store.Job {
	lease := &store.Lease{Queue: payments, Most: most, Now: at(second), Until: at(second + 10), Lease: int64(second), Worker: "w"}
	s.apply(lease)
	return lease.Jobs
}

func tokensOf(jobs []store.Job) (tokens []int64) {
	for _, job := range jobs {
		tokens = append(tokens, job.Token)
	}
	return tokens
}

func jobsAreListed(s *suite) {
	first, second := First(), First()
	mail, own := store.Queue{Tenant: "acme", Topic: "mail"}, store.Queue{Tenant: store.Shared, Topic: "pay"}
	first.Waits = []store.WaitChange{openJob(first, 2, payments, at(3)), openJob(first, 10, mail, at(1)), openJob(first, 11, own, at(1))}
	second.Waits = []store.WaitChange{openJob(second, 1, payments, at(2))}
	handed := second.Waits[0].Job
	handed.Lease, handed.Worker, handed.Offers = 7, "w", 1
	s.commit(second, first)
	all, tenant := []store.Job{*first.Waits[0].Job, *first.Waits[1].Job, *handed}, store.Queue{Tenant: "acme"}
	assert.Equal(s, all, s.jobs(store.JobFilter{Queue: tenant, Limit: 10}))
	assert.Equal(s, all[1:2], s.jobs(store.JobFilter{Queue: tenant, After: all[0].JobRef, Limit: 1}))
	assert.Equal(s, []int64{2, 1}, tokensOf(s.jobs(store.JobFilter{Queue: payments, Limit: 10})))
	assert.Equal(s, []int64{1, 2}, tokensOf(s.jobs(store.JobFilter{Queue: payments, Due: true, Limit: 10})))
	assert.Equal(s, []int64{11}, tokensOf(s.jobs(store.JobFilter{Queue: own, Due: true, Limit: 10})))
	assert.Empty(s, s.jobs(store.JobFilter{Queue: store.Queue{Tenant: "other"}, Limit: 10}))
}

func leases(s *suite) {
	c := s.withJobs(3, 1, 2, 50)
	s.commit(waiting(c, openJob(c, 5, store.Queue{Tenant: "other", Topic: "pay"}, epoch), openJob(c, 6, store.Queue{Tenant: "acme", Topic: "mail"}, epoch)))
	taken := s.lease(3, 2)
	require.Equal(s, []int64{2, 3}, tokensOf(taken), "those that have been due longest")
	want := store.Job{JobRef: store.JobRef{Instance: c.Instance.ID, Token: 2, Lease: 3}, Queue: payments, Node: "charge", DueAt: at(13), Worker: "w", Offers: 1}
	assert.Equal(s, want, taken[0])
	assert.Contains(s, s.jobs(store.JobFilter{Queue: payments, Limit: 10}), want)
	assert.Equal(s, []int64{1}, tokensOf(s.lease(4, 10)))
	assert.Empty(s, s.lease(12, 10))

	extend := func(job store.Job, second int) *store.Extend {
		return &store.Extend{Job: job.JobRef, Now: at(second), Until: at(30)}
	}
	assert.Equal(s, []error{nil, store.ErrStale}, s.attempt(extend(taken[0], 12), extend(taken[1], 13)))
	again := s.lease(13, 10)
	require.Equal(s, []int64{3}, tokensOf(again), "a lease is over at its end")
	assert.Equal(s, 2, again[0].Offers)
	assert.Equal(s, []error{store.ErrStale, nil}, s.attempt(extend(taken[1], 14), extend(again[0], 14)))

	only := func(token int64) *store.Lease {
		return &store.Lease{Queue: payments, Only: store.JobRef{Instance: c.Instance.ID, Token: token}, Most: 10, Now: at(40), Until: at(41), Lease: 9}
	}
	due, early, foreign := only(3), only(4), only(5)
	s.apply(due, early, foreign)
	assert.Equal(s, []int64{3}, tokensOf(due.Jobs))
	assert.Empty(s, early.Jobs)
	assert.Empty(s, foreign.Jobs)
}

func heldJobs(s *suite) {
	c := waiting(s.withJobs(1, 2, 3), store.WaitChange{Op: store.HoldJob, ID: 1}, store.WaitChange{Op: store.CloseJob, ID: 2})
	s.commit(c)
	listed := s.jobs(store.JobFilter{Queue: payments, Limit: 10})
	require.Equal(s, []int64{1, 3}, tokensOf(listed))
	assert.True(s, listed[0].Held)
	assert.Equal(s, listed[1:], s.jobs(store.JobFilter{Queue: payments, Due: true, Limit: 10}))
	assert.Equal(s, []int64{3}, tokensOf(s.lease(5, 10)))
	s.commit(waiting(c, store.WaitChange{Op: store.ReleaseJob, ID: 1}, store.WaitChange{Op: store.CloseJob, ID: 3}, openJob(c, 3, payments, at(6))))
	assert.Equal(s, []int64{1, 3}, tokensOf(s.lease(6, 10)), "a job that is opened again has no lease")
}

func claiming(c *store.Change, claims ...store.Claim) *store.Commit {
	commit := Commit(c)
	commit.Claims = claims
	return commit
}

func jobClaims(s *suite) {
	c := s.withJobs(1)
	stored, job := s.load(c), s.lease(5, 1)[0].JobRef
	done, good := waiting(c, store.WaitChange{Op: store.CloseJob, ID: 1}), store.Claim{Job: job, Now: at(14)}
	for name, bad := range map[string]store.Claim{
		"run out":          {Job: job, Now: at(15)},
		"another lease":    {Job: store.JobRef{Instance: job.Instance, Token: 1, Lease: 4}, Now: at(6)},
		"another token":    {Job: store.JobRef{Instance: job.Instance, Token: 2, Lease: 5}, Now: at(6)},
		"another instance": {Job: store.JobRef{Instance: uuid.New(), Token: 1, Lease: 5}, Now: at(6)},
	} {
		assert.Equal(s, []error{&store.Lost{Claim: 1}, nil}, s.attempt(claiming(done, good, bad), Commit(First())), name)
		assert.Equal(s, stored, s.load(c), name)
	}
	assert.Equal(s, []error{nil, &store.Lost{}}, s.attempt(claiming(done, good), claiming(Next(done), good)))
}

func racingLeases(s *suite) {
	s.withJobs(1, 1, 1, 1, 1)
	var mu sync.Mutex
	var taken []int64
	var workers sync.WaitGroup
	for i := range 8 {
		workers.Go(func() {
			lease := &store.Lease{Queue: payments, Most: 2, Now: at(2), Until: at(9), Lease: int64(i + 1)}
			_, err := s.store.Commit(s.Context(), []store.Write{lease})
			assert.NoError(s, err)
			mu.Lock()
			defer mu.Unlock()
			taken = append(taken, tokensOf(lease.Jobs)...)
		})
	}
	workers.Wait()
	assert.ElementsMatch(s, []int64{1, 2, 3, 4, 5}, taken)
}
