package kernel

import "fmt"

// Replay applies a record that a Run logged. After an error the instance is of no use.
func (in *Instance) Replay(record []byte) (err error) {
	defer func() {
		if broken := recover(); broken != nil {
			err = fmt.Errorf("its history does not fit its state: %v", broken)
		}
	}()
	return Decode(record, func(e *Event) {
		if e.Kind == EventDecided {
			return
		}
		t := in.tokens[e.Token]
		if !in.fits(e, t) {
			panic(fmt.Sprintf("the event %q cannot have happened at %q", e.Kind, e.Node))
		}
		in.apply(e, t)
		in.losses = in.losses[:0] // the events that follow are what came of them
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
	if in.State != Running || e.Token != 0 && (t == nil || t.Node.ID != e.Node) {
		return false
	}
	ready, tl := t != nil && t.place.in == &in.ready, in.rounds[e.Round]
	switch e.Kind {
	case EventStarted:
		return in.lastToken == 0 && e.Made > 0 && in.Workflow.Node(e.Node) != nil
	case EventArrived:
		return ready && t.phase == Arriving && (tl != nil && tl.suits(t) || tl == nil && e.Round == t.ID)
	case EventIgnored:
		return t != nil && tl != nil && tl.pass != nil
	case EventFired:
		return tl != nil && tl.incident == nil && e.Made > in.lastToken
	case EventLeft:
		return ready && e.Made > in.lastToken && len(e.Flows) > 0
	case EventEntered, EventParked, EventFinished, EventEnded, EventAbsorbed:
		return ready
	case EventSignaled:
		return t != nil && t.phase == Parked
	case EventRaised:
		open := in.incidentN[e.Incident]
		isNew := e.Incident > in.lastIncident && in.Workflow.Node(e.Node) != nil
		if t == nil {
			return isNew && tl != nil && tl.incident == nil
		}
		return ready && e.Phase.active() && (isNew || open != nil && open.tally == nil && open.Node == t.Node)
	case EventConcluded:
		return State(e.Name).final()
	}
	return true
}
