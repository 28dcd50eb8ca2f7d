package sim

import "slices"

// The questions of this file are answered by searching the graph anew each time.

// walk returns the flows on the paths that leave a node and go through only the nodes that pass the test.
func walk(from *node, through func(*node) bool, without *flow) []*flow {
	var flows []*flow
	visited := []*node{from}
	for i := 0; i < len(visited); i++ {
		for _, f := range visited[i].flows {
			if f == without {
				continue
			}
			if flows = append(flows, f); !slices.Contains(visited, f.to) && through(f.to) {
				visited = append(visited, f.to)
			}
		}
	}
	return flows
}

func avoiding(nodes ...*node) func(*node) bool {
	return func(n *node) bool { return !slices.Contains(nodes, n) }
}

func arrives(flows []*flow, at *node) bool {
	return slices.ContainsFunc(flows, func(f *flow) bool { return f.to == at })
}

// merges reports whether no single node or flow lies on every path from the split to the join.
func merges(join, split *node) bool {
	flows := walk(split, avoiding(join), nil)
	for _, f := range flows {
		if !arrives(walk(split, avoiding(join), f), join) || !arrives(walk(split, avoiding(join, f.to), nil), join) {
			return false
		}
	}
	return len(flows) > 0
}

// approach is the view from a pass of a split towards a join, for a token that is barred from some joins.
type approach struct {
	split, join *node
	barred      []*node
}

func (a approach) open(n *node) bool {
	return n != a.split && n != a.join && !slices.Contains(a.barred, n)
}

// later reports whether a node is a join that this one leads to.
func (a approach) later(n *node) bool {
	return a.join != a.split && n != a.join && n.counts() && arrives(walk(a.join, avoiding(a.split), nil), n)
}

// bypassed reports whether a path from the split reaches a later join without going through this one.
func (a approach) bypassed() bool {
	return slices.ContainsFunc(walk(a.split, avoiding(a.join), nil), func(f *flow) bool { return a.later(f.to) })
}

// ahead returns the flows that a token may take, which is past its node's join or not yet.
func ahead(at *node, passed bool, through func(*node) bool) []*flow {
	if !passed && !through(at) {
		return nil
	}
	return walk(at, through, nil)
}

func (a approach) reaches(at *node, passed bool) bool {
	return !slices.Contains(a.barred, a.join) && (at == a.join && !passed || arrives(ahead(at, passed, a.open), a.join))
}

// redoes reports whether a token that can reach the join must first pass a
// later one, and can also reach a flow that has delivered.
func (a approach) redoes(at *node, passed bool, delivered []*flow) bool {
	if !slices.ContainsFunc(ahead(at, passed, a.open), func(f *flow) bool { return slices.Contains(delivered, f) }) {
		return false
	}
	return !arrives(ahead(at, passed, func(n *node) bool { return a.open(n) && !a.later(n) }), a.join)
}

// mayGrow reports whether a token may come to a node that sends several towards the join.
func (a approach) mayGrow(at *node, passed bool) bool {
	flows := ahead(at, passed, a.open)
	for i, f := range flows {
		for _, other := range flows[:i] {
			if liveTogether(f, other) && a.reaches(f.to, false) && a.reaches(other.to, false) {
				return true
			}
		}
	}
	return false
}

// liveTogether reports whether one step could take both flows.
func liveTogether(a, b *flow) bool {
	if a.from != b.from || a.from.first || a.isElse != b.isElse {
		return false
	}
	return len(a.outcomes)+len(b.outcomes) == 0 ||
		slices.ContainsFunc(a.outcomes, func(outcome string) bool { return slices.Contains(b.outcomes, outcome) })
}
