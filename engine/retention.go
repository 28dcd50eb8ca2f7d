package engine

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/google/uuid"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/store"
	"github.com/braid-engine/braid/engine/workflow"
)

// deleteBatch is how many instances, or messages, one commit deletes.
const deleteBatch = 100

// Retention returns the policies of the site and of the tenant.
func (e *Engine) Retention(ctx context.Context) ([]api.Policy, error) {
	return e.catalog.Policies(api.Tenant(ctx)), nil
}

// SetRetention sets or removes policies.
func (e *Engine) SetRetention(ctx context.Context, policies ...api.Policy) error {
	var rows []store.Policy
	for _, p := range policies {
		if !p.State.Ended() {
			return api.Errorf(api.Invalid, "retention is for completed, canceled or failed instances, and not for %q", p.State)
		} else if _, err := workflow.ParseKeep(p.Keep); err != nil && p.Keep != "" {
			return api.Errorf(api.Invalid, "the retention of %s instances cannot be used: %v", p.State, err)
		}
		if rows = append(rows, store.Policy{Owner: api.Tenant(ctx), State: string(p.State), Keep: p.Keep}); p.Site {
			rows[len(rows)-1].Owner = store.Shared
		}
	}
	release, err := e.trees.hold()
	if err != nil {
		return err
	}
	defer release()
	return e.catalog.SetPolicies(ctx, rows)
}

// Hold keeps an instance and its children from being deleted, or lets go of it.
func (e *Engine) Hold(ctx context.Context, id string, held bool) (*api.Instance, error) {
	parsed, err := parseInstance(id)
	if err != nil {
		return nil, err
	}
	return e.do(ctx, parsed, &command{listed: api.MaxListed, inspect: func(l *liveInstance) bool {
		changed := l.row.Held != held
		l.row.Held = held
		return changed
	}})
}

// Delete deletes an instance that has ended, with its children, and returns how many went.
func (e *Engine) Delete(ctx context.Context, id string) (int, error) {
	parsed, err := parseInstance(id)
	if err != nil {
		return 0, err
	}
	row, err := e.row(ctx, parsed)
	if row == nil || row.Tenant != api.Tenant(ctx) {
		return 0, cmp.Or(err, noInstance(parsed.String()))
	}
	family, err := e.family(ctx, row)
	if err == nil {
		err = e.remove(family)
	}
	if err != nil {
		return 0, err
	}
	return len(family), nil
}

func (e *Engine) row(ctx context.Context, id uuid.UUID) (*store.Instance, error) {
	rows, err := e.store.Instances(ctx, store.Filter{ID: id, Limit: 1})
	if err != nil {
		return nil, e.unread(ctx, err)
	} else if len(rows) == 0 {
		return nil, nil
	}
	return &rows[0], nil
}

// family returns an instance and all below it, children before their parents. It
// refuses with Conflict if one of those, or one above it, is held or has not ended.
func (e *Engine) family(ctx context.Context, top *store.Instance) ([]store.Instance, error) {
	check := func(row *store.Instance, who string) error {
		if row.Held {
			return api.Errorf(api.Conflict, "%s %s is held", who, row.ID)
		} else if !row.Ended {
			return api.Errorf(api.Conflict, "%s %s is %s; only what has ended can be deleted", who, row.ID, row.State)
		}
		return nil
	}
	if err := check(top, "the instance"); err != nil {
		return nil, err
	}
	for above := top; above != nil && above.Parent != uuid.Nil; {
		var err error
		if above, err = e.row(ctx, above.Parent); err == nil && above != nil {
			err = check(above, "its parent")
		}
		if err != nil {
			return nil, err
		}
	}
	family := []store.Instance{*top}
	for i := 0; i < len(family); i++ {
		for child, err := range e.rows(ctx, store.Filter{Parent: family[i].ID}) {
			if err == nil {
				err = check(child, "its child")
			}
			if err != nil {
				return nil, err
			}
			family = append(family, store.Instance{ID: child.ID, Workflow: child.Workflow})
		}
	}
	slices.Reverse(family)
	return family, nil
}

// rows yields the instances that a filter picks, oldest first, from page after page.
func (e *Engine) rows(ctx context.Context, filter store.Filter) iter.Seq2[*store.Instance, error] {
	return func(yield func(*store.Instance, error) bool) {
		for filter.Oldest, filter.Limit = true, deleteBatch; ; {
			rows, err := e.store.Instances(ctx, filter)
			if err != nil {
				yield(nil, e.unread(ctx, err))
				return
			}
			for i := range rows {
				if filter.After = rows[i].ID; !yield(&rows[i], nil) {
					return
				}
			}
			if len(rows) < filter.Limit {
				return
			}
		}
	}
}

// remove deletes instances in order, a few in each commit.
func (e *Engine) remove(rows []store.Instance) error {
	for batch := range slices.Chunk(rows, deleteBatch) {
		var write store.Delete
		for _, row := range batch {
			write.Instances = append(write.Instances, row.ID)
		}
		if err := e.write(&write); errors.Is(err, store.ErrStale) {
			return api.Errorf(api.Conflict, "an instance was put on hold while it was being deleted")
		} else if err != nil {
			return err
		}
	}
	return nil
}
