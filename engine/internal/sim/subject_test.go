package sim

import (
	"errors"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine"
	"github.com/braid-engine/braid/engine/internal/catalog"
	"github.com/braid-engine/braid/engine/kernel"
	"github.com/braid-engine/braid/engine/store/sqlite"
	"github.com/braid-engine/braid/engine/workflow"
)

const tenant = "sim"

// epoch is when every trial starts.
var epoch = time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC)

func openCatalog(t testing.TB) *catalog.Catalog {
	h, err := engine.NewHost(engine.Options{})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, h.Close()) })
	s, err := sqlite.Open(t.Context(), filepath.Join(t.TempDir(), "sim.db"), sqlite.Options{})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, s.Close()) })
	c, err := catalog.Open(t.Context(), s, h, nil)
	require.NoError(t, err)
	return c
}

// check reads a file as a deploy does, and stops short of storing it.
func check(t testing.TB, c *catalog.Catalog, file string) (parsed []*workflow.Workflow) {
	checked := errors.New("checked")
	request := &api.DeployRequest{Workflows: []api.File{{Name: "sim.yaml", Content: []byte(file)}}}
	_, err := c.Deploy(t.Context(), tenant, request, time.Time{}, func(workflows []*workflow.Workflow) error {
		parsed = workflows
		return checked
	})
	require.ErrorIs(t, err, checked, file)
	return parsed
}

// program is a graph as the kernel runs it. It is the kernel.Env of an instance that has no children.
type program struct {
	kernel.Env
	*graph
	parsed  *workflow.Workflow
	decoded *workflow.Workflow // from its stored form, as after a restart
	plugins kernel.Plugins
}

func (p *program) Plugins() kernel.Plugins { return p.plugins }
func (p *program) Seed() uint64            { return 1 }

func compile(t *testing.T, c *catalog.Catalog, g *graph) *program {
	p := &program{graph: g, parsed: check(t, c, g.String())[0], plugins: c.Plugins(tenant, nil)}
	stored, _, err := p.parsed.Encode()
	require.NoError(t, err)
	p.decoded, err = workflow.Decode(stored)
	require.NoError(t, err)
	p.decoded.Owner = p.parsed.Owner
	return p
}

// subject is an instance in the kernel, with what a store would hold of it.
type subject struct {
	*kernel.Instance
	program *program
	tree    kernel.Tree
	run     kernel.Run

	records  [][]byte
	snapshot []byte
	covered  int // the records that the snapshot stands for
}

func newSubject(p *program) *subject {
	s := &subject{Instance: kernel.New(kernel.Header{ID: "sim"}, p.parsed), program: p}
	s.tree.Add(s.Instance)
	return s
}

// do applies a command, takes at most so many steps, and returns the record.
func (s *subject) do(c *command, steps int) ([]byte, error) {
	limits := kernel.Limits{Steps: s.program.maxSteps, Tokens: s.program.maxTokens, VariableBytes: 1 << 20, Depth: 100}
	s.run.Begin(&s.tree, s.program, limits, epoch)
	err := c.kernel(s.run.On(s.Instance))
	for steps > 0 && s.run.Step() {
		steps--
	}
	changes, broken := s.run.End()
	var record []byte
	if len(changes) > 0 {
		record = changes[0].Record
	}
	s.records = append(s.records, record)
	return record, errors.Join(err, broken)
}

func (s *subject) save() (err error) {
	s.snapshot, err = s.Snapshot()
	s.covered = len(s.records)
	return err
}

// restart loads the instance from its last snapshot and the later records, or from all its records.
func (s *subject) restart(fromSnapshot bool) error {
	s.Instance = kernel.New(s.Header, s.program.decoded)
	records := s.records
	if fromSnapshot {
		if err := s.Restore(s.snapshot); err != nil {
			return err
		}
		records = records[s.covered:]
	}
	for _, record := range records {
		if err := s.Replay(record, epoch); err != nil {
			return err
		}
	}
	s.tree = kernel.Tree{Tokens: s.LiveTokens()}
	s.tree.Add(s.Instance)
	return nil
}
