package kernel_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/engine/kernel"
)

func TestAJoinThatFailsOnAnArrivalHaltsThatToken(t *testing.T) {
	for action, check := range map[kernel.Action]func(*testing.T, *rig, *diarist){
		kernel.Retry: func(t *testing.T, r *rig, d *diarist) {
			assert.Equal(t, "opened a 1, opened b, opened c, arrived a 1, arrived b 2", d.diary)
			assert.Equal(t, 3, r.live())
		},
		kernel.Cancel: func(t *testing.T, r *rig, d *diarist) {
			assert.Equal(t, "opened a 1, opened b, opened c, arrived a 1, lost b 2", d.diary)
			assert.Equal(t, 2, r.live())
		},
		kernel.Skip:     firedAndRunsItsTask,
		kernel.Complete: firedAndLeft,
	} {
		t.Run(string(action), func(t *testing.T) {
			withRestarts(t, threeBranches, func(t *testing.T, r *rig, d *diarist, restart func()) {
				r.signal(at("a"), "1", "")
				d.failsOn = abi.EventArrived
				r.signal(at("b"), "2", "")
				mend(t, r, d, restart, action)
				check(t, r, d)
			})
		})
	}
}

func TestAJoinThatFailsOnALossIsMarked(t *testing.T) {
	for action, check := range map[kernel.Action]func(*testing.T, *rig, *diarist){
		kernel.Retry: func(t *testing.T, r *rig, d *diarist) {
			assert.Equal(t, "opened a 1, opened b, opened c, lost b, arrived a 1", d.diary)
			assert.Equal(t, 2, r.live())
		},
		kernel.Cancel:   func(t *testing.T, r *rig, _ *diarist) { assert.Equal(t, 1, r.live()) },
		kernel.Skip:     firedAndRunsItsTask,
		kernel.Complete: firedAndLeft,
	} {
		t.Run(string(action), func(t *testing.T) {
			withRestarts(t, threeBranches, func(t *testing.T, r *rig, d *diarist, restart func()) {
				r.signal(at("a"), "1", "")
				d.failsOn = abi.EventLost
				r.cancel(at("b"))
				mend(t, r, d, restart, action)
				check(t, r, d)
			})
		})
	}
}

func TestAnArrivalMakesUpForALossThatAJoinMissed(t *testing.T) {
	withRestarts(t, threeBranches, func(t *testing.T, r *rig, d *diarist, restart func()) {
		r.signal(at("a"), "1", "")
		d.failsOn = abi.EventLost
		r.cancel(at("b"))
		d.failsOn = ""
		restart()
		r.signal(at("c"), "3", "")
		assert.Equal(t, "opened a 1, opened b, opened c 3, lost b, arrived a 1, arrived c 3", d.diary)
		assert.Empty(t, r.incidents())
	})
}

// mend acts on the incident of a diarist that has failed, and works again.
func mend(t *testing.T, r *rig, d *diarist, restart func(), action kernel.Action) {
	restart()
	assert.Equal(t, []string{"step_failed at meet"}, r.incidents())
	for incident := range r.Incidents {
		assert.Equal(t, "join diarist: out of ink", incident.Message)
	}
	d.failsOn = ""
	r.resolve(action, map[kernel.Action]string{kernel.Complete: "other"}[action])
	assert.Empty(t, r.incidents())
}

func firedAndRunsItsTask(t *testing.T, r *rig, _ *diarist) {
	assert.Len(t, r.parked("meet"), 1)
	assert.Equal(t, 1, r.live(), "the token that it awaited is canceled")
}

func firedAndLeft(t *testing.T, r *rig, _ *diarist) {
	assert.Equal(t, kernel.Completed, r.State)
	assert.Equal(t, "other", r.Outcome())
}
