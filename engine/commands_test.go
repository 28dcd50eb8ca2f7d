package engine

import (
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/store/storetest"
)

func TestOfRacingSignalsExactlyOneClaims(t *testing.T) {
	r := newRig(t, Options{}, counter)
	instance := r.start("counter", nil)
	for round := range 10 {
		var claims atomic.Int32
		var winner int
		together(16, func(i int) {
			result, err := r.Signal(r.ctx, api.SignalRequest{Token: instance.Waiting[0].Token, Payload: i})
			if assert.NoError(t, err) && result.Claimed && claims.Add(1) == 1 {
				winner = i
			}
		})
		require.EqualValues(t, 1, claims.Load())
		instance = r.show(instance.ID)
		assert.Equal(t, round+1, number(t, instance, "n"))
		assert.Equal(t, winner, number(t, instance, "last"))
		assert.Equal(t, round+2, instance.Records, "a signal that lost leaves no record")
	}
}

func number(t testing.TB, instance *api.Instance, variable string) (n int) {
	t.Helper()
	require.NoError(t, instance.Variables[variable].Decode(&n))
	return n
}

func TestARefusedSignalChangesNothing(t *testing.T) {
	r := newRig(t, Options{}, wide(2, waits))
	instance, other := r.start("wide", nil), uuid.NewString()
	id, token := instance.ID, instance.Waiting[0].Token
	for _, test := range []struct {
		request api.SignalRequest
		code    api.Code
		message string
	}{
		{api.SignalRequest{Instance: "12"}, api.NotFound, "is a UUID"},
		{api.SignalRequest{Instance: other}, api.NotFound, "no instance " + other},
		{api.SignalRequest{Instance: id, Node: "work"}, api.Conflict, token},
		{api.SignalRequest{Instance: id, Node: "worx"}, api.Invalid, "work"},
		{api.SignalRequest{Token: id}, api.Invalid, "not the id of a token"},
		{api.SignalRequest{Token: id + ".t99"}, api.NotFound, "no token"},
		{api.SignalRequest{Token: token, Instance: other}, api.Invalid, "not one of the instance"},
		{api.SignalRequest{Token: token, Node: "work"}, api.Invalid, "not both"},
		{api.SignalRequest{Token: token, Payload: api.JSON("{")}, api.Invalid, "payload"},
	} {
		refused(t, errorOf(r.Signal(r.ctx, test.request)), test.code, test.message)
	}
	result, err := r.Signal(r.ctx, api.SignalRequest{Instance: id, Node: "done"})
	require.NoError(t, err)
	assert.Equal(t, &api.SignalResult{Instance: instance}, result)
	assert.Equal(t, 1, r.tap.Count(storetest.OpCommit))
}

func TestCancel(t *testing.T) {
	r := newRig(t, Options{}, wide(2, waits))
	instance := r.start("wide", nil)
	one := api.CancelRequest{Token: instance.Waiting[0].Token}
	rest, err := r.Cancel(r.ctx, one)
	require.NoError(t, err)
	assert.Equal(t, instance.Waiting[1:], rest.Waiting)
	refused(t, errorOf(r.Cancel(r.ctx, one)), api.Conflict, "no longer live")

	for range 2 {
		ended, err := r.Cancel(r.ctx, api.CancelRequest{Instance: instance.ID})
		require.NoError(t, err)
		assert.Equal(t, "canceled", outcomeOf(ended))
		assert.Empty(t, ended.Waiting)
		assert.Equal(t, 3, ended.Records)
	}
}

func TestEveryActionClosesItsIncident(t *testing.T) {
	r := newRig(t, Options{}, needy)
	for _, test := range []struct {
		request api.ResolveRequest
		outcome string
		total   api.JSON
	}{
		{api.ResolveRequest{Action: api.Retry, Variables: api.Values{"amount": 4}}, "done", "8"},
		{api.ResolveRequest{Action: api.Complete, Variables: api.Values{"total": 1}}, "done", "1"},
		{api.ResolveRequest{Action: api.Skip}, "done", ""},
		{api.ResolveRequest{Action: api.Cancel}, "canceled", ""},
		{api.ResolveRequest{Action: api.Fail}, "failed", ""},
	} {
		incidents := r.start("needy", nil).Incidents
		require.Len(t, incidents, 1)
		r.reopen()
		assert.Equal(t, incidents, r.openIncidents())
		test.request.Incident = incidents[0].ID
		instance := r.resolve(test.request)
		assert.Equal(t, test.outcome, outcomeOf(instance))
		assert.Equal(t, test.total, instance.Variables["total"])
		assert.Empty(t, r.openIncidents())
		refused(t, errorOf(r.Resolve(r.ctx, test.request)), api.Conflict, "no longer open")
	}
	id := r.start("needy", nil).ID
	refused(t, errorOf(r.Resolve(r.ctx, api.ResolveRequest{Incident: id, Action: api.Retry})), api.Invalid, "not the id of an incident")
	refused(t, errorOf(r.Resolve(r.ctx, api.ResolveRequest{Incident: id + ".i2", Action: api.Retry})), api.NotFound)
	refused(t, errorOf(r.Resolve(r.ctx, api.ResolveRequest{Incident: id + ".i1", Action: "mend"})), api.Invalid, "unknown action")
}

func TestLimits(t *testing.T) {
	r := newRig(t, Options{Limits: Limits{Steps: 20, Tokens: 4, VariableBytes: 64, Depth: 3}}, spinner, approval, wide(5, waits))
	kindsOf := func(instance *api.Instance) (kinds []string) {
		for _, incident := range instance.Incidents {
			kinds = append(kinds, incident.Kind)
		}
		return kinds
	}
	assert.Equal(t, "done", outcomeOf(r.start("spinner", api.Values{"until": 10})))
	assert.Equal(t, []string{"step_limit"}, kindsOf(r.start("spinner", api.Values{"until": 100})))
	assert.Equal(t, []string{"step_limit"}, kindsOf(r.start("wide", nil)))

	id := r.start("approval", api.Values{"text": strings.Repeat("x", 62), "list": api.JSON("[[[1]]]")}).ID
	for want, given := range map[string]any{"larger than the limit": strings.Repeat("x", 63), "nested deeper": api.JSON("[[[[1]]]]")} {
		refused(t, errorOf(r.Start(r.ctx, api.StartRequest{Workflow: "approval", Variables: api.Values{"v": given}})), api.Invalid, want)
		refused(t, errorOf(r.Signal(r.ctx, api.SignalRequest{Instance: id, Payload: given})), api.Invalid, want)
	}
}

func TestTheAnswerToACommandIsBounded(t *testing.T) {
	r := newRig(t, Options{})
	for _, tokens := range []int{api.MaxListed, api.MaxListed + 1} {
		r.deploy(wide(tokens, waits))
		answer := r.start("wide", nil)
		assert.Len(t, answer.Waiting, api.MaxListed)
		assert.Equal(t, tokens > api.MaxListed, answer.Truncated)
		assert.Len(t, r.show(answer.ID).Waiting, tokens)
		assert.False(t, r.show(answer.ID).Truncated)
	}
}
