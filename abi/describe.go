package abi

import "encoding/json"

// Description is a module's answer to describe.
type Description struct {
	ABI      int       `json:"abi"`
	Name     string    `json:"name"`
	Version  string    `json:"version"`
	Provides []Plugin  `json:"provides"`
	Gateways []Gateway `json:"gateways,omitempty"`
}

// Plugin is one plugin that a module provides. Kind and Name identify it.
type Plugin struct {
	Kind    Kind   `json:"kind"`
	Name    string `json:"name"`
	Summary string `json:"summary,omitempty"`
	// ConfigSchema is a JSON Schema that every config is checked against at deploy.
	ConfigSchema json.RawMessage `json:"config_schema,omitempty"`
}

// Gateway is a node type that presets a join and a split, each written as in a
// workflow: {"type": NAME, ...config}.
type Gateway struct {
	Name    string          `json:"name"`
	Summary string          `json:"summary,omitempty"`
	Join    json.RawMessage `json:"join,omitempty"`
	Split   json.RawMessage `json:"split,omitempty"`
	// OpensPass begins a pass even when one token leaves, if the node has several flows.
	OpensPass bool `json:"opens_pass,omitempty"`
}

// Find returns the plugin of that kind and name, or nil.
func (d *Description) Find(kind Kind, name string) *Plugin {
	for i := range d.Provides {
		if p := &d.Provides[i]; p.Kind == kind && p.Name == name {
			return p
		}
	}
	return nil
}
