package catalog

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/store"
	"github.com/braid-engine/braid/engine/workflow"
)

// describe gives one version of a workflow, or with nil none.
func (l lineup) describe(key name, row *store.Workflow) api.Workflow {
	described := api.Workflow{Name: key.Name, Shared: key.Owner == store.Shared, Disabled: l.disabled, HasDraft: l.draft != ""}
	if row != nil {
		described.Version, described.Description, described.DeployedAt, described.Retired = row.Version, row.Description, row.DeployedAt, row.Retired
	}
	return described
}

// Workflows lists a tenant's workflows by name, each with its latest version.
func (c *Catalog) Workflows(tenant string) []api.Workflow {
	r := c.current.Load()
	visible, list := r.visible(tenant), []api.Workflow{}
	for _, workflowName := range slices.Sorted(maps.Keys(visible)) {
		l := r.lineups[visible[workflowName]]
		list = append(list, l.describe(visible[workflowName], l.latest()))
	}
	return list
}

// Definition describes one version of the workflow that a tenant means by a name, or with 0 the latest.
func (c *Catalog) Definition(ctx context.Context, tenant, workflowName string, version int) (*api.Definition, error) {
	r := c.current.Load()
	key := r.meant(tenant, workflowName)
	l, found := r.lineups[key]
	row := l.latest()
	if !found {
		return nil, r.unknown(tenant, workflowName)
	} else if version != 0 {
		if row = r.row(store.WorkflowRef{Owner: key.Owner, Name: key.Name, Version: version}); row == nil {
			return nil, api.Errorf(api.NotFound, "%s has no version %d; its newest is %d", workflowName, version, len(l.versions))
		}
	}
	definition := &api.Definition{Workflow: l.describe(key, row), Draft: l.draft, Versions: []api.Workflow{}, Nodes: []api.Node{}}
	for i := range l.versions {
		definition.Versions = append(definition.Versions, l.describe(key, &l.versions[i]))
	}
	if row == nil {
		return definition, nil
	}
	stored, err := c.read(ctx, row.WorkflowRef)
	if err != nil {
		return nil, err
	}
	w, err := c.Version(ctx, row.WorkflowRef)
	if err != nil {
		return nil, err
	}
	definition.Source = stored.Source
	for _, node := range w.Nodes {
		definition.Nodes = append(definition.Nodes, describeNode(node))
	}
	return definition, nil
}

func describeNode(node *workflow.Node) api.Node {
	described := api.Node{ID: node.ID, Type: node.Type, Label: node.Label}
	if call := node.Subprocess; call != nil {
		if described.Child = call.Process; call.Embedded {
			described.Embeds = call.Version
		}
	}
	for _, flow := range node.Flows {
		f := api.Flow{To: flow.Target, Outcomes: slices.Clone(flow.Outcomes), Else: flow.Else}
		if flow.When != nil {
			f.When = flow.When.String()
		}
		described.Flows = append(described.Flows, f)
	}
	return described
}

// Modules lists the built-in module, and then each version that a tenant can use, by name and age.
func (c *Catalog) Modules(tenant string) ([]api.Module, error) {
	builtIn, err := c.builtIn()
	if err != nil {
		return nil, err
	}
	set, list := c.current.Load().modules, []api.Module{builtIn.describe(true)}
	for _, f := range set.visible(tenant) {
		for _, m := range f.versions {
			list = append(list, m.describe(m == f.active))
		}
	}
	return list, nil
}

// Policies lists the retention of the site, and then of a tenant.
func (c *Catalog) Policies(tenant string) []api.Policy {
	list := []api.Policy{}
	for _, owner := range []string{store.Shared, tenant} {
		for _, state := range workflow.EndStates {
			if keep := c.current.Load().policy(owner, state); keep != "" {
				list = append(list, api.Policy{Site: owner == store.Shared, State: api.State(state), Keep: keep})
			}
		}
	}
	return list
}

func (r *revision) policy(owner, state string) string {
	if i := slices.IndexFunc(r.policies, func(p store.Policy) bool { return p.Owner == owner && p.State == state }); i >= 0 {
		return r.policies[i].Keep
	}
	return ""
}

// Keep returns how long a tenant keeps the instances of a workflow that have ended
// in a state, for workflow.ParseKeep. The workflow's own word is that of its latest version.
func (c *Catalog) Keep(ctx context.Context, tenant string, of store.WorkflowName, state string) (string, error) {
	r := c.current.Load()
	l := r.lineups[of]
	if len(l.versions) == 0 {
		return workflow.Forever, nil
	}
	w, err := c.Version(ctx, cmp.Or(l.latest(), &l.versions[len(l.versions)-1]).WorkflowRef)
	if err != nil {
		return "", err
	}
	return cmp.Or(w.Retention[state], r.policy(tenant, state), r.policy(store.Shared, state), workflow.Forever), nil
}

// SetPolicies replaces some of the retention of the site or of a tenant.
func (c *Catalog) SetPolicies(ctx context.Context, policies []store.Policy) error {
	return c.change(ctx, func(before *revision) (*revision, *store.CatalogChange, error) {
		next := before.successor()
		next.policies = slices.Clone(next.policies)
		for _, set := range policies {
			next.policies = append(slices.DeleteFunc(next.policies, func(p store.Policy) bool { return p.Owner == set.Owner && p.State == set.State }), set)
		}
		return next, &store.CatalogChange{Policies: policies}, nil
	})
}
