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
	"github.com/braid-engine/braid/host"
	"github.com/braid-engine/braid/internal/value"
)

// checkActivations refuses modules that would break a workflow version that can
// be started or still runs, and notes what changes for those that they do not.
func (d *deployment) checkActivations(ctx context.Context) error {
	if len(d.request.Modules) == 0 {
		return nil
	}
	inUse, err := d.inUse(ctx, true, func(row *store.Workflow) bool { return d.owner == store.Shared || row.Owner == d.owner })
	if err != nil {
		return err
	}
	var broken []string
	for _, v := range inUse {
		for _, use := range v.Uses {
			if err := d.checkUse(v, use); err != nil {
				broken = append(broken, fmt.Sprintf("\n  %s: %v", placeOfUse(v, use), err))
			}
		}
	}
	if len(broken) > 0 {
		return api.Errorf(api.Conflict, "nothing was added or activated, because that would break:%s", strings.Join(broken, ""))
	}
	return nil
}

func (d *deployment) checkUse(v *workflow.Workflow, use *workflow.Use) error {
	// A built-in plugin reaches another module only by a name in its config.
	if workflow.ParsePluginName(use.Name).Module == "" && !slices.ContainsFunc(d.result.Modules, func(m api.Module) bool {
		return strings.Contains(string(use.Config), m.Name+".") || strings.Contains(string(use.Config), `\u`)
	}) {
		return nil
	}
	tenant := cmp.Or(v.Owner, d.tenant)
	after, err := (&scope{d.catalog, d.modules, v.Owner, tenant}).deployed(v, use, "", true)
	before, errBefore := (&scope{d.catalog, d.before.modules, v.Owner, tenant}).deployed(v, use, "", false)
	switch {
	case err == nil && errBefore == nil:
		d.noteChanges(before, after, placeOfUse(v, use))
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
	if before.Deadline != nil && after.Deadline != nil {
		d.noteChanges(before.Deadline, after.Deadline, place)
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

func (d *deployment) addModule(file api.File) error {
	m := &module{owner: d.owner, digest: host.Digest(file.Content), addedAt: d.now}
	d.catalog.pending.Store(m.digest, file.Content)
	var err error
	if m.Description, err = d.catalog.code(file.Name, AnyModule, m.digest).Describe(); err != nil {
		return err
	} else if m.isBuiltIn() {
		return fmt.Errorf("the name %q is that of the built-in module; give this one another", m.Name)
	} else if err := m.checkSchemas(); err != nil {
		return err
	}
	// The limits for its name may be tighter than those that it was described under.
	m.code = d.catalog.code(m.Name, m.Name, m.digest)
	if _, err := m.code.Describe(); err != nil {
		return err
	}
	f := d.modules.families[name{Owner: d.owner, Name: m.Name}]
	if stored := f.version(m.Version); stored != nil && stored.digest != m.digest {
		return fmt.Errorf("%s %s has been added already, with other bytes; a version never changes, so give this one a new version", m.Name, m.Version)
	} else if stored != nil {
		m = stored
	}
	description, err := value.Marshal(m.Description)
	if err != nil {
		return err
	}
	active := !d.request.Inactive || f.active == m
	d.modules.add(m, active)
	d.change.Modules = append(d.change.Modules, store.Module{
		Owner: d.owner, Name: m.Name, Version: m.Version, Digest: m.digest,
		Description: description, Active: active, AddedAt: m.addedAt, Bytes: file.Content,
	})
	d.result.Modules = append(d.result.Modules, m.describe(active))
	return nil
}
