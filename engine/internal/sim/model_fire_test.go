package sim

import (
	"slices"
	"strings"
)

// fire replaces a round's arrivals with one token, and returns it.
func (m *model) fire(r *round, outcome string, ignore bool) *token {
	for _, t := range m.awaited(r) {
		if !ignore {
			m.cover.note(r.node.join.kind + " cancels the remaining")
			m.cancel(t)
			continue
		}
		m.cover.note(r.node.join.kind + " ignores the remaining")
		m.move(func() []*token {
			t.bars = append(slices.Clone(t.bars), bar{r.pass, r.node})
			return []*token{t}
		}, t)
	}
	m.closeRound(r)
	var sent *token
	m.move(func() []*token {
		for _, t := range r.arrivals {
			m.drop(t)
		}
		sent = m.newToken(r.node, nil, entering, m.merge(r))
		return []*token{sent}
	}, r.arrivals...)
	m.collect(r, sent)
	m.enter(sent, outcome)
	return sent
}

func (m *model) closeRound(r *round) {
	m.rounds, m.incidents = without(m.rounds, r), without(m.incidents, r.incident)
}

func (m *model) merge(r *round) inheritance {
	merged := r.arrivals[0].inheritance
	if len(r.arrivals) > 1 {
		merged.branchState = r.pass.before
	}
	var lineages []lineage
	for _, t := range r.arrivals {
		lineages, merged.steps = append(lineages, t.lineage), min(merged.steps, t.steps)
		merged.bars = filter(merged.bars, func(b bar) bool { return slices.Contains(t.bars, b) })
	}
	merged.setLineage(joined(r.node, r.pass, lineages))
	m.cover.noteIf(strings.HasSuffix(merged.lineage.String(), "@"+r.node.id), "a merged token stays in its pass")
	m.cover.noteIf(len(merged.bars) > 0, "a merged token is still ignored")
	m.cover.noteIf(r.pass != nil && r.pass.split == r.node, "a node joins its own split")
	m.cover.noteIf(m.visits[r.node.id] > 0, "a join fires again")
	return merged
}

func (m *model) collect(r *round, sent *token) {
	order := func(t *token) (indexes []int) {
		for _, e := range t.lineage {
			indexes = append(indexes, e.index)
		}
		return indexes
	}
	arrivals := slices.Clone(r.arrivals)
	slices.SortStableFunc(arrivals, func(a, b *token) int { return slices.Compare(order(a), order(b)) })
	for i, c := range r.node.collects {
		var items []string
		for _, t := range arrivals {
			if v := t.brought[i]; v != "" && (!c.distinct || !slices.Contains(items, v)) {
				items = append(items, v)
			}
		}
		m.cover.noteIf(len(items) > 1 && !slices.Equal(arrivals, r.arrivals), "a list is collected out of the order of arrival")
		m.write(sent, c.into, "["+strings.Join(items, ",")+"]", c.onBranch)
	}
}
