package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/bench/harness"
	"github.com/braid-engine/braid/bench/workloads"
	"github.com/braid-engine/braid/engine"
)

// braidLibrary is the engine embedded in this process, with its default settings.
func braidLibrary() harness.Contender {
	return harness.Contender{
		Name:      "braid",
		Subject:   true,
		Workloads: []string{workloads.Seq10, workloads.Fan8, workloads.Child3, workloads.Wait3, workloads.Job10},
		Open:      openBraid,
	}
}

type braid struct {
	*engine.Engine
	workload workloads.Workload
}

func openBraid(ctx context.Context, dir string, w workloads.Workload) (harness.Engine, error) {
	definition, err := w.Definition()
	if err != nil {
		return nil, err
	}
	e, err := engine.Open(ctx, filepath.Join(dir, "braid.db"), engine.Options{})
	if err != nil {
		return nil, err
	}
	if _, err := e.Deploy(ctx, api.DeployRequest{Workflows: []api.File{{Name: w.Name, Content: definition}}}); err != nil {
		return nil, errors.Join(err, e.Close())
	}
	// The worker outlives the context of the opening, and stops when the engine closes.
	if _, err := e.Work(context.WithoutCancel(ctx), engine.WorkOptions{Topic: "increment", Concurrency: workerConcurrency}, increment); err != nil {
		return nil, errors.Join(err, e.Close())
	}
	return braid{e, w}, nil
}

// workerConcurrency is no bound on the usual number of clients, as the peers' steps have none.
const workerConcurrency = 64

func increment(_ context.Context, job *api.Job) (api.Values, error) {
	var n int64
	err := job.Variables["n"].Decode(&n)
	return api.Values{"n": n + 1}, err
}

func (braid) Settings() string {
	return "library, default settings: SQLite, WAL, synchronous FULL"
}

// Run sends each signal only once the one before has been acknowledged.
func (b braid) Run(ctx context.Context, n int64) (int64, error) {
	instance, err := b.Start(ctx, api.StartRequest{Workflow: b.workload.Name, Variables: api.Values{"n": n}})
	if err != nil {
		return 0, err
	}
	for range b.workload.Signals {
		result, err := b.Signal(ctx, api.SignalRequest{Instance: instance.ID})
		if err != nil {
			return 0, err
		} else if !result.Claimed {
			return 0, fmt.Errorf("the instance %s did not wait for a signal", instance.ID)
		}
		instance = result.Instance
	}
	if !instance.State.Ended() {
		if instance, err = b.Await(ctx, instance.ID); err != nil {
			return 0, err
		}
	}
	if instance.State != api.Completed {
		return 0, fmt.Errorf("the instance %s is %s, with the incidents %v", instance.ID, instance.State, instance.Incidents)
	}
	err = instance.Variables["n"].Decode(&n)
	return n, err
}
