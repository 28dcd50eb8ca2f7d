package harness

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/bench/workloads"
)

// A fake is an engine whose instances each take a fixed time. Its fault, if it
// has one, replaces the answer to one call.
type fake struct {
	takes  time.Duration
	fault  func(ctx context.Context, right int64) (int64, error)
	faulty int64 // the number of that call
	adds   int64
	calls  atomic.Int64
	open   bool
}

func (f *fake) contender(name string, subject bool) Contender {
	return Contender{Name: name, Subject: subject, Workloads: []string{"seq10", "job10"},
		Open: func(_ context.Context, dir string, w workloads.Workload) (Engine, error) {
			f.adds, f.open = w.Adds, true
			// Fails unless the directory is fresh.
			return f, os.Mkdir(filepath.Join(dir, "database"), 0o755)
		}}
}

func (f *fake) Run(ctx context.Context, n int64) (int64, error) {
	time.Sleep(f.takes)
	if f.calls.Add(1) == f.faulty {
		return f.fault(ctx, n+f.adds)
	}
	return n + f.adds, nil
}

func (f *fake) Settings() string { return "takes " + f.takes.String() }

func (f *fake) Close() error {
	f.open = false
	return nil
}

// runAll runs four clients on a simulated clock, so that figures are exact.
func runAll(t *testing.T, contenders ...Contender) (report *Report, err error) {
	t.Helper()
	plan, err := NewPlan(contenders, nil, nil)
	require.NoError(t, err)
	dir := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		report, err = plan.Run(t.Context(), Config{Clients: 4, Duration: 5 * time.Second, Dir: dir}, io.Discard)
	})
	left, readErr := os.ReadDir(dir)
	require.NoError(t, readErr)
	assert.Empty(t, left)
	return report, err
}

func TestRunMeasuresAndCompares(t *testing.T) {
	subject, near, slow := &fake{takes: 10 * time.Millisecond}, &fake{takes: 200 * time.Millisecond}, &fake{takes: 1600 * time.Millisecond}
	missing := Contender{Name: "missing", Workloads: []string{"seq10"},
		Open: func(context.Context, string, workloads.Workload) (Engine, error) {
			assert.False(t, subject.open || slow.open, "earlier contenders are closed")
			return nil, fmt.Errorf("%w: no server", ErrUnavailable)
		}}

	report, err := runAll(t, subject.contender("braid", true), slow.contender("slow", false), missing, near.contender("near", false))
	require.NoError(t, err)

	require.Len(t, report.Results, 4)
	result := report.Results[1]
	assert.InDelta(t, 4/1.6, result.PerSecond, 1e-9, "instances that straddle the window count in part")
	assert.InDelta(t, 1.6, result.MedianSeconds, 1e-9)
	assert.Equal(t, slow.calls.Load(), result.Checked)

	var table strings.Builder
	require.NoError(t, report.WriteTable(&table))
	text := strings.Join(strings.Fields(table.String()), " ")
	assert.Contains(t, text, "missing skipped, unavailable: no server")
	assert.Contains(t, text, "seq10 braid 400 10.00")
	assert.Contains(t, text, "seq10 20.00x near seq10 20.00x near seq10")
	assert.Contains(t, text, "job10 20.00x near seq10 20.00x near seq10")
	assert.Contains(t, text, "the peers commit each step")
}

func TestEachMeasureHasItsOwnFastestPeer(t *testing.T) {
	ratios := compare([]Result{
		{Workload: "fan8", Contender: "braid", Subject: true, PerSecond: 600, MedianSeconds: 1},
		{Workload: "fan8", Contender: "busy", PerSecond: 200, MedianSeconds: 8},
		{Workload: "fan8", Contender: "quick", PerSecond: 100, MedianSeconds: 4},
		{Workload: "wait3", Contender: "braid", Subject: true, PerSecond: 600, MedianSeconds: 1},
	})
	require.Len(t, ratios, 1)
	assert.Equal(t, "busy", ratios[0].ThroughputPeer)
	assert.InDelta(t, 3, ratios[0].Throughput, 1e-9)
	assert.Equal(t, "quick", ratios[0].LatencyPeer)
	assert.InDelta(t, 4, ratios[0].Latency, 1e-9)
}

func TestOneBadInstanceFailsTheRun(t *testing.T) {
	offByOne := func(_ context.Context, right int64) (int64, error) { return right + 1, nil }
	broken := func(context.Context, int64) (int64, error) { return 0, errors.New("disk full") }
	stuck := func(ctx context.Context, _ int64) (int64, error) {
		<-ctx.Done()
		return 0, ctx.Err()
	}
	// At 100 ms each, calls 1 to 40 warm up, 41 to 240 are the load, and 241 to
	// 260 run alone.
	for _, tc := range []struct {
		name   string
		engine *fake
		want   string
	}{
		{"wrong in the warm-up", &fake{fault: offByOne, faulty: 1}, "wrong result"},
		{"wrong under load", &fake{fault: offByOne, faulty: 150}, "wrong result"},
		{"wrong at the very end", &fake{fault: offByOne, faulty: 260}, "wrong result"},
		{"an error", &fake{fault: broken, faulty: 150}, "disk full"},
		{"stuck", &fake{fault: stuck, faulty: 150}, "still running after"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			tc.engine.takes = 100 * time.Millisecond
			report, err := runAll(t, tc.engine.contender("peer", false))
			require.ErrorContains(t, err, "seq10 on peer: ")
			require.ErrorContains(t, err, tc.want)
			assert.Nil(t, report)
			assert.False(t, tc.engine.open)
		})
	}
}

func TestInputsVary(t *testing.T) {
	seen := map[int64]bool{}
	var least, most int64
	for range 10_000 {
		n := input()
		seen[n] = true
		least, most = min(least, n), max(most, n)
	}
	assert.Greater(t, len(seen), 9_990)
	assert.Less(t, least, int64(-1<<50))
	assert.Greater(t, most, int64(1<<50))
	assert.LessOrEqual(t, max(most, -least), int64(1<<52))
}
