package sim

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"runtime/debug"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/engine/kernel"
)

const (
	mostOrders = 50
	// mostMembers ends a trial whose loops launch child after child.
	mostMembers = 60
)

// treeTrial is the run of one seed on a family.
type treeTrial struct {
	*testing.T
	dice
	seed  uint64
	cover coverage
	now   time.Time

	// steady stays in memory, and its twin's instances are dropped and loaded again.
	steady, twin *forest
	ledgers      map[string]*ledger
	// byHand is the kind of the order that is being applied, and cutShort the instance that it may end with steps left to undo.
	byHand, cutShort string
	log              []func() string
}

func runTreeTrial(t *testing.T, seed uint64, f *family, cover coverage) {
	tr := &treeTrial{
		T: t, dice: newDice(seed, 3), seed: seed, cover: cover, now: epoch,
		steady: newForest(f), twin: newForest(f), ledgers: map[string]*ledger{},
	}
	defer func() {
		if broken := recover(); broken != nil {
			t.Fatalf("%v\n%s\n%s", broken, debug.Stack(), tr)
		}
	}()
	tr.do(tr.steady.members[0], &order{text: "start", apply: start.kernel}, tr.drawSteps())
	for i := 0; i < mostOrders && len(tr.unended()) > 0 && len(tr.steady.members) < mostMembers; i++ {
		switch tr.IntN(12) {
		case 0, 1:
			tr.tick()
		case 2:
			tr.crash()
		case 3:
			tr.evict()
		default:
			tr.command()
		}
	}
	tr.crash()
	// Nothing is left that force cannot end. Children come after their parents, and a forced end launches none.
	for _, m := range tr.unended() {
		tr.do(m, cancelOrder(true), 0)
		tr.do(m, cancelOrder(true), 0)
	}
	require.Empty(tr, tr.unended(), "%s", tr)
}

// String says how to repeat the trial, and what it has done so far.
func (tr *treeTrial) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "repeat with -run Trees -seed %d -seeds 1; the limits are %+v\n%s", tr.seed, tr.steady.limits, tr.steady.file)
	for _, line := range tr.log {
		text.WriteString("\n" + line())
	}
	return text.String()
}

func (tr *treeTrial) note(format string, args ...any) {
	tr.log = append(tr.log, func() string { return fmt.Sprintf(format, args...) })
}

func (tr *treeTrial) must(err error) { require.NoError(tr, err, "%s", tr) }

func (tr *treeTrial) unended() []*member {
	return filter(tr.steady.members, func(m *member) bool { return !m.in.State.Ended() })
}

// drawSteps lets a tree run, or cuts it short.
func (tr *treeTrial) drawSteps() int {
	if tr.oneIn(4) {
		return tr.IntN(6)
	}
	return mostSteps
}

func (tr *treeTrial) command() {
	for range 20 {
		m := pick(tr.dice, tr.unended()...)
		if tr.oneIn(20) {
			m = pick(tr.dice, tr.steady.members...)
		}
		if !m.root.tree.Resting() && tr.oneIn(3) {
			tr.do(m, carryOn, tr.drawSteps())
			return
		} else if o := tr.ledgers[m.header.ID].drawOrder(); o != nil {
			tr.do(m, o, tr.drawSteps())
			return
		}
	}
}

// tick moves the clock, now and then backwards, and wakes some of the instances that are due, in any order.
func (tr *treeTrial) tick() {
	tr.now = tr.now.Add(pick[time.Duration](tr.dice, -5, 1, 10, 10, 10, 20, 20, 60, 86400) * time.Second)
	tr.note("it is %s", tr.now)
	members := tr.unended()
	for _, i := range tr.Perm(len(members)) {
		if due := members[i].in.NextAlarm(); !due.IsZero() && !due.After(tr.now) && !tr.oneIn(8) {
			tr.do(members[i], carryOn, tr.drawSteps())
		}
	}
}

