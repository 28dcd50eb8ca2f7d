package engine

import (
	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/kernel"
	"github.com/braid-engine/braid/engine/store"
)

func summarize(id string, row *store.Instance, origin *kernel.Origin) api.Summary {
	summary := api.Summary{
		ID: id, Workflow: row.Workflow.Name, Version: row.Workflow.Version, State: api.State(row.State),
		Status: row.Status, Label: row.Label, Initiator: row.Initiator, CorrelationKey: row.CorrelationKey,
		StartedAt: row.StartedAt, UpdatedAt: row.UpdatedAt, Held: row.Held,
	}
	if origin != nil {
		summary.Parent = &api.Parent{
			Instance: origin.Parent, Node: origin.Node, Async: origin.Async, Root: row.Root.String(), RootWorkflow: row.RootWorkflow, Depth: origin.Depth,
		}
	}
	if row.Outcome != "" {
		summary.Outcome = new(row.Outcome)
	}
	return summary
}

// view is the instance as callers see it, with at most that many items in each list.
func (l *liveInstance) view(listed int) *api.Instance {
	view := &api.Instance{
		Summary: summarize(l.ID, &l.row, l.Origin), WakeAt: l.row.WakeAt, Failure: l.Failure, Records: l.records, Busy: l.row.Busy,
		Variables: map[string]api.JSON{},
		Waiting:   []api.Token{}, Joining: []api.Token{}, Incidents: []api.Incident{},
	}
	full := func(size int) bool {
		view.Truncated = view.Truncated || size == listed
		return size == listed
	}
	for name, v := range l.Variables() {
		view.Variables[name] = api.JSON(v)
	}
	for t := range l.Parked {
		if full(len(view.Waiting)) {
			break
		}
		view.Waiting = append(view.Waiting, l.describeToken(t))
	}
	for t := range l.Joining {
		if full(len(view.Joining)) {
			break
		}
		view.Joining = append(view.Joining, l.describeToken(t))
	}
	for i := range l.Incidents {
		if full(len(view.Incidents)) {
			break
		}
		view.Incidents = append(view.Incidents, api.Incident{
			ID: l.IncidentID(i.ID), Instance: l.ID, Workflow: l.Workflow.Name, Node: i.Node, Kind: string(i.Kind), Message: i.Message,
		})
	}
	return view
}

func (l *liveInstance) describeToken(t *kernel.Token) api.Token {
	wait := t.Wait()
	token := api.Token{Token: l.TokenID(t.ID), Node: t.Path(), For: string(wait.For), Until: wait.Until}
	switch wait.For {
	case "":
		token.From = t.From()
	case abi.WaitMessage:
		token.Name, token.Key = kernel.MessageOf(wait.Detail)
	case abi.WaitJob:
		token.Name = wait.Detail.At("topic").Text()
	case kernel.WaitChild:
		token.Name = wait.Detail.Text()
	}
	for _, timer := range t.Timers() {
		token.Timers = append(token.Timers, api.Timer(timer))
	}
	return token
}
