package kernel

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/engine/workflow"
	"github.com/braid-engine/braid/internal/value"
)

// step takes a token through its node's join, task and split, as far as it gets.
func (r *Run) step(t *Token) {
	var err error
	if t.phase == Arriving {
		var passed *Token
		if passed, err = r.arrive(t); err == nil && passed == nil {
			return
		}
		t = cmp.Or(passed, t)
	}
	leaves := t.phase == Leaving
	if err == nil && !leaves {
		leaves, err = r.perform(t)
	}
	switch {
	case err != nil:
		r.fail(t, t.phase, err)
	case leaves:
		r.leave(t)
	}
}

// perform runs a token's task. It reports whether the token is to leave by its flows.
func (r *Run) perform(t *Token) (bool, error) {
	if r.haltIfSpent(t) {
		return false, nil
	}
	plugin, err := r.plugins.Bind(t.Node.Task, t.pin)
	if err != nil {
		return false, err
	}
	q := t.question()
	q.event, q.state, q.signal = abi.EventEnter, t.state, t.signal
	if t.phase == Waking {
		q.event = abi.EventWake
	}
	answer, err := r.ask(plugin, &q)
	if err != nil {
		return false, err
	}
	if err := r.limits.checkWrites(answer.Writes); err != nil {
		return false, plugin.failure(CodeBadAnswer, err)
	}
	outcome := cmp.Or(answer.Outcome, t.Node.ID)
	if answer.Do == abi.DoEnd && !answer.Fail {
		if err := r.checkOutputs(outcome, answer); err != nil {
			return false, err
		}
	}

	// Nothing fails from here on, so the step writes all or nothing.
	for _, write := range answer.Writes {
		r.write(t, write, answer.Scope)
	}
	switch {
	case answer.Do == abi.DoPark:
		r.emit(t, Event{Kind: EventParked, Value: cmp.Or(answer.State, t.state), Plugin: plugin.Pin})
	case answer.Do == abi.DoEnd:
		r.end(t, outcome, answer)
	case answer.Outcome != "":
		r.finish(t, answer.result(), "")
	}
	return answer.Do == abi.DoAdvance, nil
}

// haltIfSpent halts a token whose branch has passed the limit on steps, and reports whether it did.
func (r *Run) haltIfSpent(t *Token) bool {
	spent := t.steps > r.limits.Steps
	if spent {
		r.halt(t, t.phase, StepLimit, fmt.Sprintf("the branch has taken %d steps without waiting, which is the limit", r.limits.Steps))
	}
	return spent
}

func (r *Run) write(t *Token, variable value.Member, scope abi.Scope) {
	r.emit(t, Event{Kind: EventSet, Name: variable.Name, Value: variable.Value, Flags: OnBranch.when(scope == abi.ScopeToken)})
}

func (r *Run) finish(t *Token, res result, failure string) {
	r.emit(t, Event{Kind: EventFinished, Outcome: res.outcome, Flags: Strict.when(res.strict), Message: failure})
}

func (r *Run) end(t *Token, outcome string, answer *Answer) {
	r.emit(t, Event{Kind: EventEnded, Outcome: outcome})
	switch {
	case answer.Fail:
		r.conclude(Failed, cmp.Or(answer.Why, "it reached "+t.Node.ID))
	case answer.Terminate:
		r.conclude(Completed, "")
	}
}

// checkOutputs holds the workflow to what it guarantees for an outcome, given an end's own writes.
func (r *Run) checkOutputs(outcome string, answer *Answer) error {
	faults := r.in.Workflow.Outputs[outcome].Check(func(name string) value.JSON {
		if i := variables(answer.Writes).index(name); i >= 0 && answer.Scope != abi.ScopeToken {
			return answer.Writes[i].Value
		}
		return r.in.variables[name]
	})
	if len(faults) == 0 {
		return nil
	}
	return &Failure{CodeBadOutput, fmt.Sprintf("the outputs of %s are not as declared: %s", outcome, strings.Join(faults, "; "))}
}

func (l Limits) checkWrites(writes []value.Member) error {
	for _, write := range writes {
		if err := cmp.Or(workflow.CheckVariable(write.Name), l.checkValue(write.Name, write.Value)); err != nil {
			return err
		}
	}
	return nil
}

// fail deals with a step that failed in a phase: it leaves by a flow that names
// the outcome failed, or else follows the workflow's on_failure.
func (r *Run) fail(t *Token, phase Phase, err error) {
	failure := failureOf(err)
	if route := t.Node.Route(abi.OutcomeFailed, true); route != nil && t.result.outcome != abi.OutcomeFailed {
		report := value.Member{Name: "error", Value: value.Object([]value.Member{
			{Name: "code", Value: value.Text(failure.Code)},
			{Name: "message", Value: value.Text(failure.Message)},
			{Name: "node", Value: value.Text(t.Node.ID)},
		})}
		q := t.question()
		q.variables, q.outcome = q.variables.with(report.Name, report.Value), abi.OutcomeFailed
		if taken, err := r.choose(route, &q); err != nil {
			failure = &Failure{failure.Code, failure.Message + "; and on the flow for failed, " + err.Error()}
		} else if len(taken) > 0 && r.hasRoom(len(taken)) {
			// A loop through a join that fails may come to no task, where the limit is otherwise met.
			if phase == Arriving && r.haltIfSpent(t) {
				return
			}
			r.write(t, report, abi.ScopeToken)
			r.finish(t, result{abi.OutcomeFailed, true}, failure.Message)
			r.send(t, taken)
			return
		}
	}
	if r.in.Workflow.FailOnFailure {
		r.conclude(Failed, t.Node.ID+": "+failure.Message)
	} else {
		r.halt(t, phase, StepFailed, failure.Message)
	}
}
