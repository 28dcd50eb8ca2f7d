package sqlite

import (
	"context"
	"database/sql"
	"encoding/json"
	"strings"

	"github.com/braid-engine/braid/engine/store"
)

// Publish implements store.Store.
func (s *Store) Publish(_ context.Context, change *store.CatalogChange) error {
	return s.transact(func(w *writer) error {
		if w.exec(`UPDATE catalog SET revision = revision + 1 WHERE revision = ?`, change.Revision) == 0 && w.err == nil {
			return store.ErrStale
		}
		for _, v := range change.Workflows {
			w.exec(`INSERT INTO workflows VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
				ON CONFLICT DO UPDATE SET source = excluded.source, retired = excluded.retired`,
				v.Owner, v.Name, v.Version, v.Digest, v.Description, v.DeployedAt.UnixMicro(), v.Retired,
				strings.Join(v.Calls, "\n"), strings.Join(v.Messages, "\n"), v.Definition, v.Source)
		}
		for _, st := range change.Standings {
			if st.Disabled || st.Draft != "" {
				w.exec(`INSERT OR REPLACE INTO standings VALUES (?, ?, ?, ?)`, st.Owner, st.Name, st.Disabled, st.Draft)
			} else {
				w.exec(`DELETE FROM standings WHERE tenant = ? AND name = ?`, st.Owner, st.Name)
			}
		}
		for _, p := range change.Policies {
			w.exec(`INSERT OR REPLACE INTO policies VALUES (?, ?, ?)`, p.Owner, p.State, p.Keep)
			w.exec(`DELETE FROM policies WHERE keep = ''`)
		}
		for _, t := range change.Timetables {
			w.timetable(t)
		}
		for _, n := range change.Deleted {
			if w.holds(`SELECT EXISTS (SELECT 1 FROM instances WHERE workflow_tenant = ? AND workflow = ?)`, n.Owner, n.Name) {
				return store.ErrStale
			}
			for _, table := range []string{"workflows", "standings", "schedules"} {
				w.exec(`DELETE FROM `+table+` WHERE tenant = ? AND name = ?`, n.Owner, n.Name)
			}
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

func (w *writer) timetable(t store.Timetable) {
	keys := []string{}
	for _, s := range t.Schedules {
		keys = append(keys, s.Key)
		w.exec(`INSERT INTO schedules VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`, t.Owner, t.Name, s.Key, microsOf(s.NextAt), s.Last[:])
	}
	list, _ := json.Marshal(keys) // strings always can be
	w.exec(`DELETE FROM schedules WHERE tenant = ? AND name = ? AND key NOT IN (SELECT value FROM json_each(?))`, t.Owner, t.Name, string(list))
}

// lines scans names that are stored each on a line.
type lines struct{ into *[]string }

func (l lines) Scan(stored any) error {
	if text, _ := stored.(string); text != "" {
		*l.into = strings.Split(text, "\n")
	}
	return nil
}

const workflowColumns = `tenant, name, version, digest, description, deployed_at, retired, calls, messages`

func workflowFields(w *store.Workflow) []any {
	return []any{&w.Owner, &w.Name, &w.Version, &w.Digest, &w.Description, micros{&w.DeployedAt}, &w.Retired, lines{&w.Calls}, lines{&w.Messages}}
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
		catalog.Workflows, err = list(ctx, q, func(rows *sql.Rows, w *store.Workflow) error { return rows.Scan(workflowFields(w)...) },
			`SELECT `+workflowColumns+` FROM workflows ORDER BY tenant, name, version`)
		if err != nil {
			return err
		}
		catalog.Standings, err = list(ctx, q, func(rows *sql.Rows, s *store.Standing) error {
			return rows.Scan(&s.Owner, &s.Name, &s.Disabled, &s.Draft)
		}, `SELECT * FROM standings`)
		if err != nil {
			return err
		}
		catalog.Policies, err = list(ctx, q, func(rows *sql.Rows, p *store.Policy) error {
			return rows.Scan(&p.Owner, &p.State, &p.Keep)
		}, `SELECT * FROM policies`)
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
		return rows.Scan(append(workflowFields(w), &w.Definition, &w.Source)...)
	}, `SELECT `+workflowColumns+`, definition, source FROM workflows WHERE tenant = ? AND name = ? AND version = ?`,
		ref.Owner, ref.Name, ref.Version)
}

// UsedWorkflows implements store.Store.
func (s *Store) UsedWorkflows(ctx context.Context, live bool) ([]store.WorkflowRef, error) {
	query := `SELECT DISTINCT workflow_tenant, workflow, version FROM instances`
	if live {
		query += ` INDEXED BY instances_by_state WHERE state <> 'completed' AND NOT ended`
	}
	return list(ctx, s.readers, func(rows *sql.Rows, ref *store.WorkflowRef) error {
		return rows.Scan(&ref.Owner, &ref.Name, &ref.Version)
	}, query)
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
