package kernel

import (
	"fmt"
	"strconv"

	"github.com/braid-engine/braid/internal/value"
)

// Incident is something that only an operator can put right. It halts a token, or marks a join.
type Incident struct {
	ID      uint64
	Kind    IncidentKind
	Node    string // its path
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

	LaunchRefused IncidentKind = "launch_refused"
	ChildFailed   IncidentKind = "child_failed"
	ChildCanceled IncidentKind = "child_canceled"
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

// token returns the first token that the incident holds, or that waits at its join.
func (i *Incident) token() *Token {
	if i.tally != nil {
		return i.tally.arrivals.first.item
	}
	return i.held.first.item
}

func (in *Instance) hold(incident *Incident, t *Token) {
	t.halted = incident
	incident.held.push(&t.place, t)
	if incident.Kind == StepLimit && t.phase == Leaving {
		put(&in.crowded, incident.Node, incident)
	}
}

// halt stops a token, which is to go on from a phase.
func (r *Run) halt(t *Token, phase Phase, kind IncidentKind, message string) {
	r.raise(t, Event{Phase: phase, Name: string(kind), Message: message})
}

// mark raises an incident at a join.
func (r *Run) mark(tl *tally, kind IncidentKind, message string) {
	r.raise(nil, Event{Node: tl.path(), Round: tl.id, Name: string(kind), Message: message})
}

func (r *Run) raise(t *Token, e Event) {
	e.Kind, e.Incident, e.Message = EventRaised, r.in.lastIncident+1, value.Shorten(e.Message, maxMessageBytes)
	r.emit(t, e)
	r.in.log.Raised = append(r.in.log.Raised, r.in.incidents.last.item)
}

// haltForRoom stops a token whose split would pass the limit on tokens.
func (r *Run) haltForRoom(t *Token) {
	if open := r.in.crowded[t.Path()]; open != nil {
		r.emit(t, Event{Kind: EventRaised, Incident: open.ID, Phase: Leaving})
		return
	}
	r.halt(t, Leaving, StepLimit, r.noRoom())
}

func (r *Run) noRoom() string {
	return fmt.Sprintf("the step would make more than %d live tokens, which is the limit", r.limits.Tokens)
}

func (r *Run) close(incident *Incident, action Action) {
	r.emit(nil, Event{Kind: EventResolved, Node: incident.Node, Incident: incident.ID, Name: string(action)})
	r.in.log.Resolved = append(r.in.log.Resolved, incident)
}
