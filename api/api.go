// Package api is the engine's operations as one interface, with their types.
// It needs no cgo, and nothing outside the standard library.
package api

import (
	"context"
	"time"
)

// Service is what an engine does. A command that returns without an error is on
// disk, and one that returns an *Error other than Unavailable has changed nothing.
// Every operation acts for the tenant of its context.
type Service interface {
	Catalog
	Commands
	Queries
	Workers
	Keeping
}

// Catalog is the operations on workflows and modules.
type Catalog interface {
	// Deploy checks workflows and modules, and stores all of them or none.
	Deploy(context.Context, DeployRequest) (*Deployment, error)
	// Manage changes how a workflow stands, and returns it as it then is.
	Manage(context.Context, ManageRequest) (*Workflow, error)
	// Workflows lists each workflow, with its latest version.
	Workflows(context.Context) ([]Workflow, error)
	// Definition returns one version of a workflow, or with 0 the latest.
	Definition(ctx context.Context, workflow string, version int) (*Definition, error)
	// Modules lists the built-in module, and every version of those that were added.
	Modules(context.Context) ([]Module, error)
}

// Commands move instances on. Each returns when the instance rests, with the
// children that it waits for; or if its workflow is queued, once it is on disk.
type Commands interface {
	Start(context.Context, StartRequest) (*Instance, error)
	Signal(context.Context, SignalRequest) (*SignalResult, error)
	Send(context.Context, Message) (*Receipt, error)
	Cancel(context.Context, CancelRequest) (*Instance, error)
	Suspend(ctx context.Context, id string) (*Instance, error)
	// Resume thaws a suspended instance, or calls off a cancellation during clean-up.
	Resume(ctx context.Context, id string) (*Instance, error)
	Resolve(context.Context, ResolveRequest) (*Instance, error)
	FireTimer(context.Context, FireTimerRequest) (*Instance, error)
	Spawn(context.Context, SpawnRequest) (*Instance, error)
}

// Queries read.
type Queries interface {
	Instance(ctx context.Context, id string) (*Instance, error)
	// Await returns an instance once it has ended, or has an open incident.
	Await(ctx context.Context, id string) (*Instance, error)
	Instances(context.Context, InstancesRequest) (*Page[Summary], error)
	Incidents(context.Context, IncidentsRequest) (*Page[Incident], error)
	History(context.Context, HistoryRequest) (*Page[Record], error)
	Notifications(context.Context, NotificationsRequest) (*Page[Notification], error)
}

// Workers are the operations of those who do jobs. An answer under a lease that
// has run out, or for a token that has gone, is refused with Conflict.
type Workers interface {
	Jobs(context.Context, JobsRequest) (*Page[JobSummary], error)
	Lease(context.Context, LeaseRequest) ([]Job, error)
	// Heartbeat makes a lease last that long from now, and returns its new end.
	Heartbeat(ctx context.Context, job string, lease time.Duration) (time.Time, error)
	CompleteJob(ctx context.Context, job string, variables Values) (*Instance, error)
	FailJob(ctx context.Context, job string, failure *JobError) (*Instance, error)
}

// Keeping is the operations that decide how long instances are stored.
type Keeping interface {
	// Retention returns the policies of the site and of the tenant.
	Retention(context.Context) ([]Policy, error)
	SetRetention(context.Context, ...Policy) error
	// Sweep deletes the tenant's instances whose time is up.
	Sweep(context.Context, SweepRequest) (*Swept, error)
	// Hold keeps an instance and its children from being deleted, or lets go of it.
	Hold(ctx context.Context, id string, held bool) (*Instance, error)
	// Delete deletes an instance that has ended, with its children, and returns how many went.
	Delete(ctx context.Context, id string) (int, error)
}

// Paging asks for one page of a list.
type Paging struct {
	// Cursor is the Next of the page before.
	Cursor string `json:"cursor,omitempty"`
	// Limit is the most items. The default is DefaultPageSize.
	Limit int `json:"limit,omitempty"`
}

// The sizes of a page.
const (
	DefaultPageSize = 100
	MaxPageSize     = 1000
)

// Page is part of a list.
type Page[T any] struct {
	Items []T `json:"items"`
	// Next is the cursor of the next page. It is empty on the last.
	Next string `json:"next,omitempty"`
}

// DefaultTenant is the tenant of a context that names none.
const DefaultTenant = "default"

type tenantKey struct{}

// WithTenant returns a context whose operations act for a tenant.
func WithTenant(ctx context.Context, tenant string) context.Context {
	return context.WithValue(ctx, tenantKey{}, tenant)
}

// Tenant returns the tenant of a context.
func Tenant(ctx context.Context) string {
	if tenant, _ := ctx.Value(tenantKey{}).(string); tenant != "" {
		return tenant
	}
	return DefaultTenant
}

type userKey struct{}

// WithUser returns a context whose commands are those of a person, whom a
// subprocess with initiator_source current_user gives its child to.
func WithUser(ctx context.Context, user string) context.Context {
	return context.WithValue(ctx, userKey{}, user)
}

// User returns the person of a context, or "".
func User(ctx context.Context) string {
	user, _ := ctx.Value(userKey{}).(string)
	return user
}
