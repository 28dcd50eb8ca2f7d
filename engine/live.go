package engine

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/google/uuid"

	"github.com/braid-engine/braid/engine/internal/catalog"
	"github.com/braid-engine/braid/engine/kernel"
	"github.com/braid-engine/braid/engine/store"
)

// liveInstance is an instance's state, with what the engine knows of how it is stored.
type liveInstance struct {
	*kernel.Instance
	row     store.Instance // as of the last command
	catalog *catalog.Catalog
	version *catalog.Version
	plugins kernel.Plugins

	records       int
	snapshotBytes int
	sinceSnapshot int // the cost of the records after the snapshot, in bytes
}

// A snapshot is rewritten when the records since the last outgrow it, so that
// loading and writing both stay in proportion to the state. A row costs more to
// read than its bytes, and a history this short needs no snapshot at all.
const (
	recordOverhead = 128
	shortHistory   = 8 << 10
)

func (e *Engine) newLive(row *store.Instance, version *catalog.Version) *liveInstance {
	return &liveInstance{
		Instance: kernel.New(kernel.Header{
			ID: row.ID.String(), Tenant: row.Tenant, Label: row.Label,
			Initiator: row.Initiator, CorrelationKey: row.CorrelationKey, StartedAt: row.StartedAt,
		}, version.Workflow),
		row: *row, catalog: e.catalog, version: version,
	}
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
	live := e.newLive(&stored.Instance, version)
	if live.records, live.snapshotBytes = stored.Snapshot.Through, len(stored.Snapshot.State); live.records > 0 {
		err = live.Restore(stored.Snapshot.State)
	}
	for i := 0; i < len(stored.Records) && err == nil; i++ {
		if record := &stored.Records[i]; record.Number == live.records+1 {
			err = live.Replay(record.Events)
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

// add puts what one command did into a commit.
func (l *liveInstance) add(commit *store.Commit, record store.Record, changes *kernel.Changes) {
	if len(changes.Record) == 0 {
		return
	}
	record.Number, record.Events = l.records+1, changes.Record
	l.count(&record)
	commit.Records = append(commit.Records, record)
	for _, i := range changes.Raised {
		commit.Raised = append(commit.Raised, store.Incident{
			Instance: l.row.ID, Number: i.ID, Workflow: l.Workflow.Name, Node: i.Node.ID, Kind: string(i.Kind), Message: i.Message,
		})
	}
	for _, i := range changes.Resolved {
		commit.Resolved = append(commit.Resolved, i.ID)
	}
	row := &l.row
	row.Label, row.State, row.Status, row.UpdatedAt = l.Label, string(l.State), l.Status, record.At
	row.Ended, row.Busy = l.State != kernel.Running, !l.Resting()
	if l.State == kernel.Completed || l.State == kernel.Failed {
		row.Outcome = l.Outcome
	}
}

// seal completes a commit.
func (l *liveInstance) seal(commit *store.Commit) error {
	l.row.TreeVersion++
	commit.Instance = l.row
	if l.sinceSnapshot <= max(l.snapshotBytes, shortHistory) {
		return nil
	}
	state, err := l.Snapshot()
	commit.Snapshot = &store.Snapshot{Through: l.records, State: state}
	l.snapshotBytes, l.sinceSnapshot = len(state), 0
	return err
}

// weight is what the instance counts for in the cache.
func (l *liveInstance) weight() int { return 1024 + l.snapshotBytes + l.sinceSnapshot }

// Plugins implements kernel.Env.
func (l *liveInstance) Plugins(*kernel.Instance) kernel.Plugins {
	l.plugins = l.catalog.Plugins(l.version, l.Tenant, l.plugins)
	return l.plugins
}

// Seed implements kernel.Env.
func (*liveInstance) Seed() uint64 { return 1 + rand.Uint64N(1<<53-1) }
