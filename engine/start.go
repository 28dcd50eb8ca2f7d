package engine

import (
	"context"
	"errors"
	"fmt"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/internal/catalog"
	"github.com/braid-engine/braid/engine/kernel"
	"github.com/braid-engine/braid/engine/store"
	"github.com/braid-engine/braid/engine/workflow"
)

// Start starts the latest version of a workflow, and returns when the instance rests.
func (e *Engine) Start(ctx context.Context, request api.StartRequest) (*api.Instance, error) {
	tenant := api.Tenant(ctx)
	if err := workflow.CheckText(request.IdempotencyKey); err != nil {
		return nil, api.Errorf(api.Invalid, "the idempotency key cannot be used: %v", err)
	} else if request.IdempotencyKey != "" {
		if first, err := e.started(ctx, &request); first != nil || err != nil {
			return first, err
		}
	}
	w, err := e.catalog.Startable(ctx, tenant, request.Workflow, 0)
	if err != nil {
		return nil, err
	}
	variables, err := members(request.Variables, w.Inputs)
	if err != nil {
		return nil, err
	}
	id := newID()
	if request.Initiator != "" && api.User(ctx) == "" {
		ctx = api.WithUser(ctx, request.Initiator)
	}
	instance, err := e.do(ctx, id, &command{
		name: "start", listed: api.MaxListed,
		create: func() *liveInstance {
			return newLive(&store.Instance{
				ID: id, Tenant: tenant, Workflow: catalog.RefOf(w), StartedAt: e.now(), Tree: id, Root: id, RootWorkflow: w.Name,
				Initiator: request.Initiator, CorrelationKey: request.CorrelationKey, IdempotencyKey: request.IdempotencyKey,
			}, w, nil)
		},
		apply: func(run *kernel.Run) (bool, error) { return true, run.Start(variables) },
	})
	if errors.Is(err, store.ErrDuplicate) {
		if instance, err = e.started(ctx, &request); instance == nil && err == nil {
			err = fmt.Errorf("the idempotency key %q is taken, and no instance has it", request.IdempotencyKey)
		}
	}
	return instance, err
}

// started returns the instance that has a start's idempotency key, once it rests, or nil.
func (e *Engine) started(ctx context.Context, request *api.StartRequest) (*api.Instance, error) {
	if request.Workflow == "" {
		return nil, nil
	}
	rows, err := e.store.Instances(ctx, store.Filter{
		Tenant: api.Tenant(ctx), Workflow: request.Workflow, IdempotencyKey: request.IdempotencyKey, Limit: 1,
	})
	if err != nil {
		return nil, e.unread(ctx, err)
	} else if len(rows) == 0 {
		return nil, nil
	}
	instance, err := e.do(ctx, rows[0].ID, &command{listed: api.MaxListed, apply: func(*kernel.Run) (bool, error) { return true, nil }})
	if err == nil {
		instance.Repeated = true
	}
	return instance, err
}
