package kernel

import (
	"slices"

	"github.com/braid-engine/braid/engine/workflow"
)

// tally counts one pass at one join. Its counts follow every move of the pass's
// tokens, so that no decision has to look at them all.
type tally struct {
	node *workflow.Node
	pass *pass // nil for a token that is counted alone

	reach  *workflow.Reach
	direct headcount // tokens that can reach the join without passing a later one
	// detours are the other tokens that can reach it, by where they are. Whether
	// they are awaited depends on the flows that have delivered.
	detours map[position]headcount
	// blockers counts those of both kinds that wait at other joins. Few tallies
	// need it, so it is nil until a search for a knot comes by.
	blockers map[blocker]int
	// knot is the joins that it is deadlocked with, itself among them, as of the last rest.
	knot []*tally

	round
	kept    uint64 // the last move after which a moved token was still awaited
	stirred bool   // it is in Instance.stirred
	place   entry[*tally]
}

type headcount struct {
	all     int
	growing int // may yet split towards the join
	joining int // wait at another join
}

func (h *headcount) add(other headcount, times int) {
	h.all += other.all * times
	h.growing += other.growing * times
	h.joining += other.joining * times
}

type position struct {
	reach *workflow.Reach
	node  *workflow.Node
}

type blocker struct {
	at     *tally
	detour position // zero if the way is direct
}

// tallyFor returns the tally of a pass at a join, counting the pass if it has none yet.
func (in *Instance) tallyFor(p *pass, join *workflow.Node) *tally {
	if p != nil {
		if i := slices.IndexFunc(p.tallies, func(tl *tally) bool { return tl.node == join }); i >= 0 {
			return p.tallies[i]
		}
	}
	tl := &tally{node: join, pass: p}
	if p != nil {
		tl.reach = join.Workflow.Reach(p.split, join, nil)
		in.countAll(tl)
		p.tallies = append(p.tallies, tl)
	}
	return tl
}

// countAll counts a tally's pass from nothing.
func (in *Instance) countAll(tl *tally) {
	tl.direct, tl.detours = headcount{}, nil
	for t := range tl.pass.members {
		in.count(tl, t, +1)
	}
}

// count adds a token to a tally's counts, takes it out, or with 0 leaves them
// alone. It reports whether the tally awaits the token.
func (in *Instance) count(tl *tally, t *Token, times int) bool {
	if t.tally == tl {
		return false
	}
	reach := tl.reach
	if len(t.bars) > 0 {
		reach = tl.node.Workflow.Reach(tl.pass.split, tl.node, t.barredJoins())
	}
	prospect := reach.From(t.Node, t.phase.pastJoin())
	if !prospect.Reaches {
		return false
	}
	one := headcount{all: 1}
	if prospect.MayGrow {
		one.growing = 1
	}
	var at position
	if prospect.Detours {
		at = position{reach, t.Node}
	}
	if t.tally != nil {
		one.joining = 1
		if tl.blockers != nil {
			adjust(&tl.blockers, blocker{t.tally, at}, times)
		}
	}
	if !prospect.Detours {
		tl.direct.add(one, times)
		return true
	}
	there := tl.detours[at]
	if there.add(one, times); there.all == 0 {
		delete(tl.detours, at)
	} else {
		put(&tl.detours, at, there)
	}
	return !tl.redoes(at, nil)
}

// redoes reports whether a token on a detour can reach a flow that has
// delivered, or the one that is delivering now. The join does not await such a
// token, which keeps redo flows from deadlocking.
func (tl *tally) redoes(at position, delivering *workflow.Flow) bool {
	feeds := at.reach.Feeds(at.node)
	return delivering != nil && feeds.Has(delivering.Slot) || tl.id != 0 && feeds.Meets(tl.delivered)
}

// awaited counts the tokens that the join awaits.
func (tl *tally) awaited(delivering *workflow.Flow) headcount {
	total := tl.direct
	for at, there := range tl.detours {
		if !tl.redoes(at, delivering) {
			total.add(there, 1)
		}
	}
	return total
}

// awaitedTokens lists them, oldest first. It looks at the whole pass, unless there are none.
func (in *Instance) awaitedTokens(tl *tally) []*Token {
	var tokens []*Token
	if tl.awaited(nil).all > 0 {
		for t := range tl.pass.members {
			if in.count(tl, t, 0) {
				tokens = append(tokens, t)
			}
		}
	}
	slices.SortFunc(tokens, byAge)
	return tokens
}
