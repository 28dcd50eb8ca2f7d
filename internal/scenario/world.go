package scenario

import (
	"context"
	"errors"
	"os"
	"path/filepath"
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
	w := &world{database: filepath.Join(directory, "braid.db"), host: plugins, named: map[string]*subject{}}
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
	opened, err := engine.Open(ctx, w.database, engine.Options{Host: w.host, Now: w.clock})
	if err == nil {
		w.Engine = opened
	}
	return err
}

func (w *world) clock() time.Time { return *w.now.Load() }

// visits counts how often each node was entered.
func (w *world) visits(ctx context.Context, id string) (map[string]int, error) {
	visits := map[string]int{}
	for record, err := range api.Records(ctx, w, api.HistoryRequest{Instance: id}) {
		if err != nil {
			return nil, err
		}
		for _, event := range record.Events {
			if event.Kind == "entered" {
				visits[event.Node]++
			}
		}
	}
	return visits, nil
}
