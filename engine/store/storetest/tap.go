package storetest

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/google/uuid"

	"github.com/braid-engine/braid/engine/store"
)

// Op is an operation that a Tap can step into.
type Op int

// The operations.
const (
	OpCommit Op = iota
	OpLoad
	OpPublish
	ops
)

// Hook runs in place of an operation, which proceed carries out. In a commit,
// store.ErrStale from a hook is the refusal of all, and not the error.
type Hook func(proceed func() error) error

// FailBefore is a hook that fails without carrying out the operation.
func FailBefore(err error) Hook { return func(func() error) error { return err } }

// FailAfter is a hook that carries out the operation, and then fails.
func FailAfter(err error) Hook {
	return func(proceed func() error) error { return errors.Join(proceed(), err) }
}

// Tap is a store whose operations a test can count, hold up or fail. It is safe for concurrent use.
type Tap struct {
	store.Store

	mu      sync.Mutex
	once    [ops][]Hook
	always  [ops]Hook
	counts  [ops]int
	batches [][]store.Write
}

// Once queues hooks, each for one of the next calls.
func (t *Tap) Once(op Op, hooks ...Hook) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.once[op] = append(t.once[op], hooks...)
}

// Always sets the hook for calls that have none queued. Nil removes it.
func (t *Tap) Always(op Op, hook Hook) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.always[op] = hook
}

// Hold stops a next call, and closes held when it has. The call goes on at release, which may be repeated.
func (t *Tap) Hold(op Op) (held <-chan struct{}, release func()) {
	arrived, released := make(chan struct{}), make(chan struct{})
	t.Once(op, func(proceed func() error) error {
		close(arrived)
		<-released
		return proceed()
	})
	return arrived, sync.OnceFunc(func() { close(released) })
}

// Count returns how many calls have begun.
func (t *Tap) Count(op Op) int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.counts[op]
}

// Batches returns what each call of Commit was given, since it was last asked.
func (t *Tap) Batches() [][]store.Write {
	t.mu.Lock()
	defer t.mu.Unlock()
	batches := t.batches
	t.batches = nil
	return batches
}

func (t *Tap) call(op Op, proceed func() error) error {
	t.mu.Lock()
	hook := t.always[op]
	if t.counts[op]++; len(t.once[op]) > 0 {
		hook, t.once[op] = t.once[op][0], t.once[op][1:]
	}
	t.mu.Unlock()
	if hook == nil {
		return proceed()
	}
	return hook(proceed)
}

// Commit implements store.Store.
func (t *Tap) Commit(ctx context.Context, writes []store.Write) (refusals []error, err error) {
	t.mu.Lock()
	t.batches = append(t.batches, writes)
	t.mu.Unlock()
	err = t.call(OpCommit, func() (err error) {
		refusals, err = t.Store.Commit(ctx, writes)
		return err
	})
	if errors.Is(err, store.ErrStale) {
		return slices.Repeat([]error{store.ErrStale}, len(writes)), nil
	}
	return refusals, err
}

// Load implements store.Store.
func (t *Tap) Load(ctx context.Context, id uuid.UUID) (loaded *store.Loaded, err error) {
	err = t.call(OpLoad, func() (err error) {
		loaded, err = t.Store.Load(ctx, id)
		return err
	})
	return loaded, err
}

// Publish implements store.Store.
func (t *Tap) Publish(ctx context.Context, change *store.CatalogChange) error {
	return t.call(OpPublish, func() error { return t.Store.Publish(ctx, change) })
}
