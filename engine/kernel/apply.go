package kernel

import (
	"slices"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/internal/value"
)

// apply carries out an event, whose Token is t. It decides nothing, so that what
// was stored means the same under every later set of rules.
func (in *Instance) apply(e *Event, t *Token) {
	mark := in.beginMove()
	switch e.Kind {
	case EventStarted:
		in.makeToken(e.Made, in.Workflow.Node(e.Node), nil, Arriving, heritage{frame: &in.root, steps: e.Number})
		in.indexListeners(Opened)
	case EventSet:
		in.set(e, t)
	case EventArrived:
		in.arrived(e, t)
	case EventWeighed:
		in.weighed(e, t)
	case EventIgnored:
		tl := in.rounds[e.Round]
		in.delist(t)
		t.bars = append(slices.Clip(t.bars), bar{tl.pass, tl.node})
		in.enlist(t)
	case EventFired:
		in.fired(e)
	case EventEntered:
		in.closeTask(t)
		in.advance(t, Entering)
		t.steps++
		t.conclude(e)
	case EventLeft:
		in.left(e, t)
	case EventEnded:
		t.frame.ended, t.frame.steps = true, t.steps
		if e.Outcome != "" {
			t.frame.outcome = e.Outcome
		}
		if t.item != nil {
			t.closeItem(e, in.now)
		}
		in.remove(t)
	case EventAbsorbed, EventCanceled, EventItemDone:
		if t.item != nil {
			t.closeItem(e, in.now)
		}
		in.remove(t)
	case EventRaised:
		in.raised(e, t)
	case EventResolved:
		in.resolved(in.incidentN[e.Incident], Action(e.Name))
	case EventSpawned:
		in.spawned(e, t)
	case EventLooped, EventItem:
		in.looped(e, t)
	case EventRecorded:
		in.recorded(t)
	case EventUndone:
		in.undos.remove(in.undos.byID[uint64(e.Number)])
	case EventStatus:
		in.Status = e.Name
	case EventChanged:
		in.changed(e)
	case EventConcluded:
		in.concluded(e)
		return
	default:
		in.applyToTask(e, t)
	}
	in.endMove(mark)
}

// applyToTask carries out the events of a task that is under way.
func (in *Instance) applyToTask(e *Event, t *Token) {
	switch e.Kind {
	case EventParked:
		kind := abi.Wait(e.Name)
		in.park(t, wait{kind: kind, takesSignal: e.Flags.Has(TakesSignal), detail: e.Detail}, e.At)
		if kind != waitInner && kind != WaitChild && (e.At == never || e.At > in.now) && !e.Flags.Has(Overdue) && !t.overdue(in.now) {
			t.steps = 0 // it really waits
		} else if t.signal.by == abi.WaitTime {
			t.steps++ // or a task that keeps asking for a time that has passed would never meet the limit
		}
		t.phase, t.state, t.pin, t.signal = Parked, e.Value, e.Plugin, signal{}
	case EventSignaled:
		in.unpark(t)
		in.schedule(t)
		if by := abi.Wait(e.Name); by != WaitRetry {
			t.phase, t.edit().signal = Waking, signal{by, e.Value, e.Outcome, failureIn(e)}
		}
		if e.Name != string(abi.WaitTime) || t.hasWaited(in.now) { // a sleep may be over before it begins
			t.steps = e.Number
		}
	case EventDeferred:
		in.resumeFrom(t, e.Phase)
		if e.Flags.Has(Relaunch) {
			t.edit().relaunches++
		} else {
			t.edit().failures++
		}
		if in.schedule(t); e.At != never {
			if in.park(t, wait{kind: WaitRetry}, e.At); !t.overdue(in.now) {
				t.steps = 0
			}
		}
	case EventFinished:
		if !t.phase.pastJoin() {
			t.steps++ // its join failed, so it never entered
		}
		returned := t.signal
		in.closeTask(t)
		if returned.by == WaitChild {
			t.edit().signal = returned // for the outputs of its flows
		}
		in.advance(t, Leaving)
		in.schedule(t)
		t.conclude(e)
	case EventAnchored:
		put(&in.firstAt, e.Node, in.now)
	case EventArmed:
		timer := t.timer(e.Number)
		in.setAlarm(&timer.alarm, t.frame, e.At)
		if timer.spent = e.At == never && !e.Flags.Has(Reset); e.Flags.Has(Reset) {
			timer.fired = 0
		} else if timer.fired == 0 {
			timer.since = in.now
		}
	case EventRang:
		in.rang(e, t)
	}
}

func (in *Instance) rang(e *Event, t *Token) {
	switch {
	case e.Number > 0:
		timer := t.timer(e.Number)
		// One that was overdue when it was armed is no wait, however long the engine has taken to come to it.
		if timer.at > timer.since && t.hasWaited(in.now) {
			t.steps = 0
		}
		in.setAlarm(&timer.alarm, t.frame, never)
		timer.fired, timer.spent = timer.fired+1, true
	case t != nil:
		t.loop.until = never
		in.setAlarm(&t.loop.alarm, t.frame, never)
	default:
		tl := in.rounds[e.Round]
		tl.until = never
		in.weigh(tl, tl.verdict)
	}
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

func (in *Instance) raised(e *Event, t *Token) {
	incident := in.incidentN[e.Incident]
	if incident == nil {
		incident = &Incident{ID: e.Incident, Kind: IncidentKind(e.Name), Node: e.Node, Message: e.Message}
		in.openIncident(incident)
	}
	if t != nil {
		in.resumeFrom(t, e.Phase)
		in.hold(incident, t)
		return
	}
	tl := in.rounds[e.Round]
	tl.incident, incident.tally = incident, tl
	tl.stale = tl.stale || incident.Kind == StepFailed
}

func (in *Instance) resolved(incident *Incident, action Action) {
	delete(in.incidentN, incident.ID)
	if in.crowded[incident.Node] == incident {
		delete(in.crowded, incident.Node)
	}
	incident.place.remove()
	for t := range incident.held.all {
		// These counts bound what is done unattended.
		if t.halted = nil; action != "" {
			t.steps = 0
		}
		if t.task != &noTask && action != "" {
			t.failures, t.relaunches = 0, 0
		}
		in.schedule(t)
	}
	if tl := incident.tally; tl != nil {
		tl.incident = nil
		in.stir(tl)
	}
}

func (in *Instance) changed(e *Event) {
	was := in.running()
	if State(e.Name) == Compensating && in.State != Compensating {
		in.indexListeners(Closed)
	}
	if in.State, in.ending, in.Failure = State(e.Name), State(e.Cause), e.Message; in.State == Compensating {
		in.root.steps = e.Number
	}
	if in.running() != was {
		in.indexFrozen()
	}
}

func (in *Instance) concluded(e *Event) {
	if in.State != Compensating {
		in.indexListeners(Closed)
	}
	for t := range in.parked.all {
		in.index(t, Closed)
	}
	if State(e.Name) != Completed {
		in.root.steps = e.Number
	}
	in.State, in.Failure, in.live, in.root.inner = State(e.Name), e.Message, live{}, list[*frame]{}
}
