package engine

import (
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/google/uuid"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/kernel"
	"github.com/braid-engine/braid/engine/store"
)

// command is one caller's business with an instance. It may be applied more
// than once, to a tree loaded anew, if a commit loses a race.
type command struct {
	ctx      context.Context
	instance uuid.UUID
	// anyTenant is for the engine's own commands.
	anyTenant bool
	name      string
	// create makes the instance that a start applies to.
	create func() *liveInstance
	// apply reports whether the answer is to wait until the tree rests. A read has none.
	apply func(*kernel.Run) (waits bool, err error)
	// inspect sees the instance in the command's turn. It reports whether it has changed its row.
	inspect func(*liveInstance) bool
	// late has overdue timers fire first: a deadline that has passed beats what comes after it.
	late bool
	// claim must hold for the command to count, or else it fails with errLost.
	claim *store.Claim
	// committed is called once or more when the turn that applied it is durable, which may be long before its answer.
	committed func()
	// listed bounds the lists in the answer. With 0 there is no answer but the error.
	listed int

	// sharesFate has a read fail if its turn's commit does.
	sharesFate bool

	live *liveInstance
	view *api.Instance
	err  error
	done chan struct{}
}

var errLost = errors.New("what the command has claimed is gone")

// do has a command applied and committed, and returns the instance as it was
// then. A caller whose context ends still finishes a turn that it has begun.
func (e *Engine) do(ctx context.Context, id uuid.UUID, c *command) (*api.Instance, error) {
	home := id
	if c.create == nil {
		if known, ok := e.homes.Get(id); ok {
			home = known
		}
	}
	view, err := e.doIn(ctx, home, id, c)
	if moved, ok := errors.AsType[elsewhere](err); ok {
		e.homes.Add(id, moved.tree)
		return e.doIn(ctx, moved.tree, id, c)
	}
	return view, err
}

// doIn is do for an instance whose tree is known.
func (e *Engine) doIn(ctx context.Context, home, id uuid.UUID, c *command) (*api.Instance, error) {
	c.ctx, c.instance, c.done = ctx, id, make(chan struct{})
	t, err := e.trees.enqueue(home, c)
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
	if home != id && api.CodeOf(c.err) == api.NotFound && c.live == nil {
		return nil, noInstance(id.String()) // and say nothing of its tree
	}
	return c.view, c.err
}

func (e *Engine) work(t *tree) {
	for !e.trees.release(t, e.turn(t)) {
		runtime.Gosched()
	}
}

const resumeName = "continue"

// resume has a tree go on that may have been left in the middle of a run.
func (e *Engine) resume(id uuid.UUID) {
	c := &command{ctx: context.Background(), instance: id, anyTenant: true, name: resumeName, done: make(chan struct{})}
	if t, _ := e.trees.enqueue(id, c); t != nil { // a closed engine leaves it to the next
		go e.work(t)
	}
}

func (e *Engine) resumeLater(id uuid.UUID) {
	e.later(id, func() { e.resume(id) })
}

func answer(commands []*command) {
	for _, c := range commands {
		close(c.done)
	}
}
