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
	// Draft saves each workflow as the draft of its name, unchecked, and publishes nothing.
	Draft bool `json:"draft,omitempty"`
	// Trial refuses the deployment if it would refuse this start, which is not
	// made. An empty Workflow in it is the first of the files.
	Trial *StartRequest `json:"trial,omitempty"`
}

// Deployment is what a deploy stored, in the order of its files.
type Deployment struct {
	Workflows []Workflow `json:"workflows"`
	Modules   []Module   `json:"modules"`
}

// Workflow is one version of a workflow. The version is 0 if it has only a draft, or only retired ones.
type Workflow struct {
	Name        string    `json:"workflow"`
	Version     int       `json:"version"`
	Description string    `json:"description,omitempty"`
	Shared      bool      `json:"shared,omitempty"`
	DeployedAt  time.Time `json:"deployed_at"`
	Retired     bool      `json:"retired,omitempty"`
	Disabled    bool      `json:"disabled,omitempty"`
	HasDraft    bool      `json:"has_draft,omitempty"`
	// New says that this deploy made the version, and did not find the same content there.
	New bool `json:"new,omitempty"`
}

// Management is a change to how a workflow stands.
type Management string

// The changes.
const (
	Publish Management = "publish" // deploy its draft
	Discard Management = "discard" // forget its draft
	Retire  Management = "retire"  // a version is no longer the latest, and is not launched
	Restore Management = "restore" // take that back
	Disable Management = "disable" // no instance of it starts; where it is embedded it still runs
	Enable  Management = "enable"
	Remove  Management = "delete" // delete it, if no workflow and no instance refers to it
)

// ManageRequest changes how a workflow stands. Instances that are running go on.
type ManageRequest struct {
	Workflow string     `json:"workflow"`
	Change   Management `json:"change"`
	// Version is that to retire or restore.
	Version int `json:"version,omitempty"`
	// Shared names the workflow that all tenants share, and not the caller's own.
	Shared bool `json:"shared,omitempty"`
}

// Definition is one version of a workflow, with its graph.
type Definition struct {
	Workflow
	// Source is the text that was last deployed as this version.
	Source string `json:"source"`
	Draft  string `json:"draft,omitempty"`
	// Versions are all that the workflow has, oldest first.
	Versions []Workflow `json:"versions"`
	// Nodes are sorted by id.
	Nodes []Node `json:"nodes"`
}

// Node is one step of a workflow.
type Node struct {
	ID    string `json:"id"`
	Type  string `json:"type"`
	Label string `json:"label,omitempty"`
	Flows []Flow `json:"flows,omitempty"`
	// Child is a subprocess's workflow, and Embeds the version that it embeds, if it does.
	Child  string `json:"child,omitempty"`
	Embeds int    `json:"embeds,omitempty"`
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
