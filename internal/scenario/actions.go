package scenario

import (
	"context"
	"fmt"
	"slices"

	"github.com/braid-engine/braid/abi/duration"
	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/internal/document"
)

func startStep(written *document.Node, _ *parsing) action {
	f := written.Fields("workflow", "variables", "correlation_key", "idempotency_key", "initiator", "tenant", "as")
	request := api.StartRequest{
		Workflow: required(written, f, "workflow").Text(), Variables: values(f["variables"]), Initiator: f["initiator"].Text(),
		CorrelationKey: f["correlation_key"].Text(), IdempotencyKey: f["idempotency_key"].Text(),
	}
	tenant, name := f["tenant"].Text(), f["as"].Text()
	return action{run: func(ctx context.Context, w *world, _ string) error {
		instance, err := w.Start(w.in(ctx, tenant), request)
		if err != nil {
			return err
		}
		w.newest = max(w.newest, instance.ID)
		if w.last = (&subject{instance.ID, tenant}); name != "" {
			w.named[name] = w.last
		}
		return nil
	}}
}

func signalStep(written *document.Node, _ *parsing) action {
	f := written.Fields("node", "payload", "outcome", "nth", "claimed")
	template := api.SignalRequest{Node: f["node"].Text(), Outcome: f["outcome"].Text()}
	if f["payload"] != nil {
		template.Payload = api.JSON(f["payload"].JSON())
	}
	nth, claims := f["nth"].Count(), f["claimed"] == nil || f["claimed"].Bool()
	return action{onInstance: true, checks: f["claimed"] != nil, run: func(ctx context.Context, w *world, id string) error {
		request := template
		request.Instance = id
		instance, err := w.Instance(ctx, id)
		if err != nil {
			return err
		}
		claimed := false
		if parked := at(request.Node, instance.Waiting); f["nth"] == nil || len(parked) == 0 || nth < len(parked) {
			if f["nth"] != nil && len(parked) > 0 {
				request.Node, request.Token = "", parked[nth].Token
			}
			result, err := w.Signal(ctx, request)
			if err != nil {
				return err
			}
			claimed = result.Claimed
		}
		if claimed != claims {
			return failf("claimed: expected %t, found %t; the instance was %s, waiting at %v%s",
				claims, claimed, instance.State, nodesOf(instance.Waiting), listIncidents(", with the incidents", instance.Incidents))
		}
		return nil
	}}
}

func cancelStep(written *document.Node, _ *parsing) action {
	f := written.Fields("node", "nth", "force")
	node, nth, force := f["node"].Text(), f["nth"].Count(), f["force"].Bool()
	return action{onInstance: true, run: func(ctx context.Context, w *world, id string) error {
		request := api.CancelRequest{Instance: id, Node: node, Force: force}
		if f["nth"] != nil {
			instance, err := w.Instance(ctx, id)
			if err != nil {
				return err
			}
			tokens := at(node, slices.Concat(instance.Waiting, instance.Joining))
			if nth >= len(tokens) {
				return failf("nth is %d, and %d tokens wait at %s", nth, len(tokens), node)
			}
			request.Node, request.Token = "", tokens[nth].Token
		}
		_, err := w.Cancel(ctx, request)
		return err
	}}
}

func resolveStep(written *document.Node, _ *parsing) action {
	f := written.Fields("node", "nth", "action", "variables", "on_branch", "outcome")
	node, nth := f["node"].Text(), f["nth"].Count()
	template := api.ResolveRequest{
		Action:    api.Action(required(written, f, "action").Choice("retry", "complete", "skip", "cancel", "fail")),
		Variables: values(f["variables"]), OnBranch: f["on_branch"].Bool(), Outcome: f["outcome"].Text(),
	}
	return action{onInstance: true, run: func(ctx context.Context, w *world, id string) error {
		instance, err := w.Instance(ctx, id)
		if err != nil {
			return err
		}
		open := slices.DeleteFunc(slices.Clone(instance.Incidents), func(i api.Incident) bool { return node != "" && i.Node != node })
		if nth >= len(open) {
			return api.Errorf(api.NotFound, "there is no such open incident%s", listIncidents("; there are", instance.Incidents))
		}
		request := template
		request.Incident = open[nth].ID
		_, err = w.Resolve(ctx, request)
		return err
	}}
}

func advanceStep(written *document.Node, _ *parsing) action {
	span := parseDuration(written)
	return action{run: func(ctx context.Context, w *world, _ string) error {
		return w.runUntil(ctx, span.After(w.clock()))
	}}
}

func restartStep(written *document.Node, _ *parsing) action {
	down := parseDuration(written.Fields("down")["down"])
	return action{run: func(ctx context.Context, w *world, _ string) error {
		if err := w.Close(); err != nil {
			return err
		}
		w.now.Store(new(down.After(w.clock())))
		return w.open(ctx)
	}}
}

func deployStep(written *document.Node, p *parsing) action {
	// What YAML could not read is the workflow's fault, which the step may expect.
	problems := p.problems.Take(written)
	file := api.File{Name: fmt.Sprintf("the workflow on line %d", written.At.Line), Content: []byte(written.JSON())}
	return action{run: func(ctx context.Context, w *world, _ string) error {
		if len(problems) > 0 {
			return api.Errorf(api.Invalid, "%v", problems)
		}
		_, err := w.Deploy(ctx, api.DeployRequest{Workflows: []api.File{file}, Shared: true})
		return err
	}}
}

func pluginStep(written *document.Node, p *parsing) action {
	f := written.Fields("add", "inactive")
	request := api.DeployRequest{Shared: true, Inactive: f["inactive"].Bool()}
	for _, path := range required(written, f, "add").Each() {
		load(&request, p.directory, path)
	}
	return action{run: func(ctx context.Context, w *world, _ string) error {
		_, err := w.Deploy(ctx, request)
		return err
	}}
}

func required(written *document.Node, fields map[string]*document.Node, key string) *document.Node {
	written.Require(key)
	return fields[key]
}

func values(written *document.Node) api.Values {
	values := api.Values{}
	for _, entry := range written.Entries() {
		values[entry.Name] = api.JSON(entry.Value.JSON())
	}
	return values
}

func parseDuration(written *document.Node) duration.Duration {
	if written == nil {
		return duration.Duration{}
	}
	span, err := duration.Parse(written.Text())
	if err != nil {
		written.Errorf("%v", err)
	} else if span.Negative() {
		written.Errorf("the clock cannot go back")
	}
	return span
}

// at returns the tokens at a node, or with no node all of them.
func at(node string, tokens []api.Token) []api.Token {
	return slices.DeleteFunc(slices.Clone(tokens), func(t api.Token) bool { return node != "" && t.Node != node })
}
