package engine

import (
	"context"
	"sync"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/store/storetest"
)

// reply is what a call returned.
type reply[T any] struct {
	value T
	err   error
}

// async makes a call in a goroutine.
func async[Request, T any](ctx context.Context, call func(context.Context, Request) (T, error), request Request) <-chan reply[T] {
	replies := make(chan reply[T], 1)
	go func() {
		value, err := call(ctx, request)
		replies <- reply[T]{value, err}
	}()
	return replies
}

// queued is async, but returns only once the caller waits for an answer, which
// is when it first watches its context.
func queued[Request, T any](ctx context.Context, call func(context.Context, Request) (T, error), request Request) <-chan reply[T] {
	waits := make(chan struct{})
	replies := async(watched{ctx, sync.OnceFunc(func() { close(waits) })}, call, request)
	<-waits
	return replies
}

type watched struct {
	context.Context
	notify func()
}

func (w watched) Done() <-chan struct{} {
	w.notify()
	return w.Context.Done()
}

// together runs that many callers at once, and waits for them.
func together(callers int, call func(i int)) {
	var group sync.WaitGroup
	for i := range callers {
		group.Go(func() { call(i) })
	}
	group.Wait()
}

// holdSignal sends a signal whose commit waits until release, so that later commands queue behind it.
func (r *rig) holdSignal(id string) (answer <-chan reply[*api.SignalResult], release func()) {
	held, release := r.tap.Hold(storetest.OpCommit)
	r.t.Cleanup(release)
	answer = async(r.ctx, r.Signal, api.SignalRequest{Instance: id})
	<-held
	return answer, release
}
