package engine

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/google/uuid"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/kernel"
	"github.com/braid-engine/braid/engine/store"
	"github.com/braid-engine/braid/internal/document"
)

// Instance returns an instance as of its last commit.
func (e *Engine) Instance(ctx context.Context, id string) (*api.Instance, error) {
	parsed, err := parseInstance(id)
	if err != nil {
		return nil, err
	}
	return e.do(ctx, parsed, &command{listed: math.MaxInt})
}

// Instances lists instances, newest first.
func (e *Engine) Instances(ctx context.Context, request api.InstancesRequest) (*api.Page[api.Summary], error) {
	size, err := pageSize(request.Paging)
	if err != nil {
		return nil, err
	} else if request.State != "" && !slices.Contains(api.States, request.State) {
		var states []string
		for _, state := range api.States {
			states = append(states, string(state))
		}
		return nil, api.Errorf(api.Invalid, "unknown state %q%s", request.State, document.SuggestOrList(string(request.State), states))
	}
	filter := store.Filter{
		Tenant: api.Tenant(ctx), Workflow: request.Workflow, State: string(request.State),
		CorrelationKey: request.CorrelationKey, Status: request.Status, RootWorkflow: request.RootWorkflow,
		TopLevel: request.TopLevel, Limit: size + 1,
	}
	if request.Parent != "" {
		if filter.Parent, err = e.exists(ctx, request.Parent); err != nil {
			return nil, err
		}
	}
	if request.Cursor != "" {
		if filter.After, err = uuid.Parse(request.Cursor); err != nil {
			return nil, badCursor(request.Paging)
		}
	}
	rows, err := e.store.Instances(ctx, filter)
	if err != nil {
		return nil, e.unread(ctx, err)
	}
	return page(rows, size, func(row *store.Instance) (api.Summary, string) {
		id := row.ID.String()
		origin, _ := originOf(row) // one that is damaged shows when the instance is loaded
		return summarize(id, row, origin), id
	}), nil
}

// Incidents lists open incidents, those of the oldest instance first.
func (e *Engine) Incidents(ctx context.Context, request api.IncidentsRequest) (*api.Page[api.Incident], error) {
	size, err := pageSize(request.Paging)
	if err != nil {
		return nil, err
	}
	filter := store.IncidentFilter{Tenant: api.Tenant(ctx), Limit: size + 1}
	if request.Instance != "" {
		if filter.Instance, err = e.exists(ctx, request.Instance); err != nil {
			return nil, err
		}
	}
	if request.Cursor != "" {
		var ok bool
		if filter.AfterInstance, filter.AfterNumber, ok = parsePart(request.Cursor, incidentMark); !ok {
			return nil, badCursor(request.Paging)
		}
	}
	rows, err := e.store.Incidents(ctx, filter)
	if err != nil {
		return nil, e.unread(ctx, err)
	}
	return page(rows, size, func(row *store.Incident) (api.Incident, string) {
		header := kernel.Header{ID: row.Instance.String()}
		id := header.IncidentID(row.Number)
		return api.Incident{ID: id, Instance: header.ID, Workflow: row.Workflow, Node: row.Node, Kind: row.Kind, Message: row.Message}, id
	}), nil
}

// notificationsOf is the bell of a tenant's notifications.
type notificationsOf string

// Notifications lists notifications in the order of their commits.
func (e *Engine) Notifications(ctx context.Context, request api.NotificationsRequest) (*api.Page[api.Notification], error) {
	size, err := pageSize(request.Paging)
	if err != nil {
		return nil, err
	}
	after, err := strconv.ParseInt(cmp.Or(request.Cursor, "0"), 10, 64)
	if err != nil {
		return nil, badCursor(request.Paging)
	}
	var rows []store.Notification
	err = e.poll(ctx, notificationsOf(api.Tenant(ctx)), request.Wait, func() (found bool, _ time.Time, err error) {
		if rows, err = e.store.Notifications(ctx, api.Tenant(ctx), after, size+1); err != nil {
			err = e.unread(ctx, err)
		}
		return len(rows) > 0, time.Time{}, err
	})
	if err != nil {
		return nil, err
	}
	return page(rows, size, func(n *store.Notification) (api.Notification, string) {
		cursor := strconv.FormatInt(n.Position, 10)
		return api.Notification{
			Cursor: cursor, Instance: n.Instance.String(), Workflow: n.Workflow, Node: n.Node, At: n.At, Tag: n.Tag, Message: n.Message, Data: api.JSON(n.Data),
		}, cursor
	}), nil
}

// page turns rows into a page. A row beyond its size shows that there is another.
func page[Row, Item any](rows []Row, size int, convert func(*Row) (item Item, cursor string)) *api.Page[Item] {
	p := &api.Page[Item]{Items: make([]Item, min(len(rows), size))}
	for i := range p.Items {
		p.Items[i], p.Next = convert(&rows[i])
	}
	if len(rows) <= size {
		p.Next = ""
	}
	return p
}

// exists returns an instance's id, if the caller's tenant has that instance.
func (e *Engine) exists(ctx context.Context, id string) (uuid.UUID, error) {
	parsed, err := parseInstance(id)
	if err != nil {
		return parsed, err
	}
	rows, err := e.store.Instances(ctx, store.Filter{Tenant: api.Tenant(ctx), ID: parsed, Limit: 1})
	if err != nil {
		return parsed, e.unread(ctx, err)
	} else if len(rows) == 0 {
		return parsed, noInstance(parsed.String())
	}
	return parsed, nil
}

// Workflows lists the latest version of each workflow that can be started.
func (e *Engine) Workflows(ctx context.Context) ([]api.Workflow, error) {
	if e.trees.isClosed() {
		return nil, errClosed
	}
	return e.catalog.Workflows(api.Tenant(ctx)), nil
}

// Definition returns one version of a workflow, or with 0 the latest.
func (e *Engine) Definition(ctx context.Context, workflow string, version int) (*api.Definition, error) {
	return e.catalog.Definition(ctx, api.Tenant(ctx), workflow, version)
}

// Modules lists the built-in module, and every version of those that were added.
func (e *Engine) Modules(ctx context.Context) ([]api.Module, error) {
	if e.trees.isClosed() {
		return nil, errClosed
	}
	return e.catalog.Modules(api.Tenant(ctx))
}
