package engine

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/internal/outbound"
	"github.com/braid-engine/braid/engine/kernel"
	"github.com/braid-engine/braid/engine/store"
	"github.com/braid-engine/braid/internal/value"
)

// An HTTP call is a job that the engine does itself, for every tenant.
var callQueue = store.Queue{Tenant: store.Shared, Topic: kernel.ReservedTopics + "http"}

const concurrentCalls = 256

func (e *Engine) makeCall(ctx context.Context, a *assignment) kernel.Result {
	call := outbound.Call{Tenant: a.tenant, Module: e.catalog.ModuleName(a.wait.Module), Key: a.StepKey, Depth: e.limits.Depth}
	err := json.Unmarshal([]byte(a.wait.Detail), &call.Request)
	var response *abi.Response
	if err == nil {
		response, err = e.outbound.Do(ctx, &call)
	}
	var payload []byte
	if err == nil {
		payload, err = value.Marshal(response)
	}
	if err == nil {
		return kernel.Result{Payload: value.JSON(payload)}
	}
	failure := &kernel.Failure{Code: outbound.CodeFailed, Message: err.Error()}
	if cause, ok := errors.AsType[*outbound.Error](err); ok {
		failure.Code, failure.Retryable, failure.Final = cause.Code, cause.Retryable, cause.Final
	}
	return kernel.Result{Failure: failure}
}

// Call makes the HTTP call that a token waits for, and gives it the response. It
// is for an engine that is Manual. It reports false if there is no such call to
// make, which is so while another has it under a lease.
func (e *Engine) Call(ctx context.Context, token string) (bool, error) {
	id, target, err := parseTarget("", token, "")
	if err != nil {
		return false, err
	} else if _, err := e.exists(ctx, id.String()); err != nil {
		return false, err
	}
	taken, _, err := e.lease(ctx, &store.Lease{Queue: callQueue, Only: store.JobRef{Instance: id, Token: int64(target.Token)}, Most: 1}, ownLease)
	if len(taken) == 0 {
		return false, err
	}
	err = e.carryOut(ctx, taken[0], ownLease, func(ctx context.Context) kernel.Result { return e.makeCall(ctx, taken[0]) })
	if errors.Is(err, errLost) {
		err = nil // its token went while the call was being made
	}
	return true, errors.Join(err, ctx.Err())
}

// Calls lists the tokens of the tenant that wait for HTTP calls. It is for an engine that is Manual.
func (e *Engine) Calls(ctx context.Context) (tokens []string, err error) {
	for filter := (store.JobFilter{Queue: callQueue, Limit: api.MaxPageSize}); ; {
		calls, err := e.store.Jobs(ctx, filter)
		if err != nil {
			return nil, e.unread(ctx, err)
		}
		for _, call := range calls {
			header := kernel.Header{ID: call.Instance.String()}
			if _, err := e.exists(ctx, header.ID); err == nil {
				tokens = append(tokens, header.TokenID(uint64(call.Token)))
			} else if api.CodeOf(err) != api.NotFound {
				return nil, err
			}
			filter.After = call.JobRef
		}
		if len(calls) < filter.Limit {
			return tokens, nil
		}
	}
}

// Wake has the timers of an instance that are due fire, and returns when it rests. It is for an engine that is Manual.
func (e *Engine) Wake(ctx context.Context, id string) (*api.Instance, error) {
	parsed, err := parseInstance(id)
	if err != nil {
		return nil, err
	}
	return e.change(ctx, parsed, timerName, func(*kernel.Run) error { return nil })
}
