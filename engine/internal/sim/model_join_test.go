package sim

import (
	"cmp"
	"slices"
	"strings"
)

// round is the tokens of one pass that wait at one join.
type round struct {
	id       uint64 // that of the first to arrive
	node     *node
	pass     *pass
	arrivals []*token

	stuck    bool // by its last decision
	shaken   bool // an arrival has been canceled since
	incident *incident
	// answered says that its plugin has decided at least once.
	answered bool
}

func (r *round) delivered() []*flow {
	return filter(r.node.incoming, func(f *flow) bool {
		return slices.ContainsFunc(r.arrivals, func(t *token) bool { return t.via == f })
	})
}

func (r *round) approach(t *token) approach { return approach{r.pass.split, r.node, t.barred()} }

func (m *model) awaits(r *round, t *token) bool {
	if t.round == r || t.lineage.depthOf(r.pass) < 0 || !r.approach(t).reaches(t.node, t.passed()) {
		return false
	}
	redoes := r.approach(t).redoes(t.node, t.passed(), r.delivered())
	m.cover.noteIf(redoes, "a token that redoes a branch is not awaited")
	return !redoes
}

func (m *model) awaited(r *round) []*token {
	return filter(m.tokens, func(t *token) bool { return m.awaits(r, t) })
}

// arrive returns the token that passes the join, if one does.
func (m *model) arrive(t *token) *token {
	if !t.node.counts() {
		m.enter(t, "")
		return t
	} else if m.absorbs(t) {
		return nil
	}
	if vote := t.node.join.vote; vote != nil {
		var ok bool
		if t.inFavor, ok = m.test(vote, t); !ok {
			m.fail(t)
			return nil
		}
	}
	return m.decide(m.admit(t))
}

func (m *model) absorbs(t *token) bool {
	if !slices.Contains(t.barred(), t.node) {
		return false
	}
	m.cover.note("an ignored token is absorbed")
	m.remove(t)
	return true
}

func (m *model) admit(t *token) *round {
	p := t.lineage.countedWith(t.node)
	m.cover.noteIf(p == nil, "a token is counted alone")
	m.cover.noteIf(p != nil && !merges(t.node, p.split), "a token is counted with a split that is not merged")
	m.cover.noteIf(p != nil && t.lineage.depthOf(p) < len(t.lineage)-1, "a token is counted with an outer pass")
	r := &round{id: t.id, node: t.node, pass: p}
	if open := filter(m.rounds, func(r *round) bool { return p != nil && r.pass == p && r.node == t.node }); open != nil {
		r = open[0]
	} else {
		m.rounds = append(m.rounds, r)
		slices.SortFunc(m.rounds, func(a, b *round) int { return cmp.Compare(a.id, b.id) })
	}
	for _, c := range t.node.collects {
		t.brought = append(t.brought, m.read(t, c.from))
	}
	m.dequeue(t)
	t.stage, t.round, r.arrivals = joining, r, append(r.arrivals, t)
	return r
}

// hear has a round decide on a loss. One that decides from its remaining arrivals takes in all its losses at once.
func (m *model) hear(r *round) {
	if !slices.Contains(m.rounds, r) {
		return
	} else if r.shaken {
		m.losses = without(m.losses, r)
	}
	m.cover.noteIf(m.decide(r) != nil, "a loss fires a join")
}

// decide returns the token that the join sends on, if it fires.
func (m *model) decide(r *round) *token {
	j, awaited := r.node.join, m.awaited(r)
	r.stuck, r.shaken, r.answered = false, false, true
	tooFew := func(have, need int) bool {
		if have+len(awaited) >= need {
			return false
		}
		grows := slices.ContainsFunc(awaited, func(t *token) bool { return r.approach(t).mayGrow(t.node, t.passed()) })
		m.cover.noteIf(grows, "a join waits for a token that may split")
		return !grows
	}
	fires, outcome := false, ""
	switch j.kind {
	case "matching":
		fires = len(awaited) == 0
	case "wait_all":
		fires = len(awaited) == 0 && len(r.delivered()) == len(r.node.incoming)
		r.stuck = len(awaited) == 0
	case "threshold":
		fires, r.stuck = len(r.arrivals) >= j.count, tooFew(len(r.arrivals), j.count)
	case "quorum":
		if yes := len(filter(r.arrivals, func(t *token) bool { return t.inFavor })); yes >= r.need() {
			fires, outcome = true, "reached"
		} else if tooFew(yes, r.need()) {
			fires, outcome = true, "no_quorum"
		}
	}
	if !fires {
		return nil
	}
	m.cover.note(strings.TrimSpace(j.kind + " fires " + outcome))
	return m.fire(r, outcome, j.ignore)
}

func (r *round) need() int {
	branches := 1
	if r.pass != nil {
		branches = r.pass.branchesTowards(r.node)
	}
	switch r.node.join.need {
	case "majority":
		return branches/2 + 1
	case "60%":
		return max(1, (branches*60+99)/100)
	case "100%":
		return max(1, branches)
	}
	return r.node.join.need.(int)
}
