package kernel_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/braid-engine/braid/engine/kernel"
)

func TestFiringATimerThatIsNotArmedNamesWhereItWasLookedFor(t *testing.T) {
	r := newRig(t, `
  s: {type: start, next: work}
  work: {type: wait}`, nil).start()
	for target, where := range map[kernel.Target]string{{}: "in the instance", at("work"): "at work", r.parked("work")[0]: "at that token"} {
		err := r.try(func(run *kernel.Run) error { return run.FireTimer(target, -1) })
		assert.EqualError(t, err, "no such timer is armed "+where)
	}
}
