package store

import (
	"time"

	"github.com/google/uuid"
)

// Instance is what is known of an instance without reading its history.
// Times are kept to the microsecond.
type Instance struct {
	// These never change.
	ID             uuid.UUID
	Tenant         string
	Workflow       WorkflowRef
	Label          string
	Initiator      string
	CorrelationKey string
	// IdempotencyKey, if there is one, is unique to the tenant and the workflow's name.
	IdempotencyKey string
	StartedAt      time.Time
	// Tree is the root of its tree, and Root the top-level instance above it. For
	// a top-level instance both are its own id. Parent and Origin are a child's.
	Tree, Root, Parent uuid.UUID
	RootWorkflow       string
	Origin             string

	// TreeVersion counts the commits of a tree, and TreeTokens its live tokens. Only its root has them.
	TreeVersion int64
	TreeTokens  int
	State       string
	Outcome     string
	Status      string
	// Ended says that the state is final, and Busy that tokens are ready to take steps.
	Ended, Busy bool
	// Held keeps it from being deleted.
	Held bool
	// WakeAt is when it next has something to do by itself, or zero.
	WakeAt    time.Time
	UpdatedAt time.Time
}

// Record is the events of one command. An instance's records are numbered from 1.
type Record struct {
	Number  int
	At      time.Time
	Command string
	Events  []byte
}

// Snapshot is an instance's state after the record numbered Through.
type Snapshot struct {
	Through int
	State   []byte
}

// Loaded is all that is needed to rebuild an instance.
type Loaded struct {
	Instance
	// Snapshot is zero if there is none, and Records are those after it.
	Snapshot Snapshot
	Records  []Record
}

// Filter picks instances. Zero fields match all.
type Filter struct {
	Tenant         string
	ID             uuid.UUID
	Workflow       string
	State          string
	CorrelationKey string
	IdempotencyKey string
	Status         string
	Parent         uuid.UUID
	RootWorkflow   string
	Busy, TopLevel bool
	// Tree picks the instances of a tree other than its root. It is fast only with Busy.
	Tree uuid.UUID
	// Oldest lists the oldest first.
	Oldest bool
	// After continues a list from the id of its last instance.
	After uuid.UUID
	// Limit is required.
	Limit int
}

// Incident is an open incident.
type Incident struct {
	Instance uuid.UUID
	Number   uint64
	Workflow string
	Node     string
	Kind     string
	Message  string
}

// IncidentFilter picks a tenant's incidents: all, or those of one instance.
type IncidentFilter struct {
	Tenant   string
	Instance uuid.UUID
	// AfterInstance and AfterNumber continue a list from its last incident.
	AfterInstance uuid.UUID
	AfterNumber   uint64
	Limit         int
}

// Group is the instances of one workflow name in one tenant.
type Group struct{ Tenant, Workflow string }

// Alarm is an instance's WakeAt.
type Alarm struct {
	At             time.Time
	Instance, Tree uuid.UUID
}
