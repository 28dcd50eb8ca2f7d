package engine

import (
	"bufio"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/store/storetest"
)

// journey waits for each kind of thing in turn. It completes only if none is
// lost, and its trail shows any result that was applied twice.
var journey = []string{`
workflow: journey
variables: {trail: ""}
nodes:
  start: {type: start, next: pause}
  pause: {type: sleep, config: {after: 2ms}, next: paused}
  paused: {type: variables, config: {set: {trail: trail + "t"}}, next: work}
  work: {type: job, config: {topic: errands}, next: worked}
  worked: {type: variables, config: {set: {trail: trail + mark}}, next: hear}
  hear: {type: wait, config: {message: paid, payload_variable: got}, next: heard}
  heard: {type: variables, config: {set: {trail: trail + got}}, next: child}
  child: {type: subprocess, config: {process: errand}, next: tell}
  tell: {type: notify, next: done}
  done: {type: end}
`, errand, withKeys(oneStep("greeter", "type: passthrough"), "triggers: [{message: hello}]")}

var brief = WorkOptions{Topic: "errands", Lease: 300 * time.Millisecond}

func marking(context.Context, *api.Job) (api.Values, error) { return api.Values{"mark": "j"}, nil }

// setOut gives the commands of one journey, each of which is safe to repeat. Every other message comes early.
func setOut(ctx context.Context, e *Engine, n int) error {
	key := strconv.Itoa(n)
	commands := []func() error{
		func() error {
			return errorOf(e.Start(ctx, api.StartRequest{Workflow: "journey", CorrelationKey: key, IdempotencyKey: key}))
		},
		func() error { return errorOf(e.Send(ctx, api.Message{Name: "paid", Key: key, ID: key, Payload: "m"})) },
		func() error { return errorOf(e.Send(ctx, api.Message{Name: "hello", Key: key, ID: key})) },
	}
	for i := range commands {
		if err := commands[(i+n%2)%len(commands)](); err != nil {
			return err
		}
	}
	return nil
}

// travelled requires that that many journeys come to their end, with everything done once and nothing left over.
func (r *rig) travelled(count int) {
	r.t.Helper()
	journeys := r.list(api.InstancesRequest{Workflow: "journey"})
	require.Len(r.t, journeys, count)
	r.completes(idsOf(journeys)...)
	for _, summary := range journeys {
		require.Equal(r.t, api.JSON(`"tjm"`), r.show(summary.ID).Variables["trail"])
	}
	require.Len(r.t, r.notified(count), count)
	// A recovery that is still pending is done at the next opening.
	r.reopen()
	require.NoError(r.t, r.Settle(r.ctx))
	require.Len(r.t, r.list(api.InstancesRequest{Workflow: "errand"}), count)
	require.Len(r.t, r.list(api.InstancesRequest{Workflow: "greeter"}), count)
	open, err := r.Jobs(r.ctx, api.JobsRequest{})
	require.NoError(r.t, err)
	require.Empty(r.t, open.Items)
}

func TestAnyOneCommitMayFail(t *testing.T) {
	for written, fault := range commitFaults {
		for failing, reached := int64(1), true; reached; failing++ {
			reached = false
			t.Run(fmt.Sprintf("commit %d, written %t", failing, written), func(t *testing.T) {
				r := newRig(t, Options{slice: time.Nanosecond, nap: unprompted.nap}, journey...)
				var commits atomic.Int64
				r.tap.Always(storetest.OpCommit, func(proceed func() error) error {
					if commits.Add(1) == failing {
						return fault(proceed)
					}
					return proceed()
				})
				r.employ(brief, marking)
				if err := setOut(r.ctx, r.Engine, int(failing)); err != nil {
					refused(t, err, api.Unavailable)
					require.NoError(t, setOut(r.ctx, r.Engine, int(failing)))
				}
				r.travelled(1)
				reached = commits.Load() >= failing
			})
		}
	}
}

// These make the test binary travel on a database from a journey on, until it is killed.
const (
	travellerPath  = "BRAID_TEST_TRAVELLER"
	travellerFirst = "BRAID_TEST_FIRST_JOURNEY"
	travellers     = 8
	// mostJourneys bounds what a process that is not killed in time sets out on.
	mostJourneys = 100
)

// travel prints the number of each journey before it sets out, and again with a mark once its commands are acknowledged.
func travel(t *testing.T, path string) {
	first, err := strconv.ParseInt(os.Getenv(travellerFirst), 10, 64)
	require.NoError(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	e, err := Open(ctx, path, Options{Host: sharedHost, slice: time.Nanosecond})
	require.NoError(t, err)
	require.NoError(t, errorOf(e.Work(ctx, brief, marking)))
	var begun atomic.Int64
	together(travellers, func(int) {
		for n := first + begun.Add(1) - 1; n < first+mostJourneys; n = first + begun.Add(1) - 1 {
			fmt.Println(n, false)
			if assert.NoError(t, setOut(ctx, e, int(n))) {
				fmt.Println(n, true)
			}
		}
	})
	<-ctx.Done()
}

func TestAKilledProcessLosesNoTimerJobOrMessage(t *testing.T) {
	if path := os.Getenv(travellerPath); path != "" {
		travel(t, path)
		return
	}
	r := newRig(t, unprompted, journey...)
	require.NoError(t, r.Close())
	binary, err := os.Executable()
	require.NoError(t, err)
	acknowledged := map[int]bool{}
	for life := range 4 {
		victim := exec.CommandContext(t.Context(), binary, "-test.run=^"+t.Name()+"$")
		victim.Env = append(os.Environ(), travellerPath+"="+r.path, fmt.Sprint(travellerFirst, "=", life*mostJourneys))
		victim.Stderr = os.Stderr
		output, err := victim.StdoutPipe()
		require.NoError(t, err)
		require.NoError(t, victim.Start())
		left := 2*travellers + rand.IntN(60)
		for lines := bufio.NewScanner(output); lines.Scan(); {
			var n int
			var done bool
			require.NoError(t, errorOf(fmt.Sscan(lines.Text(), &n, &done)), lines.Text())
			acknowledged[n] = done
			if left--; left == 0 {
				require.NoError(t, victim.Process.Kill())
			}
		}
		require.Error(t, victim.Wait())
		require.LessOrEqual(t, left, 0, "the victim ended by itself")
	}
	r.reopen()
	r.employ(brief, marking)
	for n, done := range acknowledged {
		if !done { // as any caller does who has had no answer
			require.NoError(t, setOut(r.ctx, r.Engine, n))
		}
	}
	r.travelled(len(acknowledged))
}

func TestAReadOutlivesTheFailedCommitThatItShared(t *testing.T) {
	r := newRig(t, unprompted, counter)
	id := r.start("counter", nil).ID
	first, release := r.holdSignal(id)
	r.tap.Once(storetest.OpCommit, storetest.FailBefore(errDisk))
	second, read := queued(r.ctx, r.Signal, api.SignalRequest{Instance: id}), queued(r.ctx, r.Await, id)
	release()
	require.NoError(t, (<-first).err)
	refused(t, (<-second).err, api.Unavailable)
	require.NoError(t, errorOf(r.Cancel(r.ctx, api.CancelRequest{Instance: id})))
	got := arrival(t, read)
	require.NoError(t, got.err)
	assert.Equal(t, 1, number(t, got.value, "n"))
}
