package sqlite

import (
	"context"
	"database/sql"

	"github.com/braid-engine/braid/engine/store"
)

// Publish implements store.Store.
func (s *Store) Publish(_ context.Context, change *store.CatalogChange) error {
	return s.transact(func(w *writer) error {
		if w.exec(`UPDATE catalog SET revision = revision + 1 WHERE revision = ?`, change.Revision) == 0 && w.err == nil {
			return store.ErrStale
		}
		for _, v := range change.Workflows {
			w.exec(`INSERT INTO workflows VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET source = excluded.source`,
				v.Owner, v.Name, v.Version, v.Digest, v.Description, v.DeployedAt.UnixMicro(), v.Definition, v.Source)
		}
		for _, m := range change.Modules {
			w.exec(`INSERT INTO module_bytes VALUES (?, ?, ?) ON CONFLICT DO NOTHING`, m.Digest, m.Owner, m.Bytes)
			w.exec(`INSERT INTO modules VALUES (?, ?, ?, ?, ?, false, ?) ON CONFLICT DO NOTHING`,
				m.Owner, m.Name, m.Version, m.Digest, m.Description, m.AddedAt.UnixMicro())
			if m.Active {
				w.exec(`UPDATE modules SET active = false WHERE tenant = ? AND name = ? AND active`, m.Owner, m.Name)
				w.exec(`UPDATE modules SET active = true WHERE tenant = ? AND name = ? AND version = ?`, m.Owner, m.Name, m.Version)
			}
		}
		return nil
	})
}

// Catalog implements store.Store.
func (s *Store) Catalog(ctx context.Context) (*store.Catalog, error) {
	catalog := new(store.Catalog)
	return catalog, s.consistently(ctx, func(q querier) error {
		revision, err := one(ctx, q, func(rows *sql.Rows, n *int64) error { return rows.Scan(n) }, `SELECT revision FROM catalog`)
		if err != nil {
			return err
		}
		catalog.Revision = *revision
		// Beside max, SQLite takes the other columns from the row that has the maximum.
		catalog.Workflows, err = list(ctx, q, func(rows *sql.Rows, w *store.Workflow) error {
			return rows.Scan(&w.Owner, &w.Name, &w.Version, &w.Digest, &w.Description, micros{&w.DeployedAt})
		}, `SELECT tenant, name, max(version), digest, description, deployed_at FROM workflows GROUP BY tenant, name`)
		if err != nil {
			return err
		}
		catalog.Modules, err = list(ctx, q, func(rows *sql.Rows, m *store.Module) error {
			return rows.Scan(&m.Owner, &m.Name, &m.Version, &m.Digest, &m.Description, &m.Active, micros{&m.AddedAt})
		}, `SELECT tenant, name, version, digest, description, active, added_at FROM modules ORDER BY rowid`)
		return err
	})
}

// Workflow implements store.Store.
func (s *Store) Workflow(ctx context.Context, ref store.WorkflowRef) (*store.Workflow, error) {
	return one(ctx, s.readers, func(rows *sql.Rows, w *store.Workflow) error {
		w.WorkflowRef = ref
		return rows.Scan(&w.Digest, &w.Description, micros{&w.DeployedAt}, &w.Definition, &w.Source)
	}, `SELECT digest, description, deployed_at, definition, source FROM workflows WHERE tenant = ? AND name = ? AND version = ?`,
		ref.Owner, ref.Name, ref.Version)
}

// LiveWorkflows implements store.Store.
func (s *Store) LiveWorkflows(ctx context.Context) ([]store.WorkflowRef, error) {
	return list(ctx, s.readers, func(rows *sql.Rows, ref *store.WorkflowRef) error {
		return rows.Scan(&ref.Owner, &ref.Name, &ref.Version)
	}, `SELECT DISTINCT workflow_tenant, workflow, version FROM instances INDEXED BY instances_by_state
		WHERE state <> 'completed' AND NOT ended`)
}

// ModuleBytes implements store.Store.
func (s *Store) ModuleBytes(ctx context.Context, digest string) ([]byte, error) {
	wasm, err := one(ctx, s.readers, func(rows *sql.Rows, wasm *[]byte) error { return rows.Scan(wasm) },
		`SELECT wasm FROM module_bytes WHERE digest = ? LIMIT 1`, digest)
	if err != nil {
		return nil, err
	}
	return *wasm, nil
}
