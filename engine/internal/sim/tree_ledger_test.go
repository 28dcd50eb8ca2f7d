package sim

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/engine/kernel"
	"github.com/braid-engine/braid/engine/workflow"
)

// ledger is what an instance's events say of it. It refuses an event that cannot follow from those before it.
type ledger struct {
	*treeTrial
	id       string
	workflow *workflow.Workflow
	state    kernel.State
	visits   map[uint64]*visit // the live tokens
	lastID   uint64
	rounds   map[uint64][]uint64
	undos    []*visit // the steps that are recorded, oldest first
	toRecord *visit   // whose step has just been done, and can be undone
	waits    map[int64]openWait
	firstAt  map[string]time.Time
}

// visit is one token.
type visit struct {
	id   uint64
	path string
	node *workflow.Node
	descent

	finished   bool
	interrupts bool
	waits      abi.Wait
	until      time.Time
	child      string // that it has launched, until the launch has its exit
	returned   bool   // its child has ended, and it has not yet gone on from there
	timers     map[int]*armed

	whole *visit // of an item
	index int
	// ended has the items of a for_each that have been opened, and says whether they are over.
	ended map[int]bool
}

// descent is what a token hands to those that it sends on.
type descent struct {
	// first is the token that the instance, a message or an operator started, and that this one stems from.
	first   uint64
	cleanUp bool
	hops    int      // the nodes that its branch has left since the last command
	owner   *visit   // whose task must be open for as long as this token lives
	copies  []uint64 // the embedded children that it is in
	undoes  []uint64 // the steps that it is part of the undoing of
}

func (l *ledger) require(holds bool, format string, args ...any) {
	if !holds {
		l.Fatalf("%s: %s\n%s", l.id, fmt.Sprintf(format, args...), l.treeTrial)
	}
}

func (l *ledger) frozen(v *visit) bool {
	return !v.cleanUp && (l.state == kernel.Suspended || l.state == kernel.Canceling)
}

func (l *ledger) live() []*visit {
	var live []*visit
	for _, id := range slices.Sorted(maps.Keys(l.visits)) {
		live = append(live, l.visits[id])
	}
	return live
}

func (l *ledger) add(id uint64, path string, d descent) *visit {
	l.require(id > l.lastID, "t%d is made twice", id)
	l.lastID, l.visits[id] = id, &visit{id: id, path: path, node: l.workflow.NodeAt(path), descent: d, timers: map[int]*armed{}}
	return l.visits[id]
}

func (l *ledger) remove(v *visit, why string) {
	l.endWait(v, why)
	v.finished = true
	delete(l.visits, v.id)
}

// endWait is the exit of a token's launch, if it has one open.
func (l *ledger) endWait(v *visit, why string) {
	l.cover.noteIf(v.child != "", "a launch exits: "+why)
	v.waits, v.until, v.child = "", time.Time{}, ""
}

func (l *ledger) read(e *kernel.Event) {
	if e.Kind == kernel.EventDecided || e.Kind == kernel.EventLate {
		l.cover.noteIf(e.Kind == kernel.EventLate, "a late result: "+e.Name)
		return
	}
	v := l.visits[e.Token]
	l.require(l.toRecord == nil || e.Kind == kernel.EventRecorded, "a step that can be undone is not recorded")
	l.require(!l.state.Ended(), "%s after its end", e.Kind)
	l.require(e.Token == 0 || v != nil, "%s at t%d, which has gone", e.Kind, e.Token)
	if slices.Contains([]kernel.EventKind{kernel.EventParked, kernel.EventLeft, kernel.EventEnded, kernel.EventRang, kernel.EventLaunched}, e.Kind) && v != nil {
		l.require(!l.frozen(v), "%s at t%d, which is frozen", e.Kind, e.Token)
	}
	l.noteRace(e, v)
	l.readMove(e, v)
	l.readTask(e, v)
	l.readTimer(e, v)
	l.readUndo(e, v)
}

// readMove follows tokens as they are made and end.
func (l *ledger) readMove(e *kernel.Event, v *visit) {
	switch e.Kind {
	case kernel.EventStarted:
		l.add(e.Made, e.Node, descent{first: e.Made})
	case kernel.EventLeft:
		l.remove(v, "left")
		v.hops++
		l.require(v.hops <= l.steady.limits.Steps+2, "the branch of t%d runs on past the limit on steps", v.id)
		for i, target := range e.Targets {
			l.add(e.Made+uint64(i), target, v.descent)
		}
	case kernel.EventArrived:
		l.rounds[e.Round] = append(l.rounds[e.Round], v.id)
	case kernel.EventFired:
		arrivals := filter(l.live(), func(v *visit) bool { return slices.Contains(l.rounds[e.Round], v.id) })
		for _, arrival := range arrivals {
			l.remove(arrival, "joined")
			arrivals[0].hops = min(arrivals[0].hops, arrival.hops)
		}
		l.add(e.Made, e.Node, arrivals[0].descent)
	case kernel.EventEntered:
		for _, other := range l.visits {
			l.require(!v.interrupts || other.first >= v.first, "t%d outlives the message that interrupted it", other.id)
		}
		l.cover.noteIf(v.interrupts, "a message interrupts")
	case kernel.EventSpawned:
		l.spawned(e, v)
	case kernel.EventItem:
		l.openItem(e, v)
	case kernel.EventEnded, kernel.EventCanceled, kernel.EventAbsorbed, kernel.EventItemDone:
		if l.remove(v, e.Kind.String()); v.whole != nil {
			l.closeItem(e, v)
		}
	case kernel.EventChanged:
		l.cover.note(string(l.state) + " to " + e.Name)
		l.state = kernel.State(e.Name)
	case kernel.EventConcluded:
		l.cover.note(string(l.state) + " to " + e.Name)
		l.state = kernel.State(e.Name)
		for _, v := range l.visits {
			l.remove(v, "the parent ended")
		}
	}
}

