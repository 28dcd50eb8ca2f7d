// Package catalog holds the deployed workflows and modules. It checks and
// publishes deployments, and binds a workflow's uses to the active plugins.
package catalog

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/store"
	"github.com/braid-engine/braid/engine/workflow"
	"github.com/braid-engine/braid/host"
	"github.com/braid-engine/braid/internal/document"
)

// How many workflow versions, and configured plugins, are kept in memory.
const (
	cachedVersions = 1024
	cachedPlugins  = 32 << 10
)

// Catalog is safe for concurrent use.
type Catalog struct {
	store  store.Store
	host   *host.Host
	limits map[string]abi.Limits

	described  atomic.Pointer[module] // the built-in module, once it has been loaded
	current    atomic.Pointer[revision]
	deploying  sync.Mutex
	pending    sync.Map // digest → the bytes of a module that is being deployed
	versions   *lru.Cache[store.WorkflowRef, *Version]
	configured *lru.Cache[configKey, *configured]
	answers    answerCache
}

// revision is the catalog as of one deploy. It never changes.
type revision struct {
	number  int64
	latest  map[name]store.Workflow
	modules *moduleSet
}

type name struct{ owner, name string }

// Version is one version of a workflow, ready to run.
type Version struct {
	*workflow.Workflow
	Ref store.WorkflowRef

	bindings sync.Map // tenant → *binding
}

// Open reads the catalog. Limits are by module name. No plugin is loaded until one is needed.
func Open(ctx context.Context, s store.Store, h *host.Host, limits map[string]abi.Limits) (*Catalog, error) {
	c := &Catalog{store: s, host: h, limits: limits}
	c.versions, _ = lru.New[store.WorkflowRef, *Version](cachedVersions) // these fail only for a size below 1
	c.configured, _ = lru.New[configKey, *configured](cachedPlugins)
	return c, c.reload(ctx)
}

// reload reads the current revision from the store.
func (c *Catalog) reload(ctx context.Context) error {
	stored, err := c.store.Catalog(ctx)
	if err != nil {
		return err
	}
	r := &revision{number: stored.Revision, latest: map[name]store.Workflow{}, modules: new(moduleSet).clone()}
	for _, w := range stored.Workflows {
		r.latest[name{w.Owner, w.Name}] = w
	}
	for _, row := range stored.Modules {
		m, err := c.storedModule(row)
		if err != nil {
			return err
		}
		r.modules.add(m, row.Active)
	}
	c.current.Store(r)
	return nil
}

// visible returns the latest version of each workflow that a tenant can start: its own, or else a shared one.
func (r *revision) visible(tenant string) map[string]store.Workflow {
	visible := map[string]store.Workflow{}
	for key, w := range r.latest {
		if _, hidden := r.latest[name{tenant, key.name}]; key.owner == tenant || key.owner == store.Shared && !hidden {
			visible[key.name] = w
		}
	}
	return visible
}

// Latest returns the version that a tenant starts by that name.
func (c *Catalog) Latest(ctx context.Context, tenant, workflowName string) (*Version, error) {
	r := c.current.Load()
	latest, found := r.latest[name{tenant, workflowName}]
	if !found {
		latest, found = r.latest[name{store.Shared, workflowName}]
	}
	if !found {
		hint := document.SuggestOrList(workflowName, slices.Sorted(maps.Keys(r.visible(tenant))))
		return nil, api.Errorf(api.NotFound, "no workflow %q is deployed%s", workflowName, hint)
	}
	return c.Version(ctx, latest.WorkflowRef)
}

// Version returns a version that has been deployed. It asks no plugin.
func (c *Catalog) Version(ctx context.Context, ref store.WorkflowRef) (*Version, error) {
	if v, ok := c.versions.Get(ref); ok {
		return v, nil
	}
	stored, err := c.read(ctx, ref)
	if err != nil {
		return nil, err
	}
	w, err := workflow.Decode(stored.Definition)
	if err != nil {
		return nil, err
	}
	v := &Version{Workflow: w, Ref: ref}
	if first, raced, _ := c.versions.PeekOrAdd(ref, v); raced {
		return first, nil
	}
	return v, nil
}

func (c *Catalog) read(ctx context.Context, ref store.WorkflowRef) (*store.Workflow, error) {
	stored, err := c.store.Workflow(ctx, ref)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), api.Errorf(api.Unavailable, "version %d of %s cannot be read: %v", ref.Version, ref.Name, err))
	}
	return stored, nil
}

// Workflows lists what a tenant can start, by name.
func (c *Catalog) Workflows(tenant string) []api.Workflow {
	list := []api.Workflow{}
	for _, w := range c.current.Load().visible(tenant) {
		list = append(list, describeWorkflow(w))
	}
	slices.SortFunc(list, func(a, b api.Workflow) int { return cmp.Compare(a.Name, b.Name) })
	return list
}

// Definition describes one version of the workflow that a tenant starts by that name, or with 0 the latest.
func (c *Catalog) Definition(ctx context.Context, tenant, workflowName string, version int) (*api.Definition, error) {
	v, err := c.Latest(ctx, tenant, workflowName)
	if err != nil {
		return nil, err
	} else if version < 0 || version > v.Ref.Version {
		return nil, api.Errorf(api.NotFound, "%s has no version %d; its latest is %d", workflowName, version, v.Ref.Version)
	}
	ref := v.Ref
	ref.Version = cmp.Or(version, ref.Version)
	stored, err := c.read(ctx, ref)
	if err != nil {
		return nil, err
	} else if v, err = c.Version(ctx, ref); err != nil {
		return nil, err
	}
	definition := &api.Definition{Workflow: describeWorkflow(*stored), Source: stored.Source}
	for _, node := range v.Nodes {
		described := api.Node{ID: node.ID, Type: node.Type, Label: node.Label}
		for _, flow := range node.Flows {
			f := api.Flow{To: flow.Target, Outcomes: slices.Clone(flow.Outcomes), Else: flow.Else}
			if flow.When != nil {
				f.When = flow.When.String()
			}
			described.Flows = append(described.Flows, f)
		}
		definition.Nodes = append(definition.Nodes, described)
	}
	return definition, nil
}

func describeWorkflow(w store.Workflow) api.Workflow {
	return api.Workflow{
		Name: w.Name, Version: w.Version, Description: w.Description,
		Shared: w.Owner == store.Shared, DeployedAt: w.DeployedAt,
	}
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
