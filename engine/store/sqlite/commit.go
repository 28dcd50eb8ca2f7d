package sqlite

import (
	"context"

	"github.com/braid-engine/braid/engine/store"
)

// Commit implements store.Store.
func (s *Store) Commit(_ context.Context, commits []*store.Commit) ([]error, error) {
	refusals := make([]error, len(commits))
	return refusals, s.transact(func(w *writer) error {
		for i, commit := range commits {
			// The guard comes first, so a commit that is refused has nothing to undo.
			if refusals[i] = w.guard(&commit.Instance); refusals[i] == nil {
				w.commit(commit)
			}
		}
		return nil
	})
}

// guard writes an instance's row, if no other commit came first.
func (w *writer) guard(in *store.Instance) error {
	var changed int64
	if in.TreeVersion == 1 {
		changed = w.exec(`INSERT INTO instances VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 1, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`,
			in.ID[:], in.Tenant, in.Workflow.Owner, in.Workflow.Name, in.Workflow.Version,
			in.Label, in.Initiator, in.CorrelationKey, in.IdempotencyKey, in.StartedAt.UnixMicro(),
			in.State, in.Outcome, in.Status, in.Ended, in.Busy, in.UpdatedAt.UnixMicro())
		if changed == 0 && !w.holds(`SELECT EXISTS (SELECT 1 FROM instances WHERE id = ?)`, in.ID[:]) {
			return store.ErrDuplicate
		}
	} else {
		changed = w.exec(`UPDATE instances SET tree_version = ?2, state = ?3, outcome = ?4, status = ?5, ended = ?6, busy = ?7, updated_at = ?8
			WHERE id = ?1 AND tree_version = ?2 - 1`,
			in.ID[:], in.TreeVersion, in.State, in.Outcome, in.Status, in.Ended, in.Busy, in.UpdatedAt.UnixMicro())
	}
	if changed == 0 {
		return store.ErrStale
	}
	return nil
}

func (w *writer) commit(c *store.Commit) {
	id, tenant := c.Instance.ID[:], c.Instance.Tenant
	for _, r := range c.Records {
		w.exec(`INSERT INTO history VALUES (NULL, ?, ?, ?, ?, ?, ?)`, id, r.Number, tenant, r.At.UnixMicro(), r.Command, r.Events)
	}
	if c.Snapshot != nil {
		w.exec(`INSERT OR REPLACE INTO snapshots VALUES (?, ?, ?, ?)`, id, tenant, c.Snapshot.Through, c.Snapshot.State)
	}
	for _, i := range c.Raised {
		w.exec(`INSERT INTO incidents VALUES (?, ?, ?, ?, ?, ?, ?)`, tenant, id, i.Number, i.Workflow, i.Node, i.Kind, i.Message)
	}
	for _, number := range c.Resolved {
		w.exec(`DELETE FROM incidents WHERE instance = ? AND number = ?`, id, number)
	}
}
