package kernel

import (
	"github.com/braid-engine/braid/internal/value"
)

// snapshot is an instance's state as it is stored. Counts are not stored: they
// follow from the tokens. Lists keep their order.
type snapshot struct {
	State        State  `json:"state"`
	Outcome      string `json:"outcome,omitempty"`
	Status       string `json:"status,omitempty"`
	Failure      string `json:"failure,omitempty"`
	BranchEnded  bool   `json:"branch_ended,omitempty"`
	LastToken    uint64 `json:"last_token"`
	LastIncident uint64 `json:"last_incident,omitempty"`

	// Values holds each value once, however many branches share it. The rest
	// refers to one by its place here, counting from 1.
	Values    []value.JSON    `json:"values,omitempty"`
	Variables []savedVariable `json:"variables,omitempty"`
	Passes    []savedPass     `json:"passes,omitempty"` // outer ones first
	Ready     []savedToken    `json:"ready,omitempty"`
	Parked    []savedToken    `json:"parked,omitempty"`
	Rounds    []savedRound    `json:"rounds,omitempty"`
	Incidents []savedIncident `json:"incidents,omitempty"`
}

type savedVariable struct {
	Name  string `json:"n"`
	Value int    `json:"v,omitempty"`
}

type savedHeritage struct {
	Pass      uint64          `json:"pass,omitempty"`
	Branch    string          `json:"branch,omitempty"`
	Index     int             `json:"index,omitempty"`
	Bars      []savedBar      `json:"bars,omitempty"`
	Variables []savedVariable `json:"variables,omitempty"`
	Outcome   string          `json:"outcome,omitempty"`
	Steps     int             `json:"steps,omitempty"`
}

type savedBar struct {
	Pass uint64 `json:"pass"`
	Join string `json:"join"`
}

type savedPass struct {
	ID    uint64 `json:"id"`
	Split string `json:"split"`
	Flows []int  `json:"flows"`
	savedHeritage
}

type savedToken struct {
	ID    uint64 `json:"id"`
	Node  string `json:"node"`
	From  string `json:"from,omitempty"`
	Flow  int    `json:"flow,omitempty"`
	Phase Phase  `json:"phase,omitempty"`
	savedHeritage
	Result        string          `json:"result,omitempty"`
	Strict        bool            `json:"strict,omitempty"`
	Payload       int             `json:"payload,omitempty"`
	SignalOutcome string          `json:"signal_outcome,omitempty"`
	State         int             `json:"state,omitempty"`
	Pin           string          `json:"pin,omitempty"`
	Seen          []savedVariable `json:"seen,omitempty"`
}

type savedRound struct {
	ID       uint64       `json:"id"`
	Pass     uint64       `json:"pass,omitempty"`
	Pin      string       `json:"pin,omitempty"`
	State    int          `json:"state,omitempty"`
	Stuck    bool         `json:"stuck,omitempty"`
	Ignore   bool         `json:"ignore,omitempty"`
	Why      string       `json:"why,omitempty"`
	Stale    bool         `json:"stale,omitempty"`
	Arrivals []savedToken `json:"arrivals"`
}

type savedIncident struct {
	ID      uint64       `json:"id"`
	Kind    IncidentKind `json:"kind"`
	Node    string       `json:"node"`
	Message string       `json:"message"`
	Round   uint64       `json:"round,omitempty"`
	Held    []savedToken `json:"held,omitempty"`
}

// Snapshot returns the instance's state, between two steps, for Restore.
func (in *Instance) Snapshot() ([]byte, error) {
	s := saver{values: map[value.JSON]int{}, passes: map[*pass]bool{}, snapshot: snapshot{
		State: in.State, Outcome: in.Outcome, Status: in.Status, Failure: in.Failure,
		BranchEnded: in.branchEnded, LastToken: in.lastToken, LastIncident: in.lastIncident,
	}}
	s.Variables = s.variables(sorted(in.variables))
	s.Ready, s.Parked = s.tokens(&in.ready), s.tokens(&in.parked)
	for tl := range in.joins.all {
		s.Rounds = append(s.Rounds, savedRound{
			ID: tl.id, Pass: s.pass(tl.pass), Pin: tl.pin, State: s.value(tl.state),
			Stuck: tl.stuck, Ignore: tl.ignore, Why: tl.why, Stale: tl.stale, Arrivals: s.tokens(&tl.arrivals),
		})
	}
	for i := range in.incidents.all {
		saved := savedIncident{ID: i.ID, Kind: i.Kind, Node: i.Node.ID, Message: i.Message, Held: s.tokens(&i.held)}
		if i.tally != nil {
			saved.Round = i.tally.id
		}
		s.Incidents = append(s.Incidents, saved)
	}
	return value.Marshal(&s.snapshot)
}

type saver struct {
	snapshot
	values map[value.JSON]int
	passes map[*pass]bool
}

func (s *saver) value(v value.JSON) int {
	if v != value.Unset && s.values[v] == 0 {
		s.Values = append(s.Values, v)
		s.values[v] = len(s.Values)
	}
	return s.values[v]
}

func (s *saver) variables(vs variables) []savedVariable {
	var saved []savedVariable
	for _, m := range vs {
		saved = append(saved, savedVariable{m.Name, s.value(m.Value)})
	}
	return saved
}

func (s *saver) pass(p *pass) uint64 {
	if p == nil {
		return 0
	}
	if !s.passes[p] {
		before := s.heritage(&heritage{lineage: p.outer, variables: p.variables, outcome: p.outcome})
		s.passes[p], s.Passes = true, append(s.Passes, savedPass{p.id, p.split.ID, p.flows, before})
	}
	return p.id
}

func (s *saver) heritage(h *heritage) savedHeritage {
	saved := savedHeritage{
		Pass: s.pass(h.pass), Branch: h.branch.name, Index: h.branch.index,
		Variables: s.variables(h.variables), Outcome: h.outcome, Steps: h.steps,
	}
	for _, b := range h.bars {
		saved.Bars = append(saved.Bars, savedBar{b.pass.id, b.join.ID})
	}
	return saved
}

func (s *saver) tokens(tokens *list[*Token]) []savedToken {
	saved := make([]savedToken, 0, tokens.size)
	for t := range tokens.all {
		token := savedToken{
			ID: t.ID, Node: t.Node.ID, From: t.From(), Phase: t.phase, savedHeritage: s.heritage(&t.heritage),
			Result: t.result.outcome, Strict: t.result.strict,
			Payload: s.value(t.signal.payload), SignalOutcome: t.signal.outcome,
			State: s.value(t.state), Pin: t.pin, Seen: s.variables(t.seen),
		}
		if t.via != nil {
			token.Flow = t.via.Index
		}
		saved = append(saved, token)
	}
	return saved
}
