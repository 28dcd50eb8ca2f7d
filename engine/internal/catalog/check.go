package catalog

import (
	"encoding/json"
	"errors"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/engine/workflow"
	"github.com/braid-engine/braid/internal/value"
)

// checker answers the questions that parsing a workflow asks about plugins.
// The built-in module has been loaded.
type checker struct {
	*scope
	// setups remembers uses that have passed, since most nodes share their join and split.
	setups map[workflow.Use]*abi.Setup
}

var _ workflow.Plugins = (*checker)(nil)

// Names implements workflow.Plugins.
func (s *scope) Names(kind abi.Kind) []string {
	builtIn, _ := s.catalog.builtIn() // without it there are fewer names to suggest
	modules := []*module{builtIn}
	for _, f := range s.modules.visible(s.owner) {
		modules = append(modules, f.active)
	}
	var names []string
	for _, m := range modules {
		if m == nil {
			continue
		}
		for _, p := range m.describe(true).Plugins {
			if p.Kind == string(kind) || p.Kind == "gateway" && kind == abi.KindTask {
				names = append(names, p.Name)
			}
		}
	}
	return names
}

// Has implements workflow.Plugins.
func (c *checker) Has(kind abi.Kind, pluginName string) bool {
	n := workflow.ParsePluginName(pluginName)
	m, _ := c.module(n)
	return m != nil && m.Find(kind, n.Plugin) != nil
}

// Gateway implements workflow.Plugins.
func (c *checker) Gateway(gatewayName string) *abi.Gateway {
	n := workflow.ParsePluginName(gatewayName)
	m, _ := c.module(n)
	if m == nil {
		return nil
	}
	for _, g := range m.Gateways {
		if g.Name == n.Plugin {
			g.Join, g.Split = m.preset(abi.KindJoin, g.Join, n.Version), m.preset(abi.KindSplit, g.Split, n.Version)
			return &g
		}
	}
	return nil
}

// preset gives its full name to a plugin that a gateway takes from its own module.
func (m *module) preset(kind abi.Kind, written json.RawMessage, version string) json.RawMessage {
	compact, err := value.Parse(string(written))
	if err != nil || compact == value.Null {
		return nil
	}
	use, err := workflow.ReadUse(kind, compact, nil)
	if err != nil || m.Find(kind, use.Name) == nil {
		return json.RawMessage(compact)
	}
	if use.Name = m.qualify(use.Name); version != "" {
		use.Name += "@" + version
	}
	members := []value.Member{{Name: "type", Value: value.Text(use.Name)}}
	for key, v := range use.Config.Members {
		members = append(members, value.Member{Name: key, Value: v})
	}
	return json.RawMessage(value.Object(members))
}

// Check implements workflow.Plugins.
func (c *checker) Check(use *workflow.Use, named func(string) bool) (*abi.Setup, []workflow.ConfigFault) {
	if setup := c.setups[*use]; setup != nil {
		return setup, nil
	}
	plugin, err := (&binder{scope: c.scope, named: named, checks: true}).bind(use, "", 0)
	if faults, ok := errors.AsType[configFaults](err); ok {
		return nil, faults
	} else if err != nil {
		return nil, []workflow.ConfigFault{{Message: err.Error()}}
	}
	c.setups[*use] = plugin.Setup
	return plugin.Setup, nil
}
