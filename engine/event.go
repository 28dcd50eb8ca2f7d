package engine

import (
	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/kernel"
)

func describeEvent(instance *kernel.Header, e *kernel.Event) api.Event {
	event := api.Event{Kind: e.Kind.String(), Node: e.Node, Outcome: e.Outcome, Message: e.Message, At: e.At.Time()}
	if e.Token != 0 {
		event.Token = instance.TokenID(e.Token)
	}
	if e.Incident != 0 {
		event.Incident = instance.IncidentID(e.Incident)
	}
	switch e.Kind {
	case kernel.EventStarted, kernel.EventFired:
		event.Sent = []api.Token{{Token: instance.TokenID(e.Made), Node: e.Node}}
	case kernel.EventSpawned:
		event.Sent, event.For, event.Payload = []api.Token{{Token: instance.TokenID(e.Made), Node: e.Branch}}, e.Name, api.JSON(e.Value)
	case kernel.EventItem:
		event.Sent, event.Index = []api.Token{{Token: instance.TokenID(e.Made), Node: e.Node}}, new(e.Number)
	case kernel.EventEntered:
		if e.Flags.Has(kernel.Whole) {
			event.Kind = "opened" // its items are the visits
		}
	case kernel.EventLooped:
		event.Value = api.JSON(e.Value)
	case kernel.EventParked:
		event.For, event.Detail = e.Name, api.JSON(e.Detail)
	case kernel.EventArmed, kernel.EventRang:
		if e.Number > 0 {
			event.Index = new(e.Number - 1)
		}
	case kernel.EventEmitted:
		event.Tag, event.Value = e.Name, api.JSON(e.Value)
	case kernel.EventLaunched:
		event.Child = e.Name
	case kernel.EventStatus:
		event.Status = e.Name
	case kernel.EventLeft:
		for i, target := range e.Targets {
			event.Sent = append(event.Sent, api.Token{Token: instance.TokenID(e.Made + uint64(i)), Node: target})
		}
	case kernel.EventSet:
		event.Variable, event.Value, event.Scope = e.Name, api.JSON(e.Value), string(abi.ScopeInstance)
		if e.Flags.Has(kernel.OnBranch) {
			event.Scope = string(abi.ScopeToken)
		}
	case kernel.EventDecided:
		event.PluginKind, event.Plugin, event.Answer = e.Name, e.Plugin, api.JSON(e.Value)
		event.Call, event.Branch, event.Seed, event.Nested = e.Cause, e.Branch, e.Seed, e.Flags.Has(kernel.Nested)
	case kernel.EventSignaled, kernel.EventLate:
		event.For, event.Payload, event.Code = e.Name, api.JSON(e.Value), e.Cause
	case kernel.EventRaised:
		event.IncidentKind = e.Name
	case kernel.EventResolved:
		event.Action = api.Action(e.Name)
	case kernel.EventConcluded, kernel.EventChanged:
		event.State = api.State(e.Name)
	}
	return event
}
