package kernel

import (
	"cmp"
	"slices"
)

// loss tells a join that a token it awaited has ended, was canceled or turned
// away. One without a node is for an arrival that was taken back.
type loss struct {
	tally     *tally
	round     uint64
	move      uint64
	branch    string
	node      string
	variables variables
	outcome   string
}

// A move takes tokens out of every count with delist, changes or replaces them,
// and puts them back with enlist. A join that awaited one before, and awaits
// none of them after, has a loss.

func (in *Instance) beginMove() int {
	in.moves++
	return len(in.losses)
}

func (in *Instance) endMove(mark int) {
	if len(in.losses) == mark {
		return
	}
	lost := slices.DeleteFunc(in.losses[mark:], func(l loss) bool { return l.tally.kept == in.moves })
	slices.SortStableFunc(lost, func(a, b loss) int { return cmp.Compare(a.round, b.round) })
	in.losses = in.losses[:mark+len(lost)]
}

func (in *Instance) delist(t *Token) {
	t.sibling.remove()
	for l := t.lineage; l.pass != nil; l = l.pass.outer {
		for _, tl := range l.pass.tallies {
			if in.count(tl, t, -1) && tl.id != 0 {
				in.stir(tl)
				in.losses = append(in.losses, loss{tl, tl.id, in.moves, l.branch.name, t.Path(), t.visible(), t.outcome})
			}
		}
	}
}

func (in *Instance) enlist(t *Token) {
	if t.pass != nil {
		t.pass.tokens.push(&t.sibling, t)
	}
	for p := t.pass; p != nil; p = p.outer.pass {
		for _, tl := range p.tallies {
			if in.count(tl, t, +1) && tl.id != 0 {
				in.stir(tl)
				tl.kept = in.moves
			}
		}
	}
}

// stir has a tally looked at when the instance next rests, to see if it is stuck.
func (in *Instance) stir(tl *tally) {
	if !tl.stirred {
		tl.stirred, in.stirred = true, append(in.stirred, tl)
	}
}
