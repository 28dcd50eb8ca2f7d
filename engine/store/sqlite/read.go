package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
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
	*m.into = time.UnixMicro(count).UTC()
	return nil
}

func scanInstance(rows *sql.Rows, in *store.Instance) error {
	return rows.Scan(&in.ID, &in.Tenant, &in.Workflow.Owner, &in.Workflow.Name, &in.Workflow.Version,
		&in.Label, &in.Initiator, &in.CorrelationKey, &in.IdempotencyKey, micros{&in.StartedAt},
		&in.TreeVersion, &in.State, &in.Outcome, &in.Status, &in.Ended, &in.Busy, micros{&in.UpdatedAt})
}

func scanRecord(rows *sql.Rows, r *store.Record) error {
	return rows.Scan(&r.Number, micros{&r.At}, &r.Command, &r.Events)
}

const selectRecords = `SELECT number, at, command, events FROM history WHERE instance = ? AND number > ? ORDER BY number LIMIT ?`

// Load implements store.Store.
func (s *Store) Load(ctx context.Context, id uuid.UUID) (*store.Loaded, error) {
	loaded := new(store.Loaded)
	return loaded, s.consistently(ctx, func(q querier) error {
		in, err := one(ctx, q, scanInstance, `SELECT * FROM instances WHERE id = ?`, id[:])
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

// conditions builds a WHERE clause.
type conditions struct {
	terms []string
	args  []any
}

func (c *conditions) add(applies bool, term string, args ...any) {
	if applies {
		c.terms, c.args = append(c.terms, term), append(c.args, args...)
	}
}

func (c *conditions) String() string { return strings.Join(append(c.terms, "true"), " AND ") }

// Instances implements store.Store.
func (s *Store) Instances(ctx context.Context, f store.Filter) ([]store.Instance, error) {
	query, args := selectInstances(&f)
	return list(ctx, s.readers, scanInstance, query, args...)
}

func selectInstances(f *store.Filter) (query string, args []any) {
	// SQLite uses a partial index only if the query repeats the index's own
	// condition, and has no statistics to tell it which index is the narrowest.
	var where conditions
	where.add(f.Tenant != "", "tenant = ?", f.Tenant)
	where.add(f.ID != uuid.Nil, "id = ?", f.ID[:])
	where.add(f.Workflow != "", "workflow = ?", f.Workflow)
	where.add(f.State != "", "state = ?", f.State)
	where.add(f.CorrelationKey != "", "correlation_key = ? AND correlation_key <> ''", f.CorrelationKey)
	where.add(f.IdempotencyKey != "", "idempotency_key = ? AND idempotency_key <> ''", f.IdempotencyKey)
	where.add(f.Busy, "busy")
	where.add(f.Before != uuid.Nil, "id < ?", f.Before[:])
	index := "sqlite_autoindex_instances_1" // the primary key; a table without rowids ignores NOT INDEXED
	switch {
	case f.ID != uuid.Nil:
	case f.Busy:
		index = "instances_busy"
	case f.Tenant == "":
	case f.IdempotencyKey != "" && f.Workflow != "":
		index = "instances_by_idempotency"
	case f.CorrelationKey != "":
		index = "instances_by_correlation"
	case f.State != "" && f.State != "completed":
		where.add(true, "state <> 'completed'")
		index = "instances_by_state"
	case f.Workflow != "":
		index = "instances_by_workflow"
	}
	return fmt.Sprintf(`SELECT * FROM instances INDEXED BY %s WHERE %s ORDER BY id DESC LIMIT ?`, index, &where), append(where.args, f.Limit)
}

// Incidents implements store.Store.
func (s *Store) Incidents(ctx context.Context, f store.IncidentFilter) ([]store.Incident, error) {
	query, args := selectIncidents(&f)
	return list(ctx, s.readers, func(rows *sql.Rows, i *store.Incident) error {
		return rows.Scan(&i.Instance, &i.Number, &i.Workflow, &i.Node, &i.Kind, &i.Message)
	}, query, args...)
}

func selectIncidents(f *store.IncidentFilter) (query string, args []any) {
	var where conditions
	where.add(true, "tenant = ?", f.Tenant)
	where.add(f.Instance != uuid.Nil, "instance = ?", f.Instance[:])
	// Beside an equal instance, SQLite would not seek to a pair of values.
	within := f.Instance != uuid.Nil && f.Instance == f.AfterInstance
	where.add(within, "number > ?", f.AfterNumber)
	where.add(!within, "(instance, number) > (?, ?)", f.AfterInstance[:], f.AfterNumber)
	return fmt.Sprintf(`SELECT instance, number, workflow, node, kind, message FROM incidents WHERE %s ORDER BY instance, number LIMIT ?`, &where),
		append(where.args, f.Limit)
}
