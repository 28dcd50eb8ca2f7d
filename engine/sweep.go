package engine

import (
	"cmp"
	"context"

	"github.com/google/uuid"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/store"
	"github.com/braid-engine/braid/engine/workflow"
)

// Sweep deletes the tenant's instances whose time is up. Unless the engine is
// Manual, it does that by itself every hour, for all tenants.
func (e *Engine) Sweep(ctx context.Context, request api.SweepRequest) (*api.Swept, error) {
	return e.sweep(ctx, api.Tenant(ctx), request.DryRun)
}

// sweeping is one sweep.
type sweeping struct {
	*Engine
	api.Swept
	dryRun bool
	doomed []store.Instance // in this batch
	// counted are the children that have been met, which may be met again in their own workflows.
	counted map[uuid.UUID]bool
}

// sweep sweeps a tenant, or with none all.
func (e *Engine) sweep(ctx context.Context, tenant string, dryRun bool) (*api.Swept, error) {
	groups, err := e.store.Groups(ctx)
	if err != nil {
		return nil, e.unread(ctx, err)
	}
	s := sweeping{Engine: e, Swept: api.Swept{Deleted: map[string]int{}}, dryRun: dryRun, counted: map[uuid.UUID]bool{}}
	for _, group := range groups {
		for _, state := range workflow.EndStates {
			if tenant == "" || tenant == group.Tenant {
				// A tenant may have instances of its own workflow, and of a shared one of that name.
				filter := store.Filter{Tenant: group.Tenant, Workflow: group.Workflow, State: state}
				for _, owner := range []string{group.Tenant, store.Shared} {
					if err := s.group(ctx, owner, filter); err != nil {
						return nil, err
					}
				}
			}
		}
	}
	for expire := (store.Expire{Now: e.now(), Most: deleteBatch, Removed: deleteBatch}); !dryRun && expire.Removed == deleteBatch; {
		if err := cmp.Or(ctx.Err(), e.write(&expire)); err != nil {
			return nil, err
		}
	}
	return &s.Swept, nil
}

// group sweeps the instances of one owner's workflow that have ended in one state.
func (s *sweeping) group(ctx context.Context, owner string, filter store.Filter) error {
	text, err := s.catalog.Keep(ctx, filter.Tenant, store.WorkflowName{Owner: owner, Name: filter.Workflow}, filter.State)
	if err != nil {
		return err
	}
	keep, err := workflow.ParseKeep(text)
	if keep == nil {
		return err
	}
	now := s.now()
	for row, err := range s.rows(ctx, filter) {
		if err != nil {
			return err
		}
		if keep.After(row.StartedAt).After(now) {
			break // the rest are younger still
		} else if row.Workflow.Owner != owner || keep.After(row.UpdatedAt).After(now) || s.counted[row.ID] {
			continue
		}
		family, err := s.family(ctx, row)
		if api.CodeOf(err) == api.Conflict {
			s.Spared++
			continue
		} else if err != nil {
			return err
		}
		for _, member := range family {
			if !s.counted[member.ID] {
				s.doomed = append(s.doomed, member)
			}
			if member.ID != row.ID || row.Parent != uuid.Nil {
				s.counted[member.ID] = true
			}
		}
		if len(s.doomed) >= deleteBatch {
			if err := s.flush(); err != nil {
				return err
			}
		}
	}
	return s.flush()
}

func (s *sweeping) flush() error {
	doomed := s.doomed
	if s.doomed = nil; !s.dryRun {
		if err := s.remove(doomed); api.CodeOf(err) == api.Conflict {
			s.Spared += len(doomed) // the next sweep takes those of them that are not held
			return nil
		} else if err != nil {
			return err
		}
	}
	for _, row := range doomed {
		s.Deleted[row.Workflow.Name]++
	}
	return nil
}
