package sim

import (
	"errors"
	"fmt"
	"time"

	"github.com/braid-engine/braid/engine/kernel"
	"github.com/braid-engine/braid/engine/workflow"
)

// family is the workflows of one file, as the kernel runs them.
type family struct {
	file      string
	workflows map[string]*workflow.Workflow
	plugins   kernel.Plugins
	limits    kernel.Limits
}

func newFamily(file string, parsed []*workflow.Workflow, plugins kernel.Plugins, limits kernel.Limits) *family {
	f := &family{file, map[string]*workflow.Workflow{}, plugins, limits}
	for _, w := range parsed {
		f.workflows[w.Name] = w
	}
	return f
}

// forest is a top-level instance and all that it has launched, with what a store
// would hold of them. It is a kernel.Env.
type forest struct {
	*family
	members []*member // oldest first
	byID    map[string]*member
	run     kernel.Run
}

type member struct {
	header   kernel.Header
	workflow *workflow.Workflow
	root     *member
	tree     *kernel.Tree     // of a root
	in       *kernel.Instance // nil while it is not in memory

	records  []record
	snapshot []byte
	covered  int // the records that the snapshot stands for
}

type record struct {
	data []byte
	at   time.Time
}

func newForest(f *family) *forest {
	trees := &forest{family: f, byID: map[string]*member{}}
	trees.Create(kernel.Header{StartedAt: epoch}, f.workflows["top"])
	return trees
}

func (f *forest) Plugins() kernel.Plugins { return f.plugins }
func (f *forest) Seed() uint64            { return 1 }

func (f *forest) Workflow(node *workflow.Node) (*workflow.Workflow, error) {
	return f.workflows[node.Subprocess.Process], nil
}

func (f *forest) Create(header kernel.Header, w *workflow.Workflow) *kernel.Instance {
	header.ID = fmt.Sprint(w.Name, len(f.members))
	m := &member{header: header, workflow: w, in: kernel.New(header, w)}
	f.members, f.byID[header.ID] = append(f.members, m), m
	switch {
	case header.Origin == nil:
		m.root, m.tree = m, new(kernel.Tree)
		m.tree.Add(m.in)
	case header.Origin.Async:
		m.root = m // its tree is made once the run is over
	default:
		m.root = f.byID[header.Origin.Parent].root
		m.root.tree.Add(m.in)
	}
	return m.in
}

// Instance loads one that is not in memory, from its snapshot if it has one and the later records.
func (f *forest) Instance(id string) (*kernel.Instance, error) {
	m := f.byID[id]
	if m.in != nil {
		return m.in, nil
	}
	in := kernel.New(m.header, m.workflow)
	if m.snapshot != nil {
		if err := in.Restore(m.snapshot); err != nil {
			return nil, err
		}
	}
	for _, r := range m.records[m.covered:] {
		if err := in.Replay(r.data, r.at); err != nil {
			return nil, err
		}
	}
	m.in = in
	m.root.tree.Add(in)
	return in, nil
}

// do applies a command to an instance, and has its tree take at most so many steps.
func (f *forest) do(id string, now time.Time, steps int, command func(*kernel.Run) error) (changes []kernel.Changes, refusal, broken error) {
	in, err := f.Instance(id)
	if err != nil {
		return nil, nil, err
	}
	f.run.Begin(f.byID[id].root.tree, f, f.limits, now)
	refusal = command(f.run.On(in))
	for steps > 0 && f.run.Step() {
		steps--
	}
	changes, broken = f.run.End()
	for _, c := range changes {
		m := f.byID[c.Instance.ID]
		if m.records = append(m.records, record{c.Record, now}); m.root.tree == nil {
			m.tree = &kernel.Tree{Tokens: m.in.LiveTokens()}
			m.tree.Add(m.in)
		}
	}
	return changes, refusal, broken
}

// requeue makes every tree anew. Which instance has the next turn is not stored,
// so two forests go on alike after one has crashed only if both do this.
func (f *forest) requeue() error {
	for _, m := range f.members {
		if m.root == m {
			m.tree = &kernel.Tree{Tokens: m.tree.Tokens}
		}
		in, err := f.Instance(m.header.ID)
		if err != nil {
			return err
		}
		m.root.tree.Add(in)
	}
	return nil
}

func (m *member) save() (err error) {
	if m.in == nil {
		return errors.New("it is not in memory")
	}
	m.snapshot, err = m.in.Snapshot()
	m.covered = len(m.records)
	return err
}
