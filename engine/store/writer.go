package store

import (
	"context"
	"sync"
)

// Writer commits for many callers together. It never waits to fill a batch: a
// batch is whatever came while the one before was being written.
type Writer struct {
	store Store

	mu      sync.Mutex
	queue   []*request
	writing bool
}

type request struct {
	write Write
	done  chan error
}

// A batch takes no further commit once it has this many, or this many bytes.
const (
	batchCommits = 1024
	batchBytes   = 8 << 20
)

// NewWriter returns a writer for a store. It has a goroutine only while a caller waits.
func NewWriter(store Store) *Writer { return &Writer{store: store} }

// Commit returns once the commit is durable, or with its refusal. After any
// other error it is unknown whether it was written.
func (w *Writer) Commit(write Write) error {
	r := &request{write, make(chan error, 1)}
	w.mu.Lock()
	w.queue = append(w.queue, r)
	idle := !w.writing
	w.writing = true
	w.mu.Unlock()
	if idle {
		// A caller that is alone writes for itself, which saves two handovers.
		w.write(w.take())
		if batch := w.take(); batch != nil {
			go w.drain(batch)
		}
	}
	return <-r.done
}

func (w *Writer) drain(batch []*request) {
	for ; batch != nil; batch = w.take() {
		w.write(batch)
	}
}

// take returns the next batch. If there is none, the writer is idle.
func (w *Writer) take() []*request {
	w.mu.Lock()
	defer w.mu.Unlock()
	count, bytes := 0, 0
	for count < len(w.queue) && count < batchCommits && bytes < batchBytes {
		bytes += w.queue[count].write.size()
		count++
	}
	if w.writing = count > 0; !w.writing {
		return nil
	}
	batch := w.queue[:count:count]
	w.queue = append(make([]*request, 0, max(count, len(w.queue)-count)), w.queue[count:]...)
	return batch
}

func (w *Writer) write(batch []*request) {
	writes := make([]Write, len(batch))
	for i, r := range batch {
		writes[i] = r.write
	}
	refusals, err := w.store.Commit(context.Background(), writes)
	for i, r := range batch {
		switch {
		case err == nil:
			r.done <- refusals[i]
		case len(batch) == 1:
			r.done <- err
		default:
			r.done <- w.writeAlone(r.write, err)
		}
	}
}

// writeAlone tries a commit of a batch that failed, so that one that cannot be
// written does not fail the others. If it is refused, the batch may have been
// written after all, so the outcome stays unknown.
func (w *Writer) writeAlone(write Write, batchErr error) error {
	refusals, err := w.store.Commit(context.Background(), []Write{write})
	if err == nil && refusals[0] != nil {
		return batchErr
	}
	return err
}
