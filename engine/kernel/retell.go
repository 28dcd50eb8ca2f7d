package kernel

import (
	"slices"

	"github.com/braid-engine/braid/abi"
)

// decideAgain has a join decide afresh from the tokens that wait at it.
func (r *Run) decideAgain(tl *tally) {
	tl.retold = r.in.moves
	join, err := r.bind(tl.node, tl.node.Join, tl.pin)
	if err != nil {
		r.failJoin(tl, err)
		return
	}
	known, answer, err := r.retell(tl, join, nil)
	if err != nil {
		r.failJoin(tl, err)
		return
	}
	r.obey(tl, answer, known)
}

// retell builds a join's state from nothing, by telling it what has happened in
// its pass: the branches that were opened, those that are lost, and the tokens
// that have arrived, as it saw them then. Only the last answer's verdict can
// count, since only that call has today's counts. A join that keeps no state, and has
// no deadline to be worked out, is told only of that arrival.
func (r *Run) retell(tl *tally, join *Plugin, arriving *Token) (known memory, last *Answer, err error) {
	tell := func(q question) {
		if q.state = known.state; err == nil {
			if last, err = r.ask(join, &q); err == nil {
				known = known.after(last)
			}
		}
	}
	tellArrival := func(t *Token, c counts) {
		q := r.arrival(tl, t, c, known)
		q.seen = t.seen
		tell(q)
	}
	if !join.stateful && (tl.id == 0 || join.Deadline == nil) {
		if known.until = tl.until; arriving == nil {
			tellArrival(tl.arrivals.last.item, r.counts(tl, nil))
		}
		return known, last, err
	}
	c := r.counts(tl, nil)
	c.awaited, c.arrived, c.flowsMissing = c.awaited+c.arrived, 0, len(tl.node.Incoming)
	if join.stateful {
		r.retellBranches(tl, join, arriving, c, tell)
	}
	delivered := map[int]bool{}
	for t := range tl.arrivals.all {
		c.arrived, c.awaited = c.arrived+1, c.awaited-1
		if t.via != nil && !delivered[t.via.Slot] {
			delivered[t.via.Slot] = true
			c.flowsMissing--
		}
		tellArrival(t, c)
	}
	return known, last, err
}

// retellBranches tells a join of each branch that was sent towards it, if it
// asked for that, and then of each that has no token left to come.
func (r *Run) retellBranches(tl *tally, join *Plugin, arriving *Token, c counts, tell func(question)) {
	opened := slices.Contains(join.Setup.Events, abi.EventOpened)
	if tl.pass == nil {
		if c.awaited = 1; opened {
			if arriving == nil {
				arriving = tl.arrivals.first.item
			}
			q := arriving.question()
			q.event, q.counts = abi.EventOpened, c
			tell(q)
		}
		return
	}
	alive := map[int]*Token{}
	for _, t := range slices.AppendSeq(r.in.awaitedTokens(tl), tl.arrivals.all) {
		alive[t.branchIn(tl.pass).index] = t
	}
	var lost []question
	for b, flow := range tl.pass.branches {
		if !tl.reach.From(flow.To, false).Reaches {
			continue
		}
		q := question{
			node: tl.node, frame: tl.pass.frame, variables: (&heritage{frame: tl.pass.frame, variables: tl.pass.variables}).visible(), outcome: tl.pass.outcome,
			event: abi.EventLost, subject: b.name, from: tl.pass.frame.prefix + tl.pass.split.ID, counts: c,
		}
		if t := alive[b.index]; t != nil {
			q.variables, q.outcome = t.visible(), t.outcome
		} else {
			lost = append(lost, q)
		}
		if q.event = abi.EventOpened; opened {
			tell(q)
		}
	}
	for _, q := range lost {
		tell(q)
	}
}
