package harness

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/pprof"
	"time"
)

// patience is how long a trial may overrun before its engine counts as stuck.
const patience = 2 * time.Minute

// Config says how each trial is run.
type Config struct {
	// Clients is how many instances are in flight while throughput is measured.
	Clients int
	// Duration is how long throughput is measured. The warm-up before it and
	// the measurement of latency after it are in proportion.
	Duration time.Duration
	// Dir is where each trial makes, and then deletes, its data directory.
	Dir string
}

func (c Config) warmup() time.Duration        { return c.Duration / 5 }
func (c Config) latencyWindow() time.Duration { return c.Duration * 2 / 5 }

// Run carries out the trials one at a time, each on a fresh database, and names
// each to progress as it starts. The first error or wrong result ends the run
// with no report.
func (p Plan) Run(ctx context.Context, cfg Config, progress io.Writer) (*Report, error) {
	report := newReport(cfg)
	for i, t := range p {
		name := t.contender.Name
		if _, skipped := report.Skipped[name]; skipped {
			continue
		}
		fmt.Fprintf(progress, "[%d/%d] %s on %s\n", i+1, len(p), t.workload.Name, name)

		var result Result
		var err error
		pprof.Do(ctx, pprof.Labels("contender", name, "workload", t.workload.Name), func(ctx context.Context) {
			result, err = t.run(ctx, cfg)
		})
		switch {
		case errors.Is(err, ErrUnavailable):
			report.Skipped[name] = err.Error()
		case err != nil:
			return nil, fmt.Errorf("%s on %s: %w", t.workload.Name, name, err)
		default:
			report.Results = append(report.Results, result)
		}
	}
	report.Ratios = compare(report.Results)
	return report, nil
}

func (t trial) run(ctx context.Context, cfg Config) (_ Result, err error) {
	dir, err := os.MkdirTemp(cfg.Dir, "braid-bench-")
	if err != nil {
		return Result{}, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	// A database server may run as another user.
	if err := os.Chmod(dir, 0o711); err != nil {
		return Result{}, err
	}

	// The watchdog cancels and sets no deadline, which an engine might take for
	// a timeout to store with each instance.
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	limit := cfg.warmup() + cfg.Duration + cfg.latencyWindow() + patience
	watchdog := time.AfterFunc(limit, func() { fail(fmt.Errorf("still running after %s", limit)) })
	defer watchdog.Stop()

	engine, err := t.contender.Open(ctx, dir, t.workload)
	if err != nil {
		return Result{}, err
	}
	defer func() { err = errors.Join(err, engine.Close()) }()

	// No engine pays for the garbage of the one before it.
	runtime.GC()
	m := &meter{engine: engine, workload: t.workload, fail: fail}
	perSecond := m.throughput(ctx, cfg.Clients, cfg.warmup(), cfg.Duration)
	median := m.latency(ctx, cfg.latencyWindow())
	return Result{
		Workload:      t.workload.Name,
		Contender:     t.contender.Name,
		Subject:       t.contender.Subject,
		Settings:      engine.Settings(),
		PerSecond:     perSecond,
		MedianSeconds: median.Seconds(),
		Checked:       m.checked.Load(),
	}, context.Cause(ctx)
}
