package engine

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/braid-engine/braid/api"
)

// Await returns an instance once it has ended, or has an open incident.
func (e *Engine) Await(ctx context.Context, id string) (*api.Instance, error) {
	parsed, err := parseInstance(id)
	if err != nil {
		return nil, err
	}
	news := make(chan *api.Instance, 1)
	defer e.watchers.watch(parsed, news)()
	for view := (*api.Instance)(nil); ; {
		if view == nil {
			if view, err = e.do(ctx, parsed, &command{listed: api.MaxListed}); err != nil {
				return nil, err
			}
		}
		if view.State.Ended() || len(view.Incidents) > 0 {
			return view, nil
		}
		select {
		case view = <-news:
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-e.life.Done():
			return nil, errClosed
		}
	}
}

// watchers are the callers of Await, by instance.
type watchers struct {
	mu       sync.Mutex
	watching map[uuid.UUID][]chan *api.Instance
}

// watch has news of an instance sent to a channel, which holds the latest, until the function that it returns is called.
func (w *watchers) watch(id uuid.UUID, news chan *api.Instance) func() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.watching == nil {
		w.watching = map[uuid.UUID][]chan *api.Instance{}
	}
	w.watching[id] = append(w.watching[id], news)
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		if w.watching[id] = slices.DeleteFunc(w.watching[id], func(c chan *api.Instance) bool { return c == news }); len(w.watching[id]) == 0 {
			delete(w.watching, id)
		}
	}
}

// tell gives each watcher a view of its own, or nil to have it read one.
func (w *watchers) tell(id uuid.UUID, view func() *api.Instance) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, news := range w.watching[id] {
		select {
		case <-news:
		default:
		}
		news <- view()
	}
}

// bells wake those who wait for something, by a key of any comparable type.
type bells struct {
	mu    sync.Mutex
	bells map[any]*bell
}

type bell struct {
	rung      chan struct{}
	listeners int
}

// listen returns a channel that is closed at the next ring, and a function to call once it is no longer needed.
func (b *bells) listen(key any) (<-chan struct{}, func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.bells == nil {
		b.bells = map[any]*bell{}
	}
	if b.bells[key] == nil {
		b.bells[key] = &bell{rung: make(chan struct{})}
	}
	own := b.bells[key]
	own.listeners++
	return own.rung, func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		if own.listeners--; own.listeners == 0 && b.bells[key] == own {
			delete(b.bells, key)
		}
	}
}

func (b *bells) ring(key any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if own := b.bells[key]; own != nil {
		close(own.rung)
		delete(b.bells, key)
	}
}

func (b *bells) ringAll() {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, own := range b.bells {
		close(own.rung)
	}
	clear(b.bells)
}

// poll looks for something until it is found or some time has passed. It looks
// again when a bell rings, and at the time that the last look has named, if any.
func (e *Engine) poll(ctx context.Context, bell any, patience time.Duration, look func() (found bool, again time.Time, err error)) error {
	giveUp := time.NewTimer(patience)
	defer giveUp.Stop()
	once := func() (over bool, err error) {
		rung, stop := e.bells.listen(bell)
		defer stop()
		found, again, err := look()
		if found || err != nil || patience <= 0 {
			return true, err
		}
		var due <-chan time.Time
		if !again.IsZero() {
			due = time.After(min(again.Sub(e.clock()), e.nap))
		}
		select {
		case <-rung:
		case <-due:
		case <-giveUp.C:
			return true, nil
		case <-ctx.Done():
			return true, ctx.Err()
		case <-e.life.Done():
			return true, errClosed
		}
		return false, nil
	}
	for {
		if over, err := once(); over {
			return err
		}
	}
}
