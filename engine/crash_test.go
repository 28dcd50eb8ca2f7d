package engine

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/api"
)

// victimVariable names a database, and makes the test binary run workUntilKilled on it.
const victimVariable = "BRAID_TEST_VICTIM"

// workUntilKilled starts and signals counters, and prints each answer. Most of
// its commits are in the middle of a run. It gives up after a minute.
func workUntilKilled(path string) error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	e, err := Open(ctx, path, stepwise)
	if err != nil {
		return err
	}
	failed := make(chan error)
	for range 16 {
		go func() {
			for {
				if err := countAloud(ctx, e); err != nil {
					failed <- err
				}
			}
		}()
	}
	return <-failed
}

func countAloud(ctx context.Context, e *Engine) error {
	instance, err := e.Start(ctx, api.StartRequest{Workflow: "counter"})
	if err != nil {
		return err
	}
	fmt.Println(instance.ID, 0)
	for range 7 {
		result, err := e.Signal(ctx, api.SignalRequest{Instance: instance.ID})
		if err != nil {
			return err
		}
		fmt.Println(instance.ID, result.Instance.Variables["n"])
	}
	return nil
}

// killAfter runs a victim until it has acknowledged that many commands, and notes the last count of each instance.
func killAfter(t *testing.T, path string, commands int, acknowledged map[string]int) {
	binary, err := os.Executable()
	require.NoError(t, err)
	victim := exec.CommandContext(t.Context(), binary)
	victim.Env, victim.Stderr = append(os.Environ(), victimVariable+"="+path), os.Stderr
	output, err := victim.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, victim.Start())
	for lines := bufio.NewScanner(output); lines.Scan(); {
		var id string
		var n int
		require.NoError(t, errorOf(fmt.Sscan(lines.Text(), &id, &n)))
		acknowledged[id] = n
		if commands--; commands == 0 {
			require.NoError(t, victim.Process.Kill())
		}
	}
	require.Error(t, victim.Wait())
	require.LessOrEqual(t, commands, 0, "the victim ended by itself")
}

func TestAKilledProcessLosesNothingThatItAcknowledged(t *testing.T) {
	r := newRig(t, Options{}, counter)
	require.NoError(t, r.Close())
	acknowledged := map[string]int{}
	for _, commands := range []int{300, 150} {
		killAfter(t, r.path, commands, acknowledged)
	}
	r.reopen()
	require.NoError(t, r.Settle(r.ctx))
	for id, n := range acknowledged {
		assert.Contains(t, []int{n, n + 1}, number(t, r.show(id), "n"), "one more signal may have been stored and not answered")
	}
	for _, summary := range r.list(api.InstancesRequest{}) {
		instance := r.show(summary.ID)
		assert.Len(t, instance.Waiting, 1, "a run that was cut short has gone on")
		assert.Len(t, r.events(instance.ID, "signaled"), number(t, instance, "n"))
	}
}
