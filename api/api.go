// Package api is the engine's operations as one interface, with their types.
// It needs no cgo, and nothing outside the standard library.
package api

import "context"

// Service is what an engine does. A command that returns without an error is on
// disk, and one that returns an *Error other than Unavailable has changed nothing.
// Every operation acts for the tenant of its context.
type Service interface {
	// Deploy checks workflows and modules, and stores all of them or none.
	Deploy(context.Context, DeployRequest) (*Deployment, error)
	// Workflows lists the latest version of each workflow that can be started.
	Workflows(context.Context) ([]Workflow, error)
	// Definition returns one version of a workflow, or with 0 the latest.
	Definition(ctx context.Context, workflow string, version int) (*Definition, error)
	// Modules lists the built-in module, and every version of those that were added.
	Modules(context.Context) ([]Module, error)

	// Start, Signal, Cancel and Resolve return when the instance rests.
	Start(context.Context, StartRequest) (*Instance, error)
	Signal(context.Context, SignalRequest) (*SignalResult, error)
	Cancel(context.Context, CancelRequest) (*Instance, error)
	Resolve(context.Context, ResolveRequest) (*Instance, error)

	Instance(ctx context.Context, id string) (*Instance, error)
	Instances(context.Context, InstancesRequest) (*Page[Summary], error)
	Incidents(context.Context, IncidentsRequest) (*Page[Incident], error)
	History(context.Context, HistoryRequest) (*Page[Record], error)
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
