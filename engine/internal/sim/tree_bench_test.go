package sim

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/engine/internal/catalog"
	"github.com/braid-engine/braid/engine/kernel"
	"github.com/braid-engine/braid/internal/value"
)

const loopFile = `
workflow: leaf
nodes:
  start: {type: start, next: work}
  work: {type: wait, config: {payload_variable: said}}
---
workflow: undoing
nodes:
  start: {type: start, next: book}
  book: {compensate: unbook, next: work}
  work: {type: wait, next: undo}
  undo: {type: compensate}
  unbook: {}
---
workflow: top
nodes:
  start: {type: start, next: each}
  each: {%s, for_each: {in: items, collect: {from: item, into: all}}, next: last}
  last: {type: wait, next: undo}
  undo: {type: compensate}
  unbook: {}`

// loopTasks are what a for_each runs for each item.
var loopTasks = map[string]string{
	"steps":      `type: variables, config: {set: {twice: item * 2}}`,
	"waits":      `type: wait, timers: [{after: P1D, per_item: true}]`,
	"children":   `type: subprocess, config: {process: leaf, input: [item|item], output: [said|said]}`,
	"compensate": `type: variables, config: {set: {twice: item * 2}}, compensate: unbook`,
	"embedded":   `type: subprocess, config: {process: undoing, child_mode: embedded}`,
}

func loopFamily(t testing.TB, c *catalog.Catalog, task string) *family {
	file := fmt.Sprintf(loopFile, loopTasks[task])
	limits := kernel.Limits{Steps: 100_000, Tokens: 250_000, VariableBytes: 16 << 20, Depth: 100}
	return newFamily(file, check(t, c, file), c.Plugins(tenant, nil), limits)
}

// runLoop runs a for_each to its end, and signals its waits one at a time. It
// returns the size of all records, and of a snapshot before each round of signals.
func runLoop(t testing.TB, f *family, size int) (written int) {
	trees := newForest(f)
	top := trees.members[0]
	do := func(m *member, command func(*kernel.Run) error) {
		_, refusal, broken := trees.do(m.header.ID, epoch, math.MaxInt, command)
		require.NoError(t, refusal)
		require.NoError(t, broken)
	}
	items := make([]value.JSON, size)
	for i := range items {
		items[i] = value.Int(i)
	}
	do(top, func(r *kernel.Run) error { return r.Start([]value.Member{{Name: "items", Value: value.List(items)}}) })
	for range 2 {
		require.NoError(t, top.save())
		written += len(top.snapshot)
		for _, m := range slices.Backward(trees.members) {
			for _, parked := range slices.Collect(m.in.Parked) {
				do(m, signalKernel(kernel.Target{Token: parked.ID}, signal{payload: "1"}, true))
			}
		}
	}
	require.Equal(t, kernel.Completed, top.in.State)
	for _, m := range trees.members {
		for _, r := range m.records {
			written += len(r.data)
		}
	}
	return written
}

func TestForEachWritesInProportionToItsItems(t *testing.T) {
	c := openCatalog(t)
	for task := range loopTasks {
		f := loopFamily(t, c, task)
		assert.LessOrEqual(t, runLoop(t, f, 2000), 12*runLoop(t, f, 200), task)
	}
}

// The cost of an item must not grow with their number.
func BenchmarkForEach(b *testing.B) {
	c := openCatalog(b)
	for _, task := range slices.Sorted(maps.Keys(loopTasks)) {
		f := loopFamily(b, c, task)
		for _, size := range []int{5_000, 50_000} {
			b.Run(fmt.Sprint(task, "/", size), func(b *testing.B) {
				written := 0
				for b.Loop() {
					written = runLoop(b, f, size)
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*size), "ns/item")
				b.ReportMetric(float64(written)/float64(size), "bytes/item")
			})
		}
	}
}
