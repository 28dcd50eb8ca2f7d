package kernel

import (
	"cmp"
	"fmt"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/engine/workflow"
	"github.com/braid-engine/braid/internal/value"
)

// caller returns the token that waits for a child, or nil if none does any more.
func (in *Instance) caller(child *Instance) *Token {
	if t := in.tokens[child.Origin.Token]; t != nil && t.wait.kind == WaitChild && t.wait.detail.Text() == child.ID {
		return t
	}
	return nil
}

// toCaller has something done in the parent, if that still waits for this instance.
func (r *Run) toCaller(act func(caller *Token)) {
	child := r.in
	r.post(child.Origin.Parent, func() {
		if t := r.in.caller(child); t != nil {
			act(t)
		}
	})
}

// cancelChild cancels the child that a token waits for. The child cleans up by itself.
func (r *Run) cancelChild(t *Token) {
	if t.wait.kind == WaitChild {
		r.post(t.wait.detail.Text(), func() { r.cancelInstance(false) })
	}
}

// announce has the instance show a status, and passes it up; or it only passes it up.
func (r *Run) announce(status string, show bool) {
	if show && status != r.in.Status {
		r.emit(nil, Event{Kind: EventStatus, Name: status})
	}
	if origin := r.in.Origin; origin != nil && origin.Reports {
		r.toCaller(func(t *Token) {
			if mode := t.Node.Subprocess.Status; mode != workflow.StatusOff {
				r.announce(status, mode == workflow.StatusShow)
			}
		})
	}
}

// passUp writes a variable of the instance in a parent that has child_variables and an output for it.
func (r *Run) passUp(variable value.Member) {
	if origin := r.in.Origin; origin == nil || !origin.Reports {
		return
	}
	r.toCaller(func(t *Token) {
		call := t.Node.Subprocess
		for _, m := range call.Output {
			if !call.ChildVariables || m.Variable() != variable.Name {
				continue
			}
			if v := variable.Value.At(compileRead(m.From).keys...); v != value.Unset {
				r.write(t, value.Member{Name: m.To, Value: v}, call.Scope)
			}
		}
	})
}

// ending is how an instance or an embedded child ends.
type ending struct {
	state            State
	outcome, failure string
	// values has what the node's maps and those of its flows read, by path.
	values []value.Member
	// steps is how many the branch that ended it had taken without waiting. Its caller counts on from there.
	steps int
}

// returnToParent tells the parent that waits for this instance that it has ended.
func (r *Run) returnToParent() {
	child := r.in
	if child.Origin == nil || child.Origin.Async {
		return
	}
	r.post(child.Origin.Parent, func() {
		end := ending{state: child.State, outcome: child.Outcome(), failure: child.Failure, steps: child.root.steps}
		if t := r.in.caller(child); t != nil {
			end.values = r.outputsOf(child, t.Node)
			r.wakeFromChild(t, end)
		} else if child.State != Canceled {
			e := end.event()
			e.Kind, e.Token, e.Node = EventLate, child.Origin.Token, child.Origin.Node
			r.emit(nil, e)
		}
	})
}

func (r *Run) outputsOf(child *Instance, node *workflow.Node) []value.Member {
	parent := r.in
	defer func() { r.in = parent }()
	r.in = child
	lookup := r.lookup(&question{node: child.Workflow.Start, frame: &child.root, outcome: child.Outcome()})
	var values variables
	note := func(mappings []workflow.Mapping) {
		for _, m := range mappings {
			if key, v := m.From.String(), lookup(m.From); v != value.Unset && values.index(key) < 0 {
				values = append(values, value.Member{Name: key, Value: v})
			}
		}
	}
	note(node.Subprocess.Output)
	for _, flow := range node.Flows {
		note(flow.Output)
	}
	return values
}

func (end *ending) event() Event {
	e := Event{Kind: EventSignaled, Name: string(WaitChild), Outcome: end.outcome, Number: end.steps}
	if len(end.values) > 0 {
		e.Value = value.Object(end.values)
	}
	if end.state != Completed {
		e.Outcome = string(end.state)
		(&Failure{Code: "child_" + e.Outcome, Message: end.failure}).into(&e)
	}
	return e
}

func (r *Run) wakeFromChild(t *Token, end ending) { r.emit(t, end.event()) }

// childEnded goes on from a child's end. It reports whether the token is to leave by its flows.
func (r *Run) childEnded(t *Token) (leaves bool) {
	call, end := t.Node.Subprocess, t.signal
	state := value.Member{Name: call.StateVariable}
	if end.failure == nil {
		r.bringBack(t, call.Output, end.payload, call.Scope)
		if state.Name != "" {
			r.write(t, state, call.Scope)
		}
		r.succeed(t, cmp.Or(resultOf(end.outcome), t.result))
		return true
	}

	failure := &Failure{Code: end.failure.Code, Message: fmt.Sprintf("the child %s was canceled", call.Process)}
	kind, marker := ChildCanceled, workflow.ChildCanceledMarker
	if end.outcome == abi.OutcomeFailed {
		failure.Message = fmt.Sprintf("the child %s failed: %s", call.Process, end.failure.Message)
		kind, marker = ChildFailed, workflow.ChildFailedMarker
	}
	if kind == ChildFailed && t.relaunches < call.RelaunchAttempts {
		next := never
		if call.RelaunchBackoff != nil {
			next = instantOf(call.RelaunchBackoff.After(r.localNow(t)))
		}
		r.deferTo(t, next, Event{Phase: Entering, Message: failure.Message, Flags: Relaunch})
		return false
	}
	if kind == ChildFailed && r.retry(t, Entering, failure) {
		return false
	}
	if state.Value = value.Text(marker); state.Name != "" {
		r.write(t, state, call.Scope)
	}
	r.giveUp(t, Entering, kind, end.outcome, failure)
	return false
}

// bringBack writes what a child has returned by a map. What it never set is not written.
func (r *Run) bringBack(t *Token, mappings []workflow.Mapping, returned value.JSON, scope abi.Scope) {
	for _, m := range mappings {
		if v := returned.At(m.From.String()); v != value.Unset {
			r.write(t, value.Member{Name: m.To, Value: v}, scope)
		}
	}
}
