package engine

import (
	"context"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/kernel"
	"github.com/braid-engine/braid/engine/store/storetest"
)

// leased takes up to that many errands, for a minute.
func (r *rig) leased(most int) []api.Job {
	r.t.Helper()
	jobs, err := r.Lease(r.ctx, api.LeaseRequest{Topic: "errands", Most: most, Lease: time.Minute})
	require.NoError(r.t, err)
	return jobs
}

func (r *rig) leasedOne() api.Job {
	r.t.Helper()
	jobs := r.leased(2)
	require.Len(r.t, jobs, 1)
	return jobs[0]
}

// longPoll returns once a lease of errands is under way.
func (r *rig) longPoll() <-chan reply[[]api.Job] {
	return queued(r.ctx, r.Lease, api.LeaseRequest{Topic: "errands", Wait: time.Hour})
}

func TestJobsAreLeasedInBatchesOldestFirst(t *testing.T) {
	r, clock := dialled(t, errand)
	var ids []string
	for n := range 3 {
		ids = append(ids, r.start("errand", api.Values{"n": n}).ID)
		clock.turn(time.Second)
	}
	assert.Empty(t, r.as("other").leased(5))
	jobs := append(r.leased(2), r.leasedOne())
	assert.Empty(t, r.leased(5))
	assert.Equal(t, api.JSON("2"), jobs[2].Variables["n"])
	refused(t, errorOf(r.CompleteJob(r.as("other").ctx, jobs[0].ID, nil)), api.NotFound)
	refused(t, errorOf(r.Heartbeat(r.as("other").ctx, jobs[0].ID, 0)), api.NotFound)
	for i, job := range jobs {
		instance, err := r.CompleteJob(r.ctx, job.ID, api.Values{"by": i})
		require.NoError(t, err)
		assert.Equal(t, []any{ids[i], "done", i}, []any{instance.ID, outcomeOf(instance), number(t, instance, "by")})
	}
}

func TestALongPollIsWokenByWhateverMakesAJobDue(t *testing.T) {
	r := newRig(t, unprompted, errand)
	offered := func(poll <-chan reply[[]api.Job]) string {
		got := arrival(t, poll)
		require.NoError(t, got.err)
		require.Len(t, got.value, 1)
		return got.value[0].ID
	}
	poll := r.longPoll()
	id := r.start("errand", nil).ID
	job := offered(poll)

	poll = r.longPoll()
	require.NoError(t, errorOf(r.Heartbeat(r.ctx, job, 10*time.Millisecond)))
	job = offered(poll)

	require.NoError(t, errorOf(r.Suspend(r.ctx, id)))
	require.NoError(t, errorOf(r.Heartbeat(r.ctx, job, time.Microsecond)))
	poll = r.longPoll()
	require.NoError(t, errorOf(r.Resume(r.ctx, id)))
	offered(poll)

	commits := r.tap.Count(storetest.OpCommit)
	poll = r.longPoll()
	require.NoError(t, r.Close())
	refused(t, arrival(t, poll).err, api.Unavailable, "closed")
	assert.Equal(t, commits, r.tap.Count(storetest.OpCommit), "waiting writes nothing")
}

func TestALeaseThatRunsOutIsOfferedAgainAndItsAnswerRefused(t *testing.T) {
	r, clock := dialled(t, errand)
	id := r.start("errand", nil).ID
	old := r.leasedOne()
	clock.turn(59 * time.Second)
	until, err := r.Heartbeat(r.ctx, old.ID, time.Minute)
	require.NoError(t, err)
	assert.Equal(t, clock.now().Add(time.Minute), until)
	clock.turn(59 * time.Second)
	assert.Empty(t, r.leased(1))

	clock.turn(time.Second)
	refused(t, errorOf(r.Heartbeat(r.ctx, old.ID, 0)), api.Conflict, "run out")
	refused(t, errorOf(r.CompleteJob(r.ctx, old.ID, api.Values{"by": 1})), api.Conflict, "run out")
	again := r.leasedOne()
	assert.Equal(t, []any{old.StepKey, 1}, []any{again.StepKey, again.Attempt})
	refused(t, errorOf(r.FailJob(r.ctx, old.ID, nil)), api.Conflict, "run out")
	assert.Equal(t, 1, r.show(id).Records)
	require.NoError(t, errorOf(r.CompleteJob(r.ctx, again.ID, api.Values{"by": 2})))
	assert.Equal(t, 2, number(t, r.show(id), "by"))
}

func TestAnAnswerWhoseTokenHasGoneIsKeptInHistory(t *testing.T) {
	r, _ := dialled(t, errand)
	id := r.start("errand", nil).ID
	job := r.leasedOne()
	require.NoError(t, errorOf(r.Cancel(r.ctx, api.CancelRequest{Instance: id})))
	refused(t, errorOf(r.CompleteJob(r.ctx, job.ID, api.Values{"by": 1})), api.Conflict)
	r.reopen()
	assert.Len(t, r.events(id, "late"), 1)
	assert.Equal(t, "canceled", outcomeOf(r.show(id)))
	assert.Empty(t, r.show(id).Variables)
}

