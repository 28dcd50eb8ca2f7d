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
	// Commit carries out writes in one transaction, in order. Each is written
	// whole, or refused at its place in refusals, which spoils no other. After an
	// error it is unknown whether the rest were written.
	Commit(ctx context.Context, writes []Write) (refusals []error, err error)
	// Load reads an instance as of one commit, or returns ErrNotFound.
	Load(ctx context.Context, id uuid.UUID) (*Loaded, error)
	// Instances lists instances, newest first unless the filter says otherwise.
	Instances(ctx context.Context, filter Filter) ([]Instance, error)
	// History lists an instance's records after a number. It stops early, but
	// never before the first, once they pass HistoryPageBytes.
	History(ctx context.Context, id uuid.UUID, after, limit int) ([]Record, error)
	// Incidents lists open incidents, by instance and number.
	Incidents(ctx context.Context, filter IncidentFilter) ([]Incident, error)

	// Groups lists each tenant and workflow name that has an instance.
	Groups(ctx context.Context) ([]Group, error)

	// Alarms lists the instances that have a WakeAt, by that and their id, after one of them.
	Alarms(ctx context.Context, after Alarm, limit int) ([]Alarm, error)
	// Schedules lists cron triggers, the one that is due first first.
	Schedules(ctx context.Context, limit int) ([]Schedule, error)
	Jobs(ctx context.Context, filter JobFilter) ([]Job, error)
	// Match returns the oldest message of a channel that is kept and expires at a
	// time or later, and the subscription that is to have it: the oldest wait, or
	// else the oldest listener. It returns ErrNotFound unless there are both.
	Match(ctx context.Context, channel Channel, now time.Time) (*Message, *Subscription, error)
	// Kept reports whether the message with a number is in the state Kept.
	Kept(ctx context.Context, message int64) (bool, error)
	// Unsettled lists, oldest first, the messages that a crash may have left half handled: those that are
	// starting instances, and those that are kept though they have a trigger or a subscription.
	Unsettled(ctx context.Context) ([]Message, error)
	// Notifications lists a tenant's notifications after a position.
	Notifications(ctx context.Context, tenant string, after int64, limit int) ([]Notification, error)

	// Publish changes the catalog whole, or returns ErrStale if that is no longer at the change's revision.
	Publish(ctx context.Context, change *CatalogChange) error
	Catalog(ctx context.Context) (*Catalog, error)
	// Workflow reads one version with its definition, or returns ErrNotFound.
	Workflow(ctx context.Context, ref WorkflowRef) (*Workflow, error)
	// UsedWorkflows lists the versions that have an instance, or with live one that has not ended.
	UsedWorkflows(ctx context.Context, live bool) ([]WorkflowRef, error)
	// ModuleBytes reads a module, or returns ErrNotFound.
	ModuleBytes(ctx context.Context, digest string) ([]byte, error)

	Close() error
}

// The refusals of a store.
var (
	ErrNotFound  = errors.New("not found")
	ErrStale     = errors.New("another commit came first")
	ErrDuplicate = errors.New("the key has been used")
)

// OpenError says that a database cannot be used as it is, and that it was left untouched.
type OpenError struct{ Message string }

func (e *OpenError) Error() string { return e.Message }

// HistoryPageBytes bounds the records of one call of History.
const HistoryPageBytes = 4 << 20
