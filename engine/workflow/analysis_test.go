package workflow

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/braid-engine/braid/abi"
	_ "github.com/braid-engine/braid/internal/seeded"
)

// anyGraph draws a small graph of any shape: with loops, repeated flows and nodes that nothing leads to.
func anyGraph(t *rapid.T) *Workflow {
	w, size := new(Workflow), rapid.IntRange(1, 9).Draw(t, "size")
	var text strings.Builder
	for i := range size {
		n := &Node{
			ID: fmt.Sprint(i), Task: &Use{},
			Join:  &Use{Shape: Shape{Uncounted: rapid.Bool().Draw(t, "uncounted")}},
			Split: &Use{Shape: Shape{Sends: rapid.SampledFrom([]abi.Sends{abi.SendsEach, abi.SendsOne, abi.SendsAny}).Draw(t, "sends")}},
		}
		ahead := rapid.SliceOfN(rapid.IntRange(0, size-1), 0, 3).Draw(t, "ahead")
		for _, distance := range ahead {
			n.Flows = append(n.Flows, &Flow{Target: fmt.Sprint((i + 1 + distance) % size)})
			fmt.Fprintf(&text, " %d>%d", i, (i+1+distance)%size)
		}
		w.Nodes = append(w.Nodes, n)
	}
	t.Log("flows:", text.String())
	w.Nodes[0].Type = startType
	require.NoError(t, w.link())
	return w
}

// everyPath lists the paths from one node to another that go through neither, no node twice, and none of those to avoid.
func everyPath(from, to *Node, avoid ...*Node) (paths [][]*Flow) {
	for _, flow := range from.Flows {
		if flow.To == to {
			paths = append(paths, []*Flow{flow})
		} else if flow.To != from && !slices.Contains(avoid, flow.To) {
			for _, rest := range everyPath(flow.To, to, append(slices.Clone(avoid), from)...) {
				paths = append(paths, append([]*Flow{flow}, rest...))
			}
		}
	}
	return paths
}

func goesThrough(path []*Flow, test func(*Node) bool) bool {
	return slices.ContainsFunc(path[1:], func(f *Flow) bool { return test(f.From) })
}

// forEachPair checks a property of every split and join of random graphs.
func forEachPair(t *testing.T, check func(t *rapid.T, w *Workflow, split, join *Node)) {
	rapid.Check(t, func(t *rapid.T) {
		for range 10 {
			w := anyGraph(t)
			for _, split := range w.Nodes {
				for _, join := range w.Nodes {
					check(t, w, split, join)
				}
			}
		}
	})
}

func TestMergesMeansThatNothingLiesOnEveryPath(t *testing.T) {
	forEachPair(t, func(t *rapid.T, w *Workflow, split, join *Node) {
		paths, uses := everyPath(split, join), map[any]int{}
		want := len(paths) > 0
		for _, path := range paths {
			for _, flow := range path {
				uses[flow]++
				uses[flow.To]++
				want = want && uses[flow] < len(paths) && (flow.To == join || uses[flow.To] < len(paths))
			}
		}
		require.Equal(t, want, w.Merges(join, split), "split %s, join %s", split.ID, join.ID)
	})
}

func TestSharesMeansThatPathsStartWithDifferentFlows(t *testing.T) {
	forEachPair(t, func(t *rapid.T, w *Workflow, split, join *Node) {
		paths := everyPath(split, join)
		want := slices.ContainsFunc(paths, func(path []*Flow) bool { return path[0] != paths[0][0] })
		require.Equal(t, want, w.Shares(join, split), "split %s, join %s", split.ID, join.ID)
	})
}

// slowReach answers as a Reach does, from lists of paths.
type slowReach struct {
	w           *Workflow
	split, join *Node
	barred      []*Node
}

func (r slowReach) later(n *Node) bool {
	return r.join != r.split && n != r.join && n.Counts() && everyPath(r.join, n, r.split) != nil
}

func (r slowReach) closed() []*Node { return append([]*Node{r.split, r.join}, r.barred...) }

func (r slowReach) paths(from *Node, passed bool) [][]*Flow {
	if slices.Contains(r.barred, r.join) || !passed && slices.Contains(r.closed(), from) {
		return nil
	}
	return everyPath(from, r.join, r.closed()...)
}

func (r slowReach) from(n *Node, passed bool) Prospect {
	if n == r.join && !passed {
		return Prospect{Reaches: !slices.Contains(r.barred, n)}
	}
	paths := r.paths(n, passed)
	if paths == nil {
		return Prospect{}
	}
	direct := slices.ContainsFunc(paths, func(path []*Flow) bool { return !goesThrough(path, r.later) })
	return Prospect{
		Reaches: true,
		Detours: !direct || !passed && r.later(n),
		MayGrow: slices.ContainsFunc(r.ahead(n), r.forks),
	}
}

// ahead returns a node and those that a token which leaves it can pass.
func (r slowReach) ahead(from *Node) []*Node {
	return slices.DeleteFunc(slices.Clone(r.w.Nodes), func(n *Node) bool {
		return n != from && (slices.Contains(r.closed(), n) || everyPath(from, n, r.closed()...) == nil)
	})
}

func (r slowReach) forks(n *Node) bool {
	towards := slices.DeleteFunc(slices.Clone(n.Flows), func(f *Flow) bool { return f.To != r.join && r.paths(f.To, false) == nil })
	return n.Split.Sends == abi.SendsAny && len(towards) > 0 || n.Split.Sends == abi.SendsEach && len(towards) > 1
}

func TestReachAgreesWithListsOfPaths(t *testing.T) {
	forEachPair(t, func(t *rapid.T, w *Workflow, split, join *Node) {
		barred := rapid.SliceOfN(rapid.SampledFrom(w.Nodes), 0, 1).Draw(t, "barred")
		got, want := w.Reach(split, join, barred), slowReach{w, split, join, barred}
		stays := slices.ContainsFunc(w.Nodes, func(n *Node) bool { return want.later(n) && everyPath(split, n, join) != nil })
		require.Equal(t, stays, got.Stays, "split %s, join %s", split.ID, join.ID)
		for _, n := range w.Nodes {
			where := fmt.Sprintf("split %s, join %s, at %s", split.ID, join.ID, n.ID)
			require.Equal(t, want.from(n, false), got.From(n, false), where)
			if n == split {
				continue // a token that has passed it is no longer in the pass
			}
			require.Equal(t, want.from(n, true), got.From(n, true), where)
			feeds := NewBitset(len(join.Incoming))
			for _, path := range want.paths(n, true) {
				feeds.Add(path[len(path)-1].Slot)
			}
			require.Equal(t, feeds, got.Feeds(n), where)
		}
	})
}
