//go:build linux

package engine

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/store"
	"github.com/braid-engine/braid/engine/store/sqlite"
)

// Each of these benchmarks is one measurement: run them with -bench Scale -benchtime 1x -timeout 1h.
var shrink = flag.Int("shrink", 1, "divide the sizes of the Scale benchmarks by this")

// meter counts the bytes of history and snapshots that are written.
type meter struct {
	store.Store
	bytes atomic.Int64
}

func (m *meter) Commit(ctx context.Context, writes []store.Write) ([]error, error) {
	for _, write := range writes {
		if commit, ok := write.(*store.Commit); ok {
			for _, change := range commit.Changes {
				for _, record := range change.Records {
					m.bytes.Add(int64(len(record.Events)))
				}
				m.bytes.Add(int64(len(cmp.Or(change.Snapshot, &store.Snapshot{}).State)))
			}
		}
	}
	return m.Store.Commit(ctx, writes)
}

// metered is an engine as it is in production, with no tap to remember its commits.
func metered(b *testing.B, options Options, workflows ...string) (*rig, *meter) {
	r := &rig{t: b, ctx: b.Context(), path: filepath.Join(b.TempDir(), "braid.db")}
	s, err := sqlite.Open(r.ctx, r.path, sqlite.Options{})
	require.NoError(b, err)
	m := &meter{Store: s}
	options.Host = sharedHost
	r.Engine, err = New(r.ctx, m, options)
	require.NoError(b, err)
	b.Cleanup(func() { require.NoError(b, r.Close()) })
	r.deploy(workflows...)
	return r, m
}

func (r *rig) populate(count int, workflow string, variables api.Values) {
	var begun atomic.Int64
	together(256, func(int) {
		for begun.Add(1) <= int64(count) {
			r.start(workflow, variables)
		}
	})
}

// ownFigure reads a number from one of the process's files in /proc.
func ownFigure(b *testing.B, file, name string) (figure float64) {
	content, err := os.ReadFile("/proc/self/" + file)
	require.NoError(b, err)
	_, after, _ := strings.Cut(string(content), name+":")
	require.NoError(b, errorOf(fmt.Sscan(after, &figure)))
	return figure
}

