package kernel

import (
	"slices"
	"strconv"

	"github.com/braid-engine/braid/engine/workflow"
)

// lineage is the innermost pass that something is in, and its branch there. The
// pass has a lineage of its own, and so on outwards.
type lineage struct {
	pass   *pass
	branch branch
}

type branch struct {
	name  string
	index int // in the order sent
}

// pass is one time that a split sent tokens on. It lives as long as one is inside it.
type pass struct {
	id    uint64 // that of the token that left the split
	split *workflow.Node
	flows []int // of each branch, ascending
	outer lineage
	depth int

	// The branch as it was before the split.
	frame     *frame
	variables variables
	outcome   string

	tokens  list[*Token]
	inner   list[*pass]
	sibling entry[*pass] // in outer.pass.inner
	tallies []*tally
	repeats bool                   // a flow was taken more than once
	towards map[*workflow.Node]int // remembers branchesTowards
}

// bar keeps a token that an early join ignored from firing it, while it is in that pass.
type bar struct {
	pass *pass
	join *workflow.Node
}

func openPass(id uint64, split *workflow.Node, flows []int, before *heritage) *pass {
	p := &pass{
		id: id, split: split, flows: flows, outer: before.lineage,
		frame: before.frame, variables: before.variables, outcome: before.outcome,
	}
	for i := 1; i < len(flows); i++ {
		p.repeats = p.repeats || flows[i] == flows[i-1]
	}
	if outer := p.outer.pass; outer != nil {
		p.depth = outer.depth + 1
		outer.inner.push(&p.sibling, p)
	}
	return p
}

// tidy lets go of a pass that nothing is inside any more, and so on outwards.
func (p *pass) tidy() {
	for ; p != nil && p.tokens.size == 0 && p.inner.size == 0; p = p.outer.pass {
		p.sibling.remove()
	}
}

// branches yields each branch that was sent, with its flow. A branch is named
// after the node that its flow goes to, then ~1, ~2 for repeats.
func (p *pass) branches(yield func(branch, *workflow.Flow) bool) {
	sent := map[*workflow.Node]int{}
	for i, index := range p.flows {
		flow := p.split.Flows[index]
		name := flow.Target
		if repeat := sent[flow.To]; repeat > 0 {
			name += "~" + strconv.Itoa(repeat)
		}
		sent[flow.To]++
		if !yield(branch{name, i}, flow) {
			return
		}
	}
}

// members yields the tokens of the pass, and of the passes inside it.
func (p *pass) members(yield func(*Token) bool) {
	for stack := []*pass{p}; len(stack) > 0; {
		p, stack = stack[len(stack)-1], stack[:len(stack)-1]
		for t := range p.tokens.all {
			if !yield(t) {
				return
			}
		}
		stack = slices.AppendSeq(stack, p.inner.all)
	}
}

// branchesTowards counts the branches sent that could reach a join.
func (p *pass) branchesTowards(join *workflow.Node) int {
	count, known := p.towards[join]
	if !known {
		reach := join.Workflow.Reach(p.split, join, nil)
		for _, index := range p.flows {
			if reach.From(p.split.Flows[index].To, false).Reaches {
				count++
			}
		}
		put(&p.towards, join, count)
	}
	return count
}

// countingPass picks the pass that a token is counted with at a join: the
// outermost whose split the join merges, or else the innermost in which two or
// more branches could reach it. It is nil if the token is counted alone.
func (l lineage) countingPass(join *workflow.Node) *pass {
	w := join.Workflow
	if merged := l.pass.outermostMerged(w, join); merged != nil {
		return merged
	}
	return l.find(func(p *pass) bool {
		return (p.repeats || w.Shares(join, p.split)) && p.branchesTowards(join) >= 2
	}).pass
}

// outermostMerged asks about inner splits only if it must, since those are the dear questions.
func (p *pass) outermostMerged(w *workflow.Workflow, join *workflow.Node) *pass {
	if p == nil {
		return nil
	} else if outer := p.outer.pass.outermostMerged(w, join); outer != nil {
		return outer
	} else if w.Merges(join, p.split) {
		return p
	}
	return nil
}

// find returns the entry whose pass meets the test, or an empty one.
func (l lineage) find(test func(*pass) bool) lineage {
	for l.pass != nil && !test(l.pass) {
		l = l.pass.outer
	}
	return l
}

// branchIn returns the branch that leads here from a pass of this lineage.
func (l lineage) branchIn(outer *pass) branch {
	return l.find(func(p *pass) bool { return p == outer }).branch
}

// order places a lineage among those in a pass: by branch, then by inner branch.
func (l lineage) order(outer *pass) []int {
	var indexes []int
	for ; l.pass != nil && l.pass != outer.outer.pass; l = l.pass.outer {
		indexes = append(indexes, l.branch.index)
	}
	slices.Reverse(indexes)
	return indexes
}

// withdraw cuts the lineage back to one of its beginnings, and lifts the bars of the passes that it leaves.
func (h *heritage) withdraw(to lineage) {
	h.lineage = to
	if len(h.bars) > 0 {
		h.bars = slices.DeleteFunc(slices.Clone(h.bars), func(b bar) bool {
			return to.pass == nil || b.pass.depth > to.pass.depth
		})
	}
}

// barredJoins returns the joins that the token can reach nothing by way of, sorted.
func (h *heritage) barredJoins() []*workflow.Node {
	joins := make([]*workflow.Node, len(h.bars))
	for i, b := range h.bars {
		joins[i] = b.join
	}
	slices.SortFunc(joins, func(a, b *workflow.Node) int { return a.Index - b.Index })
	return joins
}

// LineageEntry is one pass that a token is inside.
type LineageEntry struct {
	Split  string
	Pass   uint64
	Branch string
}

// Lineage returns the token's entries, outermost first.
func (t *Token) Lineage() []LineageEntry {
	var entries []LineageEntry
	for l := t.lineage; l.pass != nil; l = l.pass.outer {
		entries = append(entries, LineageEntry{l.pass.split.ID, l.pass.id, l.branch.name})
	}
	slices.Reverse(entries)
	return entries
}
