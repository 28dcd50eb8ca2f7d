package scenario

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine"
	"github.com/braid-engine/braid/host"
)

// world is what one test runs in.
type world struct {
	*engine.Engine
	database string
	host     *host.Host
	now      atomic.Pointer[time.Time]

	last  *subject
	named map[string]*subject
	// newest is the id of the top-level instance that was started last, by whatever means.
	newest  string
	tenants []string
	// jobs are the ids of the leases that steps have taken, by name.
	jobs map[string]string
	// server answers the HTTP call that a step is having made.
	server func(*http.Request) (*http.Response, error)
}

// subject is an instance that a step acts on.
type subject struct{ id, tenant string }

// Run runs a test on a new database. Its error is a *Failure if the test
// failed, and any other if it could not be run.
func (t *Test) Run(ctx context.Context, plugins *host.Host) (err error) {
	directory, err := os.MkdirTemp("", "braid-test-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(directory)
	w := &world{database: filepath.Join(directory, "braid.db"), host: plugins, named: map[string]*subject{},
		tenants: []string{api.DefaultTenant}, jobs: map[string]string{},
	}
	w.now.Store(&t.clock)
	if err := w.open(ctx); err != nil {
		return err
	}
	defer func() {
		if closeErr := w.Close(); err == nil {
			err = closeErr
		}
	}()
	if len(t.deploy.Workflows)+len(t.deploy.Modules) > 0 {
		if _, err := w.Deploy(ctx, t.deploy); err != nil {
			return err
		}
	}
	for _, s := range t.steps {
		err := s.take(ctx, w)
		if failure, ok := errors.AsType[*Failure](err); ok {
			failure.At = s.at
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *world) open(ctx context.Context) error {
	opened, err := engine.Open(ctx, w.database, engine.Options{
		Host: w.host, Now: w.clock, Manual: true, Logger: slog.New(slog.DiscardHandler),
		HTTP: engine.HTTPOptions{Transport: w, Secret: func(_, name string) (string, error) { return "secret-" + name, nil }},
	})
	if err == nil {
		w.Engine = opened
	}
	return err
}

func (w *world) clock() time.Time { return *w.now.Load() }

// RoundTrip implements http.RoundTripper.
func (w *world) RoundTrip(request *http.Request) (*http.Response, error) { return w.server(request) }

// runUntil moves the clock to a time, stopping at each timer on the way to fire it.
func (w *world) runUntil(ctx context.Context, end time.Time) error {
	for {
		if err := w.Settle(ctx); err != nil {
			return err
		}
		next, err := w.Tick(ctx)
		if err != nil {
			return failf("a timer could not be fired: %v", err)
		} else if next.IsZero() || next.After(end) {
			w.now.Store(&end)
			return w.notice(ctx)
		}
		w.now.Store(&next)
	}
}

// notice takes an instance that a trigger has started for the one that was started last.
func (w *world) notice(ctx context.Context) error {
	for _, tenant := range w.tenants {
		page, err := w.Instances(api.WithTenant(ctx, tenant), api.InstancesRequest{TopLevel: true, Paging: api.Paging{Limit: 1}})
		if err != nil {
			return err
		} else if len(page.Items) > 0 && page.Items[0].ID > w.newest {
			w.newest, w.last = page.Items[0].ID, &subject{page.Items[0].ID, tenant}
		}
	}
	return nil
}

// in returns a context for a tenant that a step names, which may be the default one.
func (w *world) in(ctx context.Context, tenant string) context.Context {
	if tenant != "" && !slices.Contains(w.tenants, tenant) {
		w.tenants = append(w.tenants, tenant)
	}
	return api.WithTenant(ctx, tenant)
}

// events returns an instance's events of one kind.
func (w *world) events(ctx context.Context, id, kind string) ([]api.Event, error) {
	var events []api.Event
	for record, err := range api.Records(ctx, w, api.HistoryRequest{Instance: id}) {
		if err != nil {
			return nil, err
		}
		for _, event := range record.Events {
			if event.Kind == kind {
				events = append(events, event)
			}
		}
	}
	return events, nil
}

// child returns the nth child that a node has started, or with a negative nth the last.
func (w *world) child(ctx context.Context, id, node string, nth int) (string, error) {
	launches, err := w.events(ctx, id, "launched")
	if err != nil {
		return "", err
	}
	launches = slices.DeleteFunc(launches, func(e api.Event) bool { return e.Node != node })
	if nth >= len(launches) || len(launches) == 0 {
		return "", failf("in: %s has started %d children", node, len(launches))
	} else if nth < 0 {
		nth = len(launches) - 1
	}
	return launches[nth].Child, nil
}

// hasNode reports whether a version of a workflow has a node, looking into embedded children, and else gives the ids beside it.
func (w *world) hasNode(ctx context.Context, workflow string, version int, path string) (found bool, others []string, err error) {
	definition, err := w.Definition(ctx, workflow, version)
	if err != nil {
		return false, nil, err
	}
	id, rest, nested := strings.Cut(path, "/")
	for _, node := range definition.Nodes {
		if node.ID == id && !nested {
			return true, nil, nil
		} else if node.ID == id && node.Embeds > 0 {
			return w.hasNode(ctx, node.Child, node.Embeds, rest)
		}
		others = append(others, node.ID)
	}
	return false, others, nil
}
