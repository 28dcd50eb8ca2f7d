package sim

import "slices"

// step has the token that has been ready longest pass its join, run its task and leave.
func (m *model) step() {
	defer m.settle()
	t := m.queue[0]
	if t.stage == arriving {
		if t = m.arrive(t); t == nil {
			return
		}
	}
	if t.stage != leaving {
		if t.steps > m.maxSteps {
			m.halt(t, "step_limit")
			return
		}
		switch t.node.task.run(m, t) {
		case stopped:
			return
		case failed:
			m.fail(t)
			return
		}
	}
	m.leave(t)
}

// settle has joins hear of their losses, and then sees what is left of an instance that rests.
func (m *model) settle() {
	for len(m.losses) > 0 {
		r := m.losses[0]
		m.losses = m.losses[1:]
		m.hear(r)
	}
	switch {
	case m.state != "running" || len(m.queue) > 0:
	case len(m.tokens) > 0:
		m.reportStuck()
	case m.branchEnded:
		m.conclude("completed")
	default:
		m.conclude("canceled")
	}
}

// pass takes a token past its node's join, which is one more step for its branch.
func (m *model) pass(t *token) {
	m.move(func() []*token {
		l := t.lineage.past(t.node)
		m.cover.noteIf(len(l) < len(t.lineage), "a token comes back to its split")
		t.setLineage(l)
		t.stage = entering
		t.steps++
		return []*token{t}
	}, t)
}

func (m *model) enter(t *token, outcome string) {
	m.pass(t)
	m.visits[t.node.id]++
	t.conclude(outcome)
}

func (m *model) finish(t *token, outcome string) {
	if !t.passed() {
		m.pass(t)
	}
	t.stage = leaving
	t.conclude(outcome)
}

func strict(outcome string) bool {
	return slices.Contains([]string{"failed", "canceled", "timeout", "no_quorum"}, outcome)
}

func (m *model) leave(t *token) {
	t.stage = leaving
	if len(t.node.flows) == 0 && (!strict(t.result) || t.result == "timeout") {
		m.endBranch(t, "")
		return
	}
	switch flows, ok := m.route(t, t.result); {
	case !ok:
		m.fail(t)
	case len(flows) == 0:
		m.halt(t, "no_route")
	case !m.hasRoom(flows):
		m.haltForRoom(t)
	default:
		m.send(t, flows)
	}
}

func (m *model) hasRoom(flows []*flow) bool {
	return len(flows) == 1 || len(m.tokens)-1+len(flows) <= m.maxTokens
}

// route returns the flows that an outcome takes. It is not ok if a condition fails.
func (m *model) route(t *token, outcome string) (taken []*flow, ok bool) {
	named := filter(t.node.flows, func(f *flow) bool { return slices.Contains(f.outcomes, outcome) })
	plain := filter(t.node.flows, func(f *flow) bool { return len(f.outcomes) == 0 && !strict(outcome) })
	considered := named
	if len(named) == 0 {
		considered = plain
	}
	isElse := func(f *flow) bool { return f.isElse }
	for _, candidates := range [][]*flow{
		filter(considered, func(f *flow) bool { return !f.isElse }), filter(named, isElse), filter(plain, isElse),
	} {
		for _, f := range candidates {
			live := true
			if f.when != nil {
				if live, ok = m.test(f.when, t); !ok {
					return nil, false
				}
			}
			if live {
				taken = append(taken, f)
			}
			if live && t.node.first {
				m.cover.noteIf(len(candidates) > 1, "a split takes its first live flow")
				break
			}
		}
		if len(taken) > 0 {
			break
		}
	}
	return taken, true
}

func (m *model) send(t *token, flows []*flow) {
	m.move(func() (sent []*token) {
		m.drop(t)
		for i, l := range t.lineage.down(&pass{t.id, t.node, flows, t.branchState}) {
			f, child := flows[i], t.inheritance
			child.lineage = l
			sent = append(sent, m.newToken(f.to, f, arriving, child))
			m.cover.noteIf(f.isElse, "an else flow is taken")
			m.cover.noteIf(len(f.outcomes) > 0, "an outcome's flow is taken")
			m.cover.noteIf(arrives(flows[:i], f.to), "a branch is repeated")
			m.cover.noteIf(len(flows) == 1 && len(l) > len(t.lineage), "an inclusive gateway opens a pass of one")
			m.cover.noteIf(len(l) >= 3, "passes nest three deep")
		}
		return sent
	}, t)
}

func (m *model) fail(t *token) {
	var flows []*flow
	if t.result != "failed" {
		flows, _ = m.route(t, "failed")
	}
	switch handled := len(flows) > 0 && m.hasRoom(flows); {
	case handled && !t.passed() && t.steps > m.maxSteps:
		m.halt(t, "step_limit")
	case handled:
		m.cover.note("a failed step leaves by a flow")
		m.finish(t, "failed")
		m.send(t, flows)
	case m.failOnFailure:
		m.conclude("failed")
	default:
		m.halt(t, "step_failed")
	}
}
