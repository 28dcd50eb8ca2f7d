package catalog

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/kernel"
	"github.com/braid-engine/braid/engine/store"
	"github.com/braid-engine/braid/engine/workflow"
	"github.com/braid-engine/braid/internal/document"
)

// Manage changes how a workflow stands.
func (c *Catalog) Manage(ctx context.Context, tenant string, request api.ManageRequest, now time.Time) (*api.Workflow, error) {
	if _, err := c.builtIn(); err != nil {
		return nil, err
	}
	var described api.Workflow
	err := c.change(ctx, func(before *revision) (*revision, *store.CatalogChange, error) {
		d := c.newDeployment(before, tenant, &api.DeployRequest{Shared: request.Shared}, now)
		key := d.own(request.Workflow)
		if _, found := before.lineups[key]; !found {
			if _, shared := before.lineups[name{Owner: store.Shared, Name: key.Name}]; shared {
				return nil, nil, api.Errorf(api.Conflict, "%s is shared by all tenants; say so to change it", key.Name)
			}
			return nil, nil, before.unknown(d.owner, key.Name)
		}
		err := d.manage(ctx, key, request)
		l := d.next.lineups[key]
		described = l.describe(key, l.latest())
		return d.next, &d.change, err
	})
	if err != nil {
		return nil, err
	}
	return &described, nil
}

func (d *deployment) manage(ctx context.Context, key name, request api.ManageRequest) error {
	l := d.before.lineups[key]
	if takesVersion := request.Change == api.Retire || request.Change == api.Restore; takesVersion != (request.Version != 0) {
		return api.Errorf(api.Invalid, "retire and restore take a version, and nothing else does")
	}
	switch request.Change {
	case api.Publish, api.Discard:
		if l.draft == "" {
			return api.Errorf(api.Conflict, "%s has no draft", key.Name)
		}
		if request.Change == api.Publish {
			d.request.Workflows = []api.File{{Name: "the draft of " + key.Name, Content: []byte(l.draft)}}
			if err := d.check(ctx); err != nil {
				return err
			}
		}
		d.stand(key, l.disabled, "")
		return nil
	case api.Disable, api.Enable:
		d.stand(key, request.Change == api.Disable, l.draft)
	case api.Retire, api.Restore:
		if err := d.retire(ctx, key, request.Version, request.Change == api.Retire); err != nil {
			return err
		}
	case api.Remove:
		return d.remove(ctx, key)
	default:
		return api.Errorf(api.Invalid, "unknown change %q", request.Change)
	}
	return d.follow(ctx, []name{key})
}

// stand sets a workflow's standing. One that is left with no version and no draft has none.
func (d *deployment) stand(key name, disabled bool, draft string) {
	l := d.next.lineups[key]
	disabled = disabled && (len(l.versions) > 0 || draft != "")
	l.disabled, l.draft = disabled, draft
	d.next.put(key, l)
	d.change.Standings = append(d.change.Standings, store.Standing{WorkflowName: key, Disabled: disabled, Draft: draft})
}

func (d *deployment) saveDraft(doc document.Document) {
	key := d.own(workflow.ParseName(doc.Root))
	d.stand(key, d.next.lineups[key].disabled, doc.Source)
	d.result.Workflows = append(d.result.Workflows, d.next.lineups[key].describe(key, nil))
}

func (d *deployment) retire(ctx context.Context, key name, version int, retired bool) error {
	ref := store.WorkflowRef{Owner: key.Owner, Name: key.Name, Version: version}
	l := d.next.lineups[key]
	if d.before.row(ref) == nil {
		return api.Errorf(api.NotFound, "%s has no version %d; its newest is %d", key.Name, version, len(l.versions))
	}
	stored, err := d.catalog.read(ctx, ref)
	if err != nil {
		return err
	}
	l.versions = slices.Clone(l.versions)
	stored.Retired, l.versions[version-1].Retired = retired, retired
	d.next.put(key, l)
	d.change.Workflows = append(d.change.Workflows, *stored)
	if latest := l.latest(); latest != nil {
		return d.checkRuns(ctx, latest.WorkflowRef)
	}
	return nil
}

