package workflow

import (
	"encoding/binary"
	"slices"
	"sync"

	"github.com/braid-engine/braid/abi"
)

// Reach answers, for tokens in a pass of one split, how they stand towards one
// join. No path goes through the split again, or through a join that the tokens
// are barred from. It is worked out when first asked for, and then kept.
type Reach struct {
	// Stays reports whether a path from the split reaches a later join without
	// going through this one.
	Stays bool

	size        int
	split, join *Node
	barred      []*Node
	later       Bitset // the joins that this one leads to, or none if no token can meet one

	// Sets of nodes, for a token that is past the node's own join:
	reaches Bitset // it can reach the join
	direct  Bitset // it can without passing a later join
	grows   Bitset // it may become several tokens that can

	feeds sync.Map // *Node → Bitset
}

// Prospect is how one token stands towards a join.
type Prospect struct {
	Reaches bool
	// Detours says that every path to the join passes a later join first.
	Detours bool
	// MayGrow says that the token may yet split into several that can reach the join.
	MayGrow bool
}

type reachKey struct {
	split, join *Node
	barred      string
}

// Reach returns the analysis for a split, a join, and joins that paths may not use.
func (w *Workflow) Reach(split, join *Node, barred []*Node) *Reach {
	var names []byte
	for _, node := range barred {
		names = binary.AppendUvarint(names, uint64(node.Index))
	}
	key := reachKey{split, join, string(names)}
	r, known := w.reaches.Load(key)
	if !known {
		r, _ = w.reaches.LoadOrStore(key, newReach(len(w.Nodes), split, join, barred))
	}
	return r.(*Reach)
}

// From gives the prospect of a token at a node: past that node's join, or not yet.
func (r *Reach) From(n *Node, passed bool) Prospect {
	if !passed && n == r.join {
		return Prospect{Reaches: !slices.Contains(r.barred, n)}
	} else if !passed && !r.open(n) || !r.reaches.Has(n.Index) {
		return Prospect{}
	}
	return Prospect{
		Reaches: true,
		Detours: !r.direct.Has(n.Index) || !passed && r.later.Has(n.Index),
		MayGrow: r.grows.Has(n.Index),
	}
}

// Feeds returns the join's incoming flows, by Slot, that a token at a node can
// reach without going through the join.
func (r *Reach) Feeds(n *Node) Bitset {
	if known, ok := r.feeds.Load(n); ok {
		return known.(Bitset)
	}
	slots, seen := NewBitset(len(r.join.Incoming)), NewBitset(r.size)
	flood([]*Node{n}, func(at *Node) []*Flow {
		if at != n && !r.open(at) || !r.reaches.Has(at.Index) || !seen.Add(at.Index) {
			return nil
		}
		for _, flow := range at.Flows {
			if flow.To == r.join {
				slots.Add(flow.Slot)
			}
		}
		return at.Flows
	}, forward)
	r.feeds.Store(n, slots)
	return slots
}

// open reports whether a path to the join may go through a node.
func (r *Reach) open(n *Node) bool {
	return n != r.split && n != r.join && !slices.Contains(r.barred, n)
}

func newReach(size int, split, join *Node, barred []*Node) *Reach {
	r := &Reach{size: size, split: split, join: join, barred: barred, later: NewBitset(size)}
	var sources, forks []*Node
	if !slices.Contains(barred, join) {
		for _, flow := range join.Incoming {
			sources = append(sources, flow.From)
		}
	}
	var upstream []*Node
	r.reaches, upstream = r.upstream(sources, r.open)
	r.direct = r.reaches
	if r.mayMeetLater() {
		r.downstream(join, func(n *Node) {
			if n != join && n.Counts() {
				r.later.Add(n.Index)
			}
		})
		r.downstream(split, func(n *Node) { r.Stays = r.Stays || r.later.Has(n.Index) })
		r.direct, _ = r.upstream(sources, func(n *Node) bool { return r.open(n) && !r.later.Has(n.Index) })
	}
	for _, n := range upstream {
		if r.forks(n) {
			forks = append(forks, n)
		}
	}
	r.grows, _ = r.upstream(forks, r.open)
	return r
}

// mayMeetLater reports whether later joins can matter. Mostly they cannot, and
// the analysis is spared a search of all that follows the join. A join that leads
// to this one is later only if this one leads back to itself.
func (r *Reach) mayMeetLater() bool {
	if r.join == r.split {
		return false
	} else if len(r.barred) > 0 || r.reaches.Has(r.join.Index) {
		return true
	}
	aside := false
	r.downstream(r.split, func(n *Node) { aside = aside || n != r.join && n.Counts() && !r.reaches.Has(n.Index) })
	return aside
}

// downstream visits the nodes that paths from start arrive at. They end at the split and the join.
func (r *Reach) downstream(start *Node, visit func(*Node)) {
	seen := NewBitset(r.size)
	var targets []*Node
	for _, flow := range start.Flows {
		targets = append(targets, flow.To)
	}
	flood(targets, func(n *Node) []*Flow {
		if !seen.Add(n.Index) {
			return nil
		}
		if visit(n); n == r.split || n == r.join {
			return nil
		}
		return n.Flows
	}, forward)
}

// upstream returns some nodes with all that lead to them through passable nodes.
func (r *Reach) upstream(nodes []*Node, passable func(*Node) bool) (set Bitset, members []*Node) {
	set = NewBitset(r.size)
	flood(slices.Clone(nodes), func(n *Node) []*Flow {
		if n == r.split || !set.Add(n.Index) {
			return nil
		}
		if members = append(members, n); !passable(n) {
			return nil
		}
		return n.Incoming
	}, backward)
	return set, members
}

// forks reports whether a node that can reach the join may send several tokens that can.
func (r *Reach) forks(n *Node) bool {
	switch n.Split.Sends {
	case abi.SendsOne:
		return false
	case abi.SendsEach:
		return n.liveTogether(func(f *Flow) bool {
			return f.To == r.join || r.open(f.To) && r.reaches.Has(f.To.Index)
		})
	}
	return true
}
