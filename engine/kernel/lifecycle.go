package kernel

import (
	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/internal/value"
)

// Cancel cancels the instance. One that has on_cancel cleans up first, and one
// that has steps to undo undoes them. Canceling again changes nothing; with force
// it cuts short whichever of the two is under way, or passes over clean-up.
func (r *Run) Cancel(force bool) {
	r.cancelInstance(force)
	r.settle()
}

func (r *Run) cancelInstance(force bool) {
	switch in := r.in; {
	case in.State.Ended(), !force && (in.State == Canceling || in.State == Compensating):
	case in.State == Compensating:
		r.conclude(in.pending())
	case force || in.Workflow.OnCancel == "":
		r.wind(ending{state: Canceled})
	default:
		r.emit(nil, Event{Kind: EventChanged, Name: string(Canceling)})
		r.spawn(nil, cleanUpFrame, in.Workflow.OnCancel, Event{})
	}
}

// Suspend freezes the instance's tokens. Its children run on.
func (r *Run) Suspend() error {
	if state := r.in.State; state == Running {
		r.emit(nil, Event{Kind: EventChanged, Name: string(Suspended)})
		r.settle()
	} else if state != Suspended {
		return refuse(Conflict, "the instance is %s, and only a running one can be suspended", state)
	}
	return nil
}

// Resume thaws a suspended instance, or calls off the cancellation of one that is cleaning up.
func (r *Run) Resume() error {
	in := r.in
	switch {
	case in.State == Running:
		return nil
	case in.State != Suspended && in.State != Canceling:
		return refuse(Conflict, "the instance is %s, so it cannot be resumed", in.State)
	case in.Origin != nil && !in.Origin.Async:
		parent, err := r.env.Instance(in.Origin.Parent)
		if err != nil {
			return err
		} else if parent.caller(in) == nil {
			return refuse(Conflict, "its parent %s has canceled it, and no longer waits for it", parent.ID)
		}
	}
	for f := range in.root.inner.all {
		if f.kind == cleanUpFrame {
			r.takeDown(f, "the cancellation was called off")
			break
		}
	}
	r.emit(nil, Event{Kind: EventChanged, Name: string(Running)})
	r.settle()
	return nil
}

func (r *Run) refuseFrozen() error {
	return refuse(Conflict, "the instance is %s, so that token is frozen; resume it first", r.in.State)
}

// runOut goes on with an instance that has no token left.
func (r *Run) runOut() {
	switch in := r.in; {
	case in.State == Compensating && len(in.undos.byID) > 0:
		r.undo(nil, in.undos.newest(&in.root))
	case in.State == Compensating:
		r.conclude(in.pending())
	case in.root.ended:
		r.conclude(ending{state: Completed})
	default:
		r.wind(ending{state: Canceled})
	}
}

// wind cancels or fails the instance, once what it has recorded is undone.
func (r *Run) wind(end ending) {
	in := r.in
	if in.State != Compensating {
		if r.landResults(); in.State.Ended() || in.State == Compensating {
			return // a task has ended it first
		}
	}
	if len(in.undos.byID) == 0 || in.State == Compensating {
		r.conclude(end)
		return
	}
	why := "the instance is " + string(end.state)
	for in.root.inner.size > 0 {
		r.takeDown(in.root.inner.first.item, why)
	}
	r.cancelAll(in.Tokens(), why)
	r.beginUndoing(end)
}

func (r *Run) beginUndoing(end ending) {
	r.emit(nil, Event{Kind: EventChanged, Name: string(Compensating), Cause: string(end.state), Message: end.failure, Number: end.steps})
}

// pending is the end that compensating leads to.
func (in *Instance) pending() ending {
	return ending{state: in.ending, failure: in.Failure, steps: in.root.steps}
}

// conclude ends the instance, with every token and every child that one waits for.
func (r *Run) conclude(end ending) {
	for incident := range r.in.incidents.all {
		r.close(incident, "")
	}
	for t := range r.in.parked.all {
		r.cancelChild(t)
	}
	r.emit(nil, Event{Kind: EventConcluded, Name: string(end.state), Message: end.failure, Number: end.steps})
	r.returnToParent()
}

// Spawn starts a token at a node, with no lineage, after writing some variables on its branch.
func (r *Run) Spawn(node string, writes []value.Member) error {
	in := r.in
	if _, err := in.find(Target{Node: node}, nil); err != nil {
		return err
	} else if err := r.limits.CheckWrites(writes); err != nil {
		return err
	}
	switch {
	case in.Workflow.Node(node) == nil:
		return refuse(Invalid, "name a node of %s itself, and not one of an embedded child", in.Workflow.Name)
	case in.State != Running && in.State != Suspended:
		return refuse(Conflict, "the instance is %s, so it takes no new token", in.State)
	case !r.hasRoom(2):
		return refuse(Conflict, "there are %d live tokens, which is the limit", r.limits.Tokens)
	}
	t := r.spawn(nil, rootFrame, node, Event{})
	for _, write := range writes {
		r.write(t, write, abi.ScopeToken)
	}
	r.settle()
	return nil
}
