package kernel_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/engine/kernel"
)

// perUnit runs a benchmark at two sizes, and reports the cost of a unit, which must not grow with the size.
func perUnit(b *testing.B, unit string, sizes []int, prepare func(b *testing.B, size int) (timed func())) {
	for _, size := range sizes {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for range b.N {
				b.StopTimer()
				timed := prepare(b, size)
				b.StartTimer()
				timed()
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*size), "ns/"+unit)
		})
	}
}

var widths = []int{5_000, 50_000}

const wideSplit = `
  start: {type: start, split: fan, next: work}
  work: {type: wait, next: meet}
  meet: {join: gather, collect: {from: said, into: all}, next: done}
  done: {type: end}`

func BenchmarkWideSplitSignaledOneAtATime(b *testing.B) {
	perUnit(b, "token", widths, func(b *testing.B, size int) func() {
		r := newRig(b, wideSplit, nil).start(width(size))
		return func() {
			for _, target := range r.parked("work") {
				r.signal(target, "1", "")
			}
			require.Equal(b, kernel.Completed, r.State)
		}
	})
}

func BenchmarkWideJoinCanceledOneAtATime(b *testing.B) {
	perUnit(b, "token", widths, func(b *testing.B, size int) func() {
		r := newRig(b, wideSplit, nil).start(width(size))
		for _, target := range r.parked("work")[1:] {
			r.signal(target, "1", "")
		}
		return func() {
			for t := range r.Joining {
				r.cancel(kernel.Target{Token: t.ID})
			}
			require.Equal(b, 1, r.live())
		}
	})
}

// Each branch is stuck at a join of its own, and the outer join awaits nothing else.
func BenchmarkStuckBranchesSkippedOneAtATime(b *testing.B) {
	perUnit(b, "branch", widths, func(b *testing.B, size int) func() {
		r := newRig(b, `
  start: {type: start, split: fan, next: fork}
  fork: {next: [inner, inner]}
  inner: {join: never, next: outer}
  outer: {join: gather}`, nil).start(width(size))
		return func() {
			for range size {
				r.resolve(kernel.Skip, "")
			}
			require.Equal(b, kernel.Completed, r.State)
		}
	})
}

func BenchmarkDeadlocksMadeOneAtATime(b *testing.B) {
	perUnit(b, "branch", widths, func(b *testing.B, size int) func() {
		r := newRig(b, `
  start: {type: start, split: fan, next: [work, outside]}
  work: {type: wait, next: fork}
  fork: {next: [j, k]}
  j: {join: gather, next: k}
  k: {join: gather, next: [j]}
  outside: {}`, nil).start(width(size))
		return func() {
			for _, target := range r.parked("work") {
				r.signal(target, "", "")
			}
			require.Len(b, r.incidents(), 2*size)
		}
	})
}

// Each branch meets the limit on tokens at one node, and then raises an incident of its own at another.
func BenchmarkFloodAmongIncidents(b *testing.B) {
	perUnit(b, "branch", widths, func(b *testing.B, size int) func() {
		r := newRig(b, `
  start: {type: start, split: fan, next: fork}
  fork: {next: [flood, lost]}
  flood: {next: [lost, lost]}
  lost: {next: {to: lost, outcome: none}}`, nil)
		r.limits.Tokens = 2 * size
		return func() { require.Len(b, r.start(width(size)).incidents(), size+1) }
	})
}

// The benchmarks of large graphs time the first run, which pays for the analysis.

var graphSizes = []int{1_000, 9_990}

func firstRun(b *testing.B, nodes func(size int) string) {
	perUnit(b, "node", graphSizes, func(b *testing.B, size int) func() {
		r := newRig(b, nodes(size), nil)
		return func() { require.Equal(b, kernel.Completed, r.start().State) }
	})
}

// diamonds is splits in a row, each with a split inside it.
func diamonds(size int, last string) string {
	var text strings.Builder
	text.WriteString("\n  start: {type: start, next: s0}")
	for i := range size / 5 {
		fmt.Fprintf(&text, "\n  s%[1]d: {next: [t%[1]d, j%[1]d]}\n  t%[1]d: {next: [a%[1]d, k%[1]d]}\n  a%[1]d: {next: k%[1]d}"+
			"\n  k%[1]d: {join: gather, next: j%[1]d}\n  j%[1]d: {join: gather, next: s%[2]d}", i, i+1)
	}
	return text.String() + fmt.Sprintf("\n  s%d: %s", size/5, last)
}

func BenchmarkSplitsInARow(b *testing.B) {
	firstRun(b, func(size int) string { return diamonds(size, "{}") })
}

func BenchmarkSplitsInALoop(b *testing.B) {
	firstRun(b, func(size int) string {
		return diamonds(size, "{next: [done, {to: s0, outcome: again}]}\n  done: {}")
	})
}

// A step may cost as much as its nesting is deep, so here the cost of a node does grow.
func BenchmarkNestedSplits(b *testing.B) {
	firstRun(b, func(size int) string {
		var text strings.Builder
		text.WriteString("\n  start: {type: start, next: s1}\n  j0: {}")
		depth := size / 2
		for i := 1; i <= depth; i++ {
			fmt.Fprintf(&text, "\n  s%[1]d: {next: [s%[2]d, j%[1]d]}\n  j%[1]d: {join: gather, next: j%[3]d}", i, i+1, i-1)
		}
		return text.String() + fmt.Sprintf("\n  s%d: {next: j%d}", depth+1, depth)
	})
}
