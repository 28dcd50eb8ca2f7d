package kernel

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/engine/workflow"
	"github.com/braid-engine/braid/internal/value"
)

const (
	// onTime is how late a timer may fire and still count on from when it was due.
	onTime = instant(time.Second / time.Microsecond)
	// maxCatchUp bounds the firings that a deadline is asked past after downtime.
	maxCatchUp = 10_000
)

// arming is the first deadline of a timer, by its number from 1.
type arming struct {
	number int
	at     instant
}

// anchor returns when a deadline was first needed at a node.
func (r *Run) anchor(path string) instant {
	if r.in.firstAt[path] == never {
		r.emit(nil, Event{Kind: EventAnchored, Node: path})
	}
	return r.in.firstAt[path]
}

// deadlines works out the timers that a token is to have once it parks. Those that it has run on.
func (r *Run) deadlines(t *Token) ([]arming, error) {
	var deadlines []arming
	for i, timer := range t.Node.Timers {
		if timer.PerItem != (t.item != nil) || t.timers != nil && (t.timers[i].at != never || t.timers[i].spent) {
			continue
		}
		q := t.question()
		q.since, q.firstAt = r.now, r.anchor(t.Path())
		at, err := r.askDeadline(timer.Deadline, &q)
		if err != nil {
			return nil, err
		}
		deadlines = append(deadlines, arming{i + 1, at})
	}
	return deadlines, nil
}

func (r *Run) askDeadline(use *workflow.Use, q *question) (instant, error) {
	plugin, err := r.bind(q.node, use, "")
	if err != nil {
		return never, err
	}
	answer, err := r.ask(plugin, q)
	if err != nil {
		return never, err
	}
	return answer.At, nil
}

// ring does what an alarm was set for. It was due at a time.
func (r *Run) ring(a *alarm, due instant) {
	switch t := a.token; {
	case t == nil:
		tl := a.tally
		r.emit(nil, Event{Kind: EventRang, Node: tl.path(), Round: tl.id})
		if tl.incident == nil || tl.incident.Kind != StepFailed {
			r.tell(tl, &question{event: abi.EventDeadline, variables: tl.arrivals.last.item.visible()})
		}
	case a.slot == waitSlot && t.wait.kind == WaitRetry:
		r.emit(t, Event{Kind: EventSignaled, Name: string(WaitRetry)})
	case a.slot == waitSlot:
		r.emit(t, Event{Kind: EventSignaled, Name: string(abi.WaitTime)})
	case a.slot == loopSlot:
		r.emit(t, Event{Kind: EventRang})
		r.tellLoop(t, abi.EventDeadline)
	default:
		r.emit(t, Event{Kind: EventRang, Number: a.slot})
		if err := r.fireTimer(t, a.slot, due); err != nil {
			r.failTimer(t, a.slot, err)
		}
	}
}

// failTimer fails the step of a timer that has failed, unless that has failed already.
// The timer is armed anew if the token parks again, and the others run on.
func (r *Run) failTimer(t *Token, number int, err error) {
	r.emit(t, Event{Kind: EventArmed, Number: number, Flags: Reset})
	if t.halted != nil || t.wait.kind == WaitRetry {
		return
	}
	failure := *failureOf(err)
	failure.Retryable = failure.Retryable || t.wait.kind == abi.WaitJob
	r.fail(t, t.phase, &failure)
}

