package kernel

import (
	"cmp"
	"slices"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/internal/value"
)

// Resolution is what an operator does about an incident.
type Resolution struct {
	Action Action
	// Writes come first, with Retry, Complete and Skip. Each goes where the halted
	// branch reads it, or with OnBranch to that branch alone.
	Writes   []value.Member
	OnBranch bool
	Outcome  string // Complete's
}

// Resolve acts on an open incident.
func (r *Run) Resolve(id uint64, resolution Resolution) error {
	incident, action, writes, outcome := r.in.incidentN[id], resolution.Action, resolution.Writes, resolution.Outcome
	if incident == nil && (id == 0 || id > r.in.lastIncident) {
		return refuse(NotFound, "there is no incident %s", r.in.IncidentID(id))
	} else if incident == nil {
		return refuse(Conflict, "the incident %s is no longer open", r.in.IncidentID(id))
	}
	if err := r.checkResolution(incident, action, writes, outcome); err != nil {
		return err
	} else if resolution.OnBranch && incident.tally != nil {
		return refuse(Invalid, "the incident is a join's, and halts no branch to write to")
	}

	tl, held := incident.tally, slices.Collect(incident.held.all)
	first := incident.token()
	r.close(incident, action)
	r.repair(first, held, writes, resolution.OnBranch)
	res := resultOf(outcome)
	switch {
	case action == Fail:
		r.wind(ending{state: Failed, failure: incident.Node + ": " + incident.Message})
	case action == Cancel:
		if tl != nil {
			held = slices.Collect(tl.arrivals.all)
		}
		for _, t := range held {
			r.cancelByHand(t)
		}
	case tl != nil && action == Retry:
		r.decideAgain(tl)
	case tl != nil:
		if t := r.fire(tl, result{}, tl.ignore); action == Complete {
			r.complete(t, res)
		}
	case action != Retry:
		collects := first.loop != nil
		for _, t := range held {
			r.passOver(t, action, res)
		}
		if collects { // what the operator gives wins over what the items have
			r.repair(first, held, writes, resolution.OnBranch)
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
	if err := r.limits.CheckWrites(writes); err != nil {
		return err
	}
	t := incident.token()
	if r.in.frozen(t) {
		return r.refuseFrozen()
	} else if outcome != "" && t.Node.Ends() {
		if err := r.checkOutputs(t, outcome, &Answer{Writes: writes}); err != nil {
			return refuse(Invalid, "%v", err)
		}
	}
	return checkText("outcome", outcome)
}

// repair writes an operator's variables: to a branch that has its own of that name, else where a write of the first would go.
func (r *Run) repair(first *Token, held []*Token, writes []value.Member, onBranch bool) {
	var scope abi.Scope
	if call := first.Node.Subprocess; call != nil && first.tally == nil {
		scope = call.Scope
	}
	for _, write := range writes {
		shadowed := 0
		for _, t := range held {
			for !onBranch && t.variables.index(write.Name) < 0 && t.frame.outer != nil {
				t = t.frame.outer
			}
			if onBranch || t.variables.index(write.Name) >= 0 {
				r.write(t, write, abi.ScopeToken)
				shadowed++
			}
		}
		if shadowed == 0 || shadowed < len(held) {
			r.write(first, write, scope)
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
	case t.loop != nil:
		r.fireLoop(t, res, t.loop.ignore)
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
	seen, tl := r.sightings(t.Node.Collect, nil, &q), &tally{node: t.Node}
	if slices.ContainsFunc(t.bars, func(b bar) bool { return b.join == t.Node }) {
		r.emit(t, Event{Kind: EventAbsorbed})
		return nil
	} else if t.Node.Counts() {
		tl = r.in.tallyFor(t.countingPass(t.Node), t.Node)
	}
	if r.checkCollect(t.Node.Collect, tl.sizes, seen) != nil {
		seen = nil
	}
	tl = r.admit(tl, t, "", seen)
	return r.fire(tl, result{}, tl.ignore)
}

// complete ends a step in place of its task. An end that is given no outcome
// runs after all, since only its task knows which it has.
func (r *Run) complete(t *Token, res result) {
	switch {
	case t.phase == Leaving:
		r.finish(t, res, "") // its task was done, and is recorded already
	case !t.Node.Ends():
		r.succeed(t, res)
	case res.outcome != "":
		// It still terminates or fails its run, unless its plugin is what is broken.
		_, answer, _ := r.askTask(t, abi.EventEnter, signal{})
		r.end(t, res.outcome, cmp.Or(answer, new(Answer)))
	}
}