func (l *ledger) spawned(e *kernel.Event, owner *visit) {
	d := descent{first: e.Made, cleanUp: e.Name == "clean_up"}
	if owner != nil {
		if d = owner.descent; !e.Flags.Has(kernel.Detached) {
			d.owner = owner
		}
		// A detached token outlives every task that it was spawned from, but not the child or the undoing that it is in.
		for e.Flags.Has(kernel.Detached) && d.owner != nil && !slices.Contains(d.copies, d.owner.id) && d.owner.node.Type != workflow.CompensateType {
			d.owner = d.owner.owner
		}
		if e.Flags.Has(kernel.Detached) && d.owner != nil && d.owner.node.Type == workflow.CompensateType {
			d.owner = nil // it may have been spawned by that task's timer
		}
	}
	switch e.Name {
	case "embedded":
		d.copies = append(slices.Clip(d.copies), owner.id)
	case "undo":
		d.undoes = append(slices.Clip(d.undoes), uint64(e.Number))
	}
	l.cover.noteIf(e.Name != "", "a frame: "+e.Name)
	l.cover.noteIf(e.Flags.Has(kernel.Detached), "a detached token")
	l.add(e.Made, e.Branch, d).interrupts = e.Phase == kernel.Interrupting
}

// readTask follows what tokens wait for, and gives each launch its one exit.
func (l *ledger) readTask(e *kernel.Event, v *visit) {
	switch e.Kind {
	case kernel.EventLaunched:
		l.require(v.child == "", "t%d launches %s while it waits for %s", v.id, e.Name, v.child)
		if l.cover.noteIf(v.node.Subprocess.Async, "an async child"); !v.node.Subprocess.Async {
			v.child = e.Name
		}
	case kernel.EventParked:
		l.require(!v.finished, "t%d parks after its task has ended", v.id)
		v.waits, v.until = abi.Wait(e.Name), e.At.Time()
	case kernel.EventSignaled:
		l.require(v.waits != "", "t%d is woken by %s, and waits for nothing", v.id, e.Name)
		if v.child != "" {
			state := l.steady.byID[v.child].in.State
			l.require(state.Ended() && e.Flags.Has(kernel.HasFailed) == (state != kernel.Completed), "t%d is woken, and its child is %s", v.id, state)
			l.endWait(v, "the child "+string(state))
			v.returned = true
		} else if e.Name == string(abi.WaitTime) || e.Name == string(kernel.WaitRetry) {
			l.require(l.byHand == "fire" || !v.until.After(l.now), "t%d wakes before %s", v.id, v.until)
		}
		l.cover.note("woken by " + e.Name)
		l.cover.noteIf(l.frozen(v), "a frozen token holds: "+e.Name)
		l.endWait(v, "")
	case kernel.EventDeferred:
		v.returned = false
		l.cover.noteIf(e.Flags.Has(kernel.Relaunch), "a relaunch")
		if l.endWait(v, "tried again"); !e.At.Time().IsZero() {
			v.waits, v.until = kernel.WaitRetry, e.At.Time()
		}
	case kernel.EventRaised:
		if l.cover.note("raised " + e.Name); v != nil {
			l.endWait(v, "halted")
			v.returned = false
		}
	case kernel.EventFinished:
		if l.endWait(v, "the step ended"); !v.finished && v.ended != nil {
			l.closeLoop(e, v)
		}
		undoable := v.node.Compensate != "" && (v.node.ForEach == nil || v.whole != nil) && len(v.undoes) == 0
		if undoable && !v.finished && !e.Flags.Has(kernel.Strict) && l.byHand != "resolve" { // a step that is skipped is not done
			l.toRecord = v
		}
		v.finished, v.timers = true, nil
	}
}

// noteRace notes a timer or a cancellation that meets a child on its way to an end, or just after it.
func (l *ledger) noteRace(e *kernel.Event, v *visit) {
	if v == nil || v.finished || e.Kind != kernel.EventRang && e.Kind != kernel.EventCanceled {
		return
	}
	l.cover.noteIf(v.returned, "a child has just ended: "+e.Kind.String())
	if child := l.ledgers[v.child]; child != nil {
		due := slices.ContainsFunc(child.live(), func(v *visit) bool { return !v.until.IsZero() && !v.until.After(l.now) })
		l.cover.noteIf(due, "a child is due too: "+e.Kind.String())
	}
}
