package sqlite

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"github.com/braid-engine/braid/engine/store"
)

// Commit implements store.Store.
func (s *Store) Commit(_ context.Context, writes []store.Write) ([]error, error) {
	refusals := make([]error, len(writes))
	return refusals, s.transact(func(w *writer) error {
		for i, write := range writes {
			refusals[i] = w.write(write)
		}
		return nil
	})
}

// write carries out one write. Each checks before it changes, so one that is refused has nothing to undo.
func (w *writer) write(write store.Write) (refusal error) {
	switch write := write.(type) {
	case *store.Commit:
		return w.commit(write)
	case *store.Lease:
		w.lease(write)
	case *store.Extend:
		return staleUnless(w.exec(`UPDATE jobs SET due_at = ?5 WHERE `+leased,
			write.Job.Instance[:], write.Job.Token, write.Job.Lease, microsOf(write.Now), microsOf(write.Until)) > 0)
	case *store.Post:
		return w.post(&write.Message)
	case *store.Move:
		return staleUnless(w.move(write.Message, write.From, write.To))
	case *store.Advance:
		return w.advance(write)
	case *store.Delete:
		return w.delete(write.Instances)
	case *store.Expire:
		write.Removed = int(w.exec(`DELETE FROM messages WHERE number IN
			(SELECT number FROM messages WHERE forget_at < ? AND state <> 1 LIMIT ?)`, microsOf(write.Now), write.Most))
	default:
		w.err = fmt.Errorf("unknown write %T", write)
	}
	return nil
}

func staleUnless(holds bool) error {
	if holds {
		return nil
	}
	return store.ErrStale
}

func (w *writer) commit(c *store.Commit) error {
	for i, claim := range c.Claims {
		if claim.Message != 0 && !w.holds(`SELECT EXISTS (SELECT 1 FROM messages WHERE number = ? AND state = 0)`, claim.Message) ||
			claim.Message == 0 && !w.holds(`SELECT EXISTS (SELECT 1 FROM jobs WHERE `+leased+`)`,
				claim.Job.Instance[:], claim.Job.Token, claim.Job.Lease, microsOf(claim.Now)) {
			return &store.Lost{Claim: i}
		}
	}
	root := &c.Changes[0]
	switch {
	case w.row(root):
	case root.New && !w.holds(`SELECT EXISTS (SELECT 1 FROM instances WHERE id = ?)`, root.Instance.ID[:]):
		return store.ErrDuplicate
	default:
		return store.ErrStale
	}
	for i := range c.Changes {
		if change := &c.Changes[i]; i == 0 || w.row(change) {
			w.change(change)
		} else if w.err == nil {
			w.err = fmt.Errorf("the instance %s of the tree %s is not as the commit has it", change.Instance.ID, root.Instance.ID)
		}
	}
	for _, claim := range c.Claims {
		if claim.Message != 0 {
			w.move(claim.Message, store.Kept, store.Consumed)
		}
	}
	return nil
}

// row writes an instance's row, and reports whether it could: if no other commit came first.
func (w *writer) row(c *store.Change) bool {
	in := &c.Instance
	// SQLite rewrites the index entries of every column that is set, changed or not. Mostly none has changed.
	if !c.New && !in.Ended && w.exec(`UPDATE instances SET tree_version = ?2, tree_tokens = ?3, updated_at = ?4
		WHERE id = ?1 AND tree_version = max(?2 - 1, 0) AND (state, outcome, status, busy, held, wake_at) = (?5, ?6, ?7, ?8, ?9, ?10) AND NOT ended`,
		in.ID[:], in.TreeVersion, in.TreeTokens, microsOf(in.UpdatedAt), in.State, in.Outcome, in.Status, in.Busy, in.Held, microsOf(in.WakeAt)) > 0 {
		return true
	} else if !c.New {
		return w.exec(`UPDATE instances SET tree_version = ?2, tree_tokens = ?3, state = ?4, outcome = ?5, status = ?6,
			ended = ?7, busy = ?8, held = ?9, wake_at = ?10, updated_at = ?11 WHERE id = ?1 AND tree_version = max(?2 - 1, 0)`,
			in.ID[:], in.TreeVersion, in.TreeTokens, in.State, in.Outcome, in.Status,
			in.Ended, in.Busy, in.Held, microsOf(in.WakeAt), microsOf(in.UpdatedAt)) > 0
	}
	var parent, tree, root, rootWorkflow, origin any
	if in.Parent != uuid.Nil {
		parent, tree, root, rootWorkflow, origin = in.Parent[:], in.Tree[:], in.Root[:], in.RootWorkflow, in.Origin
	}
	return w.exec(`INSERT INTO instances VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`,
		in.ID[:], in.Tenant, in.Workflow.Owner, in.Workflow.Name, in.Workflow.Version, microsOf(in.StartedAt),
		in.State, microsOf(in.UpdatedAt), in.TreeVersion, in.TreeTokens, in.Outcome, in.Ended, in.Busy, in.Held, microsOf(in.WakeAt),
		in.Status, in.Label, in.Initiator, in.CorrelationKey, in.IdempotencyKey, parent, tree, root, rootWorkflow, origin) > 0
}

func (w *writer) change(c *store.Change) {
	id, tenant := c.Instance.ID[:], c.Instance.Tenant
	for _, r := range c.Records {
		w.exec(`INSERT INTO history VALUES (NULL, ?, ?, ?, ?, ?, ?)`, id, r.Number, tenant, microsOf(r.At), r.Command, r.Events)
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
	for _, wait := range c.Waits {
		w.wait(&c.Instance, wait)
	}
	for _, n := range c.Notifications {
		w.exec(`INSERT INTO notifications VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)`, tenant, id, n.Workflow, n.Node, microsOf(n.At), n.Tag, n.Message, n.Data)
	}
}

func (w *writer) delete(ids []uuid.UUID) error {
	for _, id := range ids {
		if w.holds(`WITH RECURSIVE line (parent, stays) AS (
			SELECT parent, held OR NOT ended FROM instances WHERE id = ?
			UNION ALL SELECT i.parent, i.held OR NOT i.ended FROM instances i JOIN line ON i.id = line.parent
		) SELECT EXISTS (SELECT 1 FROM line WHERE stays)`, id[:]) {
			return store.ErrStale
		}
	}
	for _, id := range ids {
		for _, table := range []string{"history", "snapshots", "notifications"} {
			w.exec(`DELETE FROM `+table+` WHERE instance = ?`, id[:])
		}
		w.exec(`DELETE FROM instances WHERE id = ?`, id[:])
	}
	return nil
}
