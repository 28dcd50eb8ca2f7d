package engine

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/kernel"
	"github.com/braid-engine/braid/engine/store"
	"github.com/braid-engine/braid/engine/workflow"
	"github.com/braid-engine/braid/internal/value"
)

// CompleteJob ends a job with some variables, and returns when its instance rests.
func (e *Engine) CompleteJob(ctx context.Context, job string, variables api.Values) (*api.Instance, error) {
	return e.answerJob(ctx, job, variables, nil)
}

// FailJob fails a job, or ends it with a business error, and returns when its instance rests.
func (e *Engine) FailJob(ctx context.Context, job string, failure *api.JobError) (*api.Instance, error) {
	return e.answerJob(ctx, job, nil, cmp.Or(failure, &api.JobError{}))
}

func (e *Engine) answerJob(ctx context.Context, job string, variables api.Values, failure *api.JobError) (*api.Instance, error) {
	ref, err := parseJob(job)
	if err != nil {
		return nil, err
	}
	result, err := e.resultOf(variables, failure)
	if err != nil {
		return nil, err
	}
	c := e.report(ref, abi.WaitJob, result)
	c.listed = api.MaxListed
	instance, err := e.do(ctx, ref.Instance, c)
	if errors.Is(err, errLost) {
		err = leaseOver(job)
	}
	return instance, err
}

// resultOf checks a worker's answer.
func (e *Engine) resultOf(variables api.Values, failure *api.JobError) (result kernel.Result, err error) {
	if failure != nil {
		variables = failure.Variables
		if err := workflow.CheckText(failure.Code); err != nil {
			return result, api.Errorf(api.Invalid, "the error's code cannot be used: %v", err)
		} else if failure.Business && failure.Code == "" {
			return result, api.Errorf(api.Invalid, "a business error needs a code, which is the step's outcome")
		} else if !failure.Business && len(variables) > 0 {
			return result, api.Errorf(api.Invalid, "a failure writes no variables; only a business error does")
		}
		code := cmp.Or(failure.Code, "job_failed")
		message := value.Shorten(strings.ToValidUTF8(cmp.Or(failure.Message, "the worker gave the error "+code), "\uFFFD"), 4<<10)
		if result.Failure = (&kernel.Failure{Code: code, Message: message, Retryable: true, Final: failure.Final}); failure.Business {
			result.Outcome = code
		} else if failure.RetryAfter > 0 {
			result.Failure.NotBefore(e.now().Add(failure.RetryAfter))
		}
	}
	writes, err := members(variables, nil)
	if err = cmp.Or(err, refusalOf(e.limits.CheckWrites(writes))); err != nil {
		return result, err
	} else if result.Payload = value.Object(writes); len(result.Payload) > e.limits.VariableBytes {
		return result, api.Errorf(api.Invalid, "the variables together are larger than the limit of %s", value.Size(e.limits.VariableBytes))
	}
	return result, nil
}

// report is the command that gives a token the result of its job or its call.
// It fails with errLost if the lease does not hold, or the token has gone.
func (e *Engine) report(ref store.JobRef, by abi.Wait, result kernel.Result) *command {
	c := &command{name: string(by), late: true, claim: &store.Claim{Job: ref, Now: e.now()}}
	c.apply = func(run *kernel.Run) (bool, error) {
		if !run.Report(uint64(ref.Token), by, result) {
			return false, errLost
		}
		return c.listed > 0, nil
	}
	return c
}
