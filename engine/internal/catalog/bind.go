package catalog

import (
	"errors"
	"fmt"
	"slices"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/engine/kernel"
	"github.com/braid-engine/braid/engine/workflow"
	"github.com/braid-engine/braid/host"
	"github.com/braid-engine/braid/internal/value"
)

// maxNestedUses bounds the conditions within one use. Depth alone does not: each level may multiply them.
const maxNestedUses = 10_000

// scope resolves plugin names for the workflows of one owner, as run by one tenant.
type scope struct {
	catalog       *Catalog
	modules       *moduleSet
	owner, tenant string
}

// module returns the module that a name refers to, or nil.
func (s *scope) module(n workflow.PluginName) (*module, error) {
	if n.Module != "" {
		return s.modules.find(s.owner, n.Module, n.Version), nil
	} else if n.Version != "" {
		return nil, nil
	}
	return s.catalog.builtIn()
}

// binder configures one use, and the conditions within it.
type binder struct {
	*scope
	named func(text string) bool
	// checks has configs checked against their schemas, which a deploy does once for all runs.
	checks bool
	nested int
}

// configFaults is the error for a config that a plugin, or its schema, refuses.
type configFaults []workflow.ConfigFault

func (faults configFaults) Error() string { return faults[0].Message }

func faultf(format string, args ...any) error {
	return configFaults{{Message: fmt.Sprintf(format, args...)}}
}

func (b *binder) bind(use *workflow.Use, pin string, depth int) (*kernel.Plugin, error) {
	n := workflow.ParsePluginName(use.Name)
	m, err := b.module(n)
	if err != nil {
		return nil, err
	} else if pin != "" {
		m = b.modules.byDigest[pin]
	}
	if m == nil || m.Find(use.Kind, n.Plugin) == nil {
		return nil, faultf("%v", workflow.UnknownPlugin(use, b.Names(use.Kind)))
	}
	plugin := &kernel.Plugin{Kind: use.Kind, Name: m.qualify(n.Plugin) + "@" + m.Version}
	label := fmt.Sprintf("%s %s", use.Kind, m.qualify(n.Plugin))
	if !m.isBuiltIn() {
		plugin.Pin = m.digest
	}
	if b.checks {
		if err := m.checkConfig(m.Find(use.Kind, n.Plugin), use.Config, label); err != nil {
			return nil, err
		}
	}
	configured, err := b.catalog.configure(m, configKey{m.digest, b.tenant, use.Kind, n.Plugin, use.Config})
	if err == nil {
		plugin.Setup, plugin.Call = &configured.Setup, configured.call
		err = plugin.Prepare()
	}
	if err != nil {
		return nil, faultf("%s: %v", label, err)
	}
	for _, written := range plugin.Setup.Conditions {
		condition, err := b.condition(string(written), depth+1)
		if faults, ok := errors.AsType[configFaults](err); ok && depth == 0 {
			return nil, faultf("%s: %v", label, faults) // their paths are not in this config
		} else if err != nil {
			return nil, err
		}
		plugin.Conditions = append(plugin.Conditions, condition)
	}
	if len(plugin.Setup.Deadline) > 0 {
		if plugin.Deadline, err = b.deadline(use.Kind, string(plugin.Setup.Deadline), depth+1); err != nil {
			return nil, faultf("%s: %v", label, err)
		}
	}
	return plugin, nil
}

func (b *binder) deadline(within abi.Kind, text string, depth int) (*kernel.Plugin, error) {
	if within != abi.KindTask && within != abi.KindJoin {
		return nil, errors.New("only a task or a join can have a deadline")
	}
	written, err := value.Parse(text)
	if err != nil {
		return nil, err
	}
	use, err := workflow.ReadDeadline(written)
	if err != nil {
		return nil, err
	}
	return b.bind(use, "", depth)
}

func (b *binder) condition(text string, depth int) (*kernel.Plugin, error) {
	if b.nested++; depth > abi.MaxConditionDepth {
		return nil, faultf("its conditions are nested deeper than the limit of %d", abi.MaxConditionDepth)
	} else if b.nested > maxNestedUses {
		return nil, faultf("it has more conditions within it than the limit of %d", maxNestedUses)
	}
	written, err := value.Parse(text)
	if err != nil {
		return nil, faultf("%v", err)
	}
	use, err := workflow.ReadUse(abi.KindCondition, written, b.named)
	if err != nil {
		return nil, faultf("%v", err)
	}
	return b.bind(use, "", depth)
}

// deployed returns the plugin for a use in a workflow that has been deployed.
func (s *scope) deployed(w *workflow.Workflow, use *workflow.Use, pin string, checks bool) (*kernel.Plugin, error) {
	b := binder{scope: s, checks: checks, named: func(text string) bool { return slices.Contains(w.NamedConditions, text) }}
	plugin, err := b.bind(use, pin, 0)
	if err != nil {
		return nil, err
	} else if err := workflow.ShapeOf(plugin.Setup).Keeps(use.Shape); err != nil {
		return nil, faultf("%s %s: %v", use.Kind, plugin.Name, err)
	}
	return plugin, nil
}

type configKey struct {
	digest, tenant string
	kind           abi.Kind
	plugin         string
	config         value.JSON
}

// configured is a plugin in the host, which outlives the bindings that use it.
type configured struct {
	*host.Plugin
	call func(request []byte) (*kernel.Answer, error)
}

func (c *Catalog) configure(m *module, key configKey) (*configured, error) {
	if known, ok := c.configured.Get(key); ok {
		return known, nil
	}
	plugin, err := m.code.Configure(key.tenant, abi.Use{Kind: key.kind, Name: key.plugin, Config: []byte(key.config)})
	if err != nil {
		return nil, err
	}
	made := &configured{plugin, func(request []byte) (*kernel.Answer, error) {
		text, err := plugin.Call(request)
		if fault, ok := errors.AsType[*host.Fault](err); ok && fault.Retryable {
			return nil, &kernel.Failure{Code: kernel.CodeFault, Message: err.Error(), Retryable: true}
		} else if err != nil {
			return nil, err
		}
		return kernel.ParseAnswer(key.kind, &plugin.Setup, text)
	}}
	if cacheable(&plugin.Setup) {
		made.call = c.answers.around(&plugin.Setup, made.call)
	}
	c.configured.Add(key, made)
	return made, nil
}
