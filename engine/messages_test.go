package engine

import (
	"fmt"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/store"
	"github.com/braid-engine/braid/engine/store/storetest"
)

func (r *rig) sent(message api.Message) *api.Receipt {
	r.t.Helper()
	receipt, err := r.Send(r.ctx, message)
	require.NoError(r.t, err)
	return receipt
}

func paid(payload int) api.Message { return api.Message{Name: "paid", Payload: payload} }

var triggered = withKeys(oneStep("triggered", "type: passthrough"), "triggers: [{message: paid, payload_variable: got}]")

func TestMessagesAndWaitsMeetOldestFirst(t *testing.T) {
	r := newRig(t, unprompted, receiver)
	for i, id := range r.startMany(3, "receiver", nil) {
		receipt := r.sent(paid(i))
		assert.Equal(t, api.Delivered, receipt.Fate)
		assert.Equal(t, id, receipt.Instances[0].ID)
		assert.Equal(t, "done", outcomeOf(receipt.Instances[0]))
	}
	assert.Equal(t, api.Kept, r.as("other").sent(paid(7)).Fate)
	assert.Equal(t, api.Kept, r.sent(api.Message{Name: "paid", Key: "other"}).Fate)
	for i := range 3 {
		assert.Equal(t, api.Kept, r.sent(paid(i)).Fate)
	}
	for i := range 3 {
		assert.Equal(t, i, number(t, r.start("receiver", nil), "got"), "a start returns once it has had what was kept")
	}
	assert.Len(t, r.start("receiver", nil).Waiting, 1)
}

func TestRacingMessagesAndWaitsAreEachUsedOnce(t *testing.T) {
	const pairs = 40
	r := newRig(t, unprompted, receiver)
	ids := make([]string, pairs)
	together(3*pairs, func(i int) {
		if n := i / 3; i%3 == 0 {
			ids[n] = r.start("receiver", nil).ID
		} else {
			r.sent(api.Message{Name: "paid", Payload: n, ID: strconv.Itoa(n)})
		}
	})
	r.completes(ids...)
	got := map[int]bool{}
	for _, id := range ids {
		got[number(t, r.show(id), "got")] = true
		assert.Len(t, r.events(id, "signaled"), 1)
	}
	assert.Len(t, got, pairs)
	assert.Len(t, r.start("receiver", nil).Waiting, 1, "none is left over")
	require.NoError(t, r.Settle(r.ctx))
	assert.Empty(t, r.channels.inUse)
	claims := 0
	for _, write := range slices.Concat(r.tap.Batches()...) {
		if commit, ok := write.(*store.Commit); ok {
			claims += len(commit.Claims)
		}
	}
	assert.Equal(t, pairs, claims, "no delivery is made in vain")
}

func TestALoopHasEveryMessageThatWasKeptInOrder(t *testing.T) {
	r := newRig(t, unprompted, `
workflow: collector
variables: {n: 0}
nodes:
  start: {type: start, next: pause}
  pause: {type: wait, config: {message: paid, payload_variable: got}, next: add}
  add: {type: variables, config: {set: {n: n * 10 + got}}, next: pause}
`)
	for i := range 6 {
		r.sent(paid(i + 1))
	}
	assert.Equal(t, 123456, number(t, r.start("collector", nil), "n"))
}

func TestAMessageIsKeptForItsTTLAndItsIDForADay(t *testing.T) {
	r, clock := dialled(t, receiver)
	message := api.Message{Name: "paid", ID: "m-1", TTL: "1h", Payload: 1}
	assert.Equal(t, api.Kept, r.sent(message).Fate)
	assert.Equal(t, api.Expired, r.sent(api.Message{Name: "paid", TTL: "0"}).Fate)
	clock.turn(time.Hour)
	id := r.start("receiver", nil).ID
	assert.Equal(t, api.Duplicate, r.sent(message).Fate)
	assert.Len(t, r.show(id).Waiting, 1)
	assert.Equal(t, api.Delivered, r.sent(api.Message{Name: "paid", TTL: "0"}).Fate)
	clock.turn(23 * time.Hour)
	assert.Equal(t, api.Kept, r.sent(message).Fate)

	refused(t, errorOf(r.Send(r.ctx, api.Message{})), api.Invalid, "name")
	refused(t, errorOf(r.Send(r.ctx, api.Message{Name: "paid", TTL: "-1h"})), api.Invalid, "negative")
	refused(t, errorOf(r.Send(r.ctx, api.Message{Name: "paid", Payload: api.JSON("{")})), api.Invalid, "payload")
}

