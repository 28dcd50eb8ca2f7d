package kernel

import (
	"fmt"
	"slices"
)

// CancelToken ends one token, whatever it is doing. At a node that has a for_each it is the whole.
func (r *Run) CancelToken(target Target) error {
	var candidates []*Token
	if target.Token == 0 {
		candidates = slices.DeleteFunc(r.in.Tokens(), func(t *Token) bool { return t.item != nil && t.item.owner != nil })
	}
	t, err := r.in.find(target, candidates)
	switch {
	case err != nil:
		return err
	case t == nil && target.Token != 0:
		return refuse(Conflict, "the token %s is no longer live", r.in.TokenID(target.Token))
	case t == nil:
		return refuse(Conflict, "no token is at %s", target.Node)
	}
	r.cancelByHand(t)
	r.settle()
	return nil
}

func (r *Run) cancelByHand(t *Token) {
	if t.item != nil && t.item.owner != nil {
		r.loseItem(t, Event{Kind: EventCanceled, Message: "by hand"})
	} else {
		r.cancel(t, "by hand")
	}
}

// cancelOthers has a token that a message has started interrupt the others. It
// spares those that later messages, or an operator, have started behind it.
func (r *Run) cancelOthers(t *Token) {
	others := slices.DeleteFunc(r.in.Tokens(), func(other *Token) bool {
		return other.ID >= t.ID && other.via == nil && other.frame == t.frame && !other.phase.pastJoin()
	})
	r.cancelAll(others, fmt.Sprintf("a message for %s interrupted it", t.Node.ID))
}

// cancelAll cancels those of some tokens that are live when their turn comes.
func (r *Run) cancelAll(tokens []*Token, why string) {
	for _, t := range tokens {
		if r.in.tokens[t.ID] != nil {
			r.cancel(t, why)
		}
	}
}

// cancel ends a token, and all that it started.
func (r *Run) cancel(t *Token, why string) { r.drop(t, Event{Kind: EventCanceled, Message: why}) }

// drop ends a token by an event, and closes an incident that has nothing else to hold.
func (r *Run) drop(t *Token, e Event) {
	r.release(t, e.Message)
	if t.halted != nil && t.halted.held.size == 1 {
		r.close(t.halted, "")
	} else if tl := t.tally; tl != nil && tl.incident != nil && tl.arrivals.size == 1 {
		r.close(tl.incident, "")
	}
	r.emit(t, e)
}

// stop cancels what a token's task runs: its child, its undoing, or its items, which it may run again.
func (r *Run) stop(t *Token, why string) {
	if t.task == &noTask {
		return
	}
	r.cancelChild(t)
	for _, f := range slices.Clone(t.frames) {
		if f.kind != spawnFrame {
			r.takeDown(f, why)
		}
	}
	for t.loop != nil && t.loop.open.size > 0 {
		r.drop(t.loop.open.first.item, Event{Kind: EventCanceled, Message: why, Flags: Requeued})
	}
}

// release is stop for a task that is over, whose spawned tokens go with it.
func (r *Run) release(t *Token, why string) {
	r.stop(t, why)
	for len(t.frames) > 0 {
		r.takeDown(t.frames[0], why)
	}
}
