package engine

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/store"
)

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

// turn is one commit's worth of work on a tree.
type turn struct {
	*Engine
	tree     *tree
	deadline time.Time
	logged   int
	stepped  bool

	commit    store.Commit
	changed   []*liveInstance // as in commit.Changes
	claimants []*command      // as in commit.Claims
	handed    []*assignment   // jobs that the commit leases to the engine's own workers
	// answered have their answers, which hold once the commit does.
	answered []*command
}

// turn applies the commands that wait at a tree, lets its instances take steps,
// commits, and answers. It returns the commands that are still to be applied.
func (e *Engine) turn(t *tree) (unserved []*command) {
	queue := e.trees.take(t)
	if err := e.prepare(t, queue); err != nil {
		t.abandon(queue, err)
		return nil
	}
	wasBusy, waited := !t.Resting(), slices.Clone(t.resting)
	u := turn{Engine: e, tree: t, deadline: time.Now().Add(e.slice)}
	served, err := u.serve(queue)
	if err != nil {
		// The state is not to be trusted, but the commands before the broken one did no harm.
		e.logger.Error("a command was broken off", "instance", t.id, "error", err)
		if wasBusy && api.CodeOf(err) == api.Unavailable {
			e.resumeLater(t.id)
		}
		t.resting = waited
		t.abandon(queue[max(served-1, 0):served], err)
		return slices.Concat(queue[:max(served-1, 0)], queue[served:])
	}
	if err = u.store(); err == nil {
		if t.losses = 0; t.root.records == 0 {
			t.grove = nil // its start was refused
		} else {
			t.prune()
		}
		u.followUp()
		return queue[served:]
	}

	for _, a := range u.handed {
		a.worker.vacate()
	}
	lost, isLost := errors.AsType[*store.Lost](err)
	switch {
	case isLost:
		loser := u.claimants[lost.Claim]
		queue = slices.DeleteFunc(queue, func(c *command) bool { return c == loser })
		loser.view, loser.err = nil, errLost
		close(loser.done)
		fallthrough
	case errors.Is(err, store.ErrStale) && !u.commit.Changes[0].New && t.losses < maxLosses:
		if t.grove, t.resting = nil, waited; !isLost {
			t.losses++
		}
		e.resume(t.id)
		return queue
	case errors.Is(err, store.ErrDuplicate):
		t.abandon(u.answered, err)
	default:
		e.logger.Error("a commit failed", "instance", t.id, "error", err)
		if wasBusy {
			e.resumeLater(t.id)
		}
		u.recoverLater()
		reads, others := spareReads(u.answered)
		t.abandon(others, api.Errorf(api.Unavailable, "it is not known whether the instance %s was stored: %v", t.id, err))
		return append(reads, queue[served:]...)
	}
	return queue[served:]
}

// spareReads picks, of the commands of a commit that has failed, those that only
// read and are to do so again. Each does once, so that a store that is down is not asked without end.
func spareReads(commands []*command) (reads, others []*command) {
	for _, c := range commands {
		if c.name == "" && c.apply == nil && !c.sharesFate {
			c.sharesFate, reads = true, append(reads, c)
		} else {
			others = append(others, c)
		}
	}
	return reads, others
}

// prepare has the tree in memory.
func (e *Engine) prepare(t *tree, queue []*command) (err error) {
	switch {
	case e.trees.isClosed():
		return errClosed
	case t.grove != nil:
	case len(queue) > 0 && queue[0].create != nil:
		t.grove = e.newGrove(queue[0].create())
	default:
		t.grove, err = e.loadGrove(context.Background(), t.id)
	}
	if _, moved := errors.AsType[elsewhere](err); err != nil && !moved && api.CodeOf(err) != api.NotFound {
		e.logger.Error("an instance cannot be loaded", "instance", t.id, "error", err)
	}
	if api.CodeOf(err) == api.Unavailable && slices.ContainsFunc(queue, func(c *command) bool { return c.name == resumeName }) {
		e.resumeLater(t.id)
	}
	return err
}

// changeOf returns an instance's part of the commit. The root's is always the first.
func (u *turn) changeOf(live *liveInstance) *store.Change {
	if len(u.changed) == 0 && live != u.tree.root {
		u.changeOf(u.tree.root)
	}
	if live.change == 0 {
		u.changed, u.commit.Changes = append(u.changed, live), append(u.commit.Changes, store.Change{})
		live.change = len(u.changed)
	}
	return &u.commit.Changes[live.change-1]
}

// store makes what the turn has done durable.
func (u *turn) store() error {
	if len(u.changed) == 0 {
		return nil
	}
	root := &u.tree.root.row
	root.TreeVersion, root.TreeTokens = root.TreeVersion+1, u.tree.Tokens
	for i, live := range u.changed {
		if err := live.seal(&u.commit.Changes[i], !u.tree.Resting() && (live == u.tree.root || !live.Idle())); err != nil {
			return err
		}
		u.handOut(live, u.commit.Changes[i].Waits)
	}
	return u.writer.Commit(&u.commit)
}

// abandon fails some commands, and those that wait for the tree to rest, and forgets its state.
func (t *tree) abandon(commands []*command, err error) {
	commands = slices.Concat(commands, t.resting)
	for _, c := range commands {
		c.view, c.err = nil, err
	}
	t.grove, t.resting, t.losses = nil, nil, 0
	answer(commands)
}
