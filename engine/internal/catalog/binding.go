package catalog

import (
	"sync"
	"sync/atomic"

	"github.com/braid-engine/braid/engine/kernel"
	"github.com/braid-engine/braid/engine/workflow"
)

// Plugins is one set of versions, as one tenant runs them. It is not safe for concurrent use.
type Plugins struct {
	catalog *Catalog
	modules *moduleSet
	tenant  string
	last    *binding
}

// Plugins returns the versions that are active now. Last is what it returned for that tenant before, or nil.
func (c *Catalog) Plugins(tenant string, last *Plugins) *Plugins {
	if modules := c.current.Load().modules; last == nil || last.modules != modules {
		return &Plugins{catalog: c, modules: modules, tenant: tenant}
	}
	return last
}

// Bind implements kernel.Plugins.
func (p *Plugins) Bind(w *workflow.Workflow, use *workflow.Use, pin string) (*kernel.Plugin, error) {
	if p.last == nil || p.last.workflow != w {
		known, _ := w.Bindings.Load(p.tenant)
		if p.last, _ = known.(*binding); p.last == nil || p.last.modules != p.modules {
			p.last = &binding{
				scope: scope{p.catalog, p.modules, w.Owner, p.tenant}, workflow: w,
				active: make([]atomic.Pointer[kernel.Plugin], len(w.Uses)),
			}
			w.Bindings.Store(p.tenant, p.last)
		}
	}
	return p.last.bind(use, pin)
}

// binding is a workflow's uses under one set of modules. Each is bound when a step first needs it.
type binding struct {
	scope
	workflow *workflow.Workflow
	active   []atomic.Pointer[kernel.Plugin]
	pinned   sync.Map // pinnedUse → *kernel.Plugin
}

type pinnedUse struct {
	index int
	pin   string
}

func (b *binding) bind(use *workflow.Use, pin string) (*kernel.Plugin, error) {
	if pin == "" {
		if plugin := b.active[use.Index].Load(); plugin != nil {
			return plugin, nil
		}
	} else if plugin, ok := b.pinned.Load(pinnedUse{use.Index, pin}); ok {
		return plugin.(*kernel.Plugin), nil
	}
	plugin, err := b.deployed(b.workflow, use, pin, false)
	if err != nil {
		return nil, err
	}
	if pin == "" {
		b.active[use.Index].Store(plugin)
	} else {
		b.pinned.Store(pinnedUse{use.Index, pin}, plugin)
	}
	return plugin, nil
}
