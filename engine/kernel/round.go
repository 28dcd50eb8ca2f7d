package kernel

import (
	"cmp"
	"slices"

	"github.com/braid-engine/braid/engine/workflow"
	"github.com/braid-engine/braid/internal/value"
)

// round is a tally's state from its first arrival until it fires.
type round struct {
	id        uint64 // that of the first token to arrive; 0 between rounds
	frame     *frame
	since     instant // the first arrival
	arrivals  list[*Token]
	delivered workflow.Bitset // incoming flows, by slot
	missing   int             // how many have not
	repeats   map[int]int     // deliveries beyond the first, by slot
	sizes     []int           // of what each collect has gathered
	pin       string          // the module that holds the verdict's state
	verdict
	alarm alarm // at the verdict's until
	// stale says that the state does not follow from the arrivals: one was
	// taken back, or the plugin missed an event.
	stale    bool
	retold   uint64 // the last move before it decided again, which took in the losses so far
	incident *Incident
}

// verdict is the last answer of a join that has not fired.
type verdict struct {
	memory
	stuck  bool
	ignore bool // what to do with the remaining tokens, should an operator fire it
	why    string
}

// memory is what a join's answers leave for the next call.
type memory struct {
	state value.JSON
	until instant
}

func (m memory) after(answer *Answer) memory {
	return memory{cmp.Or(answer.State, m.state), cmp.Or(answer.Until, m.until)}
}

func (tl *tally) path() string { return tl.frame.prefix + tl.node.ID }

// weigh notes a join's verdict.
func (in *Instance) weigh(tl *tally, v verdict) {
	tl.verdict = v
	in.setAlarm(&tl.alarm, tl.frame, v.until)
	in.stir(tl)
}

// openRound readies a tally for its first arrival.
func (in *Instance) openRound(tl *tally, id uint64, f *frame, pin string) {
	slots := len(tl.node.Incoming)
	tl.round = round{id: id, frame: f, since: in.now, pin: pin, alarm: alarm{tally: tl, owner: id}, delivered: workflow.NewBitset(slots), missing: slots}
	in.joins.push(&tl.place, tl)
	put(&in.rounds, id, tl)
}

// suits reports whether a token is at the tally's join and in its pass, or else would be alone there.
func (tl *tally) suits(t *Token) bool {
	if tl.pass == nil {
		return t.Node == tl.node && tl.arrivals.size == 0
	}
	return t.Node == tl.node && t.find(func(p *pass) bool { return p == tl.pass }).pass != nil
}

// admit makes a token one of a tally's arrivals.
func (in *Instance) admit(tl *tally, t *Token) {
	in.delist(t)
	in.closeTask(t)
	t.phase, t.tally, tl.kept = Joining, tl, in.moves
	tl.arrivals.push(&t.place, t)
	tl.deliver(t)
	in.enlist(t)
	in.stir(tl)
}

func (tl *tally) deliver(t *Token) {
	tl.sizes = addSizes(tl.sizes, tl.node.Collect, t.seen, +1)
	switch {
	case t.via == nil:
	case tl.delivered.Add(t.via.Slot):
		tl.missing--
	default:
		adjust(&tl.repeats, t.via.Slot, +1)
	}
}

// takeBack undoes the delivery of an arrival that is gone, and has the join decide again.
func (in *Instance) takeBack(tl *tally, t *Token) {
	tl.sizes = addSizes(tl.sizes, tl.node.Collect, t.seen, -1)
	switch {
	case t.via == nil:
	case tl.repeats[t.via.Slot] > 0:
		adjust(&tl.repeats, t.via.Slot, -1)
	default:
		tl.delivered.Remove(t.via.Slot)
		tl.missing++
	}
	tl.stale = true
	in.losses = append(in.losses, loss{tally: tl, round: tl.id, move: in.moves})
	in.stir(tl)
}

// closeRound forgets the arrivals, which are gone. The counts stay as long as
// another token may come.
func (in *Instance) closeRound(tl *tally) {
	delete(in.rounds, tl.id)
	in.setAlarm(&tl.alarm, tl.frame, never)
	tl.place.remove()
	tl.round = round{}
	if tl.pass != nil && tl.direct.all == 0 && len(tl.detours) == 0 {
		tl.pass.tallies = slices.DeleteFunc(tl.pass.tallies, func(other *tally) bool { return other == tl })
	}
}
