package kernel

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/engine/workflow"
	"github.com/braid-engine/braid/internal/value"
)

// call is the task of a subprocess node.
func (r *Run) call(t *Token) (leaves bool, err error) {
	call := t.Node.Subprocess
	if t.phase == Waking {
		return r.childEnded(t), nil
	}
	var deadlines []arming
	if !call.Async {
		if deadlines, err = r.deadlines(t); err != nil {
			return false, err
		}
	}
	if call.Embedded {
		return false, r.embed(t, deadlines)
	}
	child, err := r.launch(t)
	switch refusal, refused := errors.AsType[*Refusal](err); {
	case refused:
		r.giveUp(t, Entering, LaunchRefused, abi.OutcomeFailed, &Failure{Code: string(LaunchRefused), Message: refusal.Message})
		return false, nil
	case err != nil || child == nil:
		return false, err
	case call.Async:
		r.succeed(t, t.result)
	default:
		r.park(t, deadlines, Event{Name: string(WaitChild), Detail: value.Text(child.ID)})
	}
	return call.Async, nil
}

// embed runs a child's steps as the instance's own. Its starting values go to the names that are not set.
func (r *Run) embed(t *Token, deadlines []arming) error {
	child, q := t.Node.Subprocess.Child, t.question()
	lookup := r.lookup(&q)
	seeds, faults := child.Seed(func(name string) value.JSON { return lookup(abi.Path{name}) })
	if len(faults) > 0 {
		return &Failure{Code: CodeBadInput, Message: badInputs(child, faults)}
	} else if !r.hasRoom(2) {
		r.halt(t, Entering, StepLimit, r.noRoom())
		return nil
	}
	for _, seed := range seeds {
		r.write(t, seed, "")
	}
	r.park(t, deadlines, Event{Name: string(waitInner)})
	r.spawn(t, embeddedFrame, t.Path()+"/"+child.Start.ID, Event{})
	return nil
}

func badInputs(w *workflow.Workflow, faults []string) string {
	return fmt.Sprintf("the inputs of %s are not as declared: %s", w.Name, strings.Join(faults, "; "))
}

// launch starts a separate child. It returns nil if it has halted the token, or the run is broken.
func (r *Run) launch(t *Token) (*Instance, error) {
	call, parent := t.Node.Subprocess, r.in
	if !r.hasRoom(2) {
		r.halt(t, Entering, StepLimit, r.noRoom())
		return nil, nil
	}
	w, err := r.env.Workflow(t.Node)
	if _, refused := errors.AsType[*Refusal](err); err != nil && !refused {
		r.err = err
		return nil, nil
	} else if refused {
		return nil, err
	}
	origin, err := r.origin(t, w)
	if err != nil {
		return nil, err
	}
	q := t.question()
	lookup := r.lookup(&q)
	header := Header{Tenant: parent.Tenant, StartedAt: r.now.Time(), Origin: origin, Label: labelOf(call.Label, lookup)}
	switch {
	case call.Initiator == workflow.InitiatorInherit:
		header.Initiator = parent.Initiator
	case call.Initiator == workflow.InitiatorCurrentUser && t.relaunches == 0:
		header.Initiator = r.Actor
	}
	if call.Correlation != nil {
		if key := lookup(call.Correlation); key != value.Null {
			header.CorrelationKey = key.Text()
		}
	}
	given, err := childVariables(call, lookup)
	if err != nil {
		return nil, err
	} else if given, err = StartingVariables(w, &header, given, r.limits); err != nil {
		return nil, err
	}

	child := r.env.Create(header, w)
	r.emit(t, Event{Kind: EventLaunched, Name: child.ID, Message: w.Name})
	r.On(child).begin(given, t.steps)
	r.queue()
	r.On(parent)
	return child, nil
}

