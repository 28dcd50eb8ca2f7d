package sim

import (
	"slices"
	"strconv"
	"time"

	"github.com/braid-engine/braid/engine/kernel"
	"github.com/braid-engine/braid/internal/value"
)

// The rules of timers, for_each and compensation, as a ledger holds each event to them.

// armed is one timer of a token. Its time is zero unless it is set.
type armed struct {
	at    time.Time
	fired int
}

func (l *ledger) readTimer(e *kernel.Event, v *visit) {
	if e.Kind == kernel.EventAnchored {
		l.require(l.firstAt[e.Node].IsZero(), "%s has two first arrivals", e.Node)
		l.firstAt[e.Node] = l.now
	}
	if e.Kind == kernel.EventRang && e.Number == 0 {
		l.cover.noteIf(v == nil, "a join's deadline")
		l.cover.noteIf(v != nil, "a for_each's deadline")
		return
	} else if e.Kind != kernel.EventArmed && e.Kind != kernel.EventRang {
		return
	}
	l.require(!v.finished, "a timer of t%d is %s after its task has ended", v.id, e.Kind)
	written, timer, at := v.node.Timers[e.Number-1], v.timers[e.Number], e.At.Time()
	l.require(written.PerItem == (v.whole != nil), "t%d has a timer that is not its own", v.id)
	switch config := written.Deadline.Config; {
	case e.Kind == kernel.EventRang:
		l.require(timer != nil && !timer.at.IsZero(), "a timer of t%d fires, and is not armed", v.id)
		l.require(l.byHand == "fire" || !timer.at.After(l.now), "a timer of t%d fires before %s", v.id, timer.at)
		l.require(written.Firings == 0 || timer.fired < written.Firings, "a timer of t%d fires too often", v.id)
		l.cover.note("a timer: " + written.Action.Name)
		l.cover.noteIf(timer.fired > 0, "a timer repeats")
		l.cover.noteIf(v.whole != nil, "an item's timer")
		l.cover.noteIf(v.child != "", "a timer fires while a child runs")
		l.cover.noteIf(l.now.Sub(timer.at) > time.Hour, "a timer fires after downtime")
		timer.at, timer.fired = time.Time{}, timer.fired+1
	case e.Flags.Has(kernel.Reset):
		delete(v.timers, e.Number)
	case timer != nil:
		l.require(timer.at.IsZero() && at.After(l.now), "a timer of t%d is armed again for %s", v.id, at)
		timer.at = at
	default:
		seconds, _ := strconv.Atoi(string(config.At("duration")))
		anchors := map[value.JSON]time.Time{value.Unset: l.now, `"node"`: l.firstAt[v.path], `"instance"`: l.steady.byID[l.id].header.StartedAt}
		l.require(at.Equal(anchors[config.At("anchor")].Add(time.Duration(seconds)*time.Second)), "a timer of t%d is armed for %s", v.id, at)
		v.timers[e.Number] = &armed{at: at}
	}
}

func (l *ledger) openItems(whole *visit) int {
	return len(filter(l.live(), func(v *visit) bool { return v.whole == whole }))
}

func (l *ledger) openItem(e *kernel.Event, whole *visit) {
	if whole.ended == nil {
		whole.ended = map[int]bool{}
	}
	_, opened := whole.ended[e.Number]
	most := whole.node.ForEach.MaxParallel
	l.require(!whole.finished, "t%d opens an item after it has moved on", whole.id)
	l.require(!opened, "t%d opens the item %d twice", whole.id, e.Number)
	l.require(most == 0 || l.openItems(whole) < most, "t%d opens more than %d items at once", whole.id, most)
	l.cover.noteIf(most > 0 && e.Number >= most, "max_parallel holds an item back")
	item := l.add(e.Made, whole.path, whole.descent)
	item.whole, item.index, whole.ended[e.Number] = whole, e.Number, false
}

func (l *ledger) closeItem(e *kernel.Event, item *visit) {
	l.cover.noteIf(e.Kind == kernel.EventAbsorbed, "an ignored item is absorbed")
	l.cover.noteIf(e.Flags.Has(kernel.HasFailed), "an item is skipped")
	if item.whole.ended[item.index] = true; e.Flags.Has(kernel.Requeued) {
		delete(item.whole.ended, item.index)
	}
}

// closeLoop holds a for_each that moves on to its join. Only an operator, a timer or a failure cuts a matching one short.
func (l *ledger) closeLoop(e *kernel.Event, whole *visit) {
	each := whole.node.ForEach
	l.cover.note("a for_each moves on: " + each.Join.Name)
	l.require(l.openItems(whole) == 0 || each.Join.Config.At("remaining") == `"ignore"`, "t%d moves on with items open", whole.id)
	if each.Join.Name == "matching" && e.Outcome == "" && l.byHand != "resolve" {
		for _, item := range each.In.Config.At("values", "in").Members {
			index, _ := strconv.Atoi(string(item)) // the lists count from 0
			l.require(whole.ended[index], "t%d moves on without the item %d", whole.id, index)
		}
	}
}

func (l *ledger) readUndo(e *kernel.Event, v *visit) {
	switch {
	case e.Kind == kernel.EventRecorded:
		l.require(v.finished && !slices.Contains(l.undos, v), "t%d is recorded twice, or too soon", v.id)
		l.undos, l.toRecord = append(l.undos, v), nil
	case e.Kind == kernel.EventSpawned && e.Name == "undo":
		due := filter(l.undos, func(step *visit) bool {
			inScope := v == nil || len(v.copies) == 0 || slices.Contains(step.copies, v.copies[len(v.copies)-1])
			return inScope && !slices.ContainsFunc(l.live(), func(other *visit) bool { return other.id != e.Made && slices.Contains(other.undoes, step.id) })
		})
		l.require(len(due) > 0 && due[len(due)-1].id == uint64(e.Number), "the step of t%d is undone out of turn", e.Number)
		l.cover.noteIf(len(due) > 1, "the newest of several steps is undone")
		l.cover.noteIf(v != nil, "a task undoes a step")
	case e.Kind == kernel.EventUndone:
		i := slices.IndexFunc(l.undos, func(step *visit) bool { return step.id == uint64(e.Number) })
		l.require(i >= 0, "the step of t%d is undone twice", e.Number)
		l.undos = slices.Delete(l.undos, i, i+1)
	case e.Kind == kernel.EventConcluded && l.state != kernel.Completed:
		l.require(len(l.undos) == 0 || l.cutShort == l.id, "it is %s with %d steps left to undo", l.state, len(l.undos))
	}
}
