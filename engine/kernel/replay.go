package kernel

import (
	"fmt"
	"slices"
	"time"
)

// Replay applies a record that a Run logged at a time. After an error the instance is of no use.
func (in *Instance) Replay(record []byte, at time.Time) (err error) {
	defer func() {
		if broken := recover(); broken != nil {
			err = fmt.Errorf("its history does not fit its state: %v", broken)
		}
	}()
	in.now = instantOf(at)
	return Decode(record, func(e *Event) {
		if e.Kind == EventDecided || e.Kind == EventLate {
			return
		}
		t := in.tokens[e.Token]
		if !in.fits(e, t) {
			panic(fmt.Sprintf("the event %q cannot have happened at %q", e.Kind, e.Node))
		}
		in.apply(e, t)
		in.losses, in.emptied = in.losses[:0], in.emptied[:0] // the events that follow are what came of them
	})
}

// ensure ends a Restore, which reports the fault, unless something holds.
func ensure(holds bool, fault string) {
	if !holds {
		panic(fault)
	}
}

// fits reports whether applying a stored event, whose Token is t, leaves the
// instance in one piece. It does not ask whether today's rules would have led to it.
func (in *Instance) fits(e *Event, t *Token) bool {
	if in.State.Ended() || e.Token != 0 && (t == nil || t.Path() != e.Node) {
		return false
	}
	ready, tl := t != nil && t.place.in == &in.lanes[t.frame.lane].ready, in.rounds[e.Round]
	waits := t != nil && t.wait.kind != ""
	switch e.Kind {
	case EventStarted:
		return in.lastToken == 0 && e.Made > 0 && in.Workflow.Node(e.Node) != nil
	case EventArrived:
		return ready && !t.phase.pastJoin() && (tl != nil && tl.suits(t) || tl == nil && e.Round == t.ID)
	case EventIgnored:
		return t != nil && tl != nil && tl.pass != nil
	case EventFired:
		return tl != nil && tl.incident == nil && e.Made > in.lastToken
	case EventLeft:
		return ready && e.Made > in.lastToken && len(e.Flows) > 0
	case EventEntered, EventParked, EventEnded, EventAbsorbed, EventLooped:
		return ready
	case EventFinished:
		return ready || waits
	case EventDeferred:
		return (ready || waits) && e.Phase.active()
	case EventSignaled:
		return waits
	case EventItem:
		return t != nil && t.loop != nil && e.Made > in.lastToken && e.Number < len(t.loop.items)
	case EventSpawned:
		return e.Made > in.lastToken && in.Workflow.NodeAt(e.Branch) != nil && e.Phase.active() &&
			(frameKind(e.Name) != undoFrame || in.undos.byID[uint64(e.Number)] != nil)
	case EventRecorded:
		return t != nil && in.undos.byID[t.ID] == nil
	case EventChanged:
		return slices.Contains(liveStates, State(e.Name))
	case EventRaised:
		open := in.incidentN[e.Incident]
		isNew := e.Incident > in.lastIncident && in.Workflow.NodeAt(e.Node) != nil
		if t == nil {
			return isNew && tl != nil && tl.incident == nil
		}
		return (ready || waits) && e.Phase.active() && (isNew || open != nil && open.tally == nil && open.Node == e.Node)
	case EventConcluded:
		return State(e.Name).Ended()
	}
	return true
}
