package sim

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
)

// model is an instance as the rules describe it. It keeps no counts: what a
// join awaits is found by looking at every token. It numbers tokens and
// incidents as they are made, so one command suits both it and the kernel.
type model struct {
	*graph
	cover coverage

	state, outcome string
	branchEnded    bool
	variables      map[string]string
	visits         map[string]int

	tokens    []*token // oldest first
	queue     []*token
	rounds    []*round // by id
	incidents []*incident
	losses    []*round

	lastToken, lastIncident uint64
}

type token struct {
	id    uint64
	node  *node
	via   *flow
	stage stage
	inheritance

	result   string // its step's outcome so far
	signal   signal
	round    *round
	inFavor  bool     // at a quorum
	brought  []string // for each collect of its join
	incident *incident
}

// inheritance is what a token hands on.
type inheritance struct {
	branchState
	lineage lineage
	bars    []bar
	steps   int
}

type branchState struct {
	variables   map[string]string // never changed in place
	lastOutcome string
}

type bar struct {
	pass *pass
	join *node
}

type signal struct{ payload, outcome string }

type stage int

const (
	arriving stage = iota
	joining
	entering
	parked
	waking
	leaving
)

type incident struct {
	id    uint64
	kind  string
	node  *node
	held  []*token
	round *round
}

func newModel(g *graph, cover coverage) *model {
	m := &model{graph: g, cover: cover, state: "running", variables: map[string]string{"n": "0"}, visits: map[string]int{}}
	m.newToken(g.nodes[0], nil, arriving, inheritance{})
	return m
}

func (m *model) newToken(at *node, via *flow, s stage, from inheritance) *token {
	m.lastToken++
	t := &token{id: m.lastToken, node: at, via: via, stage: s, inheritance: from}
	m.tokens, m.queue = append(m.tokens, t), append(m.queue, t)
	return t
}

func (m *model) dequeue(t *token) { m.queue = without(m.queue, t) }

func (m *model) drop(t *token) {
	m.dequeue(t)
	m.tokens = without(m.tokens, t)
}

// move changes or replaces some tokens; change returns what they have become.
// A round that awaited one of them, and neither awaits nor holds any that
// they have become, has a loss. So does one that an arrival is taken from.
func (m *model) move(change func() []*token, before ...*token) {
	concerned := func(r *round, tokens []*token) bool {
		return slices.ContainsFunc(tokens, func(t *token) bool { return t.round == r || m.awaits(r, t) })
	}
	rounds := filter(m.rounds, func(r *round) bool { return concerned(r, before) })
	after := change()
	m.losses = append(m.losses, filter(rounds, func(r *round) bool { return !concerned(r, after) })...)
}

// remove ends a token that has no successor.
func (m *model) remove(t *token) {
	m.move(func() []*token { m.drop(t); return nil }, t)
}

func (m *model) endBranch(t *token, outcome string) {
	m.branchEnded, m.outcome = true, cmp.Or(outcome, m.outcome)
	m.remove(t)
}

func (m *model) conclude(state string) {
	m.cover.note("instance " + state)
	m.state, m.tokens, m.queue, m.rounds, m.incidents, m.losses = state, nil, nil, nil, nil, nil
}

// setLineage also lifts the bars of the passes that are left.
func (h *inheritance) setLineage(l lineage) {
	h.lineage, h.bars = l, filter(h.bars, func(b bar) bool { return l.depthOf(b.pass) >= 0 })
}

func (t *token) barred() []*node {
	var joins []*node
	for _, b := range t.bars {
		joins = append(joins, b.join)
	}
	return joins
}

func (t *token) passed() bool { return t.stage > joining }

func (t *token) conclude(outcome string) {
	t.result, t.lastOutcome = outcome, cmp.Or(outcome, t.lastOutcome)
}

func (m *model) read(t *token, name string) string {
	if name == "system.outcome" && t.lastOutcome != "" {
		return strconv.Quote(t.lastOutcome)
	}
	return cmp.Or(t.variables[name], m.variables[name])
}

func (m *model) write(t *token, name, v string, onBranch bool) {
	variables := m.variables
	if onBranch {
		variables = map[string]string{}
		maps.Copy(variables, t.variables)
		t.variables = variables
	}
	if variables[name] = v; v == "" {
		delete(variables, name)
	}
}

func (m *model) counter() int {
	n, _ := strconv.Atoi(m.variables["n"]) // only numbers are written to it
	return n
}

func (m *model) test(c *condition, t *token) (holds, ok bool) {
	m.cover.noteIf(t.variables["mark"] != "", "a condition sees a branch's variable")
	return c.holds(m.counter(), m.read(t, "mark"))
}
