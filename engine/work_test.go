package engine

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/store"
	"github.com/braid-engine/braid/engine/store/storetest"
)

// employ has a handler do errands.
func (r *rig) employ(options WorkOptions, handler Handler) (stop func()) {
	r.t.Helper()
	options.Topic = "errands"
	stop, err := r.Work(r.ctx, options, handler)
	require.NoError(r.t, err)
	return stop
}

func obliging(context.Context, *api.Job) (api.Values, error) { return nil, nil }

// warm returns once a worker has had a job and has no backlog, so that the next job is handed to it in its commit.
func (r *rig) warm(options WorkOptions, handler Handler) {
	r.t.Helper()
	r.employ(options, func(ctx context.Context, job *api.Job) (api.Values, error) {
		if job.Variables["warming"] != "" {
			return nil, nil
		}
		return handler(ctx, job)
	})
	r.completes(r.start("errand", api.Values{"warming": true}).ID)
}

func TestAWorkerKeepsToItsConcurrencyAndWorksOffItsBacklog(t *testing.T) {
	const limit = 3
	r := newRig(t, unprompted, errand)
	ids := r.startMany(10, "errand", nil)
	var running atomic.Int64
	begun, finish := make(chan string, 64), make(chan struct{})
	r.employ(WorkOptions{Concurrency: limit, Lease: time.Hour}, func(ctx context.Context, job *api.Job) (api.Values, error) {
		assert.LessOrEqual(t, running.Add(1), int64(limit))
		defer running.Add(-1)
		begun <- job.Instance
		select {
		case <-finish:
		case <-ctx.Done():
		}
		return nil, ctx.Err()
	})
	ids = append(ids, r.startMany(10, "errand", nil)...)
	assert.ElementsMatch(t, ids[:limit], []string{arrival(t, begun), arrival(t, begun), arrival(t, begun)}, "new jobs overtake none")
	close(finish)
	more := make([]string, 30)
	together(len(more), func(i int) { more[i] = r.start("errand", nil).ID })
	r.completes(append(ids, more...)...)
	assert.Len(t, begun, len(ids)+len(more)-limit, "each is done once")
	refused(t, errorOf(r.Work(r.ctx, WorkOptions{Topic: "errands"}, obliging)), api.Conflict, "already")
}

func TestAJobForAnIdleWorkerNeedsNoCommitOfItsOwn(t *testing.T) {
	r := newRig(t, unprompted, errand)
	r.warm(WorkOptions{Lease: time.Hour}, obliging)
	r.tap.Batches()
	r.completes(r.start("errand", nil).ID)
	assert.Len(t, r.tap.Batches(), 2, "the start and the result")
}

func TestWhatAHandlerReturns(t *testing.T) {
	r := newRig(t, unprompted, `
workflow: errand
nodes:
  start: {type: start, next: step}
  step: {type: job, config: {topic: errands}, retry: {max_attempts: 2, backoff: 0}, next: [done, {to: poor, outcome: no_funds}]}
  done: {type: end}
  poor: {type: end}
`)
	var tries atomic.Int64
	r.employ(WorkOptions{}, func(_ context.Context, job *api.Job) (api.Values, error) {
		assert.EqualValues(t, tries.Add(1), job.Attempt)
		switch job.Variables["do"] {
		case `"panic"`:
			panic("oh no")
		case `"fail"`:
			return nil, errors.New("no luck")
		case `"give up"`:
			return nil, &api.JobError{Message: "never", Final: true}
		case `"decline"`:
			return nil, &api.JobError{Code: "no_funds", Business: true}
		}
		return api.Values{"pipe": make(chan int)}, nil
	})
	for do, want := range map[string]struct {
		incident string
		tries    int64
	}{"panic": {"oh no", 2}, "fail": {"no luck", 2}, "give up": {"never", 1}, "decline": {"", 1}, "babble": {"cannot be used", 1}} {
		instance := r.awaited(r.start("errand", api.Values{"do": do}).ID)
		if assert.Equal(t, want.tries, tries.Swap(0), do); want.incident == "" {
			assert.Equal(t, "poor", outcomeOf(instance))
		} else {
			assert.Contains(t, instance.Incidents[0].Message, want.incident)
		}
	}
}

// renewals is a store that tells of each lease that it has extended.
type renewals struct {
	store.Store
	until chan time.Time
}

func (s renewals) Commit(ctx context.Context, writes []store.Write) ([]error, error) {
	refusals, err := s.Store.Commit(ctx, writes)
	for i, write := range writes {
		if extend, ok := write.(*store.Extend); ok && err == nil && refusals[i] == nil {
			select {
			case s.until <- extend.Until:
			default:
			}
		}
	}
	return refusals, err
}

