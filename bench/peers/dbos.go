package peers

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"time"

	"github.com/dbos-inc/dbos-transact-golang/dbos"

	"github.com/braid-engine/braid/bench/harness"
	"github.com/braid-engine/braid/bench/workloads"
)

const dbosShutdownTimeout = 30 * time.Second

// A dbosStorage is an open system database.
type dbosStorage struct {
	config dbos.Config // names the database and nothing else
	// check describes the database, or fails unless its commits are durable.
	check func(context.Context) (string, error)
	close func() error
}

func dbosContender(name string, openStorage func(ctx context.Context, dir string) (dbosStorage, error)) harness.Contender {
	return harness.Contender{
		Name:      name,
		Workloads: slices.Sorted(maps.Keys(dbosWorkflows)),
		Open: func(ctx context.Context, dir string, w workloads.Workload) (harness.Engine, error) {
			storage, err := openStorage(ctx, dir)
			if err != nil {
				return nil, err
			}
			engine := &dbosEngine{storage: storage, workflow: dbosWorkflows[w.Name], signals: w.Signals}
			if err := engine.launch(ctx); err != nil {
				return nil, errors.Join(err, engine.Close())
			}
			return engine, nil
		},
	}
}

type dbosEngine struct {
	storage  dbosStorage
	runtime  dbos.Context
	workflow dbos.Workflow[int64, int64]
	signals  int
	settings string
}

// launch starts DBOS on its own. It calls home only for Conductor, whose module
// is not linked in, and for enterprise features, none of which is turned on.
func (e *dbosEngine) launch(ctx context.Context) error {
	config := e.storage.config
	config.AppName = "bench"
	config.ApplicationVersion = "1"
	config.Logger = slog.New(slog.DiscardHandler)
	runtime, err := dbos.NewContext(ctx, config)
	if err != nil {
		return err
	}
	e.runtime = runtime
	registerDBOSWorkflows(runtime)
	if err := dbos.Launch(runtime); err != nil {
		return err
	}

	// Checked after the launch, so that nothing DBOS sets goes unseen.
	storage, err := e.storage.check(ctx)
	if err != nil {
		return err
	}
	e.settings = fmt.Sprintf("DBOS %s, %s", moduleVersion("github.com/dbos-inc/dbos-transact-golang"), storage)
	return nil
}

// Run starts the workflow directly, DBOS's fastest way: no queue is polled, and
// the result comes back over a channel. The runtime's context ends with the
// caller's.
//
// Signals are sent without waiting for the workflow to ask for them. That is
// DBOS's best case: on SQLite, a Recv that finds no message sleeps until a poll
// that is fixed at one second.
func (e *dbosEngine) Run(_ context.Context, n int64) (int64, error) {
	handle, err := dbos.RunWorkflow(e.runtime, e.workflow, n)
	if err != nil {
		return 0, err
	}
	for range e.signals {
		if err := dbos.Send(e.runtime, handle.GetWorkflowID(), true, signalName); err != nil {
			return 0, err
		}
	}
	return handle.GetResult()
}

func (e *dbosEngine) Settings() string { return e.settings }

func (e *dbosEngine) Close() error {
	var err error
	if e.runtime != nil {
		err = dbos.Shutdown(e.runtime, dbosShutdownTimeout)
	}
	return errors.Join(err, e.storage.close())
}
