package kernel

import (
	"slices"

	"github.com/braid-engine/braid/engine/workflow"
	"github.com/braid-engine/braid/internal/value"
)

// apply carries out an event, whose Token is t. It decides nothing, so that what
// was stored means the same under every later set of rules.
func (in *Instance) apply(e *Event, t *Token) {
	mark := in.beginMove()
	switch e.Kind {
	case EventStarted:
		in.makeToken(e.Made, in.Workflow.Node(e.Node), nil, Arriving, heritage{})
	case EventSet:
		in.set(e, t)
	case EventArrived:
		in.arrived(e, t)
	case EventWeighed:
		tl := in.rounds[e.Round]
		tl.verdict, tl.stale = verdict{e.Value, e.Flags.Has(Stuck), e.Flags.Has(Ignore), e.Message}, false
		in.stir(tl)
	case EventIgnored:
		tl := in.rounds[e.Round]
		in.delist(t)
		t.bars = append(slices.Clip(t.bars), bar{tl.pass, tl.node})
		in.enlist(t)
	case EventFired:
		in.fired(e)
	case EventEntered:
		in.advance(t, Entering)
		t.steps++
		t.conclude(e)
		if t.Node.Status != "" {
			in.Status = t.Node.Status
		}
	case EventParked:
		t.phase, t.state, t.pin, t.signal, t.steps = Parked, e.Value, e.Plugin, signal{}, 0
		in.park(t)
	case EventSignaled:
		in.unpark(t)
		t.phase, t.signal = Waking, signal{e.Value, e.Outcome}
		in.ready.push(&t.place, t)
	case EventFinished:
		if !t.phase.pastJoin() {
			t.steps++ // its join failed, so it never entered
		}
		in.advance(t, Leaving)
		t.conclude(e)
	case EventLeft:
		in.left(e, t)
	case EventEnded:
		in.branchEnded = true
		if e.Outcome != "" {
			in.Outcome = e.Outcome
		}
		in.remove(t)
	case EventAbsorbed, EventCanceled:
		in.remove(t)
	case EventRaised:
		in.raised(e, t)
	case EventResolved:
		in.resolved(in.incidentN[e.Incident])
	case EventConcluded:
		*in = Instance{
			Header: in.Header, Workflow: in.Workflow, State: State(e.Name), Outcome: in.Outcome,
			Status: in.Status, Failure: e.Message, variables: in.variables,
			lastToken: in.lastToken, lastIncident: in.lastIncident,
		}
		return
	}
	in.endMove(mark)
}

func (in *Instance) set(e *Event, t *Token) {
	switch {
	case e.Flags.Has(OnBranch):
		t.variables = t.variables.with(e.Name, e.Value)
	case e.Value == value.Unset:
		delete(in.variables, e.Name)
	default:
		in.variables[e.Name] = e.Value
	}
}

// conclude notes the outcome that an event gives a token's step.
func (t *Token) conclude(e *Event) {
	t.result = result{e.Outcome, e.Flags.Has(Strict)}
	if e.Outcome != "" {
		t.outcome = e.Outcome
	}
}

// advance puts a token in a phase. If that takes it past the join of a split
// in its own lineage, it leaves that pass and those inside it.
func (in *Instance) advance(t *Token, phase Phase) {
	if t.phase.pastJoin() || !phase.pastJoin() || t.pass == nil {
		t.phase = phase
		return
	}
	was := t.pass
	in.delist(t)
	t.phase = phase
	t.returnTo(t.Node)
	in.enlist(t)
	was.tidy()
}

func (h *heritage) returnTo(node *workflow.Node) {
	if own := h.find(func(p *pass) bool { return p.split == node }).pass; own != nil {
		h.withdraw(own.outer)
	}
}

func (in *Instance) arrived(e *Event, t *Token) {
	tl := in.rounds[e.Round]
	if tl == nil {
		tl = in.tallyFor(t.find(func(p *pass) bool { return p.id == e.Pass }).pass, t.Node)
		in.openRound(tl, e.Round, e.Plugin)
	}
	t.seen = e.Seen
	in.admit(tl, t)
}

func (in *Instance) fired(e *Event) {
	tl := in.rounds[e.Round]
	arrivals := slices.Collect(tl.arrivals.all)
	h, first := arrivals[0].heritage, len(arrivals)
	if len(arrivals) > 1 {
		h.variables, h.outcome = tl.pass.variables, tl.pass.outcome
	}
	for i, t := range arrivals {
		in.dropToken(t)
		// If one of them has waited, the others have waited for it.
		h.steps = min(h.steps, t.steps)
		// Only a token that stands for ignored ones alone is ignored itself.
		if len(h.bars) > 0 {
			h.bars = slices.DeleteFunc(slices.Clone(h.bars), func(b bar) bool { return !slices.Contains(t.bars, b) })
		}
		if index := t.branchIn(tl.pass).index; i == 0 || index < first {
			first = index
		}
	}
	if e.Flags.Has(StaysInPass) {
		h.withdraw(lineage{tl.pass, branch{"@" + tl.node.ID, first}})
	} else if !e.Flags.Has(KeepsLineage) {
		h.withdraw(tl.pass.outer)
	}
	h.returnTo(tl.node)
	in.makeToken(e.Made, tl.node, nil, Entering, h)
	for _, t := range arrivals {
		t.pass.tidy()
	}
	in.closeRound(tl)
}

func (in *Instance) left(e *Event, t *Token) {
	in.dropToken(t)
	if !e.Flags.Has(OpensPass) {
		flow := t.Node.Flows[e.Flows[0]]
		in.makeToken(e.Made, flow.To, flow, Arriving, t.heritage)
		return
	}
	p, h := openPass(t.ID, t.Node, slices.Clone(e.Flows), &t.heritage), t.heritage
	for b, flow := range p.branches {
		h.lineage = lineage{p, b}
		in.makeToken(e.Made+uint64(b.index), flow.To, flow, Arriving, h)
	}
}

// remove ends a token that has no successor.
func (in *Instance) remove(t *Token) {
	in.dropToken(t)
	t.pass.tidy()
	tl := t.tally
	if tl != nil && tl.arrivals.size == 0 {
		in.closeRound(tl)
	} else if tl != nil {
		in.takeBack(tl, t)
	}
}

func (in *Instance) raised(e *Event, t *Token) {
	incident := in.incidentN[e.Incident]
	if incident == nil {
		incident = &Incident{ID: e.Incident, Kind: IncidentKind(e.Name), Node: in.Workflow.Node(e.Node), Message: e.Message}
		in.openIncident(incident)
	}
	if t != nil {
		in.advance(t, e.Phase)
		in.hold(incident, t)
		return
	}
	tl := in.rounds[e.Round]
	tl.incident, incident.tally = incident, tl
	tl.stale = tl.stale || incident.Kind == StepFailed
}

func (in *Instance) resolved(incident *Incident) {
	delete(in.incidentN, incident.ID)
	incident.place.remove()
	if in.crowded[incident.Node] == incident {
		delete(in.crowded, incident.Node)
	}
	for t := range incident.held.all {
		t.halted, t.steps = nil, 0
		in.ready.push(&t.place, t)
	}
	if tl := incident.tally; tl != nil {
		tl.incident = nil
		in.stir(tl)
	}
}
