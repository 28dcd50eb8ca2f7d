package engine

import (
	"cmp"
	"context"

	"github.com/google/uuid"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/kernel"
	"github.com/braid-engine/braid/internal/value"
)

// Signal wakes a parked token, and returns when the instance rests.
func (e *Engine) Signal(ctx context.Context, request api.SignalRequest) (*api.SignalResult, error) {
	id, target, err := parseTarget(request.Instance, request.Token, request.Node)
	if err != nil {
		return nil, err
	}
	payload, err := payloadOf(request.Payload)
	if err != nil {
		return nil, err
	}
	claimed := false
	instance, err := e.do(ctx, id, &command{name: "signal", late: true, listed: api.MaxListed, apply: func(run *kernel.Run) (_ bool, err error) {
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
	if request.Force && target != (kernel.Target{}) {
		return nil, api.Errorf(api.Invalid, "force is for an instance, and not for a token")
	}
	return e.change(ctx, id, "cancel", func(run *kernel.Run) error {
		if target != (kernel.Target{}) {
			return run.CancelToken(target)
		}
		run.Cancel(request.Force)
		return nil
	})
}

// change gives an instance a command, and returns when it rests.
func (e *Engine) change(ctx context.Context, id uuid.UUID, name string, apply func(*kernel.Run) error) (*api.Instance, error) {
	return e.do(ctx, id, &command{name: name, listed: api.MaxListed, apply: func(run *kernel.Run) (bool, error) { return true, apply(run) }})
}

// Suspend freezes an instance's tokens: they take no step and no signal, and timers, messages and results are held.
func (e *Engine) Suspend(ctx context.Context, id string) (*api.Instance, error) {
	parsed, err := parseInstance(id)
	if err != nil {
		return nil, err
	}
	return e.change(ctx, parsed, "suspend", (*kernel.Run).Suspend)
}

// Resume thaws a suspended instance, or calls off a cancellation during clean-up.
func (e *Engine) Resume(ctx context.Context, id string) (*api.Instance, error) {
	parsed, err := parseInstance(id)
	if err != nil {
		return nil, err
	}
	return e.change(ctx, parsed, "resume", (*kernel.Run).Resume)
}

// FireTimer fires a timer now.
func (e *Engine) FireTimer(ctx context.Context, request api.FireTimerRequest) (*api.Instance, error) {
	id, target, err := parseTarget(request.Instance, request.Token, request.Node)
	if err != nil {
		return nil, err
	}
	return e.change(ctx, id, "fire", func(run *kernel.Run) error { return run.FireTimer(target, *cmp.Or(request.Index, new(-1))) })
}

// Spawn starts a further token at a node.
func (e *Engine) Spawn(ctx context.Context, request api.SpawnRequest) (*api.Instance, error) {
	id, err := parseInstance(request.Instance)
	if err != nil {
		return nil, err
	}
	variables, err := members(request.Variables, nil)
	if err != nil {
		return nil, err
	}
	return e.change(ctx, id, "spawn", func(run *kernel.Run) error { return run.Spawn(request.Node, variables) })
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
	return e.change(ctx, id, "resolve", func(run *kernel.Run) error {
		return run.Resolve(number, kernel.Resolution{
			Action: kernel.Action(request.Action), Writes: variables, OnBranch: request.OnBranch, Outcome: request.Outcome,
		})
	})
}
