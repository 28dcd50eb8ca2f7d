package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"github.com/google/uuid"

	"github.com/braid-engine/braid/engine/store"
)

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
	order := " ORDER BY 1 DESC LIMIT ?"
	if f.Oldest {
		order = " ORDER BY 1 LIMIT ?"
	}
	if f.RootWorkflow == "" {
		query, args = selectByIndex(*f)
		return query + order, append(args, f.Limit)
	}
	// A top-level instance is its own root, and has no entry in the index of root workflows.
	top, children := *f, *f
	if top.RootWorkflow, top.Workflow, top.TopLevel = "", f.RootWorkflow, true; f.Workflow != "" && f.Workflow != f.RootWorkflow {
		return selectOrdered(order, f.Limit, children)
	} else if f.TopLevel {
		return selectOrdered(order, f.Limit, top)
	}
	return selectOrdered(order, f.Limit, top, children)
}

func selectOrdered(order string, limit int, filters ...store.Filter) (query string, args []any) {
	var parts []string
	for _, f := range filters {
		part, more := selectByIndex(f)
		parts, args = append(parts, part), append(args, more...)
	}
	return strings.Join(parts, " UNION ALL ") + order, append(args, limit)
}

// selectByIndex names the index to use. SQLite has no statistics to tell it which
// is the narrowest, and uses a partial one only if the query repeats its condition.
func selectByIndex(f store.Filter) (query string, args []any) {
	var where conditions
	where.add(f.Tenant != "", "tenant = ?", f.Tenant)
	where.add(f.ID != uuid.Nil, "id = ?", f.ID[:])
	where.add(f.Workflow != "", "workflow = ?", f.Workflow)
	where.add(f.State != "", "state = ?", f.State)
	where.add(f.Status != "", "status = ? AND status <> ''", f.Status)
	where.add(f.CorrelationKey != "", "correlation_key = ? AND correlation_key <> ''", f.CorrelationKey)
	where.add(f.IdempotencyKey != "", "idempotency_key = ? AND idempotency_key <> ''", f.IdempotencyKey)
	where.add(f.Parent != uuid.Nil, "parent = ?", f.Parent[:])
	where.add(f.RootWorkflow != "", "root_workflow = ? AND parent IS NOT NULL", f.RootWorkflow)
	where.add(f.Tree != uuid.Nil, "tree = ? AND id <> tree", f.Tree[:])
	where.add(f.TopLevel, "parent IS NULL")
	where.add(f.Busy, "busy")
	where.add(f.After != uuid.Nil && f.Oldest, "id > ?", f.After[:])
	where.add(f.After != uuid.Nil && !f.Oldest, "id < ?", f.After[:])
	index := "sqlite_autoindex_instances_1" // the primary key; a table without rowids ignores NOT INDEXED
	switch {
	case f.ID != uuid.Nil:
	case f.Busy && f.Tree != uuid.Nil:
		index = "instances_busy_by_tree"
	case f.Busy:
		index = "instances_busy"
	case f.Parent != uuid.Nil:
		index = "instances_by_parent"
	case f.Tenant == "":
	case f.IdempotencyKey != "" && f.Workflow != "":
		index = "instances_by_idempotency"
	case f.CorrelationKey != "":
		index = "instances_by_correlation"
	case f.Status != "":
		index = "instances_by_status"
	case f.State != "" && f.State != "completed":
		where.add(true, "state <> 'completed'")
		index = "instances_by_state"
	case f.RootWorkflow != "":
		index = "instances_by_root_workflow"
	case f.Workflow != "":
		index = "instances_by_workflow"
	}
	return fmt.Sprintf(`%s INDEXED BY %s WHERE %s`, selectInstance, index, &where), where.args
}

// Groups implements store.Store. It seeks from each group to the next, and reads no others.
func (s *Store) Groups(ctx context.Context) ([]store.Group, error) {
	const from = `SELECT tenant, workflow FROM instances INDEXED BY instances_by_workflow WHERE `
	scan := func(rows *sql.Rows, g *store.Group) error { return rows.Scan(&g.Tenant, &g.Workflow) }
	var groups []store.Group
	for last := new(store.Group); ; groups = append(groups, *last) {
		next, err := one(ctx, s.readers, scan, from+`tenant = ? AND workflow > ? ORDER BY workflow LIMIT 1`, last.Tenant, last.Workflow)
		if errors.Is(err, store.ErrNotFound) {
			next, err = one(ctx, s.readers, scan, from+`tenant > ? ORDER BY tenant, workflow LIMIT 1`, last.Tenant)
		}
		if last = next; errors.Is(err, store.ErrNotFound) {
			return groups, nil
		} else if err != nil {
			return nil, err
		}
	}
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
