package kernel

import (
	"slices"
	"time"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/internal/value"
)

// task is what a token has while its task is under way. Most never need one.
type task struct {
	state  value.JSON
	pin    string // the module that holds state
	wait   wait
	signal signal // what has woken it
	timers []timer
	frames []*frame // that it owns
	loop   *loop

	// The tries that have failed, and the children that have been launched again.
	failures, relaunches int
}

// noTask is the task of every token that has none. It is never written.
var noTask task

func (t *Token) edit() *task {
	if t.task == &noTask {
		t.task = new(task)
	}
	return t.task
}

// wait is what a token waits for, if its kind is not empty.
type wait struct {
	kind        abi.Wait
	takesSignal bool
	detail      value.JSON // the job, the call or the message; or the child's id
	alarm       alarm
}

// What a token can wait for, besides what a task can ask for.
const (
	WaitRetry abi.Wait = "retry"
	WaitChild abi.Wait = "child"
	waitInner abi.Wait = "inner" // an embedded child, items, or an undoing
)

// signal is what ends a wait.
type signal struct {
	by      abi.Wait
	payload value.JSON
	outcome string
	// failure with an outcome is a business error. Without one it fails the step.
	failure *Failure
}

// timer is the state of one of a node's timers, for one token.
type timer struct {
	alarm
	since instant // when it was armed first
	fired int
	spent bool
}

// park has a token wait. One that waits for what runs inside it is in no list.
func (in *Instance) park(t *Token, w wait, until instant) {
	in.unpark(t)
	t.place.remove()
	w.alarm = alarm{token: t, owner: t.ID, slot: waitSlot}
	t.edit().wait = w
	in.setAlarm(&t.wait.alarm, t.frame, until)
	if w.kind != waitInner {
		at := in.parkedAt[t.Path()]
		put(&in.parkedAt, t.Path(), parking{at.count + 1, at.ids + t.ID})
		in.parked.push(&t.place, t)
		in.index(t, Opened)
	}
}

func (in *Instance) unpark(t *Token) {
	if t.wait.kind == "" {
		return
	}
	if t.wait.kind != waitInner {
		in.index(t, Closed)
		t.place.remove()
		if at := in.parkedAt[t.Path()]; at.count > 1 {
			in.parkedAt[t.Path()] = parking{at.count - 1, at.ids - t.ID}
		} else {
			delete(in.parkedAt, t.Path())
		}
	}
	in.setAlarm(&t.wait.alarm, t.frame, never)
	t.wait = wait{}
}

// resumeFrom ends a token's wait after a failure, and puts it back in a phase. Its timers run on.
func (in *Instance) resumeFrom(t *Token, phase Phase) {
	in.unpark(t)
	in.advance(t, phase)
	if phase == Entering && t.task != &noTask {
		t.state, t.pin, t.signal = value.Unset, "", signal{}
	}
}

// closeTask forgets a token's task, with its wait and its timers.
func (in *Instance) closeTask(t *Token) {
	if t.task == &noTask {
		return
	}
	in.unpark(t)
	for i := range t.timers {
		in.setAlarm(&t.timers[i].alarm, t.frame, never)
	}
	if t.loop != nil {
		in.closeLoop(t)
	}
	t.task = &noTask
}

// timer returns the state of a timer, by its number from 1.
func (t *Token) timer(number int) *timer {
	if t.timers == nil {
		t.edit().timers = make([]timer, len(t.Node.Timers))
		for i := range t.timers {
			t.timers[i].alarm = alarm{token: t, owner: t.ID, slot: i + 1}
		}
	}
	return &t.timers[number-1]
}

// overdue reports whether one of the token's timers is due, and so may end a wait as soon as it begins.
func (t *Token) overdue(now instant) bool {
	return slices.ContainsFunc(t.timers, func(tm timer) bool { return tm.at != never && tm.at <= now })
}

// hasWaited reports whether time has passed since the token's timers were armed.
func (t *Token) hasWaited(now instant) bool {
	return slices.ContainsFunc(t.timers, func(tm timer) bool { return tm.since != never && tm.since < now })
}

// Wait describes what a parked token waits for.
type Wait struct {
	For abi.Wait
	// Detail is an abi.Message, an abi.Job or an abi.Request; or a child's id.
	Detail      value.JSON
	TakesSignal bool
	// Until is when the wait ends by itself, or zero.
	Until time.Time
	// Module is the digest of the module whose task asked for it. It is empty for a built-in one.
	Module  string
	Attempt int
}

// Wait is what the token waits for.
func (t *Token) Wait() Wait {
	return Wait{t.wait.kind, t.wait.detail, t.wait.takesSignal, t.wait.alarm.at.Time(), t.pin, t.failures + 1}
}

// ArmedTimer is a timer that has yet to fire.
type ArmedTimer struct {
	// Index is its place among the node's timers. It is -1 for a join's deadline.
	Index int
	At    time.Time
}

// Timers returns the token's timers that are armed, or the deadline of the join that it waits at.
func (t *Token) Timers() []ArmedTimer {
	if t.tally != nil && t.tally.until != never {
		return []ArmedTimer{{-1, t.tally.until.Time()}}
	}
	var armed []ArmedTimer
	for i := range t.timers {
		if at := t.timers[i].at; at != never {
			armed = append(armed, ArmedTimer{i, at.Time()})
		}
	}
	return armed
}
