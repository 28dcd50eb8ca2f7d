package engine

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/store"
	"github.com/braid-engine/braid/engine/store/sqlite"
	"github.com/braid-engine/braid/engine/store/storetest"
)

// oneStep is a workflow with one node, named step, between its start and its end.
func oneStep(name, node string) string {
	return fmt.Sprintf(`
workflow: %s
nodes:
  start: {type: start, next: step}
  step: {%s, next: done}
  done: {type: end}
`, name, node)
}

// The workflows that wait for time and the world.
var (
	napper   = oneStep("napper", `type: sleep, config: {after: "{{ span }}"}`)
	errand   = oneStep("errand", `type: job, config: {topic: errands}`)
	receiver = oneStep("receiver", `type: wait, config: {message: paid, payload_variable: got}`)
)

// dial is a clock that moves only when it is turned.
type dial struct{ micros atomic.Int64 }

func newDial(t testing.TB, at string) *dial {
	parsed, err := time.Parse(time.RFC3339, at)
	require.NoError(t, err)
	d := &dial{}
	d.micros.Store(parsed.UnixMicro())
	return d
}

func (d *dial) now() time.Time        { return time.UnixMicro(d.micros.Load()).UTC() }
func (d *dial) turn(by time.Duration) { d.micros.Add(by.Microseconds()) }

// dialled is a manual engine on a dial.
func dialled(t *testing.T, workflows ...string) (*rig, *dial) {
	d := newDial(t, "2027-01-04T09:00:30Z")
	return newRig(t, Options{Manual: true, Now: d.now}, workflows...), d
}

// unprompted are options under which an engine that waits is woken only by a signal: it never looks again by itself.
var unprompted = Options{nap: 24 * time.Hour, retry: 24 * time.Hour}

// patience is how long a test waits for what must happen, so that a lost wake-up fails it and does not hang it.
const patience = 30 * time.Second

func (r *rig) awaited(id string) *api.Instance {
	r.t.Helper()
	ctx, cancel := context.WithTimeout(r.ctx, patience)
	defer cancel()
	instance, err := r.Await(ctx, id)
	require.NoError(r.t, err)
	return instance
}

// completes waits for instances to end, and requires that they have completed.
func (r *rig) completes(ids ...string) {
	r.t.Helper()
	for _, id := range ids {
		instance := r.awaited(id)
		require.Equal(r.t, "completed", string(instance.State), "%v", instance.Incidents)
	}
}

func arrival[T any](t testing.TB, from <-chan T) (got T) {
	t.Helper()
	select {
	case got = <-from:
	case <-time.After(patience):
		require.FailNow(t, "nothing has come")
	}
	return got
}

// startMany starts instances one after the other, and returns their ids.
func (r *rig) startMany(count int, workflow string, variables api.Values) (ids []string) {
	r.t.Helper()
	for range count {
		ids = append(ids, r.start(workflow, variables).ID)
	}
	return ids
}

func (r *rig) ticked() time.Time {
	r.t.Helper()
	next, err := r.Tick(r.ctx)
	require.NoError(r.t, err)
	return next
}

// notified waits for that many notifications in all.
func (r *rig) notified(count int) (all []api.Notification) {
	r.t.Helper()
	for request := (api.NotificationsRequest{Wait: patience}); len(all) < count; request.Cursor = all[len(all)-1].Cursor {
		page, err := r.Notifications(r.ctx, request)
		require.NoError(r.t, err)
		require.NotEmpty(r.t, page.Items)
		all = append(all, page.Items...)
	}
	return all
}

// reopenWith is reopen, with the new tap inside a store of the test's.
func (r *rig) reopenWith(wrap func(store.Store) store.Store) {
	r.t.Helper()
	require.NoError(r.t, r.Close())
	s, err := sqlite.Open(r.ctx, r.path, sqlite.Options{})
	require.NoError(r.t, err)
	r.tap = &storetest.Tap{Store: s}
	r.Engine, err = New(r.ctx, wrap(r.tap), r.options)
	require.NoError(r.t, err)
}

// goOn is the hook of an operation that is left alone.
func goOn(proceed func() error) error { return proceed() }

func withKeys(workflow, keys string) string {
	return strings.Replace(workflow, "nodes:", keys+"\nnodes:", 1)
}
