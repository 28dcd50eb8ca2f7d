package kernel

import (
	"cmp"
	"slices"

	"github.com/braid-engine/braid/engine/workflow"
	"github.com/braid-engine/braid/internal/value"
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

	round
	kept    uint64 // the last move after which a moved token was still awaited
	stirred bool   // it is in Instance.stirred
	place   entry[*tally]
}

// round is a tally's state from its first arrival until it fires.
type round struct {
	id        uint64 // that of the first token to arrive; 0 between rounds
	arrivals  list[*Token]
	delivered workflow.Bitset // incoming flows, by slot
	missing   int             // how many have not
	sizes     []int           // of what each collect has gathered
	pin       string          // the module that holds the verdict's state
	verdict
	// stale says that the state does not follow from the arrivals: one was
	// taken back, or the plugin missed an event.
	stale    bool
	incident *Incident
}

// verdict is the last answer of a join that has not fired.
type verdict struct {
	state  value.JSON
	stuck  bool
	ignore bool // what to do with the remaining tokens, should an operator fire it
	why    string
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

// loss tells a join that a token it awaited has ended, was canceled or turned away.
type loss struct {
	tally     *tally
	round     uint64
	branch    string
	node      *workflow.Node
	variables variables
	outcome   string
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
		tl.reach = in.Workflow.Reach(p.split, join, nil)
		for t := range p.members {
			in.count(tl, t, +1)
		}
		p.tallies = append(p.tallies, tl)
	}
	return tl
}

// count adds a token to a tally's counts, takes it out, or with 0 leaves them
// alone. It reports whether the tally awaits the token.
func (in *Instance) count(tl *tally, t *Token, times int) bool {
	if t.tally == tl {
		return false
	}
	reach := tl.reach
	if len(t.bars) > 0 {
		reach = in.Workflow.Reach(tl.pass.split, tl.node, t.barredJoins())
	}
	prospect := reach.From(t.Node, t.phase.pastJoin())
	if !prospect.Reaches {
		return false
	}
	one := headcount{all: 1}
	if prospect.MayGrow {
		one.growing = 1
	}
	if t.phase == Joining {
		one.joining = 1
	}
	if !prospect.Detours {
		tl.direct.add(one, times)
		return true
	}
	at := position{reach, t.Node}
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
	slices.SortFunc(tokens, func(a, b *Token) int { return cmp.Compare(a.ID, b.ID) })
	return tokens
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
				in.losses = append(in.losses, loss{tl, tl.id, l.branch.name, t.Node, t.variables, t.outcome})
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

// openRound readies a tally for its first arrival.
func (in *Instance) openRound(tl *tally, id uint64, pin string) {
	slots := len(tl.node.Incoming)
	tl.round = round{id: id, pin: pin, delivered: workflow.NewBitset(slots), missing: slots}
	in.joins.push(&tl.place, tl)
	put(&in.rounds, id, tl)
}

// admit makes a token one of a tally's arrivals.
func (in *Instance) admit(tl *tally, t *Token) {
	in.delist(t)
	t.phase, t.tally, tl.kept = Joining, tl, in.moves
	tl.arrivals.push(&t.place, t)
	tl.deliver(t)
	in.enlist(t)
	in.stir(tl)
}

func (tl *tally) deliver(t *Token) {
	if t.via != nil && tl.delivered.Add(t.via.Slot) {
		tl.missing--
	}
	tl.addSizes(t)
}

// recount works out again which flows have delivered, after an arrival was taken back.
func (tl *tally) recount() {
	clear(tl.delivered)
	clear(tl.sizes)
	tl.missing = len(tl.node.Incoming)
	for t := range tl.arrivals.all {
		tl.deliver(t)
	}
}

// closeRound forgets the arrivals, which are gone. The counts stay as long as
// another token may come.
func (in *Instance) closeRound(tl *tally) {
	delete(in.rounds, tl.id)
	tl.place.remove()
	tl.round = round{}
	if tl.pass != nil && tl.direct.all == 0 && len(tl.detours) == 0 {
		tl.pass.tallies = slices.DeleteFunc(tl.pass.tallies, func(other *tally) bool { return other == tl })
	}
}
