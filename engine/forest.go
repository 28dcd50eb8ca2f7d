package engine

import (
	"container/list"
	"context"
	"sync"

	"github.com/google/uuid"
)

// forest holds the trees that are being worked on, and a bounded number of
// those that were lately. Any other instance costs no memory.
type forest struct {
	mu     sync.Mutex
	trees  map[uuid.UUID]*tree
	idle   list.List // of *tree, the longest unused first
	room   int       // what is left of the cache's budget
	closed chan struct{}

	working int // claimed trees, and other work that Close waits for
	settled chan struct{}
}

func (f *forest) init(cacheBytes int) {
	f.trees, f.room, f.closed = map[uuid.UUID]*tree{}, cacheBytes, make(chan struct{})
}

func (f *forest) isClosed() bool {
	select {
	case <-f.closed:
		return true
	default:
		return false
	}
}

// enqueue adds a command to its tree. It returns the tree if the caller has claimed it, and must work on it.
func (f *forest) enqueue(id uuid.UUID, c *command) (*tree, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.isClosed() {
		return nil, errClosed
	}
	t := f.trees[id]
	if t == nil {
		t = &tree{id: id}
		f.trees[id] = t
	}
	if t.queue = append(t.queue, c); t.claimed {
		return nil, nil
	}
	f.uncache(t)
	t.claimed = true
	f.working++
	return t, nil
}

// take returns the commands that wait at a claimed tree.
func (f *forest) take(t *tree) []*command {
	f.mu.Lock()
	defer f.mu.Unlock()
	queue := t.queue
	t.queue = nil
	return queue
}

// release puts back commands that did not get their turn. If the tree then has
// nothing to do it gives up the claim, and reports true.
func (f *forest) release(t *tree, unserved []*command) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(unserved) > 0 {
		t.queue = append(unserved, t.queue...)
	}
	if len(t.queue)+len(t.resting) > 0 || t.grove != nil && !t.Resting() {
		return false
	}
	t.claimed = false
	f.done()
	if t.grove == nil || t.root.row.Ended {
		delete(f.trees, t.id)
		return true
	}
	t.cached = f.idle.PushBack(t)
	f.room -= t.weight()
	// The newest stays whatever its size: loading it anew for each command would cost far more.
	for f.room < 0 && f.idle.Len() > 1 {
		oldest := f.idle.Front().Value.(*tree)
		f.uncache(oldest)
		delete(f.trees, oldest.id)
	}
	return true
}

func (f *forest) uncache(t *tree) {
	if t.cached != nil {
		f.idle.Remove(t.cached)
		f.room += t.weight()
		t.cached = nil
	}
}

// hold keeps the engine open until the function that it returns is called.
func (f *forest) hold() (func(), error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.isClosed() {
		return nil, errClosed
	}
	f.working++
	return func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.done()
	}, nil
}

func (f *forest) done() {
	if f.working--; f.working == 0 && f.settled != nil {
		close(f.settled)
		f.settled = nil
	}
}

// settle waits until nothing is being worked on.
func (f *forest) settle(ctx context.Context) error {
	f.mu.Lock()
	if f.working > 0 && f.settled == nil {
		f.settled = make(chan struct{})
	}
	settled := f.settled
	f.mu.Unlock()
	if settled == nil {
		return nil
	}
	select {
	case <-settled:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// close refuses further commands, and waits for the turns that are under way.
func (f *forest) close() {
	f.mu.Lock()
	close(f.closed)
	f.mu.Unlock()
	_ = f.settle(context.Background()) // only its context could make it fail
}
