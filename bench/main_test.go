package main

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/bench/harness"
	"github.com/braid-engine/braid/bench/workloads"
)

// An adder is an engine that adds itself to n.
type adder int64

func (a adder) Run(_ context.Context, n int64) (int64, error) { return n + int64(a), nil }
func (adder) Settings() string                                { return "in memory" }
func (adder) Close() error                                    { return nil }

func bench(ctx context.Context, engine adder, args ...string) (code int, stdout, stderr string) {
	known := []harness.Contender{{
		Name:      "adder",
		Workloads: []string{workloads.Seq10},
		Open:      func(context.Context, string, workloads.Workload) (harness.Engine, error) { return engine, nil },
	}}
	var out, errOut strings.Builder
	code = run(ctx, known, append([]string{"-duration", "10ms"}, args...), &out, &errOut)
	return code, out.String(), errOut.String()
}

func TestJSONAndProfile(t *testing.T) {
	profile := filepath.Join(t.TempDir(), "cpu.prof")
	code, stdout, stderr := bench(t.Context(), 10, "-json", "-clients", "2", "-cpuprofile", profile)
	require.Zero(t, code, stderr)

	var report harness.Report
	require.NoError(t, json.Unmarshal([]byte(stdout), &report))
	assert.Equal(t, 2, report.Clients)
	assert.Equal(t, runtime.Version(), report.Machine.Go)
	require.Len(t, report.Results, 1)
	assert.Positive(t, report.Results[0].Checked)

	written, err := os.Stat(profile)
	require.NoError(t, err)
	assert.Positive(t, written.Size())
}

func TestWrongResultExitsWithNoFigures(t *testing.T) {
	code, stdout, stderr := bench(t.Context(), 9)
	assert.Equal(t, exitFailed, code)
	assert.Empty(t, stdout)
	assert.Contains(t, stderr, "seq10 on adder: wrong result")
}

func TestInterruptedRunExitsWithNoFigures(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	code, stdout, _ := bench(ctx, 10)
	assert.Equal(t, exitFailed, code)
	assert.Empty(t, stdout)
}

func TestBadCommandLinesNameTheCause(t *testing.T) {
	cases := map[string]string{
		"-clients 0":         "-clients must be at least 1",
		"-duration 0s":       "-duration must be positive",
		"-workloads seq10,x": `unknown workload "x"`,
		"-contenders y":      `unknown contender "y"`,
		"-dir no/such/place": "data directory no/such/place",
		"-fast":              "not defined: -fast",
		"seq10":              `unexpected argument "seq10"`,
	}
	if runtime.GOOS == "linux" {
		cases["-dir /dev/shm"] = "is on tmpfs"
	}
	for args, want := range cases {
		code, _, stderr := bench(t.Context(), 10, strings.Fields(args)...)
		assert.Equal(t, exitUsage, code, args)
		assert.Contains(t, stderr, want)
	}
}
