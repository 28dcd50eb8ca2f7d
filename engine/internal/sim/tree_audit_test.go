package sim

import (
	"maps"
	"slices"
	"time"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/engine/kernel"
)

// openWait is a job, a call or a subscription, as the outside knows it.
type openWait struct {
	kind abi.Wait
	held bool
}

func (l *ledger) index(c kernel.WaitChange) {
	w, open := l.waits[c.ID]
	l.require(open == (c.Change != kernel.Opened), "the wait %d is opened twice, or changed while it is not open", c.ID)
	switch c.Change {
	case kernel.Opened:
		l.waits[c.ID] = openWait{kind: c.For}
	case kernel.Closed:
		delete(l.waits, c.ID)
	case kernel.Held, kernel.Released:
		l.require(w.held == (c.Change == kernel.Released), "the wait %d is held or released twice", c.ID)
		l.waits[c.ID] = openWait{w.kind, !w.held}
	}
}

// audit checks what must hold of every instance between two commands.
func (tr *treeTrial) audit() {
	tokens := map[*member]int{}
	for _, m := range tr.steady.members {
		l := tr.ledgers[m.header.ID]
		tokens[m.root] += len(l.visits)
		l.auditTokens(m.in)
		l.auditWaits()
		l.auditParent(m.header.Origin)
		if m.in.Resting() && !l.state.Ended() {
			l.auditRest(m.in)
		}
	}
	for root, sum := range tokens {
		tr.ledgers[root.header.ID].require(root.tree.Tokens == sum, "its tree counts %d tokens, and has %d", root.tree.Tokens, sum)
	}
}

func (l *ledger) auditTokens(in *kernel.Instance) {
	l.require(in.State == l.state && in.LiveTokens() == len(l.visits), "its history says %s, with %d tokens", l.state, len(l.visits))
	for _, t := range in.Tokens() {
		v := l.visits[t.ID]
		l.require(v != nil && v.path == t.Path() && v.waits == t.Wait().For, "t%d differs from its history", t.ID)
		l.require(v.owner == nil || !v.owner.finished, "t%d outlives the task that started it", v.id)
		if v.child != "" {
			l.require(!l.ledgers[v.child].state.Ended(), "t%d waits for %s, which has ended", v.id, v.child)
		}
	}
}

func (l *ledger) auditWaits() {
	want := map[int64]openWait{}
	for _, v := range l.visits {
		if v.waits == abi.WaitJob || v.waits == abi.WaitHTTP || v.waits == abi.WaitMessage {
			want[int64(v.id)] = openWait{v.waits, v.waits != abi.WaitMessage && l.frozen(v)}
		}
	}
	if len(l.workflow.OnMessage) > 0 && !l.state.Ended() && l.state != kernel.Compensating {
		want[-1] = openWait{kind: abi.WaitMessage}
	}
	l.require(maps.Equal(want, l.waits), "the changes to its waits add up to %v, and not to %v", l.waits, want)
}

// auditParent refuses an orphan: a child that nothing waits for, and that is not on its way to an end.
func (l *ledger) auditParent(origin *kernel.Origin) {
	if origin == nil || origin.Async || l.state.Ended() {
		return
	}
	if caller := l.ledgers[origin.Parent].visits[origin.Token]; caller == nil || caller.child != l.id {
		l.require(l.state == kernel.Canceling || l.state == kernel.Compensating, "it is %s, and its parent does not wait for it", l.state)
		l.cover.note("a child is " + string(l.state) + " without its parent")
	}
}

// auditRest checks that an instance with no step to take has something to wait for, and will be woken in time.
func (l *ledger) auditRest(in *kernel.Instance) {
	next := in.NextAlarm()
	hopeful := l.state == kernel.Suspended || !next.IsZero() || len(slices.Collect(in.Incidents)) > 0
	wakes := func(v *visit, at time.Time) {
		l.require(at.IsZero() || !next.IsZero() && !next.After(at), "t%d is due at %s, and the next alarm is at %s", v.id, at, next)
	}
	for _, v := range filter(l.live(), func(v *visit) bool { return !l.frozen(v) }) {
		hopeful = hopeful || v.waits != "" && v.waits != "inner"
		wakes(v, v.until)
		for _, timer := range v.timers {
			wakes(v, timer.at)
		}
		if v.waits == "inner" && (v.ended == nil || v.node.ForEach.Join.Name != "timeout") {
			inside := slices.ContainsFunc(l.live(), func(other *visit) bool {
				return other.whole == v || other.owner == v || slices.Contains(other.copies, v.id) || len(other.undoes) > len(v.undoes)
			})
			l.require(inside, "t%d waits for what runs inside it, and nothing does", v.id)
		}
		if v.waits != "" && v.waits != kernel.WaitRetry {
			for i, timer := range v.node.Timers {
				l.require(timer.PerItem != (v.whole != nil) || v.timers[i+1] != nil, "t%d is parked without its timer %d", v.id, i+1)
			}
		}
	}
	l.require(hopeful, "it hangs in silence")
}
