// Package store is the contract between the engine and a database. A driver
// holds rows, and guards them with versions and unique keys; it has no logic of
// its own. Package storetest is the suite that every driver passes.
package store

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"
)

// Store is a database. It is safe for concurrent use. What a write has returned
// for is durable, and no read sees it sooner.
type Store interface {
	// Commit writes commits in one transaction. Each is written whole, or refused
	// with ErrStale or ErrDuplicate at its place in refusals, which spoils no
	// other. After an error it is unknown whether the rest were written.
	Commit(ctx context.Context, commits []*Commit) (refusals []error, err error)
	// Load reads an instance as of one commit, or returns ErrNotFound.
	Load(ctx context.Context, id uuid.UUID) (*Loaded, error)
	// Instances lists instances, newest first.
	Instances(ctx context.Context, filter Filter) ([]Instance, error)
	// History lists an instance's records after a number. It stops early, but
	// never before the first, once they pass HistoryPageBytes.
	History(ctx context.Context, id uuid.UUID, after, limit int) ([]Record, error)
	// Incidents lists open incidents, by instance and number.
	Incidents(ctx context.Context, filter IncidentFilter) ([]Incident, error)

	// Publish changes the catalog whole, or returns ErrStale if that is no longer at the change's revision.
	Publish(ctx context.Context, change *CatalogChange) error
	Catalog(ctx context.Context) (*Catalog, error)
	// Workflow reads one version with its definition, or returns ErrNotFound.
	Workflow(ctx context.Context, ref WorkflowRef) (*Workflow, error)
	// LiveWorkflows lists the versions that have an instance that has not ended.
	LiveWorkflows(ctx context.Context) ([]WorkflowRef, error)
	// ModuleBytes reads a module, or returns ErrNotFound.
	ModuleBytes(ctx context.Context, digest string) ([]byte, error)

	Close() error
}

// The refusals of a store.
var (
	ErrNotFound  = errors.New("not found")
	ErrStale     = errors.New("another commit came first")
	ErrDuplicate = errors.New("the idempotency key has been used")
)

// OpenError says that a database cannot be used as it is, and that it was left untouched.
type OpenError struct{ Message string }

func (e *OpenError) Error() string { return e.Message }

// HistoryPageBytes bounds the records of one call of History.
const HistoryPageBytes = 4 << 20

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

	// TreeVersion counts the commits of the instance's tree.
	TreeVersion int64
	State       string
	Outcome     string
	Status      string
	// Ended says that the state is final, and Busy that tokens are ready to take steps.
	Ended, Busy bool
	UpdatedAt   time.Time
}

// Commit is what some commands did to one tree of instances.
type Commit struct {
	// Instance is the row as it is to be. The commit is stale unless the stored
	// TreeVersion is one less; if that is 0, it makes the instance.
	Instance Instance
	Records  []Record
	// Snapshot replaces the instance's snapshot, if it is not nil.
	Snapshot *Snapshot
	// Raised are added to the open incidents, and then Resolved are taken out.
	Raised   []Incident
	Resolved []uint64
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
	Busy           bool
	// Before continues a list from the id of its last instance.
	Before uuid.UUID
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
