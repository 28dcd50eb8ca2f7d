// Package catalog holds the deployed workflows and modules. It checks and
// publishes changes to them, and binds a workflow's uses to the active plugins.
package catalog

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/store"
	"github.com/braid-engine/braid/engine/workflow"
	"github.com/braid-engine/braid/host"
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
	changing   sync.Mutex
	pending    sync.Map // digest → the bytes of a module that is being deployed
	versions   *lru.Cache[versionKey, *workflow.Workflow]
	configured *lru.Cache[configKey, *configured]
	answers    answerCache
}

// versionKey has the digest, since a workflow that is deleted and deployed again has its numbers again.
// A digest does not cover embedded children, so the cache is also emptied whenever one may have been deleted.
type versionKey struct {
	store.WorkflowRef
	digest string
}

// Open reads the catalog. Limits are by module name. No plugin is loaded until one is needed.
func Open(ctx context.Context, s store.Store, h *host.Host, limits map[string]abi.Limits) (*Catalog, error) {
	c := &Catalog{store: s, host: h, limits: limits}
	c.versions, _ = lru.New[versionKey, *workflow.Workflow](cachedVersions) // these fail only for a size below 1
	c.configured, _ = lru.New[configKey, *configured](cachedPlugins)
	return c, c.reload(ctx)
}

// reload reads the current revision from the store.
func (c *Catalog) reload(ctx context.Context) error {
	stored, err := c.store.Catalog(ctx)
	if err != nil {
		return err
	}
	r := &revision{number: stored.Revision, lineups: map[name]lineup{}, policies: stored.Policies, modules: new(moduleSet).clone()}
	for _, w := range stored.Workflows {
		l := r.lineups[name{Owner: w.Owner, Name: w.Name}]
		l.versions = append(l.versions, w)
		r.lineups[name{Owner: w.Owner, Name: w.Name}] = l
	}
	for _, standing := range stored.Standings {
		l := r.lineups[standing.WorkflowName]
		l.disabled, l.draft = standing.Disabled, standing.Draft
		r.put(standing.WorkflowName, l)
	}
	for _, row := range stored.Modules {
		m, err := c.storedModule(row)
		if err != nil {
			return err
		}
		r.modules.add(m, row.Active)
	}
	c.current.Store(r)
	c.versions.Purge()
	return nil
}

// change publishes what prepare makes of the current revision. If another engine
// has changed the catalog since, it is prepared again.
func (c *Catalog) change(ctx context.Context, prepare func(before *revision) (*revision, *store.CatalogChange, error)) error {
	c.changing.Lock()
	defer c.changing.Unlock()
	defer c.pending.Clear()
	for {
		before := c.current.Load()
		next, change, err := prepare(before)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		change.Revision, next.number = before.number, before.number+1
		if err = c.store.Publish(ctx, change); err == nil {
			if c.current.Store(next); len(change.Deleted) > 0 {
				c.versions.Purge()
			}
			return nil
		}
		reloadErr := c.reload(context.WithoutCancel(ctx))
		if reloadErr != nil || !errors.Is(err, store.ErrStale) || c.current.Load().number == before.number {
			return api.Errorf(api.Unavailable, "the change may not have been stored: %v", errors.Join(err, reloadErr))
		}
	}
}

// Version returns a version that has been deployed, with the children that it embeds. It asks no plugin.
func (c *Catalog) Version(ctx context.Context, ref store.WorkflowRef) (*workflow.Workflow, error) {
	key := versionKey{WorkflowRef: ref}
	if row := c.current.Load().row(ref); row != nil {
		key.digest = row.Digest
	}
	if w, ok := c.versions.Get(key); ok {
		return w, nil
	}
	stored, err := c.read(ctx, ref)
	if err != nil {
		return nil, err
	}
	w, err := workflow.Decode(stored.Definition)
	if err != nil {
		return nil, err
	}
	w.Owner, w.Version = ref.Owner, ref.Version
	for node := range w.Calls {
		if call := node.Subprocess; call.Embedded {
			if call.Child, err = c.Version(ctx, embeddedRef(node)); err != nil {
				return nil, err
			}
		}
	}
	if first, raced, _ := c.versions.PeekOrAdd(versionKey{ref, stored.Digest}, w); raced {
		return first, nil
	}
	return w, nil
}

// RefOf names a version that has been deployed.
func RefOf(w *workflow.Workflow) store.WorkflowRef {
	return store.WorkflowRef{Owner: w.Owner, Name: w.Name, Version: w.Version}
}

func embeddedRef(node *workflow.Node) store.WorkflowRef {
	ref := store.WorkflowRef{Owner: node.Workflow.Owner, Name: node.Subprocess.Process, Version: node.Subprocess.Version}
	if node.Subprocess.Shared {
		ref.Owner = store.Shared
	}
	return ref
}

func (c *Catalog) read(ctx context.Context, ref store.WorkflowRef) (*store.Workflow, error) {
	stored, err := c.store.Workflow(ctx, ref)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), api.Errorf(api.Unavailable, "version %d of %s cannot be read: %v", ref.Version, ref.Name, err))
	}
	return stored, nil
}

// ErrDisabled is among the errors of Startable.
var ErrDisabled = errors.New("the workflow is disabled")

type disabled struct{ error }

func (d disabled) Unwrap() []error { return []error{d.error, ErrDisabled} }

// Startable returns the version that an owner starts, or launches, by a name: with 0 the latest.
func (c *Catalog) Startable(ctx context.Context, owner, workflowName string, version int) (*workflow.Workflow, error) {
	r := c.current.Load()
	row, err := r.resolve(owner, workflowName, version)
	if err != nil {
		return nil, err
	} else if r.lineups[name{Owner: row.Owner, Name: row.Name}].disabled {
		return nil, disabled{api.Errorf(api.Conflict, "the workflow %s is disabled", workflowName)}
	}
	return c.Version(ctx, row.WorkflowRef)
}

// Triggered returns the names of the workflows that a message starts in a tenant, sorted.
func (c *Catalog) Triggered(tenant, message string) []string {
	return c.current.Load().triggered(tenant, message)
}

// ModuleName returns the name of the module that has a digest, which is empty for the built-in one.
func (c *Catalog) ModuleName(digest string) string {
	if m := c.current.Load().modules.byDigest[digest]; m != nil {
		return m.Name
	} else if digest == "" {
		return BuiltInName
	}
	return digest
}
