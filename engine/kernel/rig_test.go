package kernel_test

import (
	"errors"
	"maps"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/engine/kernel"
	"github.com/braid-engine/braid/engine/workflow"
	"github.com/braid-engine/braid/internal/document"
	"github.com/braid-engine/braid/internal/value"
)

// epoch is the time of every command.
var epoch = time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC)

// rig drives one instance, and keeps its records.
type rig struct {
	*kernel.Instance
	t       testing.TB
	limits  kernel.Limits
	env     bound
	run     kernel.Run
	records [][]byte
}

// newRig readies an instance of the workflow with these nodes, which may use the basics and the test's own stubs.
func newRig(t testing.TB, nodes string, own stubs) *rig {
	all := maps.Clone(basics)
	maps.Copy(all, own)
	var problems document.Problems
	documents := document.Read("test.yaml", []byte("workflow: test\nnodes:"+nodes), &problems)
	require.Empty(t, problems)
	w := workflow.Parse(documents[0].Root, all, &problems)
	require.Empty(t, problems)
	r := &rig{
		Instance: kernel.New(kernel.Header{ID: "test"}, w), t: t,
		limits: kernel.Limits{Steps: 100_000, Tokens: 250_000, VariableBytes: 1 << 20, Depth: 100},
	}
	for _, use := range w.Uses {
		plugin, err := all[use.Name].plugin(use)
		require.NoError(t, err)
		r.env.plugins = append(r.env.plugins, plugin)
	}
	return r
}

// bound is the kernel.Env of an instance that has no children. It holds the plugins by Use.Index.
type bound struct {
	kernel.Env
	plugins []*kernel.Plugin
}

func (b *bound) Plugins() kernel.Plugins { return b }
func (b *bound) Seed() uint64            { return 1 }

func (b *bound) Bind(_ *workflow.Workflow, use *workflow.Use, _ string) (*kernel.Plugin, error) {
	return b.plugins[use.Index], nil
}

// try applies a command, and takes steps until the instance rests.
func (r *rig) try(command func(*kernel.Run) error) error {
	tree := kernel.Tree{Tokens: r.LiveTokens()}
	tree.Add(r.Instance)
	r.run.Begin(&tree, &r.env, r.limits, epoch)
	err := command(r.run.On(r.Instance))
	for more := true; more; {
		more = r.run.Step()
	}
	changes, broken := r.run.End()
	for _, c := range changes {
		r.records = append(r.records, c.Record)
	}
	return errors.Join(err, broken)
}

func (r *rig) do(command func(*kernel.Run) error) *rig {
	require.NoError(r.t, r.try(command))
	return r
}

func (r *rig) start(variables ...value.Member) *rig {
	return r.do(func(run *kernel.Run) error { return run.Start(variables) })
}

func width(n int) value.Member { return value.Member{Name: "width", Value: value.Int(n)} }

func at(node string) kernel.Target { return kernel.Target{Node: node} }

func (r *rig) signal(target kernel.Target, payload value.JSON, outcome string) {
	r.do(func(run *kernel.Run) error {
		claimed, err := run.Signal(target, payload, outcome)
		require.True(r.t, claimed, "%+v: %v", target, err)
		return nil
	})
}

func (r *rig) cancel(target kernel.Target) {
	r.do(func(run *kernel.Run) error { return run.CancelToken(target) })
}

// resolve acts on the oldest incident.
func (r *rig) resolve(action kernel.Action, outcome string) {
	for incident := range r.Incidents {
		r.do(func(run *kernel.Run) error {
			return run.Resolve(incident.ID, kernel.Resolution{Action: action, Outcome: outcome})
		})
		return
	}
	require.Fail(r.t, "no incident is open")
}

// parked returns the tokens that are parked at a node, oldest first.
func (r *rig) parked(node string) (targets []kernel.Target) {
	for t := range r.Parked {
		if t.Node.ID == node {
			targets = append(targets, kernel.Target{Token: t.ID})
		}
	}
	return targets
}

func (r *rig) incidents() (described []string) {
	for incident := range r.Incidents {
		described = append(described, string(incident.Kind)+" at "+incident.Node)
	}
	return described
}

func (r *rig) live() int { return r.LiveTokens() }

func (r *rig) blank() *kernel.Instance { return kernel.New(r.Header, r.Workflow) }

func (r *rig) snapshot() []byte {
	snapshot, err := r.Snapshot()
	require.NoError(r.t, err)
	return snapshot
}

// restarts are the ways to load an instance again, and not doing so.
var restarts = map[string]func(*rig){
	"in memory": func(*rig) {},
	"replayed": func(r *rig) {
		r.Instance = r.blank()
		for _, record := range r.records {
			require.NoError(r.t, r.Replay(record, epoch))
		}
	},
	"restored": func(r *rig) {
		snapshot := r.snapshot()
		r.Instance = r.blank()
		require.NoError(r.t, r.Restore(snapshot))
	},
}
