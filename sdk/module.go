// Package sdk is for writing Braid plugins in Go.
//
// A plugin is a function that is given its config once, names the values that
// it reads, and returns the function that answers each call:
//
//	func large(c config, s *sdk.Setup) (sdk.ConditionFunc, error) {
//		amount := s.Number("amount")
//		return func() (bool, error) { return amount.Cmp(c.Over) >= 0, nil }, nil
//	}
//
// [Condition], [Split], [Join], [Task], [Deadline] and [TimeoutAction] make a
// [Plugin] of such a function, a [Module] lists plugins, and [Serve] exports it.
// Package plugintest runs a module natively. docs/plugins.md is the guide.
//
// # Configs
//
// A config is a struct. Its JSON Schema comes from its fields and their tags:
//
//	json:"name"      the key
//	doc:"text"       its description
//	required:"true"  it must be given
//	default:"500"    its value if it is not: text for a string, else JSON
//	enum:"a b"       the strings that it may be
//	min:"1"          the least number, or the least length of a string or list
//
// A type may give its own schema with the method JSONSchema() string. Keys that
// the struct lacks are refused.
package sdk

import (
	"encoding/json"
	"reflect"

	"github.com/braid-engine/braid/abi"
)

// Module is what one Wasm file provides. Workflows name its plugins Name.plugin.
type Module struct {
	Name     string
	Version  string
	Plugins  []Plugin
	Gateways []abi.Gateway
}

// Plugin is one named plugin of a module.
type Plugin struct {
	kind      abi.Kind
	name      string
	summary   string
	config    reflect.Type
	configure func(config []byte, s *Setup) (answerFunc, error)
}

// NoConfig is the config of a plugin that takes none.
type NoConfig struct{}

// answerFunc decides one call, and adds the fields of its kind to the answer.
type answerFunc func(*answer) error

// define makes a plugin of any kind. A kind is a function type F, and encode,
// which says how the results of an F are written.
func define[C, F any](kind abi.Kind, name, summary string, configure func(C, *Setup) (F, error), encode func(F, *answer) error) Plugin {
	return Plugin{
		kind: kind, name: name, summary: summary, config: reflect.TypeFor[C](),
		configure: func(raw []byte, s *Setup) (answerFunc, error) {
			var config C
			if err := decodeConfig(raw, reflect.ValueOf(&config).Elem()); err != nil {
				return nil, err
			}
			decide, err := configure(config, s)
			return func(a *answer) error { return encode(decide, a) }, err
		},
	}
}

func (m *Module) describe() ([]byte, error) {
	d := abi.Description{ABI: abi.Version, Name: m.Name, Version: m.Version, Gateways: m.Gateways}
	for _, p := range m.Plugins {
		d.Provides = append(d.Provides, abi.Plugin{
			Kind: p.kind, Name: p.name, Summary: p.summary, ConfigSchema: schemaOf(p.config).close(),
		})
	}
	return json.Marshal(d)
}
