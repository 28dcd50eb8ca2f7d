package engine

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/google/uuid"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/internal/catalog"
	"github.com/braid-engine/braid/engine/kernel"
	"github.com/braid-engine/braid/engine/store"
)

// trigger starts the instance that a schedule is due for, and moves the schedule on from now.
// A shared workflow's schedule runs in the default tenant.
func (e *Engine) trigger(ctx context.Context, s store.Schedule) error {
	tenant := cmp.Or(s.Owner, api.DefaultTenant)
	ctx = api.WithTenant(ctx, tenant)
	advance := &store.Advance{Schedule: s, Was: s.NextAt}
	w, err := e.catalog.Startable(ctx, s.Owner, s.Name, 0)
	if err != nil {
		return err
	}
	trigger := catalog.Schedules(w)[s.Key]
	if trigger == nil {
		return api.Errorf(api.Unavailable, "%s has been deployed anew", s.Name)
	} else if advance.NextAt, err = kernel.NextFiring(e.catalog.Plugins(tenant, nil), w, trigger.Cron, e.now()); err != nil {
		return err
	}
	var last []store.Instance
	if !trigger.Overlaps && s.Last != uuid.Nil {
		if last, err = e.store.Instances(ctx, store.Filter{ID: s.Last, Limit: 1}); err != nil {
			return e.unread(ctx, err)
		}
	}
	var refusal error
	// The tenant's own workflow of that name hides a shared one, schedules and all.
	if own, _ := e.catalog.Startable(ctx, tenant, s.Name, 0); own != nil && own.Owner == w.Owner && (len(last) == 0 || last[0].Ended) {
		// With the key, a firing that was not moved on before a crash starts nothing more.
		switch instance, err := e.Start(ctx, startBy(w, trigger, "cron:"+s.Key+":"+s.NextAt.Format(time.RFC3339))); {
		case api.CodeOf(err) == api.Invalid:
			refusal = err // it would be refused again, so this firing is over
		case err != nil:
			return err
		default:
			advance.Last = uuid.MustParse(instance.ID)
		}
	}
	if err := e.write(advance); err != nil && !errors.Is(err, store.ErrStale) {
		return err
	}
	return refusal
}
