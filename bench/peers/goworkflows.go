package peers

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/cschleiden/go-workflows/backend"
	"github.com/cschleiden/go-workflows/backend/sqlite"
	"github.com/cschleiden/go-workflows/client"
	"github.com/cschleiden/go-workflows/worker"
	"github.com/google/uuid"

	"github.com/braid-engine/braid/bench/harness"
	"github.com/braid-engine/braid/bench/workloads"
)

const (
	// Every step waits for two polls, so the default of 200 ms would be all
	// that is measured. The pollers share the backend's one connection with the
	// work that they find, which is why there are not more of them.
	gowPollInterval = time.Millisecond
	gowPollers      = 1
	// No instance in flight is evicted, and so none replays its history.
	gowCacheSize     = 4096
	gowResultTimeout = 2 * time.Minute
)

// GoWorkflows returns go-workflows on SQLite.
func GoWorkflows() harness.Contender {
	return harness.Contender{
		Name:      "go-workflows",
		Workloads: slices.Sorted(maps.Keys(gowWorkflows)),
		Open:      openGoWorkflows,
	}
}

type gowEngine struct {
	backend    backend.Backend
	client     *client.Client
	worker     *worker.Worker
	stopWorker context.CancelFunc
	workflow   gowWorkflow
	signals    int
	settings   string
}

func openGoWorkflows(ctx context.Context, dir string, w workloads.Workload) (harness.Engine, error) {
	source := sqlitePath(dir) + "?_txlock=immediate&_pragma=" + strings.Join(sqlitePragmas, "&_pragma=")
	storage, err := checkGowSource(ctx, source)
	if err != nil {
		return nil, err
	}
	// Tracing and metrics are off by default.
	store := sqlite.NewSqliteBackend(source, sqlite.WithBackendOptions(backend.WithLogger(slog.New(slog.DiscardHandler))))

	options := worker.DefaultOptions
	options.WorkflowPollers, options.WorkflowPollingInterval = gowPollers, gowPollInterval
	options.ActivityPollers, options.ActivityPollingInterval = gowPollers, gowPollInterval
	options.WorkflowExecutorCacheSize = gowCacheSize
	runner := worker.New(store, &options)
	if err := registerGowWorkflows(runner); err != nil {
		return nil, errors.Join(err, store.Close())
	}
	ctx, stop := context.WithCancel(ctx)
	if err := runner.Start(ctx); err != nil {
		stop()
		return nil, errors.Join(err, store.Close())
	}
	return &gowEngine{
		backend:    store,
		client:     client.New(store),
		worker:     runner,
		stopWorker: stop,
		workflow:   gowWorkflows[w.Name],
		signals:    w.Signals,
		settings: fmt.Sprintf("go-workflows %s, %s, modernc driver, one connection, polling every %s",
			moduleVersion("github.com/cschleiden/go-workflows"), storage, gowPollInterval),
	}, nil
}

// checkGowSource reads the settings through a twin of the backend's connection,
// which is private. The backend opens the same address with the same driver,
// and sets only journal_mode and busy_timeout itself.
func checkGowSource(ctx context.Context, source string) (string, error) {
	db, err := sql.Open("sqlite", "file:"+source)
	if err != nil {
		return "", err
	}
	settings, err := checkSQLite(ctx, db)
	return settings, errors.Join(err, db.Close())
}

func (e *gowEngine) Run(ctx context.Context, n int64) (int64, error) {
	// Ids that grow with time keep its indexes compact.
	id, err := uuid.NewV7()
	if err != nil {
		return 0, err
	}
	instance, err := e.client.CreateWorkflowInstance(ctx, client.WorkflowInstanceOptions{InstanceID: id.String()}, e.workflow, n)
	if err != nil {
		return 0, err
	}
	for range e.signals {
		if err := e.client.SignalWorkflow(ctx, instance.InstanceID, signalName, true); err != nil {
			return 0, err
		}
	}
	return client.GetWorkflowResult[int64](ctx, e.client, instance, gowResultTimeout)
}

func (e *gowEngine) Settings() string { return e.settings }

func (e *gowEngine) Close() error {
	e.stopWorker()
	return errors.Join(e.worker.WaitForCompletion(), e.backend.Close())
}