// origin says where a child stands, or refuses one that is too deep or its own ancestor.
func (r *Run) origin(t *Token, child *workflow.Workflow) (*Origin, error) {
	call, in := t.Node.Subprocess, r.in
	origin := &Origin{
		Parent: in.ID, Token: t.ID, Node: t.Path(), Async: call.Async, Depth: 1,
		Reports: call.ChildVariables || call.Status != workflow.StatusOff,
	}
	if in.Origin != nil {
		origin.Depth, origin.Ancestors = in.Origin.Depth+1, slices.Clone(in.Origin.Ancestors)
	}
	for above := t; above != nil; above = above.frame.outer {
		if name := above.Node.Workflow.Name; !slices.Contains(origin.Ancestors, name) {
			origin.Ancestors = append(origin.Ancestors, name)
		}
	}
	switch {
	case !call.AllowRecursion && slices.Contains(origin.Ancestors, child.Name):
		return nil, refuse(Conflict, "%s is among its own ancestors; set allow_recursion if that is meant", child.Name)
	case origin.Depth > call.MaxDepth:
		return nil, refuse(Conflict, "%s would be at depth %d, and max_depth is %d", child.Name, origin.Depth, call.MaxDepth)
	}
	return origin, nil
}

// childVariables reads what a child is given. An input whose source is not set is left out.
func childVariables(call *workflow.Subprocess, lookup func(abi.Path) value.JSON) ([]value.Member, error) {
	given := make([]value.Member, 0, len(call.Input)+len(call.StartVariables))
	for _, m := range call.Input {
		if v := lookup(m.From); v != value.Unset {
			given = append(given, value.Member{Name: m.To, Value: v})
		}
	}
	var unset abi.Path
	for _, variable := range call.StartVariables {
		text := variable.Value.Render(func(path abi.Path) value.JSON {
			v := lookup(path)
			if v == value.Unset && unset == nil {
				unset = path
			}
			return v
		})
		if unset != nil {
			return nil, &Failure{Code: CodeNotSet, Message: fmt.Sprintf("the start variable %s reads %s, which is not set", variable.Name, unset)}
		}
		given = append(given, value.Member{Name: variable.Name, Value: value.Text(text)})
	}
	return given, nil
}

const maxLabelBytes = 1 << 10

func labelOf(template workflow.Template, lookup func(abi.Path) value.JSON) string {
	return value.Shorten(template.Render(lookup), maxLabelBytes)
}

// StartingVariables checks what a caller gives to start a workflow, and adds
// the workflow's own values for the names that the caller did not give.
func StartingVariables(w *workflow.Workflow, header *Header, given []value.Member, limits Limits) ([]value.Member, error) {
	if err := cmp.Or(checkText("correlation key", header.CorrelationKey), checkText("initiator", header.Initiator)); err != nil {
		return nil, err
	} else if header.Origin == nil && w.CallableAs == workflow.AsSubprocess {
		return nil, refuse(Invalid, "%s is callable_as subprocess, so only a parent can start it", w.Name)
	} else if header.Origin != nil && w.CallableAs == workflow.AsTopLevel {
		return nil, refuse(Invalid, "%s is callable_as top_level, so it cannot be a child", w.Name)
	}
	byName := make(map[string]value.JSON, len(given))
	for _, m := range given {
		byName[m.Name] = m.Value
	}
	seeds, faults := w.Seed(func(name string) value.JSON { return byName[name] })
	members := append(slices.Clip(given), seeds...)
	if err := limits.CheckWrites(members); err != nil {
		return nil, err
	} else if len(faults) > 0 {
		return nil, refuse(Invalid, "%s", badInputs(w, faults))
	}
	return members, nil
}

// Start gives a new instance its variables, its label and its first token.
func (r *Run) Start(given []value.Member) error {
	members, err := StartingVariables(r.in.Workflow, &r.in.Header, given, r.limits)
	if err == nil {
		r.begin(members, 0)
		r.queue()
	}
	return err
}

// begin starts an instance whose parent has taken some steps without waiting.
func (r *Run) begin(members []value.Member, steps int) {
	in := r.in
	r.emit(nil, Event{Kind: EventStarted, Node: in.Workflow.Start.ID, Made: 1, Number: steps})
	for _, m := range members {
		r.emit(nil, Event{Kind: EventSet, Name: m.Name, Value: m.Value})
	}
	if in.Label == "" && !in.Workflow.Label.IsZero() {
		in.Label = labelOf(in.Workflow.Label, r.lookup(&question{node: in.Workflow.Start, frame: &in.root}))
	}
}