// checkRuns refuses to make an older version the latest if its plugins or children no longer fit it.
func (d *deployment) checkRuns(ctx context.Context, ref store.WorkflowRef) error {
	if was := d.before.lineups[d.own(ref.Name)].latest(); was != nil && was.WorkflowRef == ref {
		return nil
	}
	w, err := d.version(ctx, ref)
	if err != nil {
		return err
	}
	why, err := d.unfit(ctx, w, map[store.WorkflowRef]bool{})
	if why != "" {
		return api.Errorf(api.Conflict, "nothing was changed, because the latest version would be one that cannot run: %s", why)
	}
	return err
}

// inTheWay returns the places that keep a workflow from being deleted: where a version
// in use launches it, and where any version embeds it, which cannot be read without it.
func (d *deployment) inTheWay(ctx context.Context, key name) ([]string, error) {
	nodes, err := d.launchesOf(ctx, []name{key}, false)
	if err != nil {
		return nil, err
	}
	for _, l := range d.next.lineups {
		for _, row := range l.versions {
			if !slices.Contains(row.Calls, key.Name) || key.Owner != store.Shared && key.Owner != row.Owner {
				continue
			}
			parent, err := d.version(ctx, row.WorkflowRef)
			if err != nil {
				return nil, err
			}
			for node := range parent.Calls {
				if ref := embeddedRef(node); node.Subprocess.Embedded && ref.Owner == key.Owner && ref.Name == key.Name {
					nodes = append(nodes, node)
				}
			}
		}
	}
	var places []string
	for _, node := range nodes {
		if node.Subprocess.Embedded {
			places = append(places, "\n  "+placeOf(node)+", which embeds it")
		} else if node.Workflow.Owner != key.Owner || node.Workflow.Name != key.Name {
			places = append(places, "\n  "+placeOf(node))
		}
	}
	slices.Sort(places)
	return places, nil
}

func (d *deployment) remove(ctx context.Context, key name) error {
	places, err := d.inTheWay(ctx, key)
	if err != nil {
		return err
	} else if len(places) > 0 {
		return api.Errorf(api.Conflict, "%s cannot be deleted while it is the child of:%s\n"+
			"Delete those that embed it, and take it out of the others and delete their instances; or disable it.", key.Name, strings.Join(places, ""))
	}
	used, err := d.catalog.store.UsedWorkflows(ctx, false)
	if err != nil {
		return api.Errorf(api.Unavailable, "the workflows in use cannot be read: %v", err)
	} else if slices.ContainsFunc(used, func(ref store.WorkflowRef) bool { return ref.Owner == key.Owner && ref.Name == key.Name }) {
		return api.Errorf(api.Conflict, "%s cannot be deleted while it has instances; delete them first, or disable it", key.Name)
	}
	d.next.put(key, lineup{})
	d.change.Deleted = append(d.change.Deleted, key)
	return nil
}

// follow checks the parents of workflows whose latest version or standing changes, and renews their schedules.
func (d *deployment) follow(ctx context.Context, changed []name) error {
	if err := d.checkParents(ctx, changed); err != nil {
		return err
	}
	for _, key := range changed {
		timetable, l := store.Timetable{WorkflowName: key}, d.next.lineups[key]
		if latest := l.latest(); latest != nil && !l.disabled {
			w, err := d.version(ctx, latest.WorkflowRef)
			if err != nil {
				return err
			}
			plugins := &Plugins{catalog: d.catalog, modules: d.modules, tenant: cmp.Or(key.Owner, api.DefaultTenant)}
			for scheduleKey, trigger := range Schedules(w) {
				next, err := kernel.NextFiring(plugins, w, trigger.Cron, d.now)
				if err != nil {
					return api.Errorf(api.Invalid, "the trigger %s of %s has no next time: %v", trigger.Cron, w.Name, err)
				} else if !next.IsZero() {
					timetable.Schedules = append(timetable.Schedules, store.Schedule{WorkflowName: key, Key: scheduleKey, NextAt: next})
				}
			}
		}
		d.change.Timetables = append(d.change.Timetables, timetable)
	}
	return nil
}

// Schedules returns a workflow's cron triggers, each by a key that stays the same
// from version to version as long as its times do.
func Schedules(w *workflow.Workflow) map[string]*workflow.Trigger {
	schedules := map[string]*workflow.Trigger{}
	for _, trigger := range w.Triggers {
		if trigger.Cron != nil {
			sum := sha256.Sum256([]byte(string(trigger.Cron.Config) + w.Timezone))
			key := fmt.Sprintf("%x", sum[:8])
			for schedules[key] != nil { // another has the same times
				key += "+"
			}
			schedules[key] = trigger
		}
	}
	return schedules
}
