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
	ensure(l.State == Running || l.State.final() && len(l.Ready)+len(l.Parked)+len(l.Rounds)+len(l.Incidents) == 0, "its state is impossible")
	in.State, in.Outcome, in.Status, in.Failure = l.State, l.Outcome, l.Status, l.Failure
	in.branchEnded, in.lastToken, in.lastIncident = l.BranchEnded, l.LastToken, l.LastIncident
	l.Values = slices.Insert(l.Values, 0, value.Unset)
	for _, m := range l.variables(l.Variables) {
		in.variables[m.Name] = m.Value
	}
	for i := range l.Passes {
		l.addPass(&l.Passes[i])
	}
	l.tokens(l.Ready, func(t *Token) { ensure(t.phase.active(), "a ready token has no step to take") })
	l.tokens(l.Parked, func(t *Token) {
		ensure(t.phase == Parked, "a parked token is in another phase")
		in.park(t)
	})
	for i := range l.Rounds {
		l.addRound(&l.Rounds[i])
	}
	for i := range l.Incidents {
		l.addIncident(&l.Incidents[i])
	}
	in.losses = nil
	return nil
}

type loader struct {
	snapshot
	in     *Instance
	passes map[uint64]*pass
}

func (l *loader) node(id string) *workflow.Node {
	node := l.in.Workflow.Node(id)
	ensure(node != nil, "a node is unknown")
	return node
}

func (l *loader) pass(id uint64) *pass {
	ensure(id == 0 || l.passes[id] != nil, "a pass is unknown")
	return l.passes[id]
}

func (l *loader) addPass(saved *savedPass) {
	split, before := l.node(saved.Split), l.heritage(&saved.savedHeritage)
	ensure(saved.ID != 0 && l.passes[saved.ID] == nil, "a pass has no id of its own")
	ensure(!slices.ContainsFunc(saved.Flows, func(i int) bool { return i < 0 || i >= len(split.Flows) }), "a flow is unknown")
	l.passes[saved.ID] = openPass(saved.ID, split, saved.Flows, &before)
}

func (l *loader) addRound(saved *savedRound) {
	in := l.in
	tl := in.tallyFor(l.pass(saved.Pass), l.node(saved.Arrivals[0].Node))
	ensure(saved.ID != 0 && in.rounds[saved.ID] == nil && tl.id == 0, "a round has no id of its own")
	in.openRound(tl, saved.ID, saved.Pin)
	tl.verdict, tl.stale = verdict{l.Values[saved.State], saved.Stuck, saved.Ignore, saved.Why}, saved.Stale
	l.tokens(saved.Arrivals, func(t *Token) {
		ensure(t.phase == Joining && tl.suits(t), "a token does not belong to its round")
		in.admit(tl, t)
	})
}

func (l *loader) addIncident(saved *savedIncident) {
	in := l.in
	incident := &Incident{ID: saved.ID, Kind: saved.Kind, Node: l.node(saved.Node), Message: saved.Message, tally: in.rounds[saved.Round]}
	ensure(saved.ID != 0 && saved.ID <= l.LastIncident && in.incidentN[saved.ID] == nil, "an incident has no id of its own")
	ensure((incident.tally == nil) == (len(saved.Held) > 0), "an incident must hold either tokens or a round")
	if in.openIncident(incident); incident.tally != nil {
		ensure(incident.tally.incident == nil, "a round has two incidents")
		incident.tally.incident = incident
	}
	l.tokens(saved.Held, func(t *Token) {
		ensure(t.phase.active() && t.Node == incident.Node, "a token does not belong to its incident")
		in.hold(incident, t)
	})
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
		lineage:   lineage{l.pass(saved.Pass), branch{saved.Branch, saved.Index}},
		variables: l.variables(saved.Variables), outcome: saved.Outcome, steps: saved.Steps,
	}
	for _, b := range saved.Bars {
		ensure(b.Pass != 0, "a bar has no pass")
		h.bars = append(h.bars, bar{l.pass(b.Pass), l.node(b.Join)})
	}
	return h
}

// tokens makes tokens, which are ready until place puts them elsewhere.
func (l *loader) tokens(tokens []savedToken, place func(*Token)) {
	for i := range tokens {
		saved := &tokens[i]
		var via *workflow.Flow
		if saved.From != "" {
			via = l.node(saved.From).Flows[saved.Flow]
			ensure(via.Target == saved.Node, "a token came down a flow that leads elsewhere")
		}
		ensure(saved.ID != 0 && saved.ID <= l.LastToken && l.in.tokens[saved.ID] == nil, "a token has no id of its own")
		t := l.in.makeToken(saved.ID, l.node(saved.Node), via, saved.Phase, l.heritage(&saved.savedHeritage))
		t.result, t.signal = result{saved.Result, saved.Strict}, signal{l.Values[saved.Payload], saved.SignalOutcome}
		t.state, t.pin, t.seen = l.Values[saved.State], saved.Pin, l.variables(saved.Seen)
		place(t)
	}
}
