package kernel

import (
	"cmp"
	"errors"
	"slices"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/engine/workflow"
	"github.com/braid-engine/braid/internal/value"
)

// arrive brings a token to its node's join. It returns the token that has
// passed the join, or nil if none has. After an error the token has not arrived.
func (r *Run) arrive(t *Token) (*Token, error) {
	if !t.Node.Counts() {
		return r.passAlone(t)
	}
	if slices.ContainsFunc(t.bars, func(b bar) bool { return b.join == t.Node }) {
		r.emit(t, Event{Kind: EventAbsorbed})
		return nil, nil
	}
	tl := r.in.tallyFor(t.countingPass(t.Node), t.Node)
	join, err := r.bind(t.Node, t.Node.Join, tl.pin)
	if err != nil {
		return nil, err
	}
	known := tl.memory
	if tl.id == 0 || tl.stale {
		if known, _, err = r.retell(tl, join, t); err != nil {
			return nil, err
		}
	}
	q := r.arrival(tl, t, r.counts(tl, t), known)
	answer, err := r.ask(join, &q)
	if err != nil {
		return nil, err
	}
	seen := r.sightings(t.Node.Collect, join, &q)
	if err := r.checkCollect(t.Node.Collect, tl.sizes, seen); err != nil {
		return nil, err
	}
	tl = r.admit(tl, t, join.Pin, seen)
	return r.obey(tl, answer, known), nil
}

// admit has a token wait at a tally, and returns the tally that it waits at.
func (r *Run) admit(tl *tally, t *Token, pin string, seen variables) *tally {
	e := Event{Kind: EventArrived, Round: tl.id, Seen: seen}
	if tl.id == 0 {
		e.Round, e.Plugin = t.ID, pin
	}
	if tl.pass != nil {
		e.Pass = tl.pass.id
	}
	r.emit(t, e)
	return t.tally
}

// passAlone takes a token through a join that does no counting.
func (r *Run) passAlone(t *Token) (*Token, error) {
	join, err := r.bind(t.Node, t.Node.Join, "")
	if err != nil {
		return nil, err
	}
	q := t.question()
	q.event, q.from, q.counts = abi.EventArrived, t.From(), counts{branches: 1, arrived: 1}
	answer, err := r.ask(join, &q)
	if err != nil {
		return nil, err
	} else if answer.Do != abi.DoFire {
		return nil, join.failure(CodeBadAnswer, errors.New("an uncounted join must fire"))
	}
	if len(t.Node.Collect) > 0 {
		seen := r.sightings(t.Node.Collect, join, &q)
		if err := r.checkCollect(t.Node.Collect, nil, seen); err != nil {
			return nil, err
		}
		r.collect(t, t.Node.Collect, []variables{seen}, value.Unset)
	}
	r.enter(t, answer.result())
	return t, nil
}

func (r *Run) enter(t *Token, res result) {
	whole := t.Node.ForEach != nil && t.item == nil
	r.emit(t, Event{Kind: EventEntered, Outcome: res.outcome, Flags: Strict.when(res.strict) | Whole.when(whole)})
	if t.Node.Status != "" && t.item == nil {
		r.announce(t.Node.Status, true)
	}
}

// counts are what a join is told of its pass.
type counts struct {
	branches, arrived, awaited, flowsMissing int
	mayGrow                                  bool
}

// counts sums up a tally, as it will be once the arriving token, if any, is admitted.
func (r *Run) counts(tl *tally, arriving *Token) counts {
	c := counts{branches: 1, arrived: tl.arrivals.size, flowsMissing: tl.missing}
	if tl.id == 0 {
		c.flowsMissing = len(tl.node.Incoming)
	}
	var via *workflow.Flow
	if arriving != nil {
		c.arrived++
		if via = arriving.via; via != nil && (tl.id == 0 || !tl.delivered.Has(via.Slot)) {
			c.flowsMissing--
		}
	}
	if tl.pass != nil {
		awaited := tl.awaited(via)
		c.branches, c.awaited, c.mayGrow = tl.pass.branchesTowards(tl.node), awaited.all, awaited.growing > 0
		if arriving != nil {
			c.awaited--
		}
	}
	return c
}

