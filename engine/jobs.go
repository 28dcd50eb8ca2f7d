package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/kernel"
	"github.com/braid-engine/braid/engine/store"
	"github.com/braid-engine/braid/engine/workflow"
	"github.com/braid-engine/braid/internal/value"
)

// assignment is a job or an HTTP call under a lease.
type assignment struct {
	api.Job
	ref    store.JobRef
	queue  store.Queue
	tree   uuid.UUID
	tenant string
	wait   kernel.Wait
	worker *worker // if it is one of the engine's own
}

// assign describes a job that has been leased. It is nil if its token no longer waits for it, or is frozen.
func (l *liveInstance) assign(job *store.Job) *assignment {
	kind := abi.WaitJob
	if job.Queue == callQueue {
		kind = abi.WaitHTTP
	}
	t := l.Waiting(uint64(job.Token), kind)
	if t == nil {
		return nil
	}
	key := l.TokenID(t.ID)
	a := &assignment{ref: job.JobRef, queue: job.Queue, tree: l.row.Tree, tenant: l.Tenant, wait: t.Wait()}
	a.Job = api.Job{
		ID: key + "." + strconv.FormatInt(job.Lease, 36), Topic: job.Topic, Instance: l.ID, Workflow: l.Workflow.Name,
		Node: job.Node, StepKey: key, Attempt: a.wait.Attempt, LeaseEnds: job.DueAt,
	}
	if kind == abi.WaitJob {
		a.Variables, a.Parameters = map[string]api.JSON{}, api.JSON(a.wait.Detail.At("parameters"))
		for _, m := range l.Sees(t, a.wait.Detail.At("input")) {
			a.Variables[m.Name] = api.JSON(m.Value)
		}
	}
	return a
}

func newLease() int64 { return 1 + rand.Int64N(1<<62) }

func parseJob(id string) (store.JobRef, error) {
	i := strings.LastIndex(id, ".")
	instance, token, ok := parsePart(id[:max(i, 0)], tokenMark)
	lease, err := strconv.ParseInt(id[i+1:], 36, 64)
	if !ok || err != nil || lease <= 0 {
		return store.JobRef{}, api.Errorf(api.Invalid, "%q is not the id of a job, which a lease gives", value.Shorten(id, 80))
	}
	return store.JobRef{Instance: instance, Token: int64(token), Lease: lease}, nil
}

func checkTopic(topic string) error {
	if err := workflow.CheckText(topic); err != nil || topic == "" {
		return api.Errorf(api.Invalid, "the topic cannot be used: %v", cmp.Or(err, errors.New("it is empty")))
	}
	return nil
}

const longestLease = 30 * 24 * time.Hour

func checkLease(lease time.Duration) error {
	if lease < 0 || lease > longestLease {
		return api.Errorf(api.Invalid, "a lease lasts up to 30 days, and not %s", lease)
	}
	return nil
}

// Lease takes the jobs of a topic that have waited longest.
func (e *Engine) Lease(ctx context.Context, request api.LeaseRequest) ([]api.Job, error) {
	if err := cmp.Or(checkTopic(request.Topic), checkLease(request.Lease)); err != nil {
		return nil, err
	} else if request.Most < 0 || request.Most > api.MaxPageSize {
		return nil, api.Errorf(api.Invalid, "a lease takes from 1 to %d jobs, and not %d", api.MaxPageSize, request.Most)
	} else if err := workflow.CheckText(request.Worker); err != nil {
		return nil, api.Errorf(api.Invalid, "the worker's name cannot be used: %v", err)
	}
	lease := store.Lease{Queue: store.Queue{Tenant: api.Tenant(ctx), Topic: request.Topic}, Most: max(request.Most, 1), Worker: request.Worker}
	if request.Token != "" {
		id, target, err := parseTarget("", request.Token, "")
		if err != nil {
			return nil, err
		}
		lease.Only = store.JobRef{Instance: id, Token: int64(target.Token)}
	}
	jobs := []api.Job{}
	err := e.poll(ctx, lease.Queue, request.Wait, func() (bool, time.Time, error) {
		taken, again, err := e.lease(ctx, &lease, cmp.Or(request.Lease, api.DefaultLease))
		for _, a := range taken {
			jobs = append(jobs, a.Job)
		}
		return len(jobs) > 0, again, err
	})
	if err != nil {
		return nil, err
	}
	return jobs, nil
}

