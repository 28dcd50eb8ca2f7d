package kernel

import (
	"fmt"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/engine/workflow"
	"github.com/braid-engine/braid/internal/value"
)

// loop is a for_each that is under way. The token that entered the node owns it
// and keeps its lineage, and each item that is open has a token of its own.
type loop struct {
	items []value.JSON
	next  int   // the first item that has never been opened
	again []int // items that were cut short, and are to be opened again
	open  list[*Token]

	seen          []variables // what each item gave the collects
	sizes         []int
	arrived, lost int
	steps         int // the most of an item that has ended

	pin   string
	since instant // the first arrival
	verdict
	briefed bool // the join has had its opened events
	alarm   alarm
}

// item is what makes a token one of a for_each.
type item struct {
	// owner is nil once the for_each has gone on without it.
	owner   *Token
	index   int
	sibling entry[*Token]
}

func (in *Instance) looped(e *Event, t *Token) {
	if e.Kind == EventLooped {
		in.openLoop(t, &loop{pin: e.Plugin}, e.Value)
		return
	}
	l := t.loop
	if e.Number == l.next {
		l.next++
	} else {
		l.again = l.again[1:]
	}
	h := heritage{frame: t.frame, variables: t.itemVariables(e.Number), steps: t.steps}
	in.makeToken(e.Made, t.Node, nil, Entering, h).openItem(t, e.Number)
}

func (in *Instance) openLoop(t *Token, l *loop, items value.JSON) {
	for _, v := range items.Members {
		l.items = append(l.items, v)
	}
	l.alarm, l.seen = alarm{token: t, owner: t.ID, slot: loopSlot}, make([]variables, len(l.items))
	t.edit().loop = l
	in.setAlarm(&l.alarm, t.frame, l.until)
}

func (t *Token) itemVariables(index int) variables {
	return t.variables.with(t.Node.ForEach.As, t.loop.items[index]).with(workflow.IndexVariable, value.Int(index))
}

func (t *Token) openItem(owner *Token, index int) {
	if t.item = (&item{owner: owner, index: index}); owner != nil {
		owner.loop.open.push(&t.item.sibling, t)
	}
}

// closeItem counts an item that an event ends.
func (t *Token) closeItem(e *Event, now instant) {
	if t.item.sibling.remove(); t.item.owner == nil {
		return
	}
	l := t.item.owner.loop
	switch l.steps = max(l.steps, t.steps); {
	case e.Flags.Has(Requeued):
		l.again = append(l.again, t.item.index)
	case e.Kind == EventItemDone && !e.Flags.Has(HasFailed):
		l.arrived++
	default:
		l.lost++
	}
	l.seen[t.item.index] = e.Seen
	l.sizes = addSizes(l.sizes, t.Node.ForEach.Collect, e.Seen, +1)
	if l.arrived == 1 && l.since == never {
		l.since = now
	}
}

// closeLoop lets go of the items that the for_each has gone on without.
func (in *Instance) closeLoop(t *Token) {
	for open := range t.loop.open.all {
		open.item.owner = nil
		open.item.sibling.remove()
	}
	if t.loop.arrived+t.loop.lost > 0 {
		t.steps = t.loop.steps
	}
	in.setAlarm(&t.loop.alarm, t.frame, never)
}

// runLoop begins a for_each, or takes one up again after an incident, with the items that have not ended.
func (r *Run) runLoop(t *Token) error {
	each := t.Node.ForEach
	var begin *Event
	if t.loop == nil {
		list, err := r.listOf(t)
		if err != nil {
			return err
		}
		join, err := r.bind(t.Node, each.Join, "")
		if err != nil {
			return err
		}
		begin = &Event{Kind: EventLooped, Value: list, Plugin: join.Pin}
	}
	var deadlines []arming
	if begin == nil || begin.Value != "[]" {
		var err error
		if deadlines, err = r.deadlines(t); err != nil {
			return err
		}
	}
	if begin != nil {
		r.emit(t, *begin)
	}
	if len(t.loop.items) == 0 {
		r.fireLoop(t, t.result, false)
		return nil
	}
	r.park(t, deadlines, Event{Name: string(waitInner)})
	if l := t.loop; l.arrived+l.lost > 0 {
		r.tellLoop(t, abi.EventLost)
	} else {
		r.fill(t)
	}
	return nil
}

func (r *Run) listOf(t *Token) (value.JSON, error) {
	plugin, err := r.bind(t.Node, t.Node.ForEach.In, "")
	if err != nil {
		return value.Unset, err
	}
	q := t.question()
	answer, err := r.ask(plugin, &q)
	if err != nil {
		return value.Unset, err
	}
	list := answer.Writes[0].Value
	if !list.Is("array") {
		return value.Unset, &Failure{Code: CodeBadInput, Message: fmt.Sprintf("for_each needs a list, and in gives the %s %s", list.Type(), list.Brief())}
	}
	return list, nil
}

// fill opens items, up to max_parallel. Near the limit on tokens it holds them back too.
func (r *Run) fill(t *Token) {
	l, most := t.loop, t.Node.ForEach.MaxParallel
	for (len(l.again) > 0 || l.next < len(l.items)) && (most == 0 || l.open.size < most) {
		// Half of the room is left for what the items start.
		if l.open.size > 0 && r.tree.Tokens >= r.limits.Tokens/2 {
			return
		}
		index := l.next
		if len(l.again) > 0 {
			index = l.again[0]
		}
		r.emit(t, Event{Kind: EventItem, Made: r.in.lastToken + 1, Number: index})
		r.enter(r.in.tokens[r.in.lastToken], result{})
	}
}
