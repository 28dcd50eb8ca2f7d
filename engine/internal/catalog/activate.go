package catalog

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/kernel"
	"github.com/braid-engine/braid/engine/store"
	"github.com/braid-engine/braid/engine/workflow"
)

// checkActivations refuses modules that would break a workflow version that can
// be started or still runs, and notes what changes for those that they do not.
func (d *deployment) checkActivations(ctx context.Context) error {
	if len(d.request.Modules) == 0 {
		return nil
	}
	refs, err := d.liveVersions(ctx)
	if err != nil {
		return err
	}
	var broken []string
	for _, ref := range refs {
		v, err := d.catalog.Version(ctx, ref)
		if err != nil {
			return err
		}
		for _, use := range v.Uses {
			if err := d.checkUse(v, use); err != nil {
				broken = append(broken, fmt.Sprintf("\n  %s version %d, at %s: %v", ref.Name, ref.Version, v.FirstUser(use).ID, err))
			}
		}
	}
	if len(broken) > 0 {
		return api.Errorf(api.Conflict, "nothing was added or activated, because that would break:%s", strings.Join(broken, ""))
	}
	return nil
}

// liveVersions lists the stored versions that this deploy's modules could be
// used by, and that will be the latest afterwards or have a live instance.
func (d *deployment) liveVersions(ctx context.Context) ([]store.WorkflowRef, error) {
	refs, err := d.catalog.store.LiveWorkflows(ctx)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), api.Errorf(api.Unavailable, "the running workflows cannot be read: %v", err))
	}
	for key, w := range d.before.latest {
		if d.next.latest[key].Version == w.Version {
			refs = append(refs, w.WorkflowRef)
		}
	}
	refs = slices.DeleteFunc(refs, func(ref store.WorkflowRef) bool { return d.owner != store.Shared && ref.Owner != d.owner })
	slices.SortFunc(refs, func(a, b store.WorkflowRef) int {
		return cmp.Or(cmp.Compare(a.Owner, b.Owner), cmp.Compare(a.Name, b.Name), a.Version-b.Version)
	})
	return slices.Compact(refs), nil
}

func (d *deployment) checkUse(v *Version, use *workflow.Use) error {
	// A built-in plugin reaches another module only by a name in its config.
	if workflow.ParsePluginName(use.Name).Module == "" && !slices.ContainsFunc(d.result.Modules, func(m api.Module) bool {
		return strings.Contains(string(use.Config), m.Name+".") || strings.Contains(string(use.Config), `\u`)
	}) {
		return nil
	}
	tenant := cmp.Or(v.Ref.Owner, d.tenant)
	after, err := (&scope{d.catalog, d.modules, v.Ref.Owner, tenant}).deployed(v.Workflow, use, "", true)
	before, errBefore := (&scope{d.catalog, d.before.modules, v.Ref.Owner, tenant}).deployed(v.Workflow, use, "", false)
	switch {
	case err == nil && errBefore == nil:
		d.noteChanges(before, after, fmt.Sprintf("%s version %d, at %s", v.Name, v.Ref.Version, v.FirstUser(use).ID))
	case err != nil && errBefore != nil && err.Error() == errBefore.Error():
		return nil // it is broken already, and must not bar every other module
	}
	return err
}

// noteChanges reports how two bindings of one use differ in their reads and outcomes.
func (d *deployment) noteChanges(before, after *kernel.Plugin, place string) {
	for i := range min(len(before.Conditions), len(after.Conditions)) {
		d.noteChanges(before.Conditions[i], after.Conditions[i], place)
	}
	i := slices.IndexFunc(d.result.Modules, func(m api.Module) bool { return m.Digest == after.Pin })
	if i < 0 {
		return
	}
	note := func(verb string, has, lacks []string) {
		if only := slices.DeleteFunc(slices.Clone(has), func(s string) bool { return slices.Contains(lacks, s) }); len(only) > 0 {
			change := fmt.Sprintf("%s: %s %s %s", place, after.Name, verb, strings.Join(only, ", "))
			d.result.Modules[i].Changes = append(d.result.Modules[i].Changes, change)
		}
	}
	note("now reads", readsOf(after.Setup), readsOf(before.Setup))
	note("no longer reads", readsOf(before.Setup), readsOf(after.Setup))
	note("now gives the outcome", after.Setup.Outcomes, before.Setup.Outcomes)
	note("no longer gives the outcome", before.Setup.Outcomes, after.Setup.Outcomes)
}

func readsOf(setup *abi.Setup) []string {
	reads := make([]string, len(setup.Reads))
	for i, path := range setup.Reads {
		if reads[i] = path.String(); slices.ContainsFunc(setup.Optional, func(p abi.Path) bool { return slices.Equal(p, path) }) {
			reads[i] += " (optional)"
		}
	}
	return reads
}