// lease takes jobs for some time. If it takes none, it says when one is next due, or zero.
func (e *Engine) lease(ctx context.Context, lease *store.Lease, length time.Duration) (taken []*assignment, again time.Time, err error) {
	// Asking first spares an idle worker a commit.
	first, err := e.store.Jobs(ctx, store.JobFilter{Queue: lease.Queue, Due: true, Limit: 1})
	if lease.Jobs, lease.Now = nil, e.now(); err != nil {
		return nil, again, e.unread(ctx, err)
	} else if len(first) == 0 {
		return nil, again, nil
	} else if first[0].DueAt.After(lease.Now) {
		return nil, first[0].DueAt, nil
	}
	lease.Lease, lease.Until = newLease(), lease.Now.Add(length)
	if err := e.write(lease); err != nil {
		return nil, again, err
	} else if len(lease.Jobs) == 0 {
		return nil, lease.Now.Add(e.retry), nil
	}
	// Others who wait learn when these leases run out.
	e.bells.ring(lease.Queue)
	found := make([]*assignment, len(lease.Jobs))
	var reads errgroup.Group
	reads.SetLimit(16)
	for i := range found {
		reads.Go(func() error {
			// The job of an instance that cannot be read is offered again when its lease runs out.
			job, a := &lease.Jobs[i], (*assignment)(nil)
			_, err := e.do(context.WithoutCancel(ctx), job.Instance, &command{anyTenant: true, inspect: func(l *liveInstance) bool {
				a = l.assign(job)
				return false
			}})
			if err == nil && a == nil {
				// Its token has gone or been frozen since. Nobody holds this lease, which must not delay a resume.
				_ = e.giveBack(job.JobRef, e.retry) // or else it runs out
				e.bells.ring(lease.Queue)
			} else if err == nil {
				found[i] = a
			}
			return err
		})
	}
	err = reads.Wait()
	for _, a := range found {
		if a != nil {
			taken, err = append(taken, a), nil
		}
	}
	return taken, lease.Now, err
}

// giveBack has a job that is under a lease offered again, after a delay. It fails with errLost if the lease does not hold.
func (e *Engine) giveBack(ref store.JobRef, delay time.Duration) error {
	_, err := e.extend(ref, delay)
	return err
}

// extend makes a lease last that long from now. It fails with errLost if the lease does not hold.
func (e *Engine) extend(ref store.JobRef, length time.Duration) (until time.Time, err error) {
	now := e.now()
	if err = e.write(&store.Extend{Job: ref, Now: now, Until: now.Add(length)}); errors.Is(err, store.ErrStale) {
		return until, errLost
	} else if err != nil {
		return until, err
	}
	return now.Add(length), nil
}

func leaseOver(job string) error {
	return api.Errorf(api.Conflict, "the lease of the job %s has run out, or the job has ended", job)
}

// Heartbeat makes a lease last that long from now, and returns its new end.
func (e *Engine) Heartbeat(ctx context.Context, job string, lease time.Duration) (time.Time, error) {
	ref, err := parseJob(job)
	if err = cmp.Or(err, checkLease(lease)); err != nil {
		return time.Time{}, err
	} else if _, err := e.exists(ctx, ref.Instance.String()); err != nil {
		return time.Time{}, err
	}
	until, err := e.extend(ref, cmp.Or(lease, api.DefaultLease))
	if errors.Is(err, errLost) {
		return until, leaseOver(job)
	}
	// The lease may now end sooner than those who wait for its queue expect.
	before := store.JobRef{Instance: ref.Instance, Token: ref.Token - 1}
	if rows, err := e.store.Jobs(ctx, store.JobFilter{Queue: store.Queue{Tenant: api.Tenant(ctx)}, After: before, Limit: 1}); err != nil {
		e.bells.ringAll()
	} else if len(rows) > 0 {
		e.bells.ring(rows[0].Queue)
	}
	return until, err
}

// Jobs lists the open jobs.
func (e *Engine) Jobs(ctx context.Context, request api.JobsRequest) (*api.Page[api.JobSummary], error) {
	size, err := pageSize(request.Paging)
	if err != nil {
		return nil, err
	}
	filter := store.JobFilter{Queue: store.Queue{Tenant: api.Tenant(ctx), Topic: request.Topic}, Limit: size + 1}
	if request.Cursor != "" {
		instance, token, ok := parsePart(request.Cursor, tokenMark)
		if filter.After = (store.JobRef{Instance: instance, Token: int64(token)}); !ok {
			return nil, badCursor(request.Paging)
		}
	}
	rows, err := e.store.Jobs(ctx, filter)
	if err != nil {
		return nil, e.unread(ctx, err)
	}
	now := e.now()
	return page(rows, size, func(j *store.Job) (api.JobSummary, string) {
		job := api.JobSummary{Token: fmt.Sprint(j.Instance, tokenMark, j.Token), Topic: j.Topic, Node: j.Node, Offers: j.Offers, Frozen: j.Held}
		if j.Lease != 0 && j.DueAt.After(now) {
			job.Worker, job.LeaseEnds = j.Worker, j.DueAt
		}
		return job, job.Token
	}), nil
}