func TestAMessageStartsInstancesOnlyIfNothingWaits(t *testing.T) {
	second := withKeys(oneStep("second", "type: passthrough"), "triggers: [{message: paid, variables: {a: 1}}]")
	r := newRig(t, unprompted, receiver, triggered, second)
	r.start("receiver", nil)
	assert.Equal(t, api.Delivered, r.sent(paid(1)).Fate)
	receipt := r.sent(api.Message{Name: "paid", Key: "o-1", Payload: 2})
	assert.Equal(t, api.Started, receipt.Fate)
	var started []string
	for _, instance := range receipt.Instances {
		started = append(started, fmt.Sprint(instance.Workflow, " ", instance.CorrelationKey, " ", instance.Variables))
	}
	assert.ElementsMatch(t, []string{"triggered o-1 map[got:2]", "second o-1 map[a:1]"}, started)
}

func TestAMessageThatATriggerRefusesIsAsIfNeverSent(t *testing.T) {
	r := newRig(t, unprompted, withKeys(triggered, "inputs: {got: {type: number, required: true}}"))
	refused(t, errorOf(r.Send(r.ctx, api.Message{Name: "paid", ID: "m-1", Payload: "text"})), api.Invalid, "triggered", "got")
	assert.Equal(t, api.Started, r.sent(api.Message{Name: "paid", ID: "m-1", Payload: 1}).Fate)
}

func TestAMessageThatWasCutShortIsFinishedAtOpen(t *testing.T) {
	// A delivery has two commits, and a trigger four. The first stores the message.
	for workflow, commits := range map[string]int{receiver: 2, triggered: 4} {
		for failing := range commits {
			for written, fault := range commitFaults {
				if failing == 0 && !written {
					continue
				}
				r := newRig(t, unprompted, workflow)
				if workflow == receiver {
					r.start("receiver", nil)
				}
				r.tap.Once(storetest.OpCommit, append(slices.Repeat([]storetest.Hook{goOn}, failing), fault)...)
				refused(t, errorOf(r.Send(r.ctx, paid(7))), api.Unavailable)
				r.reopen()
				require.NoError(t, r.Settle(r.ctx))
				instances := r.list(api.InstancesRequest{})
				require.Len(t, instances, 1)
				assert.Equal(t, 7, number(t, r.show(instances[0].ID), "got"))
				left, err := r.store.Unsettled(r.ctx)
				require.NoError(t, err)
				assert.Empty(t, left)
			}
		}
	}
}

func TestRetriesDoNotMultiply(t *testing.T) {
	r := newRig(t, Options{retry: 50 * time.Millisecond})
	done := make(chan int, 2)
	r.later("key", func() { r.later("key", func() { done <- 3 }); done <- 1 })
	r.later("key", func() { done <- 2 })
	assert.ElementsMatch(t, []int{1, 3}, []int{arrival(t, done), arrival(t, done)})
}

func TestNotificationsArePagedAndAwaited(t *testing.T) {
	r := newRig(t, unprompted, oneStep("crier", `type: notify, config: {tag: news, message: "number {{ n }}"}`))
	waiting := queued(r.ctx, r.Notifications, api.NotificationsRequest{Wait: time.Hour})
	stranger := queued(r.as("other").ctx, r.Notifications, api.NotificationsRequest{Wait: time.Hour})
	for n := range 3 {
		r.start("crier", api.Values{"n": n})
	}
	first := arrival(t, waiting)
	require.NoError(t, first.err)
	assert.Equal(t, "number 0", first.value.Items[0].Message)

	page, err := r.Notifications(r.ctx, api.NotificationsRequest{Paging: api.Paging{Limit: 2}})
	require.NoError(t, err)
	assert.Len(t, page.Items, 2)
	page, err = r.Notifications(r.ctx, api.NotificationsRequest{Paging: api.Paging{Cursor: page.Next}})
	require.NoError(t, err)
	require.Len(t, page.Items, 1)
	assert.Equal(t, []string{"news", "number 2", ""}, []string{page.Items[0].Tag, page.Items[0].Message, page.Next})
	page, err = r.Notifications(r.ctx, api.NotificationsRequest{Wait: time.Millisecond, Paging: api.Paging{Cursor: page.Items[0].Cursor}})
	require.NoError(t, err)
	assert.Empty(t, page.Items)

	require.NoError(t, r.Close())
	refused(t, arrival(t, stranger).err, api.Unavailable, "closed")
}
