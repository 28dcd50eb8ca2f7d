package kernel

import (
	"unsafe"

	"github.com/braid-engine/braid/internal/value"
)

// Snapshot returns the instance's state, between two steps, for Restore.
func (in *Instance) Snapshot() ([]byte, error) {
	s := saver{values: map[value.JSON]savedValue{}, shared: map[span]savedValue{}, passes: map[*pass]bool{}}
	s.snapshot = snapshot{
		State: in.State, Ending: in.ending, Status: in.Status, Failure: in.Failure,
		LastToken: in.lastToken, LastIncident: in.lastIncident, FirstAt: in.firstAt,
		Ready: append(idsOf(&in.lanes[mainLane].ready), idsOf(&in.lanes[cleanUpLane].ready)...), Parked: idsOf(&in.parked),
	}
	s.Variables = s.variables(sorted(in.variables))
	for u := range in.undos.all {
		saved := savedUndo{u.id, u.prefix + u.step.ID, u.copies, s.variables(u.variables)}
		s.Undos = append(s.Undos, saved)
	}
	s.frame(&in.root)
	for _, t := range in.Tokens() {
		saved := s.token(t)
		s.Tokens = append(s.Tokens, saved)
	}
	for tl := range in.joins.all {
		saved := savedRound{tl.id, s.pass(tl.pass), tl.stale, idsOf(&tl.arrivals), s.join(tl.pin, tl.since, tl.verdict)}
		s.Rounds = append(s.Rounds, saved)
	}
	for i := range in.incidents.all {
		saved := savedIncident{ID: i.ID, Kind: i.Kind, Node: i.Node, Message: i.Message, Held: idsOf(&i.held)}
		if i.tally != nil {
			saved.Round = i.tally.id
		}
		s.Incidents = append(s.Incidents, saved)
	}
	return value.Marshal(&s.snapshot)
}

type saver struct {
	snapshot
	values map[value.JSON]savedValue
	// shared finds a large value by where it is, since hashing it for each of
	// many tokens that share it would take time in proportion to both.
	shared map[span]savedValue
	passes map[*pass]bool
}

type span struct {
	start *byte
	size  int
}

func (s *saver) value(v value.JSON) savedValue {
	at := span{unsafe.StringData(string(v)), len(v)}
	if v == value.Unset || s.shared[at] != 0 {
		return s.shared[at]
	}
	saved := s.values[v]
	if saved == 0 {
		s.Values = append(s.Values, v)
		saved = savedValue(len(s.Values))
		s.values[v] = saved
	}
	if len(v) > 256 {
		s.shared[at] = saved
	}
	return saved
}

func (s *saver) variables(vs variables) []savedVariable {
	var saved []savedVariable
	for _, m := range vs {
		saved = append(saved, savedVariable{m.Name, s.value(m.Value)})
	}
	return saved
}

func idsOf(tokens *list[*Token]) []uint64 {
	ids := make([]uint64, 0, tokens.size)
	for t := range tokens.all {
		ids = append(ids, t.ID)
	}
	return ids
}

func idOf(t *Token) uint64 {
	if t == nil {
		return 0
	}
	return t.ID
}

func (s *saver) frame(f *frame) {
	saved := savedFrame{
		ID: f.id, Kind: f.kind, Prefix: f.prefix, Lane: f.lane, Owner: idOf(f.owner), Outer: idOf(f.outer),
		Ended: f.ended, Outcome: f.outcome, Steps: f.steps,
	}
	if f.parent != nil {
		saved.Parent = f.parent.id
	}
	if f.undo != nil {
		saved.Undo = f.undo.id
	}
	s.Frames = append(s.Frames, saved)
	for inner := range f.inner.all {
		s.frame(inner)
	}
}

func (s *saver) pass(p *pass) uint64 {
	if p == nil {
		return 0
	}
	if !s.passes[p] {
		before := s.heritage(&heritage{frame: p.frame, lineage: p.outer, variables: p.variables, outcome: p.outcome})
		s.passes[p], s.Passes = true, append(s.Passes, savedPass{p.id, p.frame.prefix + p.split.ID, p.flows, before})
	}
	return p.id
}

func (s *saver) heritage(h *heritage) savedHeritage {
	saved := savedHeritage{
		Frame: h.frame.id, Pass: s.pass(h.pass), Branch: h.branch.name, Index: h.branch.index,
		Variables: s.variables(h.variables), Outcome: h.outcome, Steps: h.steps,
	}
	for _, b := range h.bars {
		saved.Bars = append(saved.Bars, savedBar{b.pass.id, h.frame.prefix + b.join.ID})
	}
	return saved
}

func (s *saver) token(t *Token) savedToken {
	saved := savedToken{
		ID: t.ID, Node: t.Path(), From: t.From(), Phase: t.phase, savedHeritage: s.heritage(&t.heritage),
		Result: t.result.outcome, Strict: t.result.strict, Seen: s.variables(t.seen),
	}
	if t.via != nil {
		saved.Flow = t.via.Index
	}
	if t.item != nil {
		saved.Item = &savedItem{idOf(t.item.owner), t.item.index}
	}
	if t.task != &noTask {
		saved.Task = s.task(t.task)
	}
	return saved
}

func (s *saver) task(t *task) *savedTask {
	saved := &savedTask{
		State: s.value(t.state), Pin: t.pin, Failures: t.failures, Relaunches: t.relaunches,
		Waits: t.wait.kind, TakesSignal: t.wait.takesSignal, Detail: s.value(t.wait.detail), Until: t.wait.alarm.at,
	}
	if t.signal.by != "" {
		var e Event
		t.signal.failure.into(&e)
		saved.Signal = &savedSignal{t.signal.by, s.value(t.signal.payload), t.signal.outcome, e.Flags, e.Cause, e.Message, e.At}
	}
	for i := range t.timers {
		timer := &t.timers[i]
		saved.Timers = append(saved.Timers, savedTimer{timer.at, timer.since, timer.fired, timer.spent})
	}
	if l := t.loop; l != nil {
		saved.Loop = &savedLoop{
			Items: s.value(value.List(l.items)), Next: l.next, Again: l.again, Arrived: l.arrived, Lost: l.lost,
			Steps: l.steps, Briefed: l.briefed, savedJoin: s.join(l.pin, l.since, l.verdict),
		}
		for _, seen := range l.seen[:l.next] {
			saved.Loop.Seen = append(saved.Loop.Seen, s.variables(seen))
		}
	}
	return saved
}

func (s *saver) join(pin string, since instant, v verdict) savedJoin {
	return savedJoin{pin, since, s.value(v.state), v.until, v.stuck, v.ignore, v.why}
}
