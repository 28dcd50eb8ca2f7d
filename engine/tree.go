package engine

import (
	"container/list"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/google/uuid"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/internal/catalog"
	"github.com/braid-engine/braid/engine/kernel"
	"github.com/braid-engine/braid/engine/store"
	"github.com/braid-engine/braid/engine/workflow"
)

// tree is an instance in memory, with some of the children that it waits for and
// the commands that wait their turn at any of them. While it is claimed, one
// goroutine works on it, and owns all but queue.
type tree struct {
	id      uuid.UUID
	queue   []*command
	claimed bool
	cached  *list.Element

	*grove // nil until it is loaded, and after a commit error
	// resting are commands that have been applied, and are answered when the tree rests.
	resting []*command
	// losses counts the commits in a row that were stale.
	losses int
}

// grove is the part of a tree that is in memory. It is the kernel's Env.
type grove struct {
	kernel.Tree
	engine *Engine
	root   *liveInstance
	// others are the other instances by id: children, and until their commit the async ones too.
	others  map[string]*liveInstance
	plugins *catalog.Plugins
}

// keptChildren is how many children that have nothing to do stay in memory.
const keptChildren = 32

// elsewhere is the error for a command that was queued at a child, and belongs at its tree.
type elsewhere struct{ tree uuid.UUID }

func (e elsewhere) Error() string { return "the instance is in the tree " + e.tree.String() }

func (e *Engine) newGrove(root *liveInstance) *grove {
	g := &grove{Tree: kernel.Tree{Tokens: root.row.TreeTokens}, engine: e, root: root}
	g.Add(root.Instance)
	return g
}

// loadGrove loads the root of a tree, and those of its children that were cut short in a run.
func (e *Engine) loadGrove(ctx context.Context, id uuid.UUID) (*grove, error) {
	root, err := e.load(ctx, id)
	if err != nil {
		return nil, err
	} else if root.row.Tree != id {
		return nil, elsewhere{root.row.Tree}
	}
	g := e.newGrove(root)
	if g.Tokens == root.LiveTokens() {
		return g, nil
	}
	busy, err := e.store.Instances(ctx, store.Filter{Tree: id, Busy: true, Oldest: true, Limit: math.MaxInt32})
	if err != nil {
		return nil, e.unread(ctx, err)
	}
	for _, row := range busy {
		if _, err := g.member(row.ID); err != nil {
			return nil, err
		}
	}
	return g, nil
}

// member returns an instance of the tree, loading it if it must.
func (g *grove) member(id uuid.UUID) (*liveInstance, error) {
	if id == g.root.row.ID {
		return g.root, nil
	} else if live := g.others[id.String()]; live != nil {
		return live, nil
	}
	live, err := g.engine.load(context.Background(), id)
	if err == nil {
		g.keep(live)
		g.Add(live.Instance)
	}
	return live, err
}

func (g *grove) keep(live *liveInstance) {
	if g.others == nil {
		g.others = map[string]*liveInstance{}
	}
	g.others[live.ID] = live
}

// known returns an instance that is in memory.
func (g *grove) known(id string) *liveInstance {
	if id == g.root.ID {
		return g.root
	}
	return g.others[id]
}

// prune forgets, after a commit, the instances that are not likely to be needed.
func (g *grove) prune() {
	for id, live := range g.others {
		if live.Idle() && (live.row.Ended || live.row.Tree != g.root.row.ID || len(g.others) > keptChildren) {
			delete(g.others, id)
		}
	}
}

func (g *grove) weight() int {
	weight := g.root.weight()
	for _, live := range g.others {
		weight += live.weight()
	}
	return weight
}

// Plugins implements kernel.Env.
func (g *grove) Plugins() kernel.Plugins {
	g.plugins = g.engine.catalog.Plugins(g.root.Tenant, g.plugins)
	return g.plugins
}

// Seed implements kernel.Env.
func (*grove) Seed() uint64 { return 1 + rand.Uint64N(1<<53-1) }

// Instance implements kernel.Env.
func (g *grove) Instance(id string) (*kernel.Instance, error) {
	if live := g.known(id); live != nil {
		return live.Instance, nil
	}
	parsed, err := uuid.Parse(id)
	if err != nil {
		return nil, err
	}
	live, err := g.member(parsed)
	if api.CodeOf(err) == api.NotFound {
		return nil, fmt.Errorf("the instance %s of the tree %s is missing", id, g.root.ID)
	} else if err != nil {
		return nil, err
	}
	return live.Instance, nil
}

// Workflow implements kernel.Env. A shared parent finds only shared children.
func (g *grove) Workflow(node *workflow.Node) (*workflow.Workflow, error) {
	w, err := g.engine.catalog.Startable(context.Background(), node.Workflow.Owner, node.Subprocess.Process, node.Subprocess.Version)
	if code := api.CodeOf(err); code == api.NotFound || code == api.Conflict {
		return nil, &kernel.Refusal{Reason: kernel.Conflict, Message: err.Error()}
	}
	return w, err
}

// Create implements kernel.Env.
func (g *grove) Create(header kernel.Header, w *workflow.Workflow) *kernel.Instance {
	parent := &g.known(header.Origin.Parent).row
	origin, _ := json.Marshal(header.Origin) // it holds only text and numbers
	row := store.Instance{
		ID: newID(), Tenant: header.Tenant, Workflow: catalog.RefOf(w), StartedAt: header.StartedAt,
		Label: header.Label, Initiator: header.Initiator, CorrelationKey: header.CorrelationKey,
		Tree: parent.Tree, Root: parent.Root, Parent: parent.ID, RootWorkflow: parent.RootWorkflow, Origin: string(origin),
	}
	if header.Origin.Async {
		row.Tree, row.TreeVersion, row.TreeTokens = row.ID, 1, 1
	}
	live := newLive(&row, w, header.Origin)
	if g.keep(live); !header.Origin.Async {
		g.Add(live.Instance)
	}
	return live.Instance
}

// newID panics only if the system has no randomness, which Go treats as fatal anyway.
func newID() uuid.UUID { return uuid.Must(uuid.NewV7()) }
