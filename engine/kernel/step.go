package kernel

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/engine/workflow"
	"github.com/braid-engine/braid/internal/value"
)

// step takes a token through its node's join, task and split, as far as it gets.
func (r *Run) step(t *Token) {
	if t.phase == Interrupting {
		r.cancelOthers(t)
	}
	if !t.phase.pastJoin() {
		passed, err := r.arrive(t)
		if err != nil {
			r.fail(t, Arriving, err)
		}
		if t = passed; t == nil {
			return
		}
	}
	if t.phase != Leaving {
		if leaves, err := r.perform(t); err != nil {
			r.fail(t, t.phase, err)
			return
		} else if !leaves {
			return
		}
	}
	r.leave(t)
}

// perform runs a token's task. It reports whether the token is to leave by its flows.
func (r *Run) perform(t *Token) (leaves bool, err error) {
	switch node := t.Node; {
	case r.haltIfSpent(t):
		return false, nil
	case node.ForEach != nil && t.item == nil:
		return false, r.runLoop(t)
	case node.Subprocess != nil:
		return r.call(t)
	case node.Type == workflow.CompensateType:
		return r.compensate(t)
	case t.signal.failure != nil && t.signal.outcome == "":
		return false, t.signal.failure
	}
	event := abi.EventEnter
	if t.phase == Waking {
		event = abi.EventWake
	}
	plugin, answer, err := r.askTask(t, event, t.signal)
	if err != nil {
		return false, err
	}
	return r.obeyTask(t, plugin, answer)
}

// haltIfSpent halts a token whose branch has passed the limit on steps, and reports whether it did.
func (r *Run) haltIfSpent(t *Token) bool {
	spent := t.steps > r.limits.Steps
	if spent {
		r.halt(t, t.phase, StepLimit, fmt.Sprintf("the branch has taken %d steps without waiting, which is the limit", r.limits.Steps))
	}
	return spent
}

func (r *Run) askTask(t *Token, event abi.Event, with signal) (*Plugin, *Answer, error) {
	plugin, err := r.bind(t.Node, t.Node.Task, t.pin)
	if err != nil || event == abi.EventInterrupted && !plugin.wants(event) {
		return plugin, nil, err
	}
	q := t.question()
	q.event, q.state, q.signal, q.attempt = event, t.state, with, t.failures+1
	answer, err := r.ask(plugin, &q)
	if err != nil {
		return nil, nil, err
	} else if err := r.limits.CheckWrites(answer.Writes); err != nil {
		return nil, nil, plugin.failure(CodeBadAnswer, err)
	}
	return plugin, answer, nil
}

// obeyTask carries out a task's answer, whole or not at all.
func (r *Run) obeyTask(t *Token, plugin *Plugin, answer *Answer) (leaves bool, err error) {
	// An item has no branch of its own to end.
	ends := answer.Do == abi.DoEnd && (t.item == nil || answer.Terminate || answer.Fail)
	outcome := cmp.Or(answer.Outcome, t.Node.ID)
	var deadlines []arming
	if ends && !answer.Fail {
		err = r.checkOutputs(t, outcome, answer)
	} else if answer.Do == abi.DoPark {
		deadlines, err = r.deadlines(t)
	}
	if err != nil {
		return false, err
	}

	for _, write := range answer.Writes {
		r.write(t, write, answer.Scope)
	}
	r.notify(t, answer.Emit)
	switch {
	case answer.Do == abi.DoPark:
		kind := answer.Waits
		if kind == "" && answer.Until != never {
			kind = abi.WaitTime
		}
		r.park(t, deadlines, Event{
			Name: string(cmp.Or(kind, abi.WaitSignal)), Detail: answer.Detail, At: answer.Until,
			Flags: TakesSignal.when(kind == "" || answer.Signal), Value: cmp.Or(answer.State, t.state), Plugin: plugin.Pin,
		})
	case ends:
		r.end(t, outcome, answer)
	case t.signal.failure != nil: // a worker's business error
		r.write(t, t.signal.failure.report(t), abi.ScopeToken)
		r.succeed(t, result{cmp.Or(answer.Outcome, t.signal.outcome), true})
	case answer.Outcome != "":
		r.succeed(t, answer.result())
	case t.task != &noTask || t.Node.Compensate != "" || t.item != nil:
		r.succeed(t, t.result)
	}
	return answer.Do != abi.DoPark && !ends, nil
}

