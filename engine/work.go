package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/kernel"
	"github.com/braid-engine/braid/engine/store"
)

// Handler does a job, and returns the variables to write. An error fails the
// job; a *api.JobError says how. Its context ends if the job's lease is lost, or
// the worker is stopped: an error then has the job offered again, as no try.
type Handler func(ctx context.Context, job *api.Job) (api.Values, error)

// WorkOptions configure a worker.
type WorkOptions struct {
	Topic string
	// Concurrency is how many jobs it does at once. The default is 16.
	Concurrency int
	// Lease is how soon a job is offered again if the process dies. The worker
	// renews it for as long as the handler runs. The default is 30 seconds.
	Lease time.Duration
}

// Work has a function do the jobs of a topic, for the context's tenant, until that
// context ends or the engine closes. It returns at once, with a function that
// stops the worker and waits for the jobs that it has begun, so a handler must not call that.
func (e *Engine) Work(ctx context.Context, options WorkOptions, handler Handler) (stop func(), err error) {
	if err := cmp.Or(checkTopic(options.Topic), checkLease(options.Lease)); err != nil {
		return nil, err
	} else if options.Concurrency < 0 {
		return nil, api.Errorf(api.Invalid, "the concurrency cannot be negative")
	}
	return e.hire(ctx, store.Queue{Tenant: api.Tenant(ctx), Topic: options.Topic}, options, func(ctx context.Context, a *assignment) kernel.Result {
		result, err := e.resultOf(callSafely(ctx, handler, &a.Job))
		if err != nil { // the work is done, so it is not to be done again by itself
			result, _ = e.resultOf(nil, &api.JobError{Code: kernel.CodeBadAnswer, Message: "the worker's answer cannot be used: " + err.Error(), Final: true})
		}
		return result
	})
}

func callSafely(ctx context.Context, handler Handler, job *api.Job) (_ api.Values, failure *api.JobError) {
	defer func() {
		if broken := recover(); broken != nil {
			failure = &api.JobError{Code: "panic", Message: fmt.Sprint("the worker panicked: ", broken)}
		}
	}()
	variables, err := handler(ctx, job)
	failure, own := errors.AsType[*api.JobError](err) // a nil one is no error, though its interface is not nil
	if err != nil && !own {
		failure = &api.JobError{Message: err.Error()}
	}
	return variables, failure
}
