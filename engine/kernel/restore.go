package kernel

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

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
	l := loader{in: in, frames: map[uint64]*frame{}, passes: map[uint64]*pass{}}
	if err := json.Unmarshal(data, &l.snapshot); err != nil {
		return fmt.Errorf("its snapshot is damaged: %w", err)
	}
	in.State, in.ending, in.Status, in.Failure, in.firstAt = l.State, l.Ending, l.Status, l.Failure, l.FirstAt
	ensure(slices.Contains(liveStates, l.State) || l.State.Ended() && len(l.Tokens)+len(l.Incidents) == 0, "its state is impossible")
	in.lastToken, in.lastIncident = l.LastToken, l.LastIncident
	l.Values = slices.Insert(l.Values, 0, value.Unset)
	for _, m := range l.variables(l.Variables) {
		in.variables[m.Name] = m.Value
	}
	for _, u := range l.Undos {
		step := l.node(u.Step)
		in.undos.add(&undo{id: u.ID, step: step, prefix: strings.TrimSuffix(u.Step, step.ID), copies: u.Copies, variables: l.variables(u.Variables)})
	}
	for _, saved := range l.Frames {
		f := &in.root
		if saved.Kind != rootFrame {
			f = &frame{id: saved.ID, kind: saved.Kind, prefix: saved.Prefix, lane: saved.Lane, parent: l.frames[saved.Parent]}
		}
		f.ended, f.outcome, f.steps, l.frames[f.id] = saved.Ended, saved.Outcome, saved.Steps, f
	}
	for _, p := range l.Passes {
		before := l.heritage(&p.savedHeritage)
		split := l.node(p.Split)
		ensure(p.ID != 0 && l.passes[p.ID] == nil, "a pass has no id of its own")
		ensure(!slices.ContainsFunc(p.Flows, func(i int) bool { return i < 0 || i >= len(split.Flows) }), "a flow is unknown")
		l.passes[p.ID] = openPass(p.ID, split, p.Flows, &before)
	}
	for i := range l.Tokens {
		l.token(&l.Tokens[i])
	}
	l.link()
	l.order()
	ensure(in.lanes[mainLane].ready.size+in.lanes[cleanUpLane].ready.size == len(l.Ready), "a token is nowhere")
	in.losses = nil
	return nil
}

var liveStates = []State{Running, Suspended, Canceling, Compensating}

type loader struct {
	snapshot
	in     *Instance
	frames map[uint64]*frame
	passes map[uint64]*pass
}

func (l *loader) node(path string) *workflow.Node {
	node := l.in.Workflow.NodeAt(path)
	ensure(node != nil, "a node is unknown")
	return node
}

func (l *loader) pass(id uint64) *pass {
	ensure(id == 0 || l.passes[id] != nil, "a pass is unknown")
	return l.passes[id]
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
		frame: l.frames[saved.Frame], lineage: lineage{l.pass(saved.Pass), branch{saved.Branch, saved.Index}},
		variables: l.variables(saved.Variables), outcome: saved.Outcome, steps: saved.Steps,
	}
	for _, b := range saved.Bars {
		ensure(b.Pass != 0, "a bar has no pass")
		h.bars = append(h.bars, bar{l.pass(b.Pass), l.node(b.Join)})
	}
	return h
}

func (l *loader) token(saved *savedToken) {
	var via *workflow.Flow
	if saved.From != "" {
		via = l.node(saved.From).Flows[saved.Flow]
		ensure(via.To == l.node(saved.Node), "a token came down a flow that leads elsewhere")
	}
	ensure(saved.Phase <= Interrupting, "a token is in an unknown phase")
	ensure(saved.ID != 0 && saved.ID <= l.LastToken && l.in.tokens[saved.ID] == nil, "a token has no id of its own")
	t := l.in.makeToken(saved.ID, l.node(saved.Node), via, saved.Phase, l.heritage(&saved.savedHeritage))
	t.result, t.seen = result{saved.Result, saved.Strict}, l.variables(saved.Seen)
	if saved.Item != nil {
		t.openItem(l.in.tokens[saved.Item.Owner], saved.Item.Index)
	}
	if saved.Task != nil {
		l.task(t, saved.Task)
	}
}

