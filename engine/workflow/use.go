package workflow

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/internal/document"
	"github.com/braid-engine/braid/internal/value"
)

// The plugins that a workflow gets without naming them.
const (
	startType        = "start"
	defaultType      = "passthrough"
	defaultJoin      = "immediate"
	defaultSplit     = "all"
	expressionPlugin = "expression"
)

// Use is a plugin with its config, as a workflow uses it.
type Use struct {
	Kind   abi.Kind   `json:"kind"`
	Name   string     `json:"name"`
	Config value.JSON `json:"config"`
	Shape

	Index int `json:"-"`
}

// Shape is what a plugin promised at deploy that the graph's analysis stands
// on. Every version of the plugin that runs this use must keep it.
type Shape struct {
	Uncounted bool      `json:"uncounted,omitempty"`
	Sends     abi.Sends `json:"sends,omitempty"`
	Ends      bool      `json:"ends,omitempty"`
}

// ShapeOf returns the promises in a plugin's setup.
func ShapeOf(setup *abi.Setup) Shape { return Shape{setup.Uncounted, setup.Sends, setup.Ends} }

// Keeps returns an error if a plugin that now has this shape cannot stand in
// for one that had the deployed shape.
func (s Shape) Keeps(deployed Shape) error {
	wider := []abi.Sends{abi.SendsOne, abi.SendsEach, abi.SendsAny}
	switch {
	case s.Uncounted != deployed.Uncounted:
		return errors.New(`it changes "uncounted", which is fixed when a workflow is deployed`)
	case slices.Index(wider, s.Sends) > slices.Index(wider, deployed.Sends):
		return fmt.Errorf(`it no longer promises "sends": %q, which is fixed when a workflow is deployed`, deployed.Sends)
	}
	return nil
}

// ReadUse reads a plugin as a workflow writes it: a name, or {type: NAME,
// ...config}. A condition may be an expression instead, and a text is one
// unless named says that it is a plugin's name.
func ReadUse(kind abi.Kind, written value.JSON, named func(text string) bool) (*Use, error) {
	use := &Use{Kind: kind, Config: "{}"}
	text := written.Text()
	switch isCondition := kind == abi.KindCondition; {
	case written.Is("object"):
		var config []value.Member
		for name, member := range written.Members {
			if name != "type" {
				config = append(config, value.Member{Name: name, Value: member})
			} else if member.Is("string") {
				use.Name = member.Text()
			}
		}
		if use.Config = value.Object(config); use.Name == "" {
			return nil, fmt.Errorf("a %s that is written as a map needs a type: {type: NAME, ...its config}", kind)
		}
	case written.Is("string") && (!isCondition || named(text)):
		use.Name = text
	case isCondition && (written.Is("string") || written.Is("boolean")):
		use.Name = expressionPlugin
		use.Config = value.Object([]value.Member{{Name: expressionPlugin, Value: value.Text(text)}})
	case isCondition && written == value.Null:
		return nil, errors.New(`the condition is empty, or null; if it starts with ! or #, put it in quotes, as in when: "!paid"`)
	case isCondition:
		return nil, fmt.Errorf("expected an expression or {type: NAME, ...its config}, found %s", written.Brief())
	default:
		return nil, fmt.Errorf("expected the name of a %s or {type: NAME, ...its config}, found %s", kind, written.Brief())
	}
	return use, nil
}

// String is the use as a person would write it.
func (u *Use) String() string {
	switch {
	case u.Name == expressionPlugin:
		return value.Shorten(u.Config.At(expressionPlugin).Text(), 200)
	case u.Config == "{}":
		return u.Name
	}
	return u.Name + " " + u.Config.Brief()
}

// PluginName is a plugin's name taken apart: module.plugin@version.
type PluginName struct {
	// Module is empty for a built-in plugin, and Version for one that is not pinned.
	Module, Plugin, Version string
}

// ParsePluginName takes a name apart.
func ParsePluginName(name string) PluginName {
	name, version, _ := strings.Cut(name, "@")
	if module, plugin, ok := strings.Cut(name, "."); ok {
		return PluginName{module, plugin, version}
	}
	return PluginName{"", name, version}
}

// UnknownPlugin is the error for a use that names none of the known plugins.
func UnknownPlugin(use *Use, known []string) error {
	name, hint := ParsePluginName(use.Name), document.SuggestOrList(use.Name, known)
	unpinned, _, _ := strings.Cut(use.Name, "@")
	switch {
	case slices.Contains(known, unpinned):
		hint = fmt.Sprintf("; no version %q that provides it has been added", name.Version)
	case name.Module != "" && document.Suggest(use.Name, known) == "":
		hint = fmt.Sprintf("; add a module named %s that provides it, with: braid plugin add FILE.wasm", name.Module)
	}
	return fmt.Errorf("unknown %s %q%s", use.Kind, use.Name, hint)
}