// park has a token wait, and arms its timers.
func (r *Run) park(t *Token, deadlines []arming, e Event) {
	overdue := slices.ContainsFunc(deadlines, func(d arming) bool { return d.at != never && d.at <= r.now })
	e.Kind, e.Flags = EventParked, e.Flags|Overdue.when(overdue)
	r.emit(t, e)
	for _, d := range deadlines {
		r.emit(t, Event{Kind: EventArmed, Number: d.number, At: d.at})
	}
}

// write writes a variable to a scope. The default is the item that the token runs in, or else the instance.
func (r *Run) write(t *Token, variable value.Member, scope abi.Scope) {
	if item := t.scopeItem(); scope == "" && item != nil {
		t, scope = item, abi.ScopeToken
	}
	r.emit(t, Event{Kind: EventSet, Name: variable.Name, Value: variable.Value, Flags: OnBranch.when(scope == abi.ScopeToken)})
	if scope != abi.ScopeToken {
		r.passUp(variable)
	}
}

func (r *Run) notify(t *Token, notifications []abi.Notification) {
	for _, n := range notifications {
		r.emit(t, Event{Kind: EventEmitted, Name: n.Tag, Message: n.Message, Value: value.JSON(n.Data)})
		r.in.log.Emitted = append(r.in.log.Emitted, Emitted{t.Path(), n})
	}
}

const stepEnded = "the step that started it has ended"

// finish ends a token's task, and all that it started. The token is then ready to leave.
func (r *Run) finish(t *Token, res result, failure string) {
	if t.task != &noTask {
		r.release(t, stepEnded)
	}
	r.emit(t, Event{Kind: EventFinished, Outcome: res.outcome, Flags: Strict.when(res.strict), Message: failure})
}

// succeed is finish for a task that has been done, and so may have to be undone.
func (r *Run) succeed(t *Token, res result) {
	r.finish(t, res, "")
	if t.Node.Compensate != "" && !res.strict && (t.Node.ForEach == nil || t.item != nil) && t.frame.within(undoFrame) == nil {
		r.emit(t, Event{Kind: EventRecorded})
	}
}

func (r *Run) end(t *Token, outcome string, answer *Answer) {
	r.release(t, stepEnded)
	r.emit(t, Event{Kind: EventEnded, Outcome: outcome})
	switch {
	case answer.Fail:
		r.failRun(t, cmp.Or(answer.Why, "it reached "+t.Path()))
	case answer.Terminate:
		r.terminate(t.frame, "a token reached "+t.Path())
	}
}

// checkOutputs holds a workflow to what it guarantees for an outcome, given an end's own writes.
func (r *Run) checkOutputs(t *Token, outcome string, answer *Answer) error {
	contract := t.Node.Workflow.Outputs[outcome]
	if len(contract) == 0 || t.frame.kind != rootFrame && t.frame.kind != embeddedFrame {
		return nil
	}
	outside := (&heritage{frame: t.frame}).visible()
	faults := contract.Check(func(name string) value.JSON {
		if i := variables(answer.Writes).index(name); i >= 0 && answer.Scope != abi.ScopeToken {
			return answer.Writes[i].Value
		}
		return cmp.Or(outside.get(name), r.in.variables[name])
	})
	if len(faults) == 0 {
		return nil
	}
	return &Failure{Code: CodeBadOutput, Message: fmt.Sprintf("the outputs of %s are not as declared: %s", outcome, strings.Join(faults, "; "))}
}
