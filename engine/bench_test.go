package engine

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/api"
)

// sweep runs a benchmark for each size, on an engine with no tap, which would keep every commit.
func sweep(b *testing.B, name string, sizes []int, run func(b *testing.B, r *rig, size int)) {
	for _, size := range sizes {
		b.Run(fmt.Sprintf("%s=%d", name, size), func(b *testing.B) {
			r := newRig(b, Options{slice: sliceTime})
			require.NoError(b, r.Close())
			var err error
			r.Engine, err = Open(r.ctx, r.path, r.options)
			require.NoError(b, err)
			b.ReportAllocs()
			run(b, r, size)
		})
	}
}

var (
	variableSizes = []int{100, 10 << 10, 1 << 20}
	widths        = []int{10, 1000, 10_000}
	lengths       = []int{10, 1000, 10_000}
)

func BenchmarkStart(b *testing.B) {
	sweep(b, "bytes", variableSizes, func(b *testing.B, r *rig, size int) {
		r.deploy(counter)
		variables := api.Values{"large": strings.Repeat("x", size)}
		for b.Loop() {
			r.start("counter", variables)
		}
	})
	sweep(b, "tokens", widths, func(b *testing.B, r *rig, size int) {
		r.deploy(wide(size, waits))
		for b.Loop() {
			r.start("wide", nil)
		}
	})
}

// counted returns a counter that has had that many signals.
func (r *rig) counted(signals int, variables api.Values) string {
	r.deploy(counter)
	id := r.start("counter", variables).ID
	for range signals {
		r.signal(id, "")
	}
	return id
}

// A signal should cost the same at every size.
func BenchmarkSignal(b *testing.B) {
	sweep(b, "bytes", variableSizes, func(b *testing.B, r *rig, size int) {
		id := r.counted(0, api.Values{"large": strings.Repeat("x", size)})
		for b.Loop() {
			r.signal(id, "")
		}
	})
	sweep(b, "records", lengths, func(b *testing.B, r *rig, size int) {
		id := r.counted(size, nil)
		for b.Loop() {
			r.signal(id, "")
		}
	})
	sweep(b, "tokens", widths, func(b *testing.B, r *rig, size int) {
		r.deploy(wide(size, waits))
		var parked []api.Token
		for b.Loop() {
			if len(parked) == 0 {
				b.StopTimer()
				parked = r.show(r.start("wide", nil).ID).Waiting
				b.StartTimer()
			}
			result, err := r.Signal(r.ctx, api.SignalRequest{Token: parked[0].Token})
			require.NoError(b, err)
			require.True(b, result.Claimed)
			parked = parked[1:]
		}
	})
}

// A load should cost no more for a long history than for a snapshot's worth of it.
func BenchmarkLoad(b *testing.B) {
	sweep(b, "records", lengths, func(b *testing.B, r *rig, size int) {
		id, err := parseInstance(r.counted(size, nil))
		require.NoError(b, err)
		for b.Loop() {
			require.NoError(b, errorOf(r.load(r.ctx, id)))
		}
	})
}