func (l *loader) task(t *Token, saved *savedTask) {
	*t.edit() = task{state: l.Values[saved.State], pin: saved.Pin, failures: saved.Failures, relaunches: saved.Relaunches}
	if saved.Waits != "" {
		l.in.park(t, wait{kind: saved.Waits, takesSignal: saved.TakesSignal, detail: l.Values[saved.Detail]}, saved.Until)
	}
	if s := saved.Signal; s != nil {
		t.signal = signal{s.By, l.Values[s.Payload], s.Outcome, failureIn(&Event{Flags: s.Flags, Cause: s.Code, Message: s.Message, At: s.NotBefore})}
	}
	for i, s := range saved.Timers {
		timer := t.timer(i + 1)
		timer.since, timer.fired, timer.spent = s.Since, s.Fired, s.Spent
		l.in.setAlarm(&timer.alarm, t.frame, s.At)
	}
	if s := saved.Loop; s != nil {
		lp := &loop{
			next: s.Next, again: s.Again, arrived: s.Arrived, lost: s.Lost, steps: s.Steps,
			pin: s.Pin, since: s.Since, verdict: l.verdict(&s.savedJoin), briefed: s.Briefed,
		}
		l.in.openLoop(t, lp, l.Values[s.Items])
		for i, seen := range s.Seen {
			lp.seen[i] = l.variables(seen)
			lp.sizes = addSizes(lp.sizes, t.Node.ForEach.Collect, lp.seen[i], +1)
		}
	}
}

func (l *loader) verdict(s *savedJoin) verdict {
	return verdict{memory{l.Values[s.State], s.Until}, s.Stuck, s.Ignore, s.Why}
}

// link ties frames to the tokens that own them.
func (l *loader) link() {
	for _, saved := range l.Frames[1:] {
		f := l.frames[saved.ID]
		f.owner, f.outer = l.in.tokens[saved.Owner], l.in.tokens[saved.Outer]
		if saved.Kind == undoFrame {
			f.undo = l.in.undos.byID[saved.Undo]
			ensure(f.undo != nil, "a step that is being undone was not recorded")
		}
		f.attach()
	}
}

// order puts each token where it waits, in its turn.
func (l *loader) order() {
	in := l.in
	for _, id := range l.Ready {
		t := in.tokens[id]
		ensure(t.phase.active() && t.wait.kind == "", "a ready token has no step to take")
		in.lanes[t.frame.lane].ready.push(&t.place, t)
	}
	for _, id := range l.Parked {
		ensure(in.tokens[id].place.in == &in.parked, "a parked token waits for nothing")
		in.parked.push(&in.tokens[id].place, in.tokens[id])
	}
	for _, saved := range l.Rounds {
		first := in.tokens[saved.Arrivals[0]]
		tl := in.tallyFor(l.pass(saved.Pass), first.Node)
		ensure(saved.ID != 0 && in.rounds[saved.ID] == nil && tl.id == 0, "a round has no id of its own")
		in.openRound(tl, saved.ID, first.frame, saved.Pin)
		tl.since, tl.stale = saved.Since, saved.Stale
		in.weigh(tl, l.verdict(&saved.savedJoin))
		for _, id := range saved.Arrivals {
			ensure(in.tokens[id].phase == Joining && in.tokens[id].tally == nil && tl.suits(in.tokens[id]), "a token does not belong to its round")
			in.admit(tl, in.tokens[id])
		}
	}
	for _, saved := range l.Incidents {
		incident := &Incident{ID: saved.ID, Kind: saved.Kind, Node: saved.Node, Message: saved.Message}
		ensure(saved.ID != 0 && saved.ID <= l.LastIncident && in.incidentN[saved.ID] == nil, "an incident has no id of its own")
		ensure((in.rounds[saved.Round] == nil) == (len(saved.Held) > 0), "an incident must hold either tokens or a round")
		in.openIncident(incident)
		if incident.tally = in.rounds[saved.Round]; incident.tally != nil {
			ensure(incident.tally.incident == nil, "a round has two incidents")
			incident.tally.incident = incident
		}
		for _, id := range saved.Held {
			ensure(in.tokens[id].phase.active() && in.tokens[id].Path() == incident.Node, "a token does not belong to its incident")
			in.hold(incident, in.tokens[id])
		}
	}
}
