package engine

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/kernel"
	"github.com/braid-engine/braid/engine/store"
)

// command is one caller's business with an instance. It may be applied more
// than once, to an instance loaded anew, if a commit loses a race.
type command struct {
	ctx    context.Context
	tenant string // empty for the engine's own
	name   string
	// create makes the instance that a start applies to.
	create func() *liveInstance
	// apply reports whether the answer is to wait until the instance rests.
	apply func(*kernel.Run) (waits bool, err error)
	// listed bounds the lists in the answer.
	listed int

	view *api.Instance
	err  error
	done chan struct{}
}

func (c *command) isResume() bool { return c.tenant == "" }

// A turn commits once it has run this long or logged this much, so that a long
// run lets other commands and instances in between.
const (
	sliceTime  = 20 * time.Millisecond
	sliceBytes = 1 << 20
)

const (
	// retryDelay is how long a run waits after the store has failed it.
	retryDelay = time.Second
	// maxLosses bounds the stale commits in a row, so that a store that refuses all of them hangs nobody.
	maxLosses = 32
)

// do has a command applied and committed, and returns the instance as it was
// then. A caller whose context ends still finishes a turn that it has begun.
func (e *Engine) do(ctx context.Context, id uuid.UUID, c *command) (*api.Instance, error) {
	c.ctx, c.tenant, c.done = ctx, api.Tenant(ctx), make(chan struct{})
	t, err := e.trees.enqueue(id, c)
	if err != nil {
		return nil, err
	}
	// A caller takes its own turn, and leaves any further ones to a goroutine.
	if t != nil && !e.trees.release(t, e.turn(t)) {
		go e.work(t)
	}
	select {
	case <-c.done:
	case <-ctx.Done():
		select {
		case <-c.done:
		default:
			return nil, fmt.Errorf("the instance %s goes on without its caller: %w", id, ctx.Err())
		}
	}
	return c.view, c.err
}

func (e *Engine) work(t *tree) {
	for !e.trees.release(t, e.turn(t)) {
		runtime.Gosched()
	}
}

// resume has an instance go on that may have been left in the middle of a run.
func (e *Engine) resume(id uuid.UUID) {
	c := &command{ctx: context.Background(), name: "continue", done: make(chan struct{})}
	c.apply = func(*kernel.Run) (bool, error) { return false, nil }
	if t, _ := e.trees.enqueue(id, c); t != nil { // a closed engine leaves it to the next
		go e.work(t)
	}
}

func (e *Engine) resumeLater(id uuid.UUID) {
	time.AfterFunc(e.retry, func() { e.resume(id) })
}

// turn is one commit's worth of work on a tree.
type turn struct {
	*Engine
	tree     *tree
	commit   store.Commit
	deadline time.Time
	logged   int
	stepped  bool
	// answered have their answers, which hold once the commit does.
	answered []*command
}

// turn applies the commands that wait at a tree, lets the instance take steps,
// commits, and answers. It returns the commands that are still to be applied.
func (e *Engine) turn(t *tree) (unserved []*command) {
	queue := e.trees.take(t)
	if e.trees.isClosed() {
		t.abandon(queue, errClosed)
		return nil
	}
	if err := e.prepare(t, queue); err != nil {
		code := api.CodeOf(err)
		if code != api.NotFound {
			e.logger.Error("an instance cannot be loaded", "instance", t.id, "error", err)
		}
		if code == api.Unavailable && slices.ContainsFunc(queue, (*command).isResume) {
			e.resumeLater(t.id)
		}
		t.abandon(queue, err)
		return nil
	}
	wasBusy, waited := t.live.row.Busy, slices.Clone(t.resting)
	u := turn{Engine: e, tree: t, deadline: time.Now().Add(e.slice)}
	served, err := u.serve(queue)
	if err != nil {
		// The state is not to be trusted, but the commands before the broken one did no harm.
		e.logger.Error("an instance broke an invariant of the engine", "instance", t.id, "error", err)
		t.resting = waited
		t.abandon(queue[max(served-1, 0):served], err)
		return slices.Concat(queue[:max(served-1, 0)], queue[served:])
	}
	if len(u.commit.Records) > 0 {
		if err = t.live.seal(&u.commit); err == nil {
			err = e.writer.Commit(&u.commit)
		}
	}
	switch {
	case err == nil:
		if t.live.row.TreeVersion == 0 {
			t.live = nil // its start was refused
		}
		t.losses = 0
		answer(u.answered)
	case errors.Is(err, store.ErrStale) && u.commit.Instance.TreeVersion > 1 && t.losses < maxLosses:
		t.losses++
		t.live, t.resting = nil, waited
		e.resume(t.id)
		return queue
	case errors.Is(err, store.ErrDuplicate):
		t.abandon(u.answered, err)
	default:
		e.logger.Error("a commit failed", "instance", t.id, "error", err)
		if wasBusy || t.live.row.Busy {
			e.resumeLater(t.id)
		}
		t.abandon(u.answered, api.Errorf(api.Unavailable, "it is not known whether the instance %s was stored: %v", t.id, err))
	}
	return queue[served:]
}

// prepare has the tree's instance in memory.
func (e *Engine) prepare(t *tree, queue []*command) (err error) {
	switch {
	case t.live != nil:
	case len(queue) > 0 && queue[0].create != nil:
		t.live = queue[0].create()
	default:
		t.live, err = e.load(context.Background(), t.id)
	}
	return err
}

// abandon fails some commands, and those that wait for the instance to rest, and forgets its state.
func (t *tree) abandon(commands []*command, err error) {
	commands = slices.Concat(commands, t.resting)
	for _, c := range commands {
		c.view, c.err = nil, err
	}
	t.live, t.resting, t.losses = nil, nil, 0
	answer(commands)
}

func answer(commands []*command) {
	for _, c := range commands {
		close(c.done)
	}
}
