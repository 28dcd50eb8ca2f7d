package workflow

import "sync"

// splitFacts is what follows from one split alone, each part worked out when it
// is first needed. No path goes through the split again, but one may end at it.
type splitFacts struct {
	merged func() Bitset // no single node or flow lies on every path to these
	shared func() Bitset // two or more of the split's flows lead to these
	// dominance is large, so only the start's is asked for and kept.
	dominance func() *dominance
}

// Merges reports whether no single node or flow lies on every path from split to join.
//
// The dominators from the start settle this in constant time, unless the join can
// be reached around the split. That costs one search of the graph for each such split.
func (w *Workflow) Merges(join, split *Node) bool {
	d := w.facts(w.Start).dominance()
	if j, s := d.vertex[join.Index], d.leaving(split); j != unreached && s != unreached {
		if d.parent[j] == s {
			return d.severalWaysIn(j)
		} else if !d.dominates(d.parent[j], s) {
			return false // the split can be reached around that parent, so the parent lies between the two
		}
	}
	return w.facts(split).merged().Has(join.Index)
}

// Shares reports whether two or more of split's flows lead to join.
func (w *Workflow) Shares(join, split *Node) bool { return w.facts(split).shared().Has(join.Index) }

func (w *Workflow) facts(split *Node) *splitFacts {
	facts, known := w.splits.Load(split)
	if !known {
		facts, _ = w.splits.LoadOrStore(split, &splitFacts{
			merged:    sync.OnceValue(func() Bitset { return w.mergedBy(split) }),
			shared:    sync.OnceValue(func() Bitset { return w.sharedBy(split) }),
			dominance: sync.OnceValue(func() *dominance { return newDominance(len(w.Nodes), split) }),
		})
	}
	return facts.(*splitFacts)
}

func (w *Workflow) mergedBy(split *Node) Bitset {
	d, merged := newDominance(len(w.Nodes), split), NewBitset(len(w.Nodes))
	for v, n := range d.nodes {
		if d.parent[v] == d.root() && d.severalWaysIn(v) {
			merged.Add(n.Index)
		}
	}
	return merged
}

// sharedBy walks from each of the split's flows, and passes no node more than twice.
func (w *Workflow) sharedBy(split *Node) Bitset {
	shared, first := NewBitset(len(w.Nodes)), make([]int32, len(w.Nodes))
	for i, flow := range split.Flows {
		origin := int32(i + 1)
		flood([]*Node{flow.To}, func(n *Node) []*Flow {
			switch first[n.Index] {
			case 0:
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
