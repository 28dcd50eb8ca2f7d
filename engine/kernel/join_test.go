package kernel_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/engine/kernel"
	"github.com/braid-engine/braid/internal/value"
)

// diarist is a join whose state is all that it has been told. It fires when nothing is awaited.
type diarist struct {
	failsOn abi.Event
	// diary is the last state that it answered, and counts are those of the same call.
	diary, counts string
	calls         int
}

func (d *diarist) stubs() stubs {
	setup := abi.Setup{
		Reads: reads("call.event", "call.branch", "call.state", "said",
			"call.branches", "call.arrived", "call.awaited", "call.flows_missing"),
		Optional: reads("said"), Events: []abi.Event{abi.EventOpened},
	}
	return stubs{"diarist": {setup, func(v map[string]value.JSON) string {
		d.calls++
		event := v["call.event"].Text()
		if event == string(d.failsOn) {
			return `{"error":"out of ink"}`
		}
		line := strings.TrimSpace(fmt.Sprint(event, " ", v["call.branch"].Text(), " ", v["said"]))
		d.diary = strings.TrimPrefix(v["call.state"].Text()+", "+line, ", ")
		d.counts = fmt.Sprintf("%s sent, %s arrived, %s awaited, %s missing",
			v["call.branches"], v["call.arrived"], v["call.awaited"], v["call.flows_missing"])
		do := cmp.Or(map[value.JSON]string{"0": "fire"}[v["call.awaited"]], "wait")
		return fmt.Sprintf(`{"do":%q,"state":%q}`, do, d.diary)
	}}}
}

const threeBranches = `
  start: {type: start, next: [a, b, c, aside]}
  a: {type: wait, next: meet}
  b: {type: wait, next: [meet, {to: aside, outcome: away}]}
  c: {type: wait, next: meet}
  aside: {}
  meet: {join: diarist, type: wait, next: [done, {to: other, outcome: other}]}
  done: {type: end}
  other: {type: end}`

// withRestarts runs a test once for each way to restart.
func withRestarts(t *testing.T, nodes string, test func(t *testing.T, r *rig, d *diarist, restart func())) {
	for name, restart := range restarts {
		t.Run(name, func(t *testing.T) {
			d := new(diarist)
			r := newRig(t, nodes, d.stubs()).start()
			test(t, r, d, func() { restart(r) })
		})
	}
}

func TestAJoinHearsOfEachEventOnceAndKeepsItsState(t *testing.T) {
	withRestarts(t, threeBranches, func(t *testing.T, r *rig, d *diarist, restart func()) {
		assert.Zero(t, d.calls, "it is first asked at the first arrival")
		r.signal(at("c"), "1", "")
		assert.Equal(t, "opened a, opened b, opened c 1, arrived c 1", d.diary)
		assert.Equal(t, "3 sent, 1 arrived, 2 awaited, 2 missing", d.counts)
		restart()
		r.signal(at("b"), "2", "away")
		assert.Equal(t, "3 sent, 1 arrived, 1 awaited, 2 missing", d.counts)
		restart()
		r.signal(at("a"), "3", "")
		assert.Equal(t, "opened a, opened b, opened c 1, arrived c 1, lost b 2, arrived a 3", d.diary)
		assert.Equal(t, 6, d.calls)
		assert.Len(t, r.parked("meet"), 1)
	})
}

func TestABranchLostBeforeTheFirstArrivalIsOpenedAndThenLost(t *testing.T) {
	withRestarts(t, threeBranches, func(t *testing.T, r *rig, d *diarist, restart func()) {
		r.cancel(at("a"))
		restart()
		r.signal(at("c"), "1", "")
		assert.Equal(t, "opened a, opened b, opened c 1, lost a, arrived c 1", d.diary)
		assert.Equal(t, "3 sent, 1 arrived, 1 awaited, 2 missing", d.counts)
	})
}

func TestAJoinDecidesAgainWhenAnArrivalIsCanceled(t *testing.T) {
	withRestarts(t, threeBranches, func(t *testing.T, r *rig, d *diarist, restart func()) {
		r.signal(at("a"), "1", "")
		r.signal(at("b"), "2", "")
		restart()
		for first := range r.Joining {
			r.cancel(kernel.Target{Token: first.ID})
			break
		}
		assert.Equal(t, "opened a, opened b 2, opened c, lost a, arrived b 2", d.diary)
		assert.Equal(t, "3 sent, 1 arrived, 1 awaited, 2 missing", d.counts)
	})
}

func TestAJoinThatHasDecidedAgainIsNotToldOfTheSameLossTwice(t *testing.T) {
	// In one step, won cancels a token that waits at meet and two that meet awaits.
	withRestarts(t, `
  start: {type: start, next: [inner, c, d]}
  inner: {next: [meet, b, b, winner]}
  b: {type: wait, next: meet}
  c: {next: meet}
  d: {type: wait, next: meet}
  meet: {join: diarist, next: gate}
  winner: {type: wait, next: gate}
  gate: {next: won}
  won: {join: race}`, func(t *testing.T, r *rig, d *diarist, restart func()) {
		restart()
		r.signal(at("winner"), "", "")
		assert.Equal(t, "opened inner, opened c, opened d, lost inner, arrived c", d.diary)
	})
}
