// Package harness measures workflow engines on the same workloads, checks every
// result, and compares one engine with the fastest of the others.
package harness

import (
	"context"
	"errors"
	"slices"

	"github.com/braid-engine/braid/bench/workloads"
)

// ErrUnavailable is wrapped by a Contender's Open when this machine cannot run
// it. The contender is then reported as skipped, and the run goes on.
var ErrUnavailable = errors.New("unavailable")

// A Contender is a workflow engine on one kind of storage.
type Contender struct {
	// Name identifies it in flags and reports.
	Name string
	// Subject marks the one contender that is compared with all the others,
	// its peers.
	Subject bool
	// Workloads names the workloads that it can run.
	Workloads []string
	// Open prepares an engine for one workload, with all its data in dir, which
	// is empty. It is not timed. Unless the run is abandoned, ctx lasts until
	// the engine is closed.
	Open func(ctx context.Context, dir string, w workloads.Workload) (Engine, error)
}

func (c Contender) runs(workload string) bool { return slices.Contains(c.Workloads, workload) }

// An Engine runs instances of the workload that it was opened for.
type Engine interface {
	// Run starts an instance with n, sends it the workload's signals one at a
	// time, and returns its final n once its end is durable. It is called
	// concurrently, with the context that Open was given, and must return soon
	// after that ends.
	Run(ctx context.Context, n int64) (int64, error)
	// Settings describes versions, durability and tuning in one line.
	Settings() string
	// Close returns when the engine's goroutines and processes have stopped.
	// No Run is in progress when it is called.
	Close() error
}
