package kernel

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/braid-engine/braid/engine/workflow"
	"github.com/braid-engine/braid/internal/value"
)

// Restore gives a new instance the state of a snapshot. After an error the instance is of no use.
func (in *Instance) Restore(data []byte) (err error) {
	defer func() {
		if broken := recover(); broken != nil {
			err = fmt.Errorf("its snapshot does not fit its workflow: %v", broken)
		}
	}()
	l := loader{in: in, passes: map[uint64]*pass{}}
	if err := json.Unmarshal(data, &l.snapshot); err != nil {
		return fmt.Errorf("its snapshot is damaged: %w", err)
	}
	in.State, in.Outcome, in.Status, in.Failure = l.State, l.Outcome, l.Status, l.Failure
	in.branchEnded, in.lastToken, in.lastIncident = l.BranchEnded, l.LastToken, l.LastIncident
	l.Values = slices.Insert(l.Values, 0, value.Unset)
	for _, m := range l.variables(l.Variables) {
		in.variables[m.Name] = m.Value
	}
	for _, p := range l.Passes {
		before := l.heritage(&p.savedHeritage)
		l.passes[p.ID] = openPass(p.ID, in.Workflow.Node(p.Split), p.Flows, &before)
	}
	l.tokens(l.Ready, func(*Token) {})
	l.tokens(l.Parked, in.park)
	for _, saved := range l.Rounds {
		tl := in.tallyFor(l.passes[saved.Pass], in.Workflow.Node(saved.Arrivals[0].Node))
		in.openRound(tl, saved.ID, saved.Pin)
		tl.verdict, tl.stale = verdict{l.Values[saved.State], saved.Stuck, saved.Ignore, saved.Why}, saved.Stale
		l.tokens(saved.Arrivals, func(t *Token) { in.admit(tl, t) })
	}
	for _, saved := range l.Incidents {
		incident := &Incident{ID: saved.ID, Kind: saved.Kind, Node: in.Workflow.Node(saved.Node), Message: saved.Message}
		in.openIncident(incident)
		if incident.tally = in.rounds[saved.Round]; incident.tally != nil {
			incident.tally.incident = incident
		}
		l.tokens(saved.Held, incident.hold)
	}
	in.losses = nil
	return nil
}

type loader struct {
	snapshot
	in     *Instance
	passes map[uint64]*pass
}

func (l *loader) variables(saved []savedVariable) variables {
	var vs variables
	for _, v := range saved {
		vs = append(vs, value.Member{Name: v.Name, Value: l.Values[v.Value]})
	}
	return vs
}

func (l *loader) heritage(saved *savedHeritage) heritage {
	h := heritage{
		lineage:   lineage{l.passes[saved.Pass], branch{saved.Branch, saved.Index}},
		variables: l.variables(saved.Variables), outcome: saved.Outcome, steps: saved.Steps,
	}
	for _, b := range saved.Bars {
		h.bars = append(h.bars, bar{l.passes[b.Pass], l.in.Workflow.Node(b.Join)})
	}
	return h
}

// tokens makes tokens, which are ready until place puts them elsewhere.
func (l *loader) tokens(tokens []savedToken, place func(*Token)) {
	w := l.in.Workflow
	for i := range tokens {
		saved := &tokens[i]
		var via *workflow.Flow
		if saved.From != "" {
			via = w.Node(saved.From).Flows[saved.Flow]
		}
		t := l.in.makeToken(saved.ID, w.Node(saved.Node), via, saved.Phase, l.heritage(&saved.savedHeritage))
		t.result, t.signal = result{saved.Result, saved.Strict}, signal{l.Values[saved.Payload], saved.SignalOutcome}
		t.state, t.pin, t.seen = l.Values[saved.State], saved.Pin, l.variables(saved.Seen)
		place(t)
	}
}
