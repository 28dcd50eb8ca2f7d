package sim

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/engine/internal/catalog"
	"github.com/braid-engine/braid/engine/kernel"
)

// These are cases that few seeds reach, or whose right outcome no invariant states.

const caseSteps = 20

// scripted is the top instance of a file, which has started and has yet to take a step.
type scripted struct {
	*kernel.Instance
	t     *testing.T
	trees *forest
	now   time.Time
}

func script(t *testing.T, c *catalog.Catalog, file string) *scripted {
	limits := kernel.Limits{Steps: caseSteps, Tokens: 100, VariableBytes: 1 << 20, Depth: 100}
	trees := newForest(newFamily(file, check(t, c, file), c.Plugins(tenant, nil), limits))
	s := &scripted{trees.members[0].in, t, trees, epoch}
	s.do(0, start.kernel)
	return s
}

func (s *scripted) do(steps int, command func(*kernel.Run) error) {
	_, refusal, broken := s.trees.do(s.ID, s.now, steps, command)
	require.NoError(s.t, refusal)
	require.NoError(s.t, broken)
}

// runAfter moves the clock, and requires that the tree then comes to rest.
func (s *scripted) runAfter(d time.Duration) {
	s.now = s.now.Add(d)
	s.do(100*caseSteps, carryOn.apply)
	require.True(s.t, s.trees.members[0].tree.Resting(), "it runs without end")
}

func (s *scripted) incidents() (kinds []kernel.IncidentKind) {
	for _, m := range s.trees.members {
		for incident := range m.in.Incidents {
			kinds = append(kinds, incident.Kind)
		}
	}
	return kinds
}

func (s *scripted) parked() (paths []string) {
	for t := range s.Parked {
		paths = append(paths, t.Path())
	}
	return paths
}

const roundFile = `
workflow: failing
on_failure: fail
nodes:
  start: {type: start, next: broken}
  broken: {type: variables, config: {set: {copy: missing}}}
---
workflow: idle
nodes:
  start: {type: start, next: rest}
  rest: {type: wait}
---
workflow: top
nodes:
  start: {type: start, next: round}
  round: {%s, next: [round, {to: round, outcome: [%s]}]}`

func TestALoopThatNeverWaitsMeetsTheLimitOnSteps(t *testing.T) {
	plugins := openCatalog(t)
	const passed = "after: 1, anchor: instance"
	for _, c := range []struct{ node, outcome string }{
		{"type: wait, timers: [{" + passed + "}]", "timeout"},
		{"type: job, config: {topic: work}, timers: [{" + passed + ", action: fail}, {" + passed + "}]", "timeout"},
		{"type: wait, timers: [{" + passed + ", action: fail}, {" + passed + "}]", "timeout"},
		{"type: subprocess, config: {process: failing}", "failed"},
		{"type: subprocess, config: {process: failing, child_mode: embedded}", "failed"},
	} {
		s := script(t, plugins, fmt.Sprintf(roundFile, c.node, c.outcome))
		s.runAfter(time.Minute)
		assert.Equal(t, []kernel.IncidentKind{kernel.StepLimit}, s.incidents(), c.node)
	}
}

func TestALoopThatWaitsNeverMeetsTheLimitOnSteps(t *testing.T) {
	plugins := openCatalog(t)
	for _, node := range []string{
		"type: subprocess, config: {process: idle}, timers: [{after: 10}]",
		"type: sleep, config: {after: 10}, timers: [{after: 1, anchor: instance, action: notify}]",
	} {
		s := script(t, plugins, fmt.Sprintf(roundFile, node, "timeout"))
		for range 2 * caseSteps {
			s.runAfter(time.Minute)
		}
		assert.Empty(t, s.incidents(), node)
		assert.Equal(t, []string{"round"}, s.parked(), node)
	}
}

func TestAnEndThatFailsAnUndoingOrACleanUpStillUndoesTheEarlierSteps(t *testing.T) {
	plugins := openCatalog(t)
	for _, c := range []struct{ head, second, last string }{
		{"", "compensate: broken", "wait"},
		{"", "compensate: broken", "compensate"},
		{"on_cancel: broken", "label: plain", "wait"},
	} {
		s := script(t, plugins, fmt.Sprintf(`
workflow: top
%s
nodes:
  start: {type: start, next: first}
  first: {compensate: undo_first, next: second}
  second: {%s, next: last}
  last: {type: %s}
  undo_first: {type: wait}
  broken: {type: end, config: {fail: true}}`, c.head, c.second, c.last))
		s.runAfter(0)
		s.do(caseSteps, cancelOrder(false).apply)
		require.Equal(t, []string{"undo_first"}, s.parked(), c)
		s.do(caseSteps, signalKernel(kernel.Target{Node: "undo_first"}, signal{}, true))
		assert.Equal(t, kernel.Failed, s.State, c)
		assert.Equal(t, "it reached broken", s.Failure, c)
	}
}

func TestAMessageInterruptsTokensThatMoveBeforeItButNotLaterMessages(t *testing.T) {
	plugins := openCatalog(t)
	s := script(t, plugins, `
workflow: top
on_message: [{message: stop, to: stopped, interrupt: true}, {message: note, to: noted}]
nodes:
  start: {type: start, next: work}
  work: {type: wait}
  stopped: {type: wait}
  noted: {type: wait}`)
	for i, name := range []string{"stop", "note"} {
		s.do(0, func(r *kernel.Run) error { return expect(true, r.Deliver(int64(-1-i), name, "", "1")) })
	}
	s.runAfter(0)
	assert.Equal(t, []string{"noted", "stopped"}, slices.Sorted(slices.Values(s.parked())))
}
