package kernel

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/engine/workflow"
	"github.com/braid-engine/braid/internal/value"
)

// Incident is something that only an operator can put right. It halts a token, or marks a join.
type Incident struct {
	ID      uint64
	Kind    IncidentKind
	Node    *workflow.Node
	Message string

	// held has several tokens only at the limit on tokens, where each of a flood
	// of them would otherwise have an incident of its own.
	held  list[*Token]
	tally *tally
	place entry[*Incident]
}

// IncidentKind says what went wrong.
type IncidentKind string

// The kinds of incident.
const (
	StepFailed IncidentKind = "step_failed"
	NoRoute    IncidentKind = "no_route"
	JoinStuck  IncidentKind = "join_stuck"
	StepLimit  IncidentKind = "step_limit"
)

// Action is what an operator does about an incident.
type Action string

// The actions.
const (
	Retry    Action = "retry"    // go on from where it failed
	Complete Action = "complete" // end the step with an outcome
	Skip     Action = "skip"     // go on without the task; at a join, fire
	Cancel   Action = "cancel"   // the branch
	Fail     Action = "fail"     // the instance
)

const maxMessageBytes = 4 << 10

// IncidentID is an incident's id outside its instance.
func (h *Header) IncidentID(id uint64) string { return h.ID + ".i" + strconv.FormatUint(id, 10) }

func (in *Instance) openIncident(incident *Incident) {
	in.lastIncident = max(in.lastIncident, incident.ID)
	in.incidents.push(&incident.place, incident)
	put(&in.incidentN, incident.ID, incident)
}

func (in *Instance) hold(incident *Incident, t *Token) {
	t.halted = incident
	incident.held.push(&t.place, t)
	if incident.Kind == StepLimit && t.phase == Leaving {
		put(&in.crowded, t.Node, incident)
	}
}

// halt stops a token, which is to go on from a phase.
func (r *Run) halt(t *Token, phase Phase, kind IncidentKind, message string) {
	r.raise(t, Event{Phase: phase, Name: string(kind), Message: message})
}

// mark raises an incident at a join.
func (r *Run) mark(tl *tally, kind IncidentKind, message string) {
	r.raise(nil, Event{Node: tl.node.ID, Round: tl.id, Name: string(kind), Message: message})
}

func (r *Run) raise(t *Token, e Event) {
	e.Kind, e.Incident, e.Message = EventRaised, r.in.lastIncident+1, value.Shorten(e.Message, maxMessageBytes)
	r.emit(t, e)
	r.changes.Raised = append(r.changes.Raised, r.in.incidents.last.item)
}

// haltForRoom stops a token whose split would pass the limit on tokens.
func (r *Run) haltForRoom(t *Token) {
	if open := r.in.crowded[t.Node]; open != nil {
		r.emit(t, Event{Kind: EventRaised, Incident: open.ID, Phase: Leaving})
		return
	}
	r.halt(t, Leaving, StepLimit, fmt.Sprintf("the split would make more than %d live tokens, which is the limit", r.limits.Tokens))
}

func (r *Run) close(incident *Incident, action Action) {
	r.emit(nil, Event{Kind: EventResolved, Node: incident.Node.ID, Incident: incident.ID, Name: string(action)})
	r.changes.Resolved = append(r.changes.Resolved, incident)
}