func (r *Run) fireTimer(t *Token, number int, due instant) error {
	timer, state := t.Node.Timers[number-1], t.timer(number)
	action, err := r.bind(t.Node, timer.Action, "")
	if err != nil {
		return err
	}
	q := t.question()
	q.since, q.fired = state.since, state.fired
	answer, err := r.ask(action, &q)
	if err != nil {
		return err
	} else if answer.Do == abi.DoInterrupt {
		return r.interrupt(t, answer)
	}

	next := never
	if timer.Firings == 0 || state.fired < timer.Firings {
		if q.firstAt, q.firedAt = r.anchor(t.Path()), due; r.now-due > onTime {
			q.firedAt = r.now
		}
		if next, err = r.nextDeadline(timer.Deadline, &q); err != nil {
			return err
		}
	}
	if spawn := answer.Spawn; spawn != nil && t.Node.Workflow.Node(spawn.To) == nil {
		return action.failure(CodeBadAnswer, fmt.Errorf("there is no node %q to spawn a token at", value.Shorten(spawn.To, 60)))
	} else if spawn != nil && !r.hasRoom(2) {
		return action.failure(CodeLimit, fmt.Errorf("there are %d live tokens, which is the limit", r.limits.Tokens))
	} else if spawn != nil {
		r.spawn(t, spawnFrame, t.frame.prefix+spawn.To, Event{Flags: Detached.when(spawn.Detach)})
	}
	if r.notify(t, answer.Emit); next != never {
		r.emit(t, Event{Kind: EventArmed, Number: number, At: next})
	}
	return nil
}

// nextDeadline returns the next time of a repeating timer. Firings that were missed are left out.
func (r *Run) nextDeadline(use *workflow.Use, q *question) (instant, error) {
	for last, tries := never, 0; tries < maxCatchUp; tries++ {
		at, err := r.askDeadline(use, q)
		if err != nil || at == never || at > q.firedAt {
			return at, err
		} else if at <= last {
			break
		}
		last, q.fired = at, q.fired+1
	}
	return never, errors.New("the timer repeats, and its deadline " + use.String() + " does not move on")
}

// interrupt ends a step for a timer. A task that has asked to know may write variables first.
func (r *Run) interrupt(t *Token, answer *Answer) error {
	if t.Node.Task != nil {
		_, own, err := r.askTask(t, abi.EventInterrupted, signal{payload: answer.Payload, outcome: answer.Outcome})
		if err != nil {
			return err
		} else if own != nil {
			for _, write := range own.Writes {
				r.write(t, write, own.Scope)
			}
		}
	}
	if t.halted != nil {
		r.close(t.halted, "")
	}
	r.notify(t, answer.Emit)
	r.succeed(t, answer.result())
	return nil
}

// FireTimer fires one of a token's timers now, by its index. With a negative
// index it brings on whatever is due first: a timer, the end of a sleep or of a
// backoff, or a join's deadline.
func (r *Run) FireTimer(target Target, index int) error {
	var candidates []*Token
	if target.Token == 0 {
		candidates = slices.DeleteFunc(r.in.Tokens(), func(t *Token) bool {
			return t.alarm(index) == nil || t.tally != nil && t.tally.arrivals.first.item != t
		})
	}
	t, err := r.in.find(target, candidates)
	switch {
	case err != nil:
		return err
	case t == nil && target == (Target{}):
		return refuse(Conflict, "no such timer is armed in the instance")
	case t == nil || t.alarm(index) == nil:
		return refuse(Conflict, "no such timer is armed at %s", cmp.Or(target.Node, "that token"))
	case r.in.frozen(t):
		return r.refuseFrozen()
	}
	r.ring(t.alarm(index), r.now)
	r.settle()
	return nil
}

// alarm returns the timer of an index if it is armed, or with a negative index the alarm that is due first.
func (t *Token) alarm(index int) *alarm {
	var first *alarm
	consider := func(a *alarm) {
		if a.at != never && (index < 0 || a.slot == index+1) && (first == nil || a.at < first.at) {
			first = a
		}
	}
	consider(&t.wait.alarm)
	if t.loop != nil {
		consider(&t.loop.alarm)
	} else if t.tally != nil {
		consider(&t.tally.alarm)
	}
	for i := range t.timers {
		consider(&t.timers[i].alarm)
	}
	return first
}

// NextFiring returns the first time after another at which a workflow's schedule is due, or zero for none.
func NextFiring(plugins Plugins, w *workflow.Workflow, schedule *workflow.Use, after time.Time) (time.Time, error) {
	r, in := Run{plugins: plugins, now: instantOf(after)}, New(Header{StartedAt: after}, w)
	at, err := r.On(in).askDeadline(schedule, &question{node: w.Start, frame: &in.root, since: r.now, firstAt: r.now})
	return at.Time(), err
}
