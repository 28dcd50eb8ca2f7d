package sim

import (
	"bytes"
	"fmt"
	"reflect"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/engine/kernel"
)

const (
	mostCommands = 40
	mostSteps    = 300 // after one command: a flood of tokens can run on for long within its limits
)

// trial is the run of one seed.
type trial struct {
	*testing.T
	dice
	seed uint64

	model   *model
	history *history
	// steady stays in memory, and its twin is restarted.
	steady, twin *subject
	log          []string
}

func runTrial(t *testing.T, seed uint64, p *program, cover coverage) {
	tr := &trial{
		T: t, dice: newDice(seed, 1), seed: seed,
		model: newModel(p.graph, cover), history: newHistory(p.graph), steady: newSubject(p), twin: newSubject(p),
	}
	defer func() {
		if broken := recover(); broken != nil {
			t.Fatalf("%v\n%s\n%s", broken, debug.Stack(), tr)
		}
	}()
	tr.do(start)
	for i := 0; i < mostCommands && tr.model.state == "running"; i++ {
		if tr.oneIn(4) {
			tr.restart()
		}
		if tr.oneIn(6) {
			tr.must(tr.twin.save())
		}
		tr.do(drawCommand(tr.dice, tr.model))
	}
}

// String says how to repeat the trial, and what it has done so far.
func (tr *trial) String() string {
	return fmt.Sprintf("repeat with -seed %d -seeds 1; the limits are %d steps and %d tokens\n%s\n%s",
		tr.seed, tr.model.maxSteps, tr.model.maxTokens, tr.model.graph, strings.Join(tr.log, "\n"))
}

// do applies a command everywhere, lets the instance run or cuts it short, and compares.
func (tr *trial) do(c *command) {
	steps := mostSteps
	if tr.oneIn(4) {
		steps = tr.IntN(6)
	}
	tr.log = append(tr.log, fmt.Sprintf("%s, then at most %d steps", c.text, steps))
	c.model()
	for i := 0; i < steps && len(tr.model.queue) > 0; i++ {
		tr.model.step()
	}
	record, err := tr.steady.do(c, steps)
	tr.must(err)
	tr.must(kernel.Decode(record, tr.history.read))

	got := viewOf(tr.steady.Instance, tr.history.visits)
	tr.same(tr.model.view(), got, "the kernel differs from the model")
	tr.same(tr.history.described(), got.Lineages, "lineage differs from that rebuilt from history")
	tr.same(false, tr.history.mixed, "a join mixed passes")
	tr.same(false, hangs(tr.steady.Instance), "the instance hangs in silence")

	again, err := tr.twin.do(c, steps)
	tr.must(err)
	if !bytes.Equal(record, again) {
		require.Equal(tr, tr.events(record), tr.events(again), "a restart changed what happens\n%s", tr)
	}
}

func (tr *trial) restart() {
	source := pick(tr.dice, "records", "a snapshot", "a snapshot and records")
	if source == "a snapshot" || tr.twin.snapshot == nil {
		source = "a snapshot"
		tr.must(tr.twin.save())
	}
	moment := " in a run"
	if tr.twin.Resting() {
		moment = " at rest"
	}
	tr.log = append(tr.log, "restart from "+source+moment)
	tr.model.cover.note("restart from " + source + moment)
	tr.must(tr.twin.restart(source != "records"))

	want, err := tr.steady.Snapshot()
	tr.must(err)
	got, err := tr.twin.Snapshot()
	tr.must(err)
	tr.same(string(want), string(got), "a restart changed the state")
}

func (tr *trial) events(record []byte) (events []kernel.Event) {
	tr.must(kernel.Decode(record, func(e *kernel.Event) { events = append(events, *e) }))
	return events
}

func (tr *trial) must(err error) { require.NoError(tr, err, "%s", tr) }

func (tr *trial) same(want, got any, otherwise string) {
	if !reflect.DeepEqual(want, got) {
		require.Equal(tr, want, got, "%s\n%s", otherwise, tr)
	}
}
