package engine

import (
	"context"
	"errors"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/internal/catalog"
	"github.com/braid-engine/braid/engine/kernel"
	"github.com/braid-engine/braid/engine/workflow"
)

// Deploy checks workflows and modules, and stores all of them or none. A module
// that it activates takes effect at the next step of every instance.
func (e *Engine) Deploy(ctx context.Context, request api.DeployRequest) (*api.Deployment, error) {
	release, err := e.trees.hold()
	if err != nil {
		return nil, err
	}
	defer release()
	defer e.scheduler.wake()
	return e.catalog.Deploy(ctx, api.Tenant(ctx), &request, e.now(), func(workflows []*workflow.Workflow) error {
		if request.Trial == nil {
			return nil
		}
		return e.try(ctx, request.Trial, workflows)
	})
}

// try returns the error that a start of one of these workflows would.
func (e *Engine) try(ctx context.Context, request *api.StartRequest, workflows []*workflow.Workflow) error {
	if err := workflow.CheckText(request.IdempotencyKey); err != nil {
		return api.Errorf(api.Invalid, "the idempotency key cannot be used: %v", err)
	}
	if len(workflows) == 0 {
		return api.Errorf(api.Invalid, "the files hold no workflow to start")
	}
	for _, w := range workflows {
		if request.Workflow != "" && request.Workflow != w.Name {
			continue
		}
		if _, err := e.catalog.Startable(ctx, api.Tenant(ctx), w.Name, 0); errors.Is(err, catalog.ErrDisabled) {
			return err
		}
		variables, err := members(request.Variables, w.Inputs)
		if err == nil {
			header := kernel.Header{Initiator: request.Initiator, CorrelationKey: request.CorrelationKey}
			_, err = kernel.StartingVariables(w, &header, variables, e.limits)
		}
		return refusalOf(err)
	}
	return api.Errorf(api.Invalid, "the files hold no workflow %q to start", request.Workflow)
}

// Manage changes how a workflow stands.
func (e *Engine) Manage(ctx context.Context, request api.ManageRequest) (*api.Workflow, error) {
	release, err := e.trees.hold()
	if err != nil {
		return nil, err
	}
	defer release()
	defer e.scheduler.wake()
	return e.catalog.Manage(ctx, api.Tenant(ctx), request, e.now())
}
