package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"

	"github.com/braid-engine/braid/engine/store"
)

type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// errEnough, from a scan, ends a list after that row.
var errEnough = errors.New("enough rows")

// list runs a query, and scans each of its rows.
func list[T any](ctx context.Context, q querier, scan func(*sql.Rows, *T) error, query string, args ...any) ([]T, error) {
	rows, err := q.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var items []T
	for rows.Next() {
		var item T
		if err := scan(rows, &item); errors.Is(err, errEnough) {
			return append(items, item), nil
		} else if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, rows.Err()
}

// one is list for a query that has one row, or none.
func one[T any](ctx context.Context, q querier, scan func(*sql.Rows, *T) error, query string, args ...any) (*T, error) {
	items, err := list(ctx, q, scan, query, args...)
	if err != nil {
		return nil, err
	} else if len(items) == 0 {
		return nil, store.ErrNotFound
	}
	return &items[0], nil
}

// consistently runs reads that all see the same commit.
func (s *Store) consistently(ctx context.Context, read func(querier) error) error {
	tx, err := s.readers.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // nothing was written
	return read(tx)
}

// micros scans a stored time.
type micros struct{ into *time.Time }

func (m micros) Scan(stored any) error {
	count, ok := stored.(int64)
	if !ok {
		return fmt.Errorf("a stored time is a %T", stored)
	}
	if *m.into = (time.Time{}); count != 0 {
		*m.into = time.UnixMicro(count).UTC()
	}
	return nil
}

// microsOf is how a time is stored: 0 for the zero time.
func microsOf(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMicro()
}

const selectInstance = `SELECT id, tenant, workflow_tenant, workflow, version, started_at, state, updated_at,
	tree_version, tree_tokens, outcome, ended, busy, held, wake_at, status, label, initiator, correlation_key, idempotency_key,
	parent, coalesce(tree, id), coalesce(root, id), coalesce(root_workflow, workflow), coalesce(origin, '') FROM instances`

func scanInstance(rows *sql.Rows, in *store.Instance) error {
	return rows.Scan(&in.ID, &in.Tenant, &in.Workflow.Owner, &in.Workflow.Name, &in.Workflow.Version,
		micros{&in.StartedAt}, &in.State, micros{&in.UpdatedAt}, &in.TreeVersion, &in.TreeTokens, &in.Outcome,
		&in.Ended, &in.Busy, &in.Held, micros{&in.WakeAt}, &in.Status, &in.Label, &in.Initiator, &in.CorrelationKey, &in.IdempotencyKey,
		&in.Parent, &in.Tree, &in.Root, &in.RootWorkflow, &in.Origin)
}

func scanRecord(rows *sql.Rows, r *store.Record) error {
	return rows.Scan(&r.Number, micros{&r.At}, &r.Command, &r.Events)
}

const selectRecords = `SELECT number, at, command, events FROM history WHERE instance = ? AND number > ? ORDER BY number LIMIT ?`

// Load implements store.Store.
func (s *Store) Load(ctx context.Context, id uuid.UUID) (*store.Loaded, error) {
	loaded := new(store.Loaded)
	return loaded, s.consistently(ctx, func(q querier) error {
		in, err := one(ctx, q, scanInstance, selectInstance+` WHERE id = ?`, id[:])
		if err != nil {
			return err
		}
		loaded.Instance = *in
		snapshots, err := list(ctx, q, func(rows *sql.Rows, s *store.Snapshot) error { return rows.Scan(&s.Through, &s.State) },
			`SELECT through, state FROM snapshots WHERE instance = ?`, id[:])
		if err != nil {
			return err
		} else if len(snapshots) > 0 {
			loaded.Snapshot = snapshots[0]
		}
		loaded.Records, err = list(ctx, q, scanRecord, selectRecords, id[:], loaded.Snapshot.Through, -1)
		return err
	})
}

// History implements store.Store.
func (s *Store) History(ctx context.Context, id uuid.UUID, after, limit int) ([]store.Record, error) {
	size := 0
	return list(ctx, s.readers, func(rows *sql.Rows, r *store.Record) error {
		err := scanRecord(rows, r)
		if size += len(r.Events); err == nil && size > store.HistoryPageBytes {
			return errEnough
		}
		return err
	}, selectRecords, id[:], after, limit)
}
