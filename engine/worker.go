package engine

import (
	"cmp"
	"context"
	"errors"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/kernel"
	"github.com/braid-engine/braid/engine/store"
)

// worker does the jobs of one queue in this process.
type worker struct {
	*Engine
	queue   store.Queue
	length  time.Duration
	perform func(context.Context, *assignment) kernel.Result
	ctx     context.Context
	stop    func()
	slots   chan struct{}
	vacancy chan struct{}
	next    chan *assignment
	idle    atomic.Int32
	running sync.WaitGroup // jobs, and the goroutines that do them

	mu   sync.Mutex
	load int // jobs that it has leased and not yet done
	// behind says that stored jobs wait for it, which new ones are not to overtake.
	behind, stopped bool
}

// workers are the engine's own, by queue.
type workers struct {
	mu      sync.RWMutex
	byQueue map[store.Queue]*worker
	closed  bool
}

func (e *Engine) hire(ctx context.Context, queue store.Queue, options WorkOptions, perform func(context.Context, *assignment) kernel.Result) (func(), error) {
	ws := &e.workers
	ws.mu.Lock()
	defer ws.mu.Unlock()
	switch {
	case ws.closed:
		return nil, errClosed
	case ws.byQueue[queue] != nil:
		return nil, api.Errorf(api.Conflict, "this engine has a worker for %s already", queue.Topic)
	case ws.byQueue == nil:
		ws.byQueue = map[store.Queue]*worker{}
	}
	w := &worker{
		Engine: e, queue: queue, length: cmp.Or(options.Lease, ownLease), perform: perform, behind: true,
		slots: make(chan struct{}, cmp.Or(options.Concurrency, 16)), vacancy: make(chan struct{}, 1), next: make(chan *assignment),
	}
	var cancel context.CancelFunc
	w.ctx, cancel = context.WithCancel(ctx)
	gone := make(chan struct{})
	ws.byQueue[queue], w.stop = w, func() { cancel(); <-gone }
	go func() {
		defer close(gone)
		w.fetch()
		w.mu.Lock()
		w.stopped = true
		w.mu.Unlock()
		w.running.Wait()
		ws.mu.Lock()
		defer ws.mu.Unlock()
		delete(ws.byQueue, queue)
	}()
	return w.stop, nil
}

const ownLease = 30 * time.Second

// dismiss stops all workers, and waits for them.
func (ws *workers) dismiss() {
	ws.mu.Lock()
	ws.closed = true
	var stopping sync.WaitGroup
	for _, w := range ws.byQueue {
		stopping.Go(w.stop)
	}
	ws.mu.Unlock()
	stopping.Wait()
}

// handOut leases new jobs to the engine's own workers, as far as they have room, in the commit that makes them.
func (u *turn) handOut(live *liveInstance, waits []store.WaitChange) {
	var last map[int64]int // a token may have had several jobs in one turn
	for i, change := range waits {
		if change.Op == store.CloseJob && i > 0 {
			if last == nil {
				last = map[int64]int{}
			}
			last[change.ID] = i
		}
	}
	for i, change := range waits {
		if change.Op != store.OpenJob || last[change.ID] > i {
			continue
		}
		u.workers.mu.RLock()
		w := u.workers.byQueue[change.Job.Queue]
		u.workers.mu.RUnlock()
		if w == nil || !w.reserve() {
			continue
		}
		job := *change.Job
		job.Lease, job.DueAt, job.Offers = newLease(), u.now().Add(w.length), 1
		if a := live.assign(&job); a != nil {
			*change.Job, a.worker, u.handed = job, w, append(u.handed, a)
		} else {
			w.vacate()
		}
	}
}

// reserve takes room for a new job, which start or vacate must follow.
func (w *worker) reserve() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.stopped || w.behind || w.load >= cap(w.slots) {
		w.behind = true
		return false
	}
	w.load++
	w.running.Add(1)
	return true
}

// vacate gives back the room of a job that has not been started.
func (w *worker) vacate() {
	w.unload()
	w.running.Done()
}

func (w *worker) unload() {
	w.mu.Lock()
	w.load--
	w.mu.Unlock()
	select {
	case w.vacancy <- struct{}{}:
	default:
	}
}

