package scenario

import (
	"context"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine"
	"github.com/braid-engine/braid/internal/document"
)

// simpleStep is a step that takes nothing but its instance.
func simpleStep(command func(*engine.Engine, context.Context, string) (*api.Instance, error)) func(*document.Node, *parsing) action {
	return func(written *document.Node, _ *parsing) action {
		written.Fields()
		return action{onInstance: true, run: func(ctx context.Context, w *world, id string) error {
			_, err := command(w.Engine, ctx, id)
			return err
		}}
	}
}

func fireStep(written *document.Node, _ *parsing) action {
	f := written.Fields("node", "timer")
	template := api.FireTimerRequest{Node: f["node"].Text()}
	if f["timer"] != nil {
		template.Index = new(f["timer"].Count())
	}
	return action{onInstance: true, run: func(ctx context.Context, w *world, id string) error {
		request := template
		request.Instance = id
		_, err := w.FireTimer(ctx, request)
		return err
	}}
}

func spawnStep(written *document.Node, _ *parsing) action {
	f := written.Fields("node", "variables")
	node, variables := required(written, f, "node").Text(), values(f["variables"])
	return action{onInstance: true, run: func(ctx context.Context, w *world, id string) error {
		_, err := w.Spawn(ctx, api.SpawnRequest{Instance: id, Node: node, Variables: variables})
		return err
	}}
}

func workflowStep(written *document.Node, _ *parsing) action {
	f := written.Fields("name", "change", "version")
	request := api.ManageRequest{
		Workflow: required(written, f, "name").Text(), Version: f["version"].Count(), Shared: true,
		Change: api.Management(required(written, f, "change").Choice("retire", "restore", "disable", "enable", "delete")),
	}
	return action{run: func(ctx context.Context, w *world, _ string) error {
		_, err := w.Manage(ctx, request)
		return err
	}}
}

func holdStep(written *document.Node, _ *parsing) action {
	held := written.Bool()
	return action{onInstance: true, run: func(ctx context.Context, w *world, id string) error {
		_, err := w.Hold(ctx, id, held)
		return err
	}}
}

func deleteStep(written *document.Node, _ *parsing) action {
	written.Fields()
	return action{onInstance: true, run: func(ctx context.Context, w *world, id string) error {
		_, err := w.Delete(ctx, id)
		return err
	}}
}

func retentionStep(written *document.Node, _ *parsing) action {
	f := written.Fields("tenant", "completed", "canceled", "failed")
	tenant := f["tenant"].Text()
	var policies []api.Policy
	for _, state := range []api.State{api.Completed, api.Canceled, api.Failed} {
		if keep := f[string(state)]; keep != nil {
			policies = append(policies, api.Policy{Site: tenant == "", State: state, Keep: keep.Text()})
		}
	}
	return action{run: func(ctx context.Context, w *world, _ string) error {
		return w.SetRetention(w.in(ctx, tenant), policies...)
	}}
}

func sweepStep(written *document.Node, _ *parsing) action {
	f := written.Fields("dry_run", "deleted")
	request, expected := api.SweepRequest{DryRun: f["dry_run"].Bool()}, f["deleted"].Count()
	return action{checks: f["deleted"] != nil, run: func(ctx context.Context, w *world, _ string) error {
		found := 0
		for _, tenant := range w.tenants {
			swept, err := w.Sweep(api.WithTenant(ctx, tenant), request)
			if err != nil {
				return err
			}
			for _, count := range swept.Deleted {
				found += count
			}
		}
		if f["deleted"] != nil && found != expected {
			return failf("deleted: expected %d, found %d", expected, found)
		}
		return nil
	}}
}
