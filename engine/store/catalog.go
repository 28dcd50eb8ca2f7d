package store

import (
	"time"

	"github.com/google/uuid"
)

// Shared is the owner of a workflow or a module that every tenant can use.
const Shared = ""

// Catalog is the workflows and modules of all tenants, without their contents.
type Catalog struct {
	// Revision counts the changes that were published.
	Revision int64
	// Workflows are all versions, oldest first, without Definition and Source.
	Workflows []Workflow
	Standings []Standing
	Policies  []Policy
	// Modules are all versions, oldest first, without Bytes.
	Modules []Module
}

// CatalogChange is one deploy, or one change to how a workflow stands.
type CatalogChange struct {
	// Revision is that of the catalog that the change was checked against.
	Revision int64
	// Workflows are added. Of a version that is there already, only Source and Retired are replaced.
	Workflows []Workflow
	// Standings and Policies replace those of their names. An empty Keep removes a
	// policy, and a standing that is neither disabled nor a draft is removed too.
	Standings []Standing
	Policies  []Policy
	// Timetables replace the schedules of their workflows. One whose key stays keeps its times.
	Timetables []Timetable
	// Deleted lose every version, and their standing. The change is refused with
	// ErrStale if one has an instance.
	Deleted []WorkflowName
	// Modules are added, unless they are there already. One that is Active
	// becomes the active version of its owner and name.
	Modules []Module
}

// WorkflowName names a workflow.
type WorkflowName struct{ Owner, Name string }

// Standing is what holds for all versions of a workflow.
type Standing struct {
	WorkflowName
	Disabled bool
	// Draft is source that has been saved and not published.
	Draft string
}

// Policy is how long a tenant, or with Shared the site, keeps instances that have ended in a state.
type Policy struct{ Owner, State, Keep string }

// Timetable is the schedules of one workflow.
type Timetable struct {
	WorkflowName
	Schedules []Schedule
}

// Schedule is a cron trigger.
type Schedule struct {
	WorkflowName
	Key    string
	NextAt time.Time
	// Last is the instance that it started last.
	Last uuid.UUID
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
	Retired     bool
	// Calls are the names of its children, and Messages those that its triggers hear.
	Calls, Messages []string
	Definition      []byte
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
