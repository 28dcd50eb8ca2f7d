package sim

import (
	"fmt"
	"slices"
)

// lineage has an entry for each pass that a token is inside, outermost first. It is never changed in place.
type lineage []entry

type entry struct {
	pass   *pass
	branch string
	index  int // in the order sent
}

type pass struct {
	id     uint64
	split  *node
	sent   []*flow
	before branchState
}

func (l lineage) depthOf(p *pass) int {
	return slices.IndexFunc(l, func(e entry) bool { return e.pass == p })
}

// down returns the lineage of each token that is sent when one with this lineage leaves a node.
func (l lineage) down(p *pass) []lineage {
	if len(p.sent) == 1 && (!p.split.inclusive || len(p.split.flows) == 1) {
		return []lineage{l}
	}
	var lineages []lineage
	for i, f := range p.sent {
		name := f.to.id
		if repeats := len(filter(p.sent[:i], func(other *flow) bool { return other.to == f.to })); repeats > 0 {
			name += fmt.Sprintf("~%d", repeats)
		}
		lineages = append(lineages, append(slices.Clone(l), entry{p, name, i}))
	}
	return lineages
}

// past is the lineage once the token has passed a node's join.
func (l lineage) past(n *node) lineage {
	if i := slices.IndexFunc(l, func(e entry) bool { return e.pass.split == n }); i >= 0 {
		return l[:i]
	}
	return l
}

// countedWith returns the pass that a token is counted with at a join, or nil if it is counted alone.
func (l lineage) countedWith(join *node) *pass {
	for _, e := range l {
		if merges(join, e.pass.split) {
			return e.pass
		}
	}
	for _, e := range slices.Backward(l) {
		if e.pass.branchesTowards(join) >= 2 {
			return e.pass
		}
	}
	return nil
}

func (p *pass) branchesTowards(join *node) int {
	return len(filter(p.sent, func(f *flow) bool { return approach{split: p.split, join: join}.reaches(f.to, false) }))
}

// joined is the lineage of the token that a join sends on for the arrivals of a pass.
func joined(join *node, p *pass, arrivals []lineage) lineage {
	if p == nil || len(arrivals) == 1 && !merges(join, p.split) {
		return arrivals[0].past(join)
	}
	depth := arrivals[0].depthOf(p)
	l := slices.Clone(arrivals[0][:depth])
	if (approach{split: p.split, join: join}).bypassed() {
		first := slices.MinFunc(arrivals, func(a, b lineage) int { return a[depth].index - b[depth].index })
		l = append(l, entry{p, "@" + join.id, first[depth].index})
	}
	return l.past(join)
}

func (l lineage) String() string {
	text := ""
	for _, e := range l {
		text += describeEntry(e.pass.split.id, e.pass.id, e.branch)
	}
	return text
}

func describeEntry(split string, pass uint64, branch string) string {
	return fmt.Sprintf("/%s#%d:%s", split, pass, branch)
}

func filter[T any](items []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func without[T comparable](items []T, unwanted T) []T {
	return filter(items, func(item T) bool { return item != unwanted })
}
