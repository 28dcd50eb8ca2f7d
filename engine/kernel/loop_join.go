package kernel

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/engine/workflow"
	"github.com/braid-engine/braid/internal/value"
)

// leaveItem brings an item whose task has finished to the join of its for_each.
func (r *Run) leaveItem(t *Token) {
	owner, each, res := t.item.owner, t.Node.ForEach, t.result
	if owner == nil {
		r.emit(t, Event{Kind: EventAbsorbed})
		return
	}
	if res.strict && res.outcome != abi.OutcomeTimeout {
		r.failItem(t, Leaving, NoRoute, res.outcome, &Failure{Code: res.outcome, Message: fmt.Sprintf("it ended with the outcome %q", res.outcome)})
		return
	}
	q := t.question()
	q.event, q.subject, q.from = abi.EventArrived, itemName(t.Node, t.item.index), t.Path()
	own := q
	own.variables, own.branchOnly = t.variables, true // or an item that lacks a value would give the instance's
	seen := r.sightings(each.Collect, nil, &own)
	err := r.checkCollect(each.Collect, owner.loop.sizes, seen)
	var answer *Answer
	var known memory
	if err == nil {
		answer, known, err = r.askLoop(owner, &q, 1)
	}
	if err != nil {
		r.halt(t, Leaving, StepFailed, failureOf(err).Message)
		return
	}
	r.emit(t, Event{Kind: EventItemDone, Seen: seen})
	r.obeyLoop(owner, answer, known)
}

// itemName is an item's name as a branch.
func itemName(node *workflow.Node, index int) string {
	if index == 0 {
		return node.ID
	}
	return node.ID + "~" + strconv.Itoa(index)
}

// failItem follows on_item_failure, for an item that has a strict outcome.
func (r *Run) failItem(t *Token, phase Phase, kind IncidentKind, outcome string, failure *Failure) {
	owner, each := t.item.owner, t.Node.ForEach
	message := fmt.Sprintf("item %d: %s", t.item.index, failure.Message)
	switch {
	case owner != nil && each.OnFailure == workflow.ItemSkip:
		e := Event{Kind: EventItemDone, Flags: HasFailed, Message: failure.Message}
		e.Seen = variables{{Name: "system.outcome", Value: value.Text(outcome)}}
		if call := t.Node.Subprocess; call != nil && call.StateVariable != "" {
			e.Seen = append(e.Seen, value.Member{Name: call.StateVariable, Value: t.variables.get(call.StateVariable)})
		}
		r.loseItem(t, e)
	case owner == nil && each.OnFailure != workflow.ItemIncident:
		r.cancel(t, failure.Message) // the for_each has gone on without it
	case owner != nil && each.OnFailure == workflow.ItemFail && owner.halted == nil:
		r.giveUp(owner, Entering, StepFailed, abi.OutcomeFailed, &Failure{Code: failure.Code, Message: message})
	default:
		r.halt(t, phase, kind, message)
	}
}

// loseItem ends an item that will not arrive, by an event.
func (r *Run) loseItem(t *Token, e Event) {
	owner, q := t.item.owner, t.question()
	q.event, q.subject, q.from = abi.EventLost, itemName(t.Node, t.item.index), t.Path()
	r.drop(t, e)
	r.putToLoop(owner, &q)
}

// tellLoop puts an event that concerns no item to the join of a for_each.
func (r *Run) tellLoop(owner *Token, event abi.Event) {
	q := owner.question()
	q.event = event
	r.putToLoop(owner, &q)
}

func (r *Run) putToLoop(owner *Token, q *question) {
	if answer, known, err := r.askLoop(owner, q, 0); err == nil {
		r.obeyLoop(owner, answer, known)
	} else if owner.halted == nil {
		r.halt(owner, Entering, StepFailed, failureOf(err).Message)
	}
}

// askLoop asks the join of a for_each, with a number of items arriving. It returns what the join knew, too.
func (r *Run) askLoop(owner *Token, q *question, arriving int) (*Answer, memory, error) {
	l := owner.loop
	known, total := l.memory, len(l.items)
	join, err := r.bind(owner.Node, owner.Node.ForEach.Join, l.pin)
	if err != nil {
		return nil, known, err
	}
	for i := 0; !l.briefed && join.wants(abi.EventOpened) && i < total; i++ {
		opened := owner.question()
		opened.variables = slices.Concat(owner.itemVariables(i), opened.variables)
		opened.event, opened.subject, opened.from, opened.state = abi.EventOpened, itemName(owner.Node, i), owner.Path(), known.state
		opened.counts = counts{branches: total, awaited: total, flowsMissing: total}
		answer, err := r.ask(join, &opened)
		if err != nil {
			return nil, known, err
		}
		known = known.after(answer)
	}
	arrived := l.arrived + arriving
	q.counts = counts{branches: total, arrived: arrived, awaited: total - arrived - l.lost, flowsMissing: total - arrived}
	if q.state, q.since = known.state, l.since; l.since == never {
		q.since = r.now
	}
	answer, err := r.ask(join, q)
	return answer, known, err
}

func (r *Run) obeyLoop(owner *Token, answer *Answer, known memory) {
	l, v := owner.loop, answer.verdict(known)
	if answer.Do == abi.DoFire {
		res := answer.result()
		if res.outcome == "" {
			res = owner.result
		}
		r.fireLoop(owner, res, v.ignore)
		return
	}
	if v != l.verdict || !l.briefed {
		r.emit(owner, v.event())
	}
	if stuck := v.stuck || v.until == never && l.arrived+l.lost == len(l.items); stuck && owner.halted == nil {
		why := fmt.Sprintf("the join of the for_each is stuck, with %d of %d items arrived and %d lost", l.arrived, len(l.items), l.lost)
		if v.why != "" {
			why += ": " + v.why
		}
		r.halt(owner, Entering, JoinStuck, why)
	}
	if owner.halted == nil || owner.halted.Kind == JoinStuck {
		r.fill(owner)
	}
}

// fireLoop ends a for_each with what its items have given. Those that are open are canceled, or run on.
func (r *Run) fireLoop(owner *Token, res result, ignore bool) {
	if owner.halted != nil {
		r.close(owner.halted, "")
	}
	r.collect(owner, owner.Node.ForEach.Collect, owner.loop.seen, value.Null)
	if !ignore {
		r.finish(owner, res, "")
		return
	}
	for len(owner.frames) > 0 {
		r.takeDown(owner.frames[0], stepEnded)
	}
	r.emit(owner, Event{Kind: EventFinished, Outcome: res.outcome, Flags: Strict.when(res.strict)})
}
