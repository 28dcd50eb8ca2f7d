package sim

import "slices"

func (m *model) raise(kind string, at *node) *incident {
	m.cover.note("incident " + kind)
	m.lastIncident++
	i := &incident{id: m.lastIncident, kind: kind, node: at}
	m.incidents = append(m.incidents, i)
	return i
}

func (m *model) halt(t *token, kind string) { m.hold(m.raise(kind, t.node), t) }

func (m *model) hold(i *incident, t *token) {
	m.dequeue(t)
	t.incident, i.held = i, append(i.held, t)
}

// haltForRoom has the tokens that meet the limit on tokens at one node share an incident.
func (m *model) haltForRoom(t *token) {
	for _, i := range m.incidents {
		if i.kind == "step_limit" && i.node == t.node && i.held[0].stage == leaving {
			m.cover.note("tokens share an incident")
			m.hold(i, t)
			return
		}
	}
	m.halt(t, "step_limit")
}

func (m *model) reportStuck() {
	for _, r := range m.rounds {
		deadlocked := m.deadlocked(r)
		m.cover.noteIf(deadlocked, "joins wait for each other")
		m.cover.noteIf(r.stuck, r.node.join.kind+" is stuck")
		if stuck := r.stuck || deadlocked || len(m.awaited(r)) == 0; stuck && r.incident == nil {
			r.incident = m.raise("join_stuck", r.node)
			r.incident.round = r
		} else if !stuck && r.incident != nil {
			m.cover.note("a join is no longer stuck")
			m.incidents, r.incident = without(m.incidents, r.incident), nil
		}
	}
}

// deadlocked reports whether all that a round depends on are rounds that depend on it.
func (m *model) deadlocked(r *round) bool {
	others := m.dependencies(r)
	return len(others) > 0 && !slices.ContainsFunc(others, func(other *round) bool {
		return other == nil || !slices.Contains(m.dependencies(other), r)
	})
}

// dependencies are the rounds that hold the tokens that a round awaits, and so
// on. They include nil if one of those tokens is not waiting at a join.
func (m *model) dependencies(r *round) []*round {
	var found []*round
	for pending := []*round{r}; len(pending) > 0; pending = pending[1:] {
		for _, t := range m.awaited(pending[0]) {
			if slices.Contains(found, t.round) {
				continue
			}
			if found = append(found, t.round); t.round != nil {
				pending = append(pending, t.round)
			}
		}
	}
	return found
}

func (m *model) cancel(t *token) {
	m.remove(t)
	if i := t.incident; i != nil {
		if i.held = without(i.held, t); len(i.held) == 0 {
			m.incidents = without(m.incidents, i)
		}
	}
	if r := t.round; r != nil {
		if r.arrivals, r.shaken = without(r.arrivals, t), true; len(r.arrivals) == 0 {
			m.closeRound(r)
		}
	}
}

// resolve acts on an incident, after writing mark if there is one.
func (m *model) resolve(i *incident, action, mark, outcome string) {
	defer m.settle()
	m.incidents = without(m.incidents, i)
	for _, t := range i.held {
		t.incident, t.steps, m.queue = nil, 0, append(m.queue, t)
	}
	if mark != "" {
		m.repair(i.held, mark)
	}
	switch {
	case action == "fail":
		m.conclude("failed")
	case i.round != nil:
		m.resolveRound(i.round, action, outcome)
	default:
		for _, t := range i.held {
			m.resolveToken(t, action, outcome)
		}
	}
}

// repair writes mark where each of the tokens reads it.
func (m *model) repair(held []*token, mark string) {
	if len(held) == 0 {
		m.write(nil, "mark", mark, false)
	}
	for _, t := range held {
		m.write(t, "mark", mark, t.variables["mark"] != "")
	}
}

func (m *model) resolveRound(r *round, action, outcome string) {
	r.incident = nil
	switch action {
	case "retry":
		m.decide(r)
	case "cancel":
		for _, t := range r.arrivals {
			m.cancel(t)
		}
	default:
		m.force(r, action, outcome)
	}
}

func (m *model) resolveToken(t *token, action, outcome string) {
	switch {
	case action == "retry":
	case action == "cancel":
		m.cancel(t)
	case t.stage == arriving:
		if !m.absorbs(t) {
			m.cover.note("an operator forces a failed arrival")
			m.force(m.admit(t), action, outcome)
		}
	case action == "complete":
		m.complete(t, outcome)
	case t.stage == leaving:
		m.finish(t, "")
	default:
		m.finish(t, t.result)
	}
}

// force fires a join for an operator. The remaining tokens are ignored only if
// its plugin has said so, which a built-in one does in every answer.
func (m *model) force(r *round, action, outcome string) {
	if t := m.fire(r, "", r.answered && r.node.join.ignore); action == "complete" {
		m.complete(t, outcome)
	}
}

func (m *model) complete(t *token, outcome string) {
	if !t.node.task.ends {
		m.finish(t, outcome)
	} else if outcome != "" {
		if m.endBranch(t, outcome); t.node.task.concludes != "" {
			m.conclude(t.node.task.concludes)
		}
	}
}
