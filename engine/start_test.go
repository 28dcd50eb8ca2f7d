package engine

import (
	"encoding/json"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/store/storetest"
)

const claim = `
workflow: claim
label: "Claim by {{ requester }}"
inputs:
  amount: {type: number, required: true}
  requester: {type: string, default: nobody}
variables: {tries: 0}
nodes:
  start: {type: start, next: review}
  review: {type: wait, status: in review, config: {payload_variable: answer}, next: copy}
  copy: {type: variables, config: {set: {copied: amount}}, next: done}
  done: {type: end}
`

func TestStart(t *testing.T) {
	now := time.Date(2027, 1, 4, 10, 0, 0, 123456789, time.FixedZone("", 3600))
	r := newRig(t, Options{Now: func() time.Time { return now }}, claim)
	instance, err := r.Start(r.ctx, api.StartRequest{
		Workflow: "claim", Variables: api.Values{"amount": 250, "extra": []int{1}}, Initiator: "ana", CorrelationKey: "order-1",
	})
	require.NoError(t, err)
	stored := time.Date(2027, 1, 4, 9, 0, 0, 123456000, time.UTC)
	assert.Equal(t, &api.Instance{
		Summary: api.Summary{
			ID: instance.ID, Workflow: "claim", Version: 1, State: api.Running, Status: "in review", Label: "Claim by nobody",
			Initiator: "ana", CorrelationKey: "order-1", StartedAt: stored, UpdatedAt: stored,
		},
		Variables: map[string]api.JSON{"amount": "250", "extra": "[1]", "requester": `"nobody"`, "tries": "0"},
		Waiting:   []api.Token{{Token: instance.ID + ".t2", Node: "review", For: "signal"}},
		Joining:   []api.Token{}, Incidents: []api.Incident{}, Records: 1,
	}, instance)
	r.reopen()
	assert.Equal(t, instance, r.show(instance.ID))
	assert.Equal(t, []api.Summary{instance.Summary}, r.list(api.InstancesRequest{}))
}

func TestTypedValuesAreTextWhereAStringIsDeclared(t *testing.T) {
	instance := newRig(t, Options{}, claim).start("claim", api.Values{
		"amount": api.Typed("12"), "requester": api.Typed("007"), "tries": api.Typed("[1, 2]"), "note": api.Typed("not json"),
	})
	assert.Equal(t, map[string]api.JSON{"amount": "12", "requester": `"007"`, "tries": "[1,2]", "note": `"not json"`}, instance.Variables)
}

func TestARefusedStartLeavesNothing(t *testing.T) {
	r := newRig(t, Options{}, claim, approval)
	for want, request := range map[string]api.StartRequest{
		"amount is required":            {Workflow: "claim"},
		"amount must be of type number": {Workflow: "claim", Variables: api.Values{"amount": "250"}},
		"the value of broken":           {Workflow: "approval", Variables: api.Values{"broken": api.JSON("{")}},
		"the value of nan":              {Workflow: "approval", Variables: api.Values{"nan": math.NaN()}},
		"system":                        {Workflow: "approval", Variables: api.Values{"system": 1}},
		"correlation key":               {Workflow: "approval", CorrelationKey: strings.Repeat("k", 256)},
		"idempotency key":               {Workflow: "approval", IdempotencyKey: "a\x00b"},
		"initiator":                     {Workflow: "approval", Initiator: "\xff"},
	} {
		refused(t, errorOf(r.Start(r.ctx, request)), api.Invalid, want)
	}
	refused(t, errorOf(r.Start(r.ctx, api.StartRequest{Workflow: "clam"})), api.NotFound, "claim")
	assert.Zero(t, r.tap.Count(storetest.OpCommit))
	assert.Zero(t, r.inMemory())
}

func TestNumbersKeepTheirDigits(t *testing.T) {
	r := newRig(t, Options{}, claim)
	for given, want := range map[any]api.JSON{
		int64(3544790567247868102): "3544790567247868102", 0.1: "0.1", json.Number("1.50"): "1.50",
		api.JSON("123456789012345678901234567890.000"): "123456789012345678901234567890.000", api.Typed("1e400"): "1e400",
	} {
		id := r.start("claim", api.Values{"amount": 1, "given": given}).ID
		require.NoError(t, errorOf(r.Signal(r.ctx, api.SignalRequest{Instance: id, Payload: given})))
		r.reopen()
		assert.Equal(t, want, r.show(id).Variables["given"])
		assert.Equal(t, want, r.show(id).Variables["answer"], "through a plugin")
		assert.Equal(t, want, r.events(id, "signaled")[0].Payload)
	}
}

func TestIdempotentStarts(t *testing.T) {
	r := newRig(t, Options{}, approval, counter)
	start := func(r *rig, workflow, key string) *api.Instance {
		instance, err := r.Start(r.ctx, api.StartRequest{Workflow: workflow, IdempotencyKey: key})
		require.NoError(t, err)
		return instance
	}
	first := start(r, "approval", "a")
	assert.False(t, first.Repeated)
	ended := r.signal(first.ID, "")
	r.deploy(approvalTwo)
	r.reopen()
	ended.Repeated = true
	assert.Equal(t, ended, start(r, "approval", "a"), "whatever has become of the instance or its workflow")

	r.as("other").deploy(approval)
	for _, other := range []*api.Instance{start(r, "approval", "b"), start(r, "counter", "a"), start(r.as("other"), "approval", "a")} {
		assert.False(t, other.Repeated)
		assert.NotEqual(t, first.ID, other.ID)
	}
}

func TestRacingIdempotentStartsMakeOneInstance(t *testing.T) {
	r := newRig(t, Options{slice: time.Nanosecond}, spinner)
	request := api.StartRequest{Workflow: "spinner", Variables: api.Values{"until": 5}, IdempotencyKey: "a"}
	// Every caller has looked for the key, and found none, by the time that the first commit is written.
	held, release := r.tap.Hold(storetest.OpCommit)
	answers := []<-chan reply[*api.Instance]{async(r.ctx, r.Start, request)}
	<-held
	for range 7 {
		answers = append(answers, async(r.ctx, r.Start, request))
	}
	require.Eventually(t, func() bool { return r.inMemory() == len(answers) }, time.Minute, time.Millisecond)
	release()
	for i, answer := range answers {
		got := <-answer
		require.NoError(t, got.err)
		assert.Equal(t, i > 0, got.value.Repeated)
		assert.Equal(t, "done", outcomeOf(got.value), "each waits until the instance rests")
		assert.Equal(t, []string{got.value.ID}, idsOf(r.list(api.InstancesRequest{})))
	}
}
