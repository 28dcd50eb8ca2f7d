package workflow

import "slices"

// dominance says which nodes lie on every path from an origin. Paths may end
// at the origin, but do not go through it again.
//
// Its vertices are the nodes that are reached, numbered in postorder, and last
// the root, which is the origin as paths leave it.
type dominance struct {
	origin *Node
	vertex []int // by Node.Index; unreached for a node that no path arrives at
	nodes  []*Node
	// parent is each vertex's nearest dominator. In a preorder of that tree, a
	// vertex dominates the size vertices from its own place on.
	parent, place, size []int
}

const unreached = -1

func newDominance(size int, origin *Node) *dominance {
	d := &dominance{origin: origin, vertex: slices.Repeat([]int{unreached}, size)}
	seen := NewBitset(size)
	var walk func([]*Flow)
	walk = func(flows []*Flow) {
		for _, flow := range flows {
			if n := flow.To; seen.Add(n.Index) {
				if n != origin {
					walk(n.Flows)
				}
				d.vertex[n.Index], d.nodes = len(d.nodes), append(d.nodes, n)
			}
		}
	}
	walk(origin.Flows)
	d.findParents()
	d.layOut()
	return d
}

func (d *dominance) root() int { return len(d.nodes) }

// leaving is the vertex from which a node's flows start.
func (d *dominance) leaving(n *Node) int {
	if n == d.origin {
		return d.root()
	}
	return d.vertex[n.Index]
}

// findParents follows the iterative method of Cooper, Harvey and Kennedy.
func (d *dominance) findParents() {
	d.parent = append(slices.Repeat([]int{unreached}, d.root()), d.root())
	for changed := true; changed; {
		changed = false
		for v, n := range slices.Backward(d.nodes) {
			if parent := d.commonDominator(n.Incoming); parent != d.parent[v] {
				d.parent[v], changed = parent, true
			}
		}
	}
}

// commonDominator is the nearest vertex that dominates the sources of the flows, of those that have a parent yet.
func (d *dominance) commonDominator(flows []*Flow) int {
	common := unreached
	for _, flow := range flows {
		v := d.leaving(flow.From)
		if v == unreached || d.parent[v] == unreached {
			continue
		} else if common == unreached {
			common = v
		}
		for v != common {
			if v < common {
				v = d.parent[v]
			} else {
				common = d.parent[common]
			}
		}
	}
	return common
}

func (d *dominance) layOut() {
	d.size, d.place = slices.Repeat([]int{1}, len(d.parent)), make([]int, len(d.parent))
	for v := range d.nodes {
		d.place[v] = d.size[d.parent[v]] // within its parent, for now
		d.size[d.parent[v]] += d.size[v]
	}
	for v := range slices.Backward(d.nodes) {
		d.place[v] += d.place[d.parent[v]]
	}
}

func (d *dominance) dominates(a, b int) bool {
	return d.place[a] <= d.place[b] && d.place[b] < d.place[a]+d.size[a]
}

// severalWaysIn reports whether paths can first arrive at a vertex down two or more flows.
func (d *dominance) severalWaysIn(v int) bool {
	ways := 0
	for _, flow := range d.nodes[v].Incoming {
		if from := d.leaving(flow.From); from != unreached && !d.dominates(v, from) {
			if ways++; ways == 2 {
				return true
			}
		}
	}
	return false
}