// fetch leases stored jobs whenever some are due and there is room, until the worker stops.
func (w *worker) fetch() {
	for w.ctx.Err() == nil {
		err := w.poll(w.ctx, w.queue, math.MaxInt64, func() (bool, time.Time, error) {
			lease := store.Lease{Queue: w.queue, Most: w.room()}
			taken, again, err := w.lease(w.ctx, &lease, w.length)
			w.mu.Lock()
			defer w.mu.Unlock()
			w.behind, w.load = len(lease.Jobs) == lease.Most, w.load+len(taken)
			for _, a := range taken {
				w.running.Add(1)
				w.start(a)
			}
			return false, again, err
		})
		if err != nil && w.ctx.Err() == nil {
			w.logger.Error("a worker cannot lease jobs", "topic", w.queue.Topic, "error", err)
			select {
			case <-time.After(w.retry):
			case <-w.ctx.Done():
			}
		}
	}
}

// room waits until the worker can take a job, or stops, and returns how many it can.
func (w *worker) room() int {
	for {
		w.mu.Lock()
		room := cap(w.slots) - w.load
		w.mu.Unlock()
		if room > 0 {
			return min(room, api.MaxPageSize)
		}
		select {
		case <-w.vacancy:
		case <-w.ctx.Done():
			return 0
		}
	}
}

// start has a job done by a goroutine that is idle, or else by a new one. Using
// one again saves growing its stack, which costs as much as the engine's own work.
func (w *worker) start(a *assignment) {
	select {
	case w.next <- a:
	default:
		w.running.Go(func() {
			for ; a != nil; a = w.await() {
				w.do(a)
			}
		})
	}
}

// await returns the next job for an idle goroutine, or nil if that is not needed any more.
func (w *worker) await() *assignment {
	defer w.idle.Add(-1)
	if int(w.idle.Add(1)) > min(cap(w.slots), mostIdle) {
		return nil
	}
	select {
	case a := <-w.next:
		return a
	case <-w.ctx.Done():
		return nil
	}
}

const mostIdle = 64

func (w *worker) do(a *assignment) {
	defer w.running.Done()
	err := w.carryOut(w.ctx, a, w.length, func(ctx context.Context) kernel.Result {
		defer w.unload()
		w.slots <- struct{}{}
		defer func() { <-w.slots }()
		if ctx.Err() != nil {
			return kernel.Result{Failure: &kernel.Failure{}}
		}
		return w.perform(ctx, a)
	})
	if err != nil && !errors.Is(err, errLost) {
		w.logger.Error("the result of a job cannot be stored", "job", a.ID, "error", err)
	}
}

// reportTries is how often a result is offered to a store that fails, before the work is left to be done again.
const reportTries = 5

// carryOut performs an assignment, renewing its lease meanwhile, and reports the
// result. If it fails because the context has ended, it is offered again instead.
func (e *Engine) carryOut(ctx context.Context, a *assignment, length time.Duration, perform func(context.Context) kernel.Result) (err error) {
	working, lose := context.WithCancel(ctx)
	defer lose()
	// A job that was leased in the commit that made it is one that no waiting worker knows of.
	reported := false
	defer func() {
		if !reported {
			e.bells.ring(a.queue)
		}
	}()
	stopRenewing := e.keepLease(a, length, lose)
	defer stopRenewing()
	result := perform(working)
	if working.Err() != nil && result.Failure != nil && result.Outcome == "" {
		stopRenewing()
		return e.giveBack(a.ref, 0)
	}
	for try := 1; ; try++ {
		c := e.report(a.ref, a.wait.For, result)
		c.anyTenant = true
		_, err = e.doIn(context.WithoutCancel(e.life), a.tree, a.ref.Instance, c)
		if reported = err == nil; api.CodeOf(err) != api.Unavailable || try == reportTries {
			return err
		}
		select {
		case <-time.After(e.retry):
		case <-working.Done():
			return err
		}
	}
}

// keepLease renews a lease until it is lost, or the function that it returns is called. No renewal follows that call.
func (e *Engine) keepLease(a *assignment, length time.Duration, lost func()) (stop func()) {
	var mu sync.Mutex
	var timer *time.Timer
	stopped := false
	mu.Lock()
	defer mu.Unlock()
	timer = time.AfterFunc(length/3, func() {
		mu.Lock()
		defer mu.Unlock()
		if stopped {
			return
		} else if _, err := e.extend(a.ref, length); errors.Is(err, errLost) {
			lost()
			e.bells.ring(a.queue)
			return
		}
		timer.Reset(length / 3)
	})
	return func() {
		mu.Lock()
		defer mu.Unlock()
		stopped = true
		timer.Stop()
	}
}
