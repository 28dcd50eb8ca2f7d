package engine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/engine/kernel"
	"github.com/braid-engine/braid/engine/store"
	"github.com/braid-engine/braid/engine/workflow"
)

// liveInstance is an instance's state, with what the engine knows of how it is stored.
type liveInstance struct {
	*kernel.Instance
	row store.Instance // as of the last command
	// change is its place in the commit that is being made, counting from 1.
	change int

	records       int
	snapshotBytes int
	sinceSnapshot int // the cost of the records after the snapshot, in bytes
}

// A snapshot is rewritten when the records since the last outgrow it, so that
// loading and writing both stay in proportion to the state. A row costs more to
// read than its bytes, and a history this short needs no snapshot at all. In the
// middle of a run a snapshot is soon out of date, and only a crash would need it.
const (
	recordOverhead = 128
	longRun        = 16 << 20
	shortHistory   = 8 << 10
)

func newLive(row *store.Instance, w *workflow.Workflow, origin *kernel.Origin) *liveInstance {
	return &liveInstance{row: *row, Instance: kernel.New(kernel.Header{
		ID: row.ID.String(), Tenant: row.Tenant, Label: row.Label, Origin: origin,
		Initiator: row.Initiator, CorrelationKey: row.CorrelationKey, StartedAt: row.StartedAt,
	}, w)}
}

// originOf reads where a child was launched. It is nil for a top-level instance.
func originOf(row *store.Instance) (origin *kernel.Origin, err error) {
	if row.Origin != "" {
		err = json.Unmarshal([]byte(row.Origin), &origin)
	}
	return origin, err
}

// load rebuilds an instance from its snapshot and the records after it. It calls no plugin.
func (e *Engine) load(ctx context.Context, id uuid.UUID) (*liveInstance, error) {
	stored, err := e.store.Load(ctx, id)
	if errors.Is(err, store.ErrNotFound) {
		return nil, noInstance(id.String())
	} else if err != nil {
		return nil, e.unread(ctx, err)
	}
	version, err := e.catalog.Version(ctx, stored.Workflow)
	if err != nil {
		return nil, err
	}
	origin, err := originOf(&stored.Instance)
	live := newLive(&stored.Instance, version, origin)
	if live.records, live.snapshotBytes = stored.Snapshot.Through, len(stored.Snapshot.State); live.records > 0 && err == nil {
		err = live.Restore(stored.Snapshot.State)
	}
	for i := 0; i < len(stored.Records) && err == nil; i++ {
		if record := &stored.Records[i]; record.Number == live.records+1 {
			err = live.Replay(record.Events, record.At)
			live.count(record)
		} else {
			err = fmt.Errorf("record %d of its history is missing", live.records+1)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("the instance %s cannot be loaded: %w", id, err)
	}
	return live, nil
}

func (l *liveInstance) count(record *store.Record) {
	l.records++
	l.sinceSnapshot += len(record.Events) + recordOverhead
}

// add puts what one command did into the instance's part of a commit.
func (l *liveInstance) add(change *store.Change, record store.Record, did *kernel.Changes) {
	record.Number, record.Events = l.records+1, did.Record
	l.count(&record)
	change.Records = append(change.Records, record)
	for _, i := range did.Raised {
		change.Raised = append(change.Raised, store.Incident{
			Instance: l.row.ID, Number: i.ID, Workflow: l.Workflow.Name, Node: i.Node, Kind: string(i.Kind), Message: i.Message,
		})
	}
	for _, i := range did.Resolved {
		change.Resolved = append(change.Resolved, i.ID)
	}
	for _, wait := range did.Waits {
		change.Waits = append(change.Waits, l.waitChange(wait, record.At))
	}
	for _, n := range did.Emitted {
		change.Notifications = append(change.Notifications, store.Notification{
			Instance: l.row.ID, Workflow: l.Workflow.Name, Node: n.Node, At: record.At, Tag: n.Tag, Message: n.Message, Data: string(n.Data),
		})
	}
	row := &l.row
	row.Label, row.State, row.Status, row.UpdatedAt = l.Label, string(l.State), l.Status, record.At
	row.Ended, row.Busy, row.WakeAt = l.State.Ended(), !l.Resting(), l.NextAlarm()
	if l.State == kernel.Completed || l.State == kernel.Failed {
		row.Outcome = l.Outcome()
	}
}

var jobOps = [...]store.WaitOp{kernel.Opened: store.OpenJob, kernel.Closed: store.CloseJob, kernel.Held: store.HoldJob, kernel.Released: store.ReleaseJob}

func (l *liveInstance) waitChange(w kernel.WaitChange, at time.Time) store.WaitChange {
	change := store.WaitChange{Op: jobOps[w.Change], ID: w.ID}
	switch {
	case w.For == abi.WaitMessage && w.Change == kernel.Closed:
		change.Op = store.Unsubscribe
	case w.For == abi.WaitMessage:
		change.Op, change.Subscription = store.Subscribe, &store.Subscription{Channel: store.Channel{Tenant: l.Tenant, Name: w.Name, Key: w.Key}}
	case w.Change == kernel.Opened:
		change.Job = &store.Job{JobRef: store.JobRef{Instance: l.row.ID, Token: w.ID}, Queue: callQueue, Node: w.Node, DueAt: at}
		if w.For == abi.WaitJob {
			change.Job.Queue = store.Queue{Tenant: l.Tenant, Topic: w.Name}
		}
	}
	return change
}

// seal completes the instance's part of a commit.
func (l *liveInstance) seal(change *store.Change, midRun bool) error {
	l.change, change.Instance, change.New = 0, l.row, l.records == len(change.Records)
	if l.sinceSnapshot <= max(l.snapshotBytes, shortHistory) || midRun && l.sinceSnapshot <= max(4*l.snapshotBytes, longRun) {
		return nil
	}
	state, err := l.Snapshot()
	change.Snapshot = &store.Snapshot{Through: l.records, State: state}
	l.snapshotBytes, l.sinceSnapshot = len(state), 0
	return err
}

// weight is what the instance counts for in the cache.
func (l *liveInstance) weight() int { return 2048 + l.snapshotBytes + l.sinceSnapshot }
