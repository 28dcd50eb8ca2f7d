package harness

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/braid-engine/braid/bench/workloads"
)

// ErrWrongResult reports an instance that ended with another n than it should.
var ErrWrongResult = errors.New("wrong result")

// A meter times one engine. Any failure ends its context, with that as the
// cause, and makes its figures meaningless.
type meter struct {
	engine   Engine
	workload workloads.Workload
	fail     context.CancelCauseFunc
	checked  atomic.Int64
}

// throughput returns the instances completed a second by clients that each
// start one as soon as their last has ended.
//
// The load runs on from the warm-up into the window, and an instance counts for
// the part of its life that lies inside the window. Counting whole ones would
// misjudge a slow engine, whose clients finish in waves, by up to a wave.
func (m *meter) throughput(ctx context.Context, clients int, warmup, window time.Duration) float64 {
	origin := time.Now()
	shares := make([]float64, clients)
	var wg sync.WaitGroup
	for client := range clients {
		wg.Go(func() {
			for start := time.Since(origin); start < warmup+window && ctx.Err() == nil; {
				m.runOne(ctx)
				end := time.Since(origin)
				if inside := min(end, warmup+window) - max(start, warmup); inside > 0 {
					shares[client] += float64(inside) / float64(end-start)
				}
				start = end
			}
		})
	}
	wg.Wait()

	var completed float64
	for _, share := range shares {
		completed += share
	}
	return completed / window.Seconds()
}

// latency returns the median time of an instance that runs alone.
func (m *meter) latency(ctx context.Context, window time.Duration) time.Duration {
	var samples []time.Duration
	for origin := time.Now(); len(samples) == 0 || time.Since(origin) < window && ctx.Err() == nil; {
		start := time.Now()
		m.runOne(ctx)
		samples = append(samples, time.Since(start))
	}
	slices.Sort(samples)
	return (samples[(len(samples)-1)/2] + samples[len(samples)/2]) / 2
}

func (m *meter) runOne(ctx context.Context) {
	if ctx.Err() != nil {
		return
	}
	n := input()
	got, err := m.engine.Run(ctx, n)
	switch want := n + m.workload.Adds; {
	case err != nil:
		m.fail(fmt.Errorf("n = %d: %w", n, err))
	case got != want:
		m.fail(fmt.Errorf("%w: n = %d ended as %d, not %d", ErrWrongResult, n, got, want))
	default:
		m.checked.Add(1)
	}
}

// input returns a random n of either sign. Its range is at least 28 bits wide,
// so that no cache of answers can stand in for a step, and at most 52, so that
// every value is exact as a JSON number.
func input() int64 {
	limit := int64(1) << (28 + rand.IntN(25))
	return rand.Int64N(2*limit) - limit
}
