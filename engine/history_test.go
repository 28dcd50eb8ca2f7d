package engine

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/store"
)

func TestHistoryTellsWhatHappened(t *testing.T) {
	clock := newDial(t, "2027-01-04T09:00:00Z")
	r, began := newRig(t, Options{Now: clock.now}, approval), clock.now()
	id := r.start("approval", api.Values{"amount": 250}).ID
	clock.turn(time.Hour)
	require.NoError(t, errorOf(r.Signal(r.ctx, api.SignalRequest{Instance: id, Payload: "fine", Outcome: "approved"})))

	records := r.history(id)
	for i := range records {
		records[i].Events = slices.DeleteFunc(records[i].Events, func(e api.Event) bool { return e.Kind == "decided" })
	}
	first, second, third := id+".t1", id+".t2", id+".t3"
	assert.Equal(t, []api.Record{
		{Number: 1, At: began, Command: "start", Events: []api.Event{
			{Kind: "started", Node: "start", Sent: []api.Token{{Token: first, Node: "start"}}},
			{Kind: "set", Variable: "amount", Value: "250", Scope: "instance"},
			{Kind: "entered", Token: first, Node: "start"},
			{Kind: "left", Token: first, Node: "start", Sent: []api.Token{{Token: second, Node: "review"}}},
			{Kind: "entered", Token: second, Node: "review"},
			{Kind: "parked", Token: second, Node: "review", For: "signal"},
		}},
		{Number: 2, At: began.Add(time.Hour), Command: "signal", Events: []api.Event{
			{Kind: "signaled", Token: second, Node: "review", Payload: `"fine"`, Outcome: "approved", For: "signal"},
			{Kind: "set", Token: second, Node: "review", Variable: "answer", Value: `"fine"`, Scope: "instance"},
			{Kind: "finished", Token: second, Node: "review", Outcome: "approved"},
			{Kind: "left", Token: second, Node: "review", Sent: []api.Token{{Token: third, Node: "done"}}},
			{Kind: "entered", Token: third, Node: "done"},
			{Kind: "ended", Token: third, Node: "done", Outcome: "done"},
			{Kind: "concluded", State: api.Completed},
		}},
	}, records)
}

func TestHistoryTellsOfIncidents(t *testing.T) {
	r := newRig(t, Options{}, needy)
	incident := r.start("needy", nil).Incidents[0]
	r.resolve(api.ResolveRequest{Incident: incident.ID, Action: api.Skip})
	assert.Equal(t, []api.Event{{
		Kind: "raised", Token: incident.Instance + ".t2", Node: "price", Incident: incident.ID, IncidentKind: "step_failed", Message: incident.Message,
	}}, r.events(incident.Instance, "raised"))
	assert.Equal(t, []api.Event{{Kind: "resolved", Node: "price", Incident: incident.ID, Action: api.Skip}}, r.events(incident.Instance, "resolved"))
}

// numbers returns those of the records on each page.
func (r *rig) numbers(t *testing.T, request api.HistoryRequest) (all [][]int) {
	for _, page := range pages(t, request.Limit, func(paging api.Paging) (*api.Page[api.Record], error) {
		request.Paging = paging
		return r.History(r.ctx, request)
	}) {
		var numbers []int
		for _, record := range page {
			numbers = append(numbers, record.Number)
		}
		all = append(all, numbers)
	}
	return all
}

func TestHistoryIsPaged(t *testing.T) {
	r := newRig(t, Options{}, counter)
	id := r.start("counter", nil).ID
	for range 5 {
		r.signal(id, "")
	}
	request := api.HistoryRequest{Instance: id, Paging: api.Paging{Limit: 3}}
	assert.Equal(t, [][]int{{1, 2, 3}, {4, 5, 6}}, r.numbers(t, request))
	request.After = 2
	assert.Equal(t, [][]int{{3, 4, 5}, {6}}, r.numbers(t, request))
	request.After = 1 << 40
	assert.Equal(t, [][]int{nil}, r.numbers(t, request))
}

func TestAPageOfLargeRecordsEndsEarly(t *testing.T) {
	r := newRig(t, Options{}, counter)
	// A record this large also ends its slice, so the start has two.
	id := r.start("counter", api.Values{"large": strings.Repeat("x", store.HistoryPageBytes)}).ID
	r.signal(id, "")
	assert.Equal(t, [][]int{{1}, {2, 3}}, r.numbers(t, api.HistoryRequest{Instance: id}))
}