// do applies an order to both forests, and checks all that comes of it.
func (tr *treeTrial) do(m *member, o *order, steps int) {
	id := m.header.ID
	tr.note("%s: %s, then at most %d steps", id, o.text, steps)
	tr.byHand, _, _ = strings.Cut(o.text, " ")
	if tr.cutShort = ""; o.final && m.in.State == kernel.Compensating {
		tr.cutShort = id
	}
	changes, refusal, broken := tr.steady.do(id, tr.now, steps, o.apply)
	tr.must(broken)
	for _, c := range changes {
		tr.log = append(tr.log, func() string { return "    " + c.Instance.ID + ":" + describe(c.Record) })
	}
	for _, c := range changes {
		l := tr.ledgerOf(c.Instance)
		for _, v := range l.visits {
			v.hops = 0
		}
		tr.must(kernel.Decode(c.Record, l.read))
		for _, change := range c.Waits {
			l.index(change)
		}
	}
	l := tr.ledgers[id]
	_, refused := errors.AsType[*kernel.Refusal](refusal)
	l.require(refusal == nil && !o.refused || refused && (o.refused || o.may), "the command's error is %v", refusal)
	l.require(!refused || steps > 0 || len(changes) == 0, "a command that was refused has changed it")
	if m.root.tree.Resting() {
		due := m.in.NextAlarm()
		l.require(m.in.Resting() && (due.IsZero() || due.After(tr.now)), "its tree rests, and it has something to do")
	}
	tr.audit()

	again, _, broken := tr.twin.do(id, tr.now, steps, o.apply)
	tr.must(broken)
	l.require(len(again) == len(changes), "after a restart %d instances change, and not %d", len(again), len(changes))
	for i, c := range changes {
		if !bytes.Equal(c.Record, again[i].Record) || !reflect.DeepEqual(c.Waits, again[i].Waits) {
			l.require(false, "a restart changed what happens, to%s\nwith the waits %v", describe(again[i].Record), again[i].Waits)
		}
	}
}

func (tr *treeTrial) ledgerOf(in *kernel.Instance) *ledger {
	if tr.ledgers[in.ID] == nil {
		tr.ledgers[in.ID] = &ledger{
			treeTrial: tr, id: in.ID, workflow: in.Workflow, state: kernel.Running,
			visits: map[uint64]*visit{}, rounds: map[uint64][]uint64{}, waits: map[int64]openWait{}, firstAt: map[string]time.Time{},
		}
	}
	return tr.ledgers[in.ID]
}

// describe lists a record's events, for a person who looks for a fault.
func describe(record []byte) string {
	var text strings.Builder
	err := kernel.Decode(record, func(e *kernel.Event) {
		if e.Kind != kernel.EventDecided {
			text.WriteString(" [" + strings.Join(strings.Fields(fmt.Sprintf("%s t%d %s %s %s", e.Kind, e.Token, e.Node, e.Name, e.Outcome)), " ") + "]")
		}
	})
	if err != nil {
		return err.Error()
	}
	return text.String()
}

// drop takes one of the twin's instances out of memory. It is to be loaded from its records, a snapshot, or both.
func (tr *treeTrial) drop(m *member) {
	source := pick(tr.dice, "records", "a snapshot", "what it has")
	if source == "records" {
		m.snapshot, m.covered = nil, 0
	} else if source == "a snapshot" && m.in != nil {
		tr.must(m.save())
	}
	if m.in != nil && !m.in.Resting() {
		tr.cover.note("an instance is dropped in a run")
	}
	tr.cover.noteIf(m.snapshot != nil && m.covered < len(m.records), "an instance loads from a snapshot and records")
	tr.note("%s is dropped, and left with %s", m.header.ID, source)
	m.in = nil
}

// evict drops instances that have nothing to do, which are loaded when they are next needed.
func (tr *treeTrial) evict() {
	for _, m := range tr.twin.members {
		if m.in != nil && m.in.Idle() && tr.oneIn(2) {
			tr.drop(m)
		}
	}
}

func (tr *treeTrial) crash() {
	for _, m := range tr.twin.members {
		tr.drop(m)
	}
	tr.must(errors.Join(tr.steady.requeue(), tr.twin.requeue()))
	for i, m := range tr.steady.members {
		want, err := m.in.Snapshot()
		tr.must(err)
		got, err := tr.twin.members[i].in.Snapshot()
		tr.must(err)
		if !bytes.Equal(want, got) {
			require.Equal(tr, string(want), string(got), "a restart changed %s\n%s", m.header.ID, tr)
		}
	}
}
