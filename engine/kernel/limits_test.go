package kernel_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/engine/kernel"
	"github.com/braid-engine/braid/internal/value"
)

func TestALoopedInstanceStaysTheSameSize(t *testing.T) {
	r := newRig(t, `
  start: {type: start, next: [fork, watch]}
  watch: {type: wait}
  fork: {next: [meet, work, note]}
  note: {}
  work: {type: wait, next: meet}
  meet: {join: gather, collect: {from: said, into: all}, next: fork}`, nil).start()
	sizeAfter := func(rounds int) int {
		for range rounds {
			r.signal(at("work"), "1", "")
		}
		return len(r.snapshot())
	}
	// Between these rounds the ids keep their number of digits.
	assert.Equal(t, sizeAfter(300), sizeAfter(1200))
}

func TestTheLimitOnTokensIsExact(t *testing.T) {
	for tokens, incidents := range map[int][]string{10: nil, 11: {"step_limit at start"}} {
		r := newRig(t, wideSplit, nil)
		r.limits.Tokens = 10
		assert.Equal(t, incidents, r.start(width(tokens)).incidents(), "%d tokens", tokens)
	}
}

func TestAFloodOfTokensSharesOneIncident(t *testing.T) {
	for name, restart := range restarts {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, `
  start: {type: start, next: [double, late]}
  late: {type: wait, next: double}
  double: {next: [double, double]}`, nil)
			r.limits.Tokens = 100
			r.start()
			restart(r)
			r.signal(at("late"), "", "")
			assert.Equal(t, 100, r.live())
			assert.Equal(t, []string{"step_limit at double"}, r.incidents())

			r.limits.Tokens = 150
			r.resolve(kernel.Retry, "")
			assert.Equal(t, 150, r.live())
			r.resolve(kernel.Cancel, "")
			assert.Equal(t, kernel.Canceled, r.State)
		})
	}
}

func TestEveryLoopMeetsTheLimitOnSteps(t *testing.T) {
	for name, loop := range map[string]string{
		"plain":                  "{next: loop}",
		"through a split":        "{join: gather, next: [loop, loop]}",
		"through a failing task": "{type: broken, next: {to: loop, outcome: failed}}",
		"through a failing join": "{join: broken, next: {to: loop, outcome: failed}}",
	} {
		r := newRig(t, "\n  start: {type: start, next: loop}\n  loop: "+loop, stubs{"broken": {answer: always(`{"error":"no"}`)}})
		r.limits.Steps = 50
		r.do(func(run *kernel.Run) error {
			err := run.Start(nil)
			for steps := 0; run.Step(); steps++ {
				require.Less(t, steps, 200, name)
			}
			return err
		})
		assert.Equal(t, []string{"step_limit at loop"}, r.incidents(), name)
	}
}

func TestABranchThatWaitsAtAJoinForAParkedOneHasWaited(t *testing.T) {
	r := newRig(t, `
  start: {type: start, next: fork}
  fork: {next: [meet, work]}
  work: {type: wait, next: meet}
  meet: {join: gather, next: fork}`, nil)
	r.limits.Steps = 10
	r.start()
	for range 30 {
		r.signal(at("work"), "", "")
		require.Empty(t, r.incidents())
	}
}

func TestACanceledArrivalGivesBackItsRoomInACollectedList(t *testing.T) {
	r := newRig(t, wideSplit, nil)
	r.limits.VariableBytes = 100
	work, large := r.start(width(3)).parked("work"), value.Text(strings.Repeat("x", 60))
	r.signal(work[0], "1", "")
	r.signal(work[1], large, "")
	r.signal(work[2], large, "")
	require.Equal(t, []string{"step_failed at meet"}, r.incidents())

	var last uint64
	for arrival := range r.Joining {
		last = arrival.ID
	}
	r.cancel(kernel.Target{Token: last})
	r.resolve(kernel.Retry, "")
	assert.Equal(t, kernel.Completed, r.State)
}
