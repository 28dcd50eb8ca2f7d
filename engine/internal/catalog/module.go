package catalog

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"
	"weak"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/store"
	"github.com/braid-engine/braid/host"
	"github.com/braid-engine/braid/plugins"
)

// BuiltInName is the name of the module that holds the built-in plugins.
const BuiltInName = "braid"

// AnyModule is the name whose limits hold for a module that has none of its own,
// and for one whose name is not known yet because it has not been described.
const AnyModule = "*"

func (c *Catalog) limitsOf(moduleName string) abi.Limits {
	return cmp.Or(c.limits[moduleName], c.limits[AnyModule])
}

var builtInDigest = sync.OnceValue(func() string { return host.Digest(plugins.Wasm) })

// module is one version of a module.
type module struct {
	*abi.Description
	owner   string
	digest  string
	addedAt time.Time
	code    *host.Module
	schemas sync.Map // *abi.Plugin → *jsonschema.Schema
}

// builtIn returns the built-in module. A failure to load it may lie with the machine, so the next call tries again.
func (c *Catalog) builtIn() (*module, error) {
	if m := c.described.Load(); m != nil {
		return m, nil
	}
	m := &module{owner: store.Shared, digest: builtInDigest()}
	m.code = c.host.Module(host.Source{
		Name: "the built-in plugins", Digest: m.digest, Limits: c.limitsOf(BuiltInName),
		Bytes: func() ([]byte, error) { return plugins.Wasm, nil },
	})
	var err error
	if m.Description, err = m.code.Describe(); err != nil {
		return nil, fmt.Errorf("loading the built-in plugins: %w", err)
	}
	c.described.CompareAndSwap(nil, m)
	return c.described.Load(), nil
}

func (c *Catalog) storedModule(row store.Module) (*module, error) {
	m := &module{Description: new(abi.Description), owner: row.Owner, digest: row.Digest, addedAt: row.AddedAt}
	if err := json.Unmarshal(row.Description, m.Description); err != nil {
		return nil, fmt.Errorf("reading the description of %s %s: %w", row.Name, row.Version, err)
	}
	m.code = c.code(row.Name, row.Name, row.Digest)
	return m, nil
}

// code returns a module in the host, under the limits for its name. Its bytes are those of a deploy that is
// being checked, or else they are read from the store whenever they are needed. A host that
// several engines share does not keep the catalog alive.
func (c *Catalog) code(label, moduleName, digest string) *host.Module {
	lender := weak.Make(c)
	return c.host.Module(host.Source{
		Name: label, Digest: digest, Limits: c.limitsOf(moduleName),
		Gone: func() bool { return lender.Value() == nil },
		Bytes: func() ([]byte, error) {
			c := lender.Value()
			if c == nil {
				return nil, errors.New("its engine is closed")
			} else if wasm, ok := c.pending.Load(digest); ok {
				return wasm.([]byte), nil
			}
			return c.store.ModuleBytes(context.Background(), digest)
		},
	})
}

func (m *module) isBuiltIn() bool { return m.Name == BuiltInName }

// qualify returns the name by which a workflow uses one of the module's plugins.
func (m *module) qualify(plugin string) string {
	if m.isBuiltIn() {
		return plugin
	}
	return m.Name + "." + plugin
}

func (m *module) describe(active bool) api.Module {
	described := api.Module{
		Name: m.Name, Version: m.Version, Digest: m.digest, Active: active, AddedAt: m.addedAt,
		BuiltIn: m.isBuiltIn(), Shared: m.owner == store.Shared && !m.isBuiltIn(), Plugins: []api.Plugin{},
	}
	for _, p := range m.Provides {
		described.Plugins = append(described.Plugins, api.Plugin{
			Kind: string(p.Kind), Name: m.qualify(p.Name), Summary: p.Summary, ConfigSchema: api.JSON(p.ConfigSchema),
		})
	}
	for _, g := range m.Gateways {
		described.Plugins = append(described.Plugins, api.Plugin{Kind: "gateway", Name: m.qualify(g.Name), Summary: g.Summary})
	}
	return described
}

// family is the versions of one module name, oldest first.
type family struct {
	versions []*module
	active   *module
}

func (f family) version(version string) *module {
	if i := slices.IndexFunc(f.versions, func(m *module) bool { return m.Version == version }); i >= 0 {
		return f.versions[i]
	}
	return nil
}

// moduleSet is the added modules as of one deploy. Once published it never changes.
type moduleSet struct {
	families map[name]family
	byDigest map[string]*module
}

func (s *moduleSet) clone() *moduleSet {
	clone := &moduleSet{map[name]family{}, map[string]*module{}}
	maps.Copy(clone.families, s.families)
	maps.Copy(clone.byDigest, s.byDigest)
	return clone
}

func (s *moduleSet) add(m *module, active bool) {
	key := name{Owner: m.owner, Name: m.Name}
	f := s.families[key]
	if f.version(m.Version) == nil {
		f.versions = append(slices.Clip(f.versions), m)
	}
	if active {
		f.active = m
	}
	s.families[key], s.byDigest[m.digest] = f, m
}

// find returns the module that a workflow of that owner means by a name: the
// owner's own, or else a shared one. With no version it is the active one.
func (s *moduleSet) find(owner, moduleName, version string) *module {
	own, shared := s.families[name{Owner: owner, Name: moduleName}], s.families[name{Owner: store.Shared, Name: moduleName}]
	if version == "" {
		return cmp.Or(own.active, shared.active)
	}
	return cmp.Or(own.version(version), shared.version(version))
}

// visible returns the families that an owner's workflows can use, by name.
func (s *moduleSet) visible(owner string) []family {
	var families []family
	for key, f := range s.families {
		if key.Owner == owner || key.Owner == store.Shared {
			families = append(families, f)
		}
	}
	slices.SortFunc(families, func(a, b family) int {
		return cmp.Or(cmp.Compare(a.versions[0].Name, b.versions[0].Name), cmp.Compare(a.versions[0].owner, b.versions[0].owner))
	})
	return families
}
