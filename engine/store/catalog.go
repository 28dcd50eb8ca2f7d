package store

import "time"

// Shared is the owner of a workflow or a module that every tenant can use.
const Shared = ""

// Catalog is the workflows and modules of all tenants, without their contents.
type Catalog struct {
	// Revision counts the changes that were published.
	Revision int64
	// Workflows are the latest version of each, without Definition and Source.
	Workflows []Workflow
	// Modules are all versions, oldest first, without Bytes.
	Modules []Module
}

// CatalogChange is one deploy.
type CatalogChange struct {
	// Revision is that of the catalog that the change was checked against.
	Revision int64
	// Workflows are added. Of a version that is there already, only Source is replaced.
	Workflows []Workflow
	// Modules are added, unless they are there already. One that is Active
	// becomes the active version of its owner and name.
	Modules []Module
}

// WorkflowRef names one version of a workflow.
type WorkflowRef struct {
	// Owner is a tenant, or Shared.
	Owner   string
	Name    string
	Version int
}

// Workflow is one version of a workflow.
type Workflow struct {
	WorkflowRef
	Digest      string
	Description string
	DeployedAt  time.Time
	Definition  []byte
	// Source is the text that was last deployed as this version, with its comments and layout.
	Source string
}

// Module is one version of a module.
type Module struct {
	// Owner is a tenant, or Shared.
	Owner   string
	Name    string
	Version string
	Digest  string
	// Description is its answer to describe.
	Description []byte
	Active      bool
	AddedAt     time.Time
	Bytes       []byte
}