func ownCPU(b *testing.B) time.Duration {
	var usage syscall.Rusage
	require.NoError(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

const sleepersPath = "BRAID_TEST_SLEEPERS"

// idle opens a database, starts one instance so that the plugins are loaded, and prints what doing nothing then costs.
func idle(b *testing.B, path string) {
	e, err := Open(b.Context(), path, Options{Host: sharedHost})
	require.NoError(b, err)
	defer e.Close()
	require.NoError(b, errorOf(e.Start(b.Context(), api.StartRequest{Workflow: "napper", Variables: napFor("P30D")})))
	time.Sleep(time.Second)
	span, before := max(10*time.Second/time.Duration(*shrink), time.Second), ownCPU(b)
	time.Sleep(span)
	fmt.Println("idle:", 100*float64(ownCPU(b)-before)/float64(span), ownFigure(b, "status", "VmRSS")/1000)
}

// BenchmarkScaleAsleep puts a million instances to sleep, and measures this process and then a fresh one.
func BenchmarkScaleAsleep(b *testing.B) {
	if path := os.Getenv(sleepersPath); path != "" {
		idle(b, path)
		return
	}
	count := 1_000_000 / *shrink
	r, _ := metered(b, Options{}, napper)
	r.populate(count, "napper", napFor("P30D"))
	b.ReportMetric(ownFigure(b, "status", "VmRSS")/1000, "MB-after-starts")
	require.NoError(b, r.Close())

	binary, err := os.Executable()
	require.NoError(b, err)
	fresh := exec.CommandContext(r.ctx, binary, "-test.run=^$", "-test.bench=^"+b.Name()+"$", "-test.benchtime=1x", fmt.Sprint("-shrink=", *shrink))
	fresh.Env = append(os.Environ(), sleepersPath+"="+r.path)
	output, err := fresh.CombinedOutput()
	require.NoError(b, err, string(output))
	var cpu, resident float64
	_, figures, _ := strings.Cut(string(output), "idle:")
	require.NoError(b, errorOf(fmt.Sscan(figures, &cpu, &resident)), string(output))
	b.ReportMetric(float64(count), "instances")
	b.ReportMetric(resident, "MB-fresh")
	b.ReportMetric(cpu, "idle-CPU-%")
}

// BenchmarkScaleTimers has 100,000 timers come due at one instant. The clock stands still until all are set.
func BenchmarkScaleTimers(b *testing.B) {
	count, clock := 100_000 / *shrink, newDial(b, "2027-01-04T09:00:00Z")
	r, _ := metered(b, Options{Now: clock.now}, napper)
	r.populate(count, "napper", napFor("1h"))
	began := time.Now()
	clock.turn(time.Hour)
	r.scheduler.wake()
	for ; ; time.Sleep(10 * time.Millisecond) {
		alarms, err := r.store.Alarms(r.ctx, store.Alarm{}, 1)
		require.NoError(b, err)
		if len(alarms) == 0 {
			break
		}
	}
	b.ReportMetric(time.Since(began).Seconds(), "s-to-fire")
	b.ReportMetric(float64(count), "timers")
	assert.Empty(b, r.list(api.InstancesRequest{State: "running"}))
}

// BenchmarkScaleLateness measures from a lone timer's deadline until what it did is durable.
func BenchmarkScaleLateness(b *testing.B) {
	r, _ := metered(b, Options{}, napper)
	var late []float64
	for range max(200 / *shrink, 20) {
		instance := r.start("napper", napFor("50ms"))
		r.completes(instance.ID)
		late = append(late, time.Since(instance.WakeAt).Seconds()*1000)
	}
	slices.Sort(late)
	b.ReportMetric(late[len(late)/2], "ms-median")
	b.ReportMetric(late[len(late)-1], "ms-worst")
}

// BenchmarkScaleForEach compares 50,000 items with 5,000, and reports the longest that another instance waited for a signal meanwhile.
func BenchmarkScaleForEach(b *testing.B) {
	for _, kind := range [][2]string{
		{"steps", "type: variables, config: {set: {twice: item * 2}}"},
		{"children", "type: subprocess, config: {process: leaf, input: [item]}"},
		{"waits", "type: wait"},
	} {
		b.Run(kind[0], func(b *testing.B) {
			small, large := runForEach(b, kind[1], 5_000 / *shrink), runForEach(b, kind[1], 50_000 / *shrink)
			b.ReportMetric(small.seconds, "s-small")
			b.ReportMetric(large.seconds, "s-large")
			b.ReportMetric(large.seconds/small.seconds, "time-ratio")
			b.ReportMetric(large.stored/1e6, "MB-stored")
			b.ReportMetric(large.stored/small.stored, "stored-ratio")
			b.ReportMetric(large.written/small.written, "written-ratio")
			b.ReportMetric(large.stall.Seconds()*1000, "ms-worst-other")
		})
	}
}

type forEachCost struct {
	// stored is the bytes of history and snapshots, and written all that went to files.
	seconds, stored, written float64
	stall                    time.Duration
}

func runForEach(b *testing.B, task string, size int) (cost forEachCost) {
	r, m := metered(b, Options{}, counter, oneStep("leaf", "type: variables, config: {set: {twice: item * 2}}"),
		oneStep("each", task+", for_each: {in: items, as: item, collect: [{from: item, into: all}]}"))
	items := make([]int, size)
	for i := range items {
		items[i] = i
	}
	other, over := r.counted(1, nil), make(chan struct{})
	var bystander sync.WaitGroup
	bystander.Go(func() {
		for pace := time.Tick(50 * time.Millisecond); ; {
			began := time.Now()
			r.signal(other, "")
			cost.stall = max(cost.stall, time.Since(began))
			select {
			case <-pace:
			case <-over:
				return
			}
		}
	})
	began, stored, written := time.Now(), m.bytes.Load(), ownFigure(b, "io", "wchar")
	instance := r.start("each", api.Values{"items": items})
	for len(instance.Waiting) > 0 {
		result, err := r.Signal(r.ctx, api.SignalRequest{Token: instance.Waiting[0].Token})
		require.NoError(b, err)
		instance = result.Instance
	}
	cost.seconds, cost.stored = time.Since(began).Seconds(), float64(m.bytes.Load()-stored)
	close(over)
	bystander.Wait()
	// A small run ends before SQLite copies its log into the database, which closing does.
	require.NoError(b, r.Close())
	cost.written = ownFigure(b, "io", "wchar") - written
	require.Equal(b, "done", outcomeOf(instance))
	return cost
}
