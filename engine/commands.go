package engine

import (
	"context"
	"errors"
	"fmt"

	"github.com/google/uuid"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/kernel"
	"github.com/braid-engine/braid/engine/store"
	"github.com/braid-engine/braid/engine/workflow"
	"github.com/braid-engine/braid/internal/value"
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
	version, err := e.catalog.Latest(ctx, tenant, request.Workflow)
	if err != nil {
		return nil, err
	}
	variables, err := members(request.Variables, version.Inputs)
	if err != nil {
		return nil, err
	}
	row := store.Instance{
		Tenant: tenant, Workflow: version.Ref, StartedAt: e.now(),
		Initiator: request.Initiator, CorrelationKey: request.CorrelationKey, IdempotencyKey: request.IdempotencyKey,
	}
	if row.ID, err = uuid.NewV7(); err != nil {
		return nil, err
	}
	instance, err := e.do(ctx, row.ID, &command{
		name: "start", listed: api.MaxListed,
		create: func() *liveInstance { return e.newLive(&row, version) },
		apply:  func(run *kernel.Run) (bool, error) { return true, run.Start(variables) },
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

// Signal wakes a parked token, and returns when the instance rests.
func (e *Engine) Signal(ctx context.Context, request api.SignalRequest) (*api.SignalResult, error) {
	id, target, err := parseTarget(request.Instance, request.Token, request.Node)
	if err != nil {
		return nil, err
	}
	var payload value.JSON
	if request.Payload != nil {
		if payload, err = valueOf(request.Payload, false); err != nil {
			return nil, api.Errorf(api.Invalid, "the payload is not valid JSON: %v", err)
		}
	}
	claimed := false
	instance, err := e.do(ctx, id, &command{name: "signal", listed: api.MaxListed, apply: func(run *kernel.Run) (_ bool, err error) {
		claimed, err = run.Signal(target, payload, request.Outcome)
		return claimed, err
	}})
	if err != nil {
		return nil, err
	}
	return &api.SignalResult{Claimed: claimed, Instance: instance}, nil
}

// Cancel cancels an instance or one of its tokens, and returns when the instance rests.
func (e *Engine) Cancel(ctx context.Context, request api.CancelRequest) (*api.Instance, error) {
	id, target, err := parseTarget(request.Instance, request.Token, request.Node)
	if err != nil {
		return nil, err
	}
	return e.do(ctx, id, &command{name: "cancel", listed: api.MaxListed, apply: func(run *kernel.Run) (bool, error) {
		if target != (kernel.Target{}) {
			return true, run.CancelToken(target)
		}
		run.Cancel()
		return true, nil
	}})
}

// Resolve acts on an open incident, and returns when the instance rests.
func (e *Engine) Resolve(ctx context.Context, request api.ResolveRequest) (*api.Instance, error) {
	id, number, ok := parsePart(request.Incident, incidentMark)
	if !ok {
		return nil, api.Errorf(api.Invalid, "%q is not the id of an incident, which is that of its instance with .i and a number", value.Shorten(request.Incident, 80))
	}
	variables, err := members(request.Variables, nil)
	if err != nil {
		return nil, err
	}
	return e.do(ctx, id, &command{name: "resolve", listed: api.MaxListed, apply: func(run *kernel.Run) (bool, error) {
		return true, run.Resolve(number, kernel.Action(request.Action), variables, request.Outcome)
	}})
}

// Deploy checks workflows and modules, and stores all of them or none. A module
// that it activates takes effect at the next step of every instance.
func (e *Engine) Deploy(ctx context.Context, request api.DeployRequest) (*api.Deployment, error) {
	release, err := e.trees.hold()
	if err != nil {
		return nil, err
	}
	defer release()
	return e.catalog.Deploy(ctx, api.Tenant(ctx), &request, e.now(), func(workflows []*workflow.Workflow) error {
		if request.Trial == nil {
			return nil
		}
		return e.try(request.Trial, workflows)
	})
}

// try returns the error that a start of one of these workflows would.
func (e *Engine) try(request *api.StartRequest, workflows []*workflow.Workflow) error {
	if err := workflow.CheckText(request.IdempotencyKey); err != nil {
		return api.Errorf(api.Invalid, "the idempotency key cannot be used: %v", err)
	}
	for _, w := range workflows {
		if request.Workflow != "" && request.Workflow != w.Name {
			continue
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
