package engine

import (
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/kernel"
	"github.com/braid-engine/braid/engine/store"
)

// serve applies commands until the slice is over, and reports how many. After
// an error, which may be a panic's, the tree's state is of no use.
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
		if err := u.command(c); err != nil {
			return served, err
		}
	}
	if !u.stepped && !u.tree.Resting() {
		err = u.run(resumeName, "", func(*kernel.Run) bool { return true })
	}
	u.answerResting()
	return served, err
}

func (u *turn) over() bool { return u.logged > sliceBytes || time.Now().After(u.deadline) }

// command applies one command, and takes the steps that follow. One that changes
// nothing is followed by none, so that those who watch a long run do not hold up
// a cancel behind them.
func (u *turn) command(c *command) error {
	if c.live, c.err = u.target(c); c.err != nil {
		u.answer(c)
		return nil //nolint:nilerr // the refusal is the command's answer, and the turn goes on
	} else if c.late {
		if err := u.catchUp(c.live); err != nil {
			return err
		}
	}
	if c.inspect != nil && c.inspect(c.live) {
		u.changeOf(c.live)
		c.sharesFate = true
	}
	waits, queued := false, c.live.Workflow.Queued && c.name != timerName
	if c.apply != nil {
		err := u.run(c.name, api.User(c.ctx), func(run *kernel.Run) bool {
			waits, c.err = c.apply(run.On(c.live.Instance))
			return !queued && (run.Logged() > 0 || c.name == timerName)
		})
		if c.err = refusalOf(c.err); err != nil {
			return err
		}
		u.stepped = u.stepped || queued
	}
	if c.claim != nil && c.err == nil {
		u.commit.Claims, u.claimants = append(u.commit.Claims, *c.claim), append(u.claimants, c)
	}
	if waits && c.err == nil && !queued {
		u.tree.resting = append(u.tree.resting, c)
	} else {
		u.answer(c)
	}
	u.answerResting()
	return nil
}

// target returns the instance that a command is for, unless the command is to be refused unseen.
func (u *turn) target(c *command) (*liveInstance, error) {
	if !c.anyTenant && api.Tenant(c.ctx) != u.tree.root.Tenant {
		return nil, noInstance(c.instance.String())
	} else if err := c.ctx.Err(); err != nil {
		return nil, err
	} else if c.claim != nil && slices.ContainsFunc(u.commit.Claims, func(made store.Claim) bool {
		return made.Message == c.claim.Message && made.Job == c.claim.Job
	}) {
		return nil, errLost
	}
	return u.tree.member(c.instance)
}

// timerName is the command of a record in which alarms rang.
const timerName = "timer"

// catchUp rings the overdue alarms of an instance, and of those that wait for it.
func (u *turn) catchUp(live *liveInstance) error {
	var overdue []*kernel.Instance
	for in, now := live.Instance, u.now(); ; {
		if at := in.NextAlarm(); !at.IsZero() && !at.After(now) {
			overdue = append(overdue, in)
		}
		if in.Origin == nil || in.Origin.Async {
			break
		}
		var err error
		if in, err = u.tree.Instance(in.Origin.Parent); err != nil {
			return err
		}
	}
	if len(overdue) == 0 {
		return nil
	}
	return u.run(timerName, "", func(run *kernel.Run) bool {
		for _, in := range overdue {
			run.On(in)
		}
		return true
	})
}

// run makes one record in each instance that it changes. If begin says so, it
// takes steps until the tree rests or the slice is over.
func (u *turn) run(name, actor string, begin func(*kernel.Run) (steps bool)) error {
	record := store.Record{At: u.now(), Command: name}
	run := u.runs.Get().(*kernel.Run)
	run.Begin(&u.tree.Tree, u.tree.grove, u.limits, record.At)
	if run.Actor = actor; name == resumeName && len(u.tree.resting) > 0 {
		run.Actor = api.User(u.tree.resting[0].ctx)
	}
	before := u.logged
	for steps := begin(run); steps && run.Step(); {
		u.stepped, u.logged = true, before+run.Logged()
		steps = !u.over()
	}
	u.logged = before + run.Logged()
	changes, err := run.End()
	u.runs.Put(run)
	for i := range changes {
		live := u.tree.known(changes[i].Instance.ID)
		if record.Command = name; live.records == 0 {
			record.Command = "start"
		}
		live.add(u.changeOf(live), record, &changes[i])
	}
	return err
}

func (u *turn) answerResting() {
	if u.tree.Resting() {
		for _, c := range u.tree.resting {
			u.answer(c)
		}
		u.tree.resting = nil
	}
}

func (u *turn) answer(c *command) {
	// A command that has waited may find its instance forgotten, or loaded anew.
	if c.view = nil; c.err == nil && c.listed > 0 {
		if c.live, c.err = u.tree.member(c.instance); c.err == nil {
			c.view = c.live.view(c.listed)
			c.view.Busy = !u.tree.Resting()
		}
	}
	u.answered = append(u.answered, c)
}