func TestALeaseIsRenewedForAsLongAsItsHandlerRunsEvenAfterAStop(t *testing.T) {
	const lease = 15 * time.Millisecond
	r, clock := dialled(t, errand)
	until := make(chan time.Time)
	r.reopenWith(func(s store.Store) store.Store { return renewals{s, until} })
	begun := make(chan struct{})
	stop := r.employ(WorkOptions{Lease: lease}, func(ctx context.Context, _ *api.Job) (api.Values, error) {
		close(begun)
		<-ctx.Done()
		for range 4 {
			clock.turn(lease / 2)
			for renewed := (time.Time{}); !renewed.Equal(clock.now().Add(lease)); {
				renewed = arrival(t, until)
			}
		}
		return nil, nil
	})
	id := r.start("errand", nil).ID
	arrival(t, begun)
	stop()
	assert.Equal(t, "done", outcomeOf(r.show(id)))
}

func TestAJobWhoseWorkerHasLostItsLeaseIsDoneAgain(t *testing.T) {
	clock := newDial(t, "2027-01-04T09:00:00Z")
	options := unprompted
	options.Now = clock.now
	r := newRig(t, options, errand)
	var offers atomic.Int64
	r.warm(WorkOptions{Lease: time.Hour}, func(context.Context, *api.Job) (api.Values, error) {
		offer := offers.Add(1)
		if offer == 1 {
			clock.turn(2 * time.Hour)
		}
		return api.Values{"by": offer}, nil
	})
	assert.Equal(t, 2, number(t, r.awaited(r.start("errand", nil).ID), "by"))
}

func TestAHandlersContextEndsWhenItsTokenIsCanceled(t *testing.T) {
	r, _ := dialled(t, errand)
	events := make(chan error, 2)
	r.employ(WorkOptions{Lease: 15 * time.Millisecond}, func(ctx context.Context, _ *api.Job) (api.Values, error) {
		events <- nil
		<-ctx.Done()
		events <- ctx.Err()
		return nil, ctx.Err()
	})
	id := r.start("errand", nil).ID
	require.NoError(t, arrival(t, events))
	require.NoError(t, errorOf(r.Cancel(r.ctx, api.CancelRequest{Instance: id})))
	assert.ErrorIs(t, arrival(t, events), context.Canceled)
}

func TestAJobThatAStopOrACloseInterruptsIsOfferedAgainAsNoTry(t *testing.T) {
	r := newRig(t, unprompted, errand)
	attempts := make(chan int, 1)
	stubborn := func(ctx context.Context, job *api.Job) (api.Values, error) {
		attempts <- job.Attempt
		<-ctx.Done()
		return nil, ctx.Err()
	}
	stop := r.employ(WorkOptions{Lease: time.Hour}, stubborn)
	r.start("errand", nil)
	assert.Equal(t, 1, arrival(t, attempts))
	stop()
	stop()
	r.employ(WorkOptions{Lease: time.Hour}, stubborn)
	assert.Equal(t, 1, arrival(t, attempts))
	require.NoError(t, r.Close())
	refused(t, errorOf(r.Work(r.ctx, WorkOptions{Topic: "errands"}, obliging)), api.Unavailable, "closed")
	r.reopen()
	assert.Equal(t, 1, r.leasedOne().Attempt)
}

func TestAFailedCommitNeitherDelaysAJobNorHasItDoneAgain(t *testing.T) {
	for written, fault := range commitFaults {
		r := newRig(t, Options{nap: unprompted.nap}, errand)
		var done atomic.Int64
		r.warm(WorkOptions{Lease: time.Hour}, func(context.Context, *api.Job) (api.Values, error) {
			done.Add(1)
			r.tap.Once(storetest.OpCommit, fault)
			return nil, nil
		})
		r.tap.Once(storetest.OpCommit, fault)
		request := api.StartRequest{Workflow: "errand", IdempotencyKey: "once"}
		refused(t, errorOf(r.Start(r.ctx, request)), api.Unavailable)
		instance, err := r.Start(r.ctx, request)
		require.NoError(t, err)
		r.completes(instance.ID)
		assert.EqualValues(t, 1, done.Load(), "written: %t", written)
	}
}

func TestNilJobErrorIsNoFailure(t *testing.T) {
	variables, failure := callSafely(t.Context(), func(context.Context, *api.Job) (api.Values, error) {
		var none *api.JobError
		return api.Values{"paid": true}, none
	}, &api.Job{})
	assert.Nil(t, failure)
	assert.Equal(t, api.Values{"paid": true}, variables)
}
