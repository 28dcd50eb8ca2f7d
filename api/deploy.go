package api

import "time"

// File is a file's content, with the name that messages call it by.
type File struct {
	Name    string `json:"name"`
	Content []byte `json:"content"`
}

// DeployRequest stores modules and workflows together. The workflows are checked
// against the modules as they will be afterwards.
type DeployRequest struct {
	// Workflows are YAML or JSON files, each with one or more documents.
	Workflows []File `json:"workflows,omitempty"`
	// Modules are Wasm modules. Each is activated, also one that is stored already.
	Modules []File `json:"modules,omitempty"`
	// Inactive stores the modules without activating them.
	Inactive bool `json:"inactive,omitempty"`
	// Shared deploys for every tenant, and not only the caller's.
	Shared bool `json:"shared,omitempty"`
	// Trial refuses the deployment if it would refuse this start, which is not
	// made. An empty Workflow in it is the first of the files.
	Trial *StartRequest `json:"trial,omitempty"`
}

// Deployment is what a deploy stored, in the order of its files.
type Deployment struct {
	Workflows []Workflow `json:"workflows"`
	Modules   []Module   `json:"modules"`
}

// Workflow is one version of a workflow.
type Workflow struct {
	Name        string    `json:"workflow"`
	Version     int       `json:"version"`
	Description string    `json:"description,omitempty"`
	Shared      bool      `json:"shared,omitempty"`
	DeployedAt  time.Time `json:"deployed_at"`
	// New says that this deploy made the version, and did not find the same content there.
	New bool `json:"new,omitempty"`
}

// Definition is one version of a workflow, with its graph.
type Definition struct {
	Workflow
	// Source is the text that was last deployed as this version.
	Source string `json:"source"`
	// Nodes are sorted by id.
	Nodes []Node `json:"nodes"`
}

// Node is one step of a workflow.
type Node struct {
	ID    string `json:"id"`
	Type  string `json:"type"`
	Label string `json:"label,omitempty"`
	Flows []Flow `json:"flows,omitempty"`
}

// Flow leads to another node.
type Flow struct {
	To string `json:"to"`
	// When is the condition, for people to read.
	When     string   `json:"when,omitempty"`
	Outcomes []string `json:"outcomes,omitempty"`
	Else     bool     `json:"else,omitempty"`
}

// Module is one version of a module.
type Module struct {
	Name    string    `json:"name"`
	Version string    `json:"version"`
	Digest  string    `json:"digest"`
	Active  bool      `json:"active"`
	BuiltIn bool      `json:"built_in,omitempty"`
	Shared  bool      `json:"shared,omitempty"`
	AddedAt time.Time `json:"added_at,omitzero"`
	Plugins []Plugin  `json:"plugins"`
	// Changes is how the plugins that workflows use differ from those of the
	// version that this deploy replaced, in what they read and the outcomes they give.
	Changes []string `json:"changes,omitempty"`
}

// Plugin is a plugin or a gateway, by the name that a workflow uses.
type Plugin struct {
	Kind         string `json:"kind"`
	Name         string `json:"name"`
	Summary      string `json:"summary,omitempty"`
	ConfigSchema JSON   `json:"config_schema,omitempty"`
}
