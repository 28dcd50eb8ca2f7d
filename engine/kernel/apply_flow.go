package kernel

import (
	"slices"

	"github.com/braid-engine/braid/engine/workflow"
)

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
		in.openRound(tl, e.Round, t.frame, e.Plugin)
	}
	t.seen = e.Seen
	in.admit(tl, t)
}

func (in *Instance) weighed(e *Event, t *Token) {
	if t != nil {
		t.loop.verdict, t.loop.briefed = verdictOf(e), true
		in.setAlarm(&t.loop.alarm, t.frame, e.At)
		return
	}
	tl := in.rounds[e.Round]
	tl.stale = false
	in.weigh(tl, verdictOf(e))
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
	in.tidyFrame(t.frame)
	tl := t.tally
	if tl != nil && tl.arrivals.size == 0 {
		in.closeRound(tl)
	} else if tl != nil {
		in.takeBack(tl, t)
	}
}