func TestOneOfRacingAnswersCounts(t *testing.T) {
	r, _ := dialled(t, oneStep("errand", `type: job, config: {topic: errands}, retry: {max_attempts: 9, backoff: 0}`))
	id := r.start("errand", nil).ID
	for attempt, answer := range []func(job string) error{
		func(job string) error { return errorOf(r.FailJob(r.ctx, job, nil)) },
		func(job string) error { return errorOf(r.CompleteJob(r.ctx, job, nil)) },
	} {
		job := r.leasedOne()
		assert.Equal(t, attempt+1, job.Attempt)
		var counted atomic.Int64
		together(16, func(int) {
			if err := answer(job.ID); err == nil {
				counted.Add(1)
			} else {
				assert.Equal(t, api.Conflict, api.CodeOf(err), err)
			}
		})
		assert.EqualValues(t, 1, counted.Load())
	}
	assert.Equal(t, "done", outcomeOf(r.show(id)))
	assert.Len(t, r.events(id, "signaled"), 2)
}

func TestRacingWorkersShareNoJob(t *testing.T) {
	r, _ := dialled(t, errand)
	ids := r.startMany(20, "errand", nil)
	taken := make([][]api.Job, 10)
	together(len(taken), func(i int) { taken[i] = r.leased(3) })
	var got []string
	for _, jobs := range taken {
		for _, job := range jobs {
			got = append(got, job.Instance)
		}
	}
	assert.ElementsMatch(t, ids, got)
}

func TestASuspendedInstanceHoldsItsJobsAndTheirResults(t *testing.T) {
	r, _ := dialled(t, errand)
	id := r.start("errand", nil).ID
	require.NoError(t, errorOf(r.Suspend(r.ctx, id)))
	assert.Empty(t, r.leased(1))
	open, err := r.Jobs(r.ctx, api.JobsRequest{})
	require.NoError(t, err)
	assert.True(t, open.Items[0].Frozen)
	require.NoError(t, errorOf(r.Resume(r.ctx, id)))
	job := r.leasedOne()
	require.NoError(t, errorOf(r.Suspend(r.ctx, id)))
	instance, err := r.CompleteJob(r.ctx, job.ID, api.Values{"by": 1})
	require.NoError(t, err)
	assert.Equal(t, "suspended", outcomeOf(instance))
	assert.Empty(t, instance.Variables)
	r.reopen()
	instance, err = r.Resume(r.ctx, id)
	require.NoError(t, err)
	assert.Equal(t, 1, number(t, instance, "by"))
}

func TestALeaseThatASuspensionOvertakesIsGivenBack(t *testing.T) {
	r, clock := dialled(t, errand)
	id := r.start("errand", nil).ID
	held, release := r.tap.Hold(storetest.OpCommit)
	defer release()
	lease := async(r.ctx, r.Lease, api.LeaseRequest{Topic: "errands", Lease: time.Hour})
	<-held
	// The suspension has its turn before the lease has read the instance, and is written after it.
	applied := make(chan struct{})
	suspend := func(ctx context.Context, id uuid.UUID) (*api.Instance, error) {
		return r.change(ctx, id, "suspend", func(run *kernel.Run) error { close(applied); return run.Suspend() })
	}
	suspended := async(r.ctx, suspend, uuid.MustParse(id))
	<-applied
	release()
	require.NoError(t, (<-suspended).err)
	assert.Empty(t, (<-lease).value)
	require.NoError(t, errorOf(r.Resume(r.ctx, id)))
	clock.turn(r.retry)
	assert.Equal(t, id, r.leasedOne().Instance)
}

func TestJobRequestsAreChecked(t *testing.T) {
	r, _ := dialled(t, errand)
	r.start("errand", nil)
	for _, request := range []api.LeaseRequest{{}, {Topic: "a", Most: -1}, {Topic: "a", Lease: -1}, {Topic: "a", Token: "none"}} {
		refused(t, errorOf(r.Lease(r.ctx, request)), api.Invalid)
	}
	job := r.leasedOne()
	refused(t, errorOf(r.CompleteJob(r.ctx, job.StepKey, nil)), api.Invalid, "not the id of a job")
	refused(t, errorOf(r.CompleteJob(r.ctx, job.ID, api.Values{"system": 1})), api.Invalid, "system")
	refused(t, errorOf(r.FailJob(r.ctx, job.ID, &api.JobError{Business: true})), api.Invalid, "needs a code")
	assert.NoError(t, errorOf(r.CompleteJob(r.ctx, job.ID, nil)), "a refusal leaves the lease as it was")
}
