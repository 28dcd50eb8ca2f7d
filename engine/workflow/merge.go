package workflow

import "slices"

// splitFacts is what follows from one split alone. No path goes through the
// split again, but one may end at it.
type splitFacts struct {
	merged Bitset // no single node or flow lies on every path to these
	shared Bitset // two or more of the split's flows lead to these
}

// Merges reports whether no single node or flow lies on every path from split to join.
func (w *Workflow) Merges(join, split *Node) bool { return w.facts(split).merged.Has(join.Index) }

// Shares reports whether two or more of split's flows lead to join.
func (w *Workflow) Shares(join, split *Node) bool { return w.facts(split).shared.Has(join.Index) }

func (w *Workflow) facts(split *Node) *splitFacts {
	facts, known := w.splits.Load(split)
	if !known {
		facts, _ = w.splits.LoadOrStore(split, &splitFacts{w.mergedBy(split), w.sharedBy(split)})
	}
	return facts.(*splitFacts)
}

// mergedBy finds the nodes whose only dominator is the split, by the iterative
// method of Cooper, Harvey and Kennedy. The vertices are the nodes, then the
// split's own flows, then the split as a root that nothing leads back to.
func (w *Workflow) mergedBy(split *Node) Bitset {
	root := len(w.Nodes) + len(split.Flows)
	successors := func(v int, visit func(int)) {
		switch {
		case v == root:
			for i := range split.Flows {
				visit(len(w.Nodes) + i)
			}
		case v >= len(w.Nodes):
			visit(split.Flows[v-len(w.Nodes)].To.Index)
		case v != split.Index:
			for _, flow := range w.Nodes[v].Flows {
				visit(flow.To.Index)
			}
		}
	}

	// From here on a vertex goes by its place in postorder, where the root is last.
	var order []int
	place, seen := make([]int, root+1), NewBitset(root+1)
	var walk func(int)
	walk = func(v int) {
		if seen.Add(v) {
			successors(v, walk)
			place[v], order = len(order), append(order, v)
		}
	}
	walk(root)
	predecessors := make([][]int, len(order))
	for i, v := range order {
		successors(v, func(to int) { predecessors[place[to]] = append(predecessors[place[to]], i) })
	}

	top := len(order) - 1
	dominator := slices.Repeat([]int{-1}, len(order))
	dominator[top] = top
	for changed := true; changed; {
		changed = false
		for i := top - 1; i >= 0; i-- {
			if d := commonDominator(predecessors[i], dominator); d != dominator[i] {
				dominator[i], changed = d, true
			}
		}
	}

	merged := NewBitset(len(w.Nodes))
	for i, v := range order {
		if v < len(w.Nodes) && dominator[i] == top {
			merged.Add(v)
		}
	}
	return merged
}

// commonDominator is the nearest vertex that dominates all those that have a dominator yet.
func commonDominator(vertices, dominator []int) int {
	common := -1
	for _, v := range vertices {
		if dominator[v] < 0 {
			continue
		} else if common < 0 {
			common = v
		}
		for v != common {
			if v < common {
				v = dominator[v]
			} else {
				common = dominator[common]
			}
		}
	}
	return common
}

// sharedBy walks from each of the split's flows, and passes no node more than twice.
func (w *Workflow) sharedBy(split *Node) Bitset {
	shared, first := NewBitset(len(w.Nodes)), make([]*Flow, len(w.Nodes))
	for _, origin := range split.Flows {
		flood([]*Node{origin.To}, func(n *Node) []*Flow {
			switch first[n.Index] {
			case nil:
				first[n.Index] = origin
			case origin:
				return nil
			default:
				if !shared.Add(n.Index) {
					return nil
				}
			}
			if n == split {
				return nil
			}
			return n.Flows
		}, forward)
	}
	return shared
}

func forward(f *Flow) *Node  { return f.To }
func backward(f *Flow) *Node { return f.From }

// flood visits the nodes on the stack, and the far end of each flow that a visit returns.
func flood(stack []*Node, visit func(*Node) []*Flow, farEnd func(*Flow) *Node) {
	for len(stack) > 0 {
		n := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for _, flow := range visit(n) {
			stack = append(stack, farEnd(flow))
		}
	}
}
