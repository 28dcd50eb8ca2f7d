package engine

import (
	"fmt"
	"runtime/debug"
	"time"

	"github.com/braid-engine/braid/engine/kernel"
	"github.com/braid-engine/braid/engine/store"
)

// serve applies commands until the slice is over, and reports how many. Its error is a panic's.
func (u *turn) serve(queue []*command) (served int, err error) {
	defer func() {
		if broken := recover(); broken != nil {
			err = fmt.Errorf("internal error in the instance %s: %v\n%s", u.tree.id, broken, debug.Stack())
		}
	}()
	for _, c := range queue {
		if served > 0 && u.over() {
			break
		}
		served++
		u.run(c)
	}
	if len(queue) == 0 || !u.stepped && !u.tree.live.Resting() {
		u.run(nil)
	}
	return served, nil
}

func (u *turn) over() bool { return u.logged > sliceBytes || time.Now().After(u.deadline) }

// run applies one command, or with nil none, and takes steps until the instance
// rests or the slice is over. A command that changed nothing is followed by no
// steps, so that those who watch a long run do not hold up a cancel behind them.
func (u *turn) run(c *command) {
	live, record := u.tree.live, store.Record{At: u.now(), Command: "continue"}
	run := u.runs.Get().(*kernel.Run)
	run.Begin(live.Instance, live, u.limits, record.At)
	waits := false
	if c != nil {
		if waits, c.err = u.apply(c, run); run.Logged() > 0 {
			record.Command = c.name
		}
	}
	before := u.logged
	for (c == nil || run.Logged() > 0) && run.Step() {
		if u.stepped, u.logged = true, before+run.Logged(); u.over() {
			break
		}
	}
	changes := run.End()
	u.logged = before + len(changes.Record)
	u.runs.Put(run)
	live.add(&u.commit, record, &changes)

	if waits {
		u.tree.resting = append(u.tree.resting, c)
	} else if c != nil {
		u.answer(c)
	}
	if live.Resting() {
		for _, c := range u.tree.resting {
			u.answer(c)
		}
		u.tree.resting = nil
	}
}

func (u *turn) apply(c *command, run *kernel.Run) (waits bool, err error) {
	if c.tenant != "" && c.tenant != u.tree.live.Tenant {
		return false, noInstance(u.tree.live.ID)
	} else if err := c.ctx.Err(); err != nil {
		return false, err
	}
	waits, err = c.apply(run)
	return waits && err == nil, refusalOf(err)
}

func (u *turn) answer(c *command) {
	if c.view = nil; c.err == nil {
		c.view = u.tree.live.view(c.listed)
	}
	u.answered = append(u.answered, c)
}