// arrival is the question that a token's arrival puts to a join.
func (r *Run) arrival(tl *tally, t *Token, c counts, known memory) question {
	q := t.question()
	q.event, q.from, q.subject, q.counts, q.state = abi.EventArrived, t.From(), t.branchIn(tl.pass).name, c, known.state
	q.since = cmp.Or(tl.since, r.in.now)
	return q
}

// hear tells a join of a loss, unless its round is over, it has been told, or its plugin has failed.
func (r *Run) hear(l loss) {
	tl := l.tally
	if r.in.State.Ended() || tl.id != l.round || l.move <= tl.retold || tl.incident != nil && tl.incident.Kind == StepFailed {
		return
	} else if tl.stale {
		r.decideAgain(tl)
		return
	}
	r.tell(tl, &question{variables: l.variables, outcome: l.outcome, event: abi.EventLost, subject: l.branch, from: l.node})
}

// tell puts an event at which no token is arriving to a join.
func (r *Run) tell(tl *tally, q *question) {
	q.node, q.frame, q.counts, q.state = tl.node, tl.frame, r.counts(tl, nil), tl.state
	join, err := r.bind(tl.node, tl.node.Join, tl.pin)
	var answer *Answer
	if err == nil {
		answer, err = r.ask(join, q)
	}
	if err != nil {
		r.failJoin(tl, err)
		return
	}
	r.obey(tl, answer, tl.memory)
}

// obey carries out a join's answer, given what it knew. It returns the token that it sends on, if any.
func (r *Run) obey(tl *tally, answer *Answer, known memory) *Token {
	v := answer.verdict(known)
	if answer.Do == abi.DoFire {
		return r.fire(tl, answer.result(), v.ignore)
	}
	if tl.incident != nil && tl.incident.Kind == StepFailed {
		r.close(tl.incident, "")
	}
	if v != tl.verdict || tl.stale {
		e := v.event()
		e.Node, e.Round = tl.path(), tl.id
		r.emit(nil, e)
	}
	return nil
}

func (a *Answer) verdict(known memory) verdict {
	v := verdict{memory: known.after(a), stuck: a.Do == abi.DoStuck, ignore: a.Remaining == abi.RemainingIgnore}
	if v.stuck {
		v.why = a.Why
	}
	return v
}

func (v verdict) event() Event {
	return Event{Kind: EventWeighed, Value: v.state, At: v.until, Flags: Stuck.when(v.stuck) | Ignore.when(v.ignore), Message: v.why}
}

func verdictOf(e *Event) verdict {
	return verdict{memory{e.Value, e.At}, e.Flags.Has(Stuck), e.Flags.Has(Ignore), e.Message}
}

// fire sends one token on in place of a tally's arrivals, and returns it.
func (r *Run) fire(tl *tally, res result, ignore bool) *Token {
	if tl.incident != nil {
		r.close(tl.incident, "")
	}
	for _, t := range r.in.awaitedTokens(tl) {
		if ignore {
			r.emit(t, Event{Kind: EventIgnored, Round: tl.id})
		} else {
			r.cancel(t, tl.path()+" fired without it")
		}
	}
	var flags Flags
	switch {
	case tl.pass == nil || tl.arrivals.size == 1 && !tl.node.Workflow.Merges(tl.node, tl.pass.split):
		flags = KeepsLineage
	case tl.reach.Stays:
		flags = StaysInPass
	}
	seen := tl.sightingsInOrder()
	r.emit(nil, Event{Kind: EventFired, Node: tl.path(), Round: tl.id, Made: r.in.lastToken + 1, Flags: flags})
	t := r.in.tokens[r.in.lastToken]
	r.collect(t, t.Node.Collect, seen, value.Unset)
	r.enter(t, res)
	return t
}

// failJoin deals with a join that failed while no token was arriving.
func (r *Run) failJoin(tl *tally, err error) {
	if tl.frame.failsWith(tl.node) {
		r.failRun(tl.arrivals.last.item, tl.path()+": "+failureOf(err).Message)
		return
	}
	if tl.incident != nil {
		r.close(tl.incident, "")
	}
	r.mark(tl, StepFailed, failureOf(err).Message)
}
