package engine

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/store/storetest"
)

func scheduled(trigger, node string) string {
	return withKeys(oneStep("report", node), "triggers: [{"+trigger+"}]")
}

const (
	hourly   = `cron: "0 * * * *"`
	announce = "type: notify"
)

// firings are when the instances were started, oldest first.
func (r *rig) firings() (times []string) {
	for _, summary := range slices.Backward(r.list(api.InstancesRequest{})) {
		times = append(times, summary.StartedAt.Format("01-02 15:04"))
	}
	return times
}

// follow turns a dial from each time that is due to the next.
func (r *rig) follow(clock *dial, times int) {
	for range times {
		clock.turn(r.ticked().Sub(clock.now()))
	}
	r.ticked()
}

func TestADailyTriggerFiresOnceOnTheDaysWhenClocksChange(t *testing.T) {
	for from, want := range map[string][]string{
		"2027-03-26T12:00:00Z": {"03-27 01:30", "03-28 01:30", "03-29 00:30"},
		"2027-10-29T12:00:00Z": {"10-30 00:30", "10-31 00:30", "11-01 01:30"},
	} {
		clock := newDial(t, from)
		r := newRig(t, Options{Manual: true, Now: clock.now}, scheduled(`cron: "30 2 * * *", timezone: Europe/Berlin`, announce))
		r.follow(clock, 3)
		assert.Equal(t, want, r.firings())
	}
}

func TestATriggerSkipsWhileItsLastInstanceRuns(t *testing.T) {
	r, clock := dialled(t, scheduled(hourly+", variables: {by: cron}", "type: wait"))
	r.follow(clock, 2)
	r.reopen()
	r.follow(clock, 1)
	assert.Equal(t, api.JSON(`"cron"`), r.signal(r.list(api.InstancesRequest{})[0].ID, "").Variables["by"])
	r.follow(clock, 1)
	assert.Equal(t, []string{"01-04 10:00", "01-04 13:00"}, r.firings())

	r, clock = dialled(t, scheduled(hourly+", overlap: allow", "type: wait"))
	r.follow(clock, 2)
	assert.Equal(t, []string{"01-04 10:00", "01-04 11:00"}, r.firings())
}

func TestAfterDowntimeATriggerFiresOnceByItself(t *testing.T) {
	r, clock := dialled(t, scheduled(hourly, announce))
	clock.turn(5*time.Hour + 30*time.Minute)
	r.options.Manual, r.options.nap = false, unprompted.nap
	r.reopen()
	r.notified(1)
	r.options.Manual = true
	r.reopen()
	r.follow(clock, 1)
	assert.Equal(t, []string{"01-04 14:30", "01-04 15:00"}, r.firings())
}

func TestATriggerFollowsDeploysAndDisabling(t *testing.T) {
	r, clock := dialled(t, scheduled(hourly, announce))
	clock.turn(70 * time.Minute)
	r.deploy(scheduled(hourly, "type: passthrough"))
	r.ticked()
	assert.Equal(t, 2, r.list(api.InstancesRequest{})[0].Version, "a trigger that is unchanged keeps what it is due for")
	r.deploy(scheduled(`cron: "45 * * * *"`, announce))
	r.follow(clock, 1)

	require.NoError(t, errorOf(r.Manage(r.ctx, api.ManageRequest{Workflow: "report", Change: api.Disable})))
	clock.turn(150 * time.Minute)
	assert.Zero(t, r.ticked())
	require.NoError(t, errorOf(r.Manage(r.ctx, api.ManageRequest{Workflow: "report", Change: api.Enable})))
	r.follow(clock, 1)
	assert.Equal(t, []string{"01-04 10:10", "01-04 10:45", "01-04 13:45"}, r.firings())

	r.deploy(oneStep("report", announce))
	assert.Zero(t, r.ticked())
}

func TestAFiringThatIsCutShortStartsOneInstance(t *testing.T) {
	for written, fault := range commitFaults {
		for _, hooks := range [][]storetest.Hook{{fault}, {goOn, fault}} {
			r, clock := dialled(t, scheduled(hourly+", overlap: allow", announce))
			clock.turn(time.Hour)
			r.tap.Once(storetest.OpCommit, hooks...)
			require.ErrorContains(t, errorOf(r.Tick(r.ctx)), errDisk.Error())
			r.reopen()
			r.follow(clock, 1)
			assert.Equal(t, []string{"01-04 10:00", "01-04 11:00"}, r.firings(), "commit %d, written: %t", len(hooks), written)
		}
	}
}

func TestAFiringThatIsRefusedIsOver(t *testing.T) {
	r, clock := dialled(t, scheduled(hourly+", variables: {long: abcdefghijklmnopqrstuvwxyz}", announce))
	r.options.Limits.VariableBytes = 16
	r.reopen()
	clock.turn(time.Hour)
	next, err := r.Tick(r.ctx)
	refused(t, err, api.Invalid, "long")
	assert.Equal(t, "11:00", next.Format("15:04"))
}