// Resolve acts on an open incident. Retry, Complete and Skip first write the
// variables, each where the halted branch reads it. The outcome is Complete's.
func (r *Run) Resolve(id uint64, action Action, writes []value.Member, outcome string) error {
	incident := r.in.incidentN[id]
	if incident == nil && (id == 0 || id > r.in.lastIncident) {
		return refuse(NotFound, "there is no incident %s", r.in.IncidentID(id))
	} else if incident == nil {
		return refuse(Conflict, "the incident %s is no longer open", r.in.IncidentID(id))
	}
	if err := r.checkResolution(incident, action, writes, outcome); err != nil {
		return err
	}

	tl, held := incident.tally, slices.Collect(incident.held.all)
	r.close(incident, action)
	r.repair(held, writes)
	res := result{outcome, abi.AlwaysStrict(outcome)}
	switch {
	case action == Fail:
		r.conclude(Failed, incident.Node.ID+": "+incident.Message)
	case action == Cancel:
		if tl != nil {
			held = slices.Collect(tl.arrivals.all)
		}
		for _, t := range held {
			r.cancel(t, byHand)
		}
	case tl != nil && action == Retry:
		r.decideAgain(tl)
	case tl != nil:
		if t := r.fire(tl, result{}, tl.ignore); action == Complete {
			r.complete(t, res)
		}
	case action != Retry:
		for _, t := range held {
			r.passOver(t, action, res)
		}
	}
	r.settle()
	return nil
}

func (r *Run) checkResolution(incident *Incident, action Action, writes []value.Member, outcome string) error {
	switch {
	case !slices.Contains([]Action{Retry, Complete, Skip, Cancel, Fail}, action):
		return refuse(Invalid, "unknown action %q; expected one of retry, complete, skip, cancel, fail", action)
	case outcome != "" && action != Complete:
		return refuse(Invalid, "only complete takes an outcome, and this is %s", action)
	case len(writes) > 0 && (action == Cancel || action == Fail):
		return refuse(Invalid, "%s takes no variables", action)
	}
	if err := r.limits.checkWrites(writes); err != nil {
		return refuse(Invalid, "%v", err)
	}
	if outcome != "" && incident.Node.Task.Ends {
		if err := r.checkOutputs(outcome, &Answer{Writes: writes}); err != nil {
			return refuse(Invalid, "%v", err)
		}
	}
	return checkText("outcome", outcome)
}

// repair writes an operator's variables: to a branch that has its own of that name, else to the instance.
func (r *Run) repair(held []*Token, writes []value.Member) {
	for _, write := range writes {
		shadowed := 0
		for _, t := range held {
			if t.variables.index(write.Name) >= 0 {
				r.write(t, write, abi.ScopeToken)
				shadowed++
			}
		}
		if shadowed == 0 || shadowed < len(held) {
			r.write(nil, write, abi.ScopeInstance)
		}
	}
}

// passOver skips or completes the step of a halted token. One that failed at
// its join fires that join, and Skip then leaves the task to run.
func (r *Run) passOver(t *Token, action Action, res result) {
	atJoin := t.phase == Arriving
	if atJoin {
		if t = r.force(t); t == nil {
			return
		}
	}
	switch {
	case action == Complete:
		r.complete(t, res)
	case !atJoin && t.phase == Leaving:
		r.finish(t, result{}, "")
	case !atJoin:
		r.finish(t, t.result, "")
	}
}

// force takes a token past a join whose plugin is not to be asked.
func (r *Run) force(t *Token) *Token {
	q := t.question()
	seen, tl := r.sightings(nil, &q), &tally{node: t.Node}
	if slices.ContainsFunc(t.bars, func(b bar) bool { return b.join == t.Node }) {
		r.emit(t, Event{Kind: EventAbsorbed})
		return nil
	} else if t.Node.Counts() {
		tl = r.in.tallyFor(t.countingPass(r.in.Workflow, t.Node), t.Node)
	}
	if r.checkCollect(tl, seen) != nil {
		seen = nil
	}
	tl = r.admit(tl, t, "", seen)
	return r.fire(tl, result{}, tl.ignore)
}

// complete ends a step in place of its task. An end that is given no outcome
// runs after all, since only its task knows which it has.
func (r *Run) complete(t *Token, res result) {
	if !t.Node.Task.Ends {
		r.finish(t, res, "")
	} else if res.outcome != "" {
		r.emit(t, Event{Kind: EventEnded, Outcome: res.outcome})
	}
}
