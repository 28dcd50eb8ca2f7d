package kernel

import (
	"slices"
	"time"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/engine/workflow"
)

// Env is what a run needs from outside.
type Env interface {
	// Plugins returns the versions that are active. It is asked once for each step, so one step uses one set.
	Plugins() Plugins
	// Seed draws a number below 2^53.
	Seed() uint64
	// Instance returns another instance of the tree.
	Instance(id string) (*Instance, error)
	// Workflow returns the version that a subprocess node launches now. A
	// *Refusal says why there is none.
	Workflow(node *workflow.Node) (*workflow.Workflow, error)
	// Create returns a new instance, with an id of its own. One that is not async is in the tree.
	Create(Header, *workflow.Workflow) *Instance
}

// Tree is an instance and the children that it waits for, at any depth. Its
// commands run one at a time, which settles every race between them. Only the
// instances that have something to do need be in memory.
type Tree struct {
	// Tokens counts the live tokens of all its instances.
	Tokens int
	ready  list[*Instance]
}

// Add makes an instance that was loaded or created one of the tree's.
func (tree *Tree) Add(in *Instance) {
	in.place.remove()
	if in.tree = tree; !in.Resting() {
		tree.ready.push(&in.place, in)
	}
}

// Resting reports whether no instance has a step to take.
func (tree *Tree) Resting() bool { return tree.ready.size == 0 }

// Idle reports whether the instance is not in its tree's queue, so that it need not stay in memory.
func (in *Instance) Idle() bool { return in.place.in == nil }

// Run applies commands to the instances of a tree and takes their steps, at one
// instant. A command that returns an error has changed nothing. A Run can be
// used again, through Begin, which saves allocating its buffers.
type Run struct {
	// Actor is the person whose command this is, if it is a person's.
	Actor string

	tree    *Tree
	in      *Instance // the one that is being acted on
	env     Env
	limits  Limits
	now     instant
	plugins Plugins

	logs    []*log
	spare   []*log
	logged  int
	letters []letter
	err     error

	// Buffers that no step keeps.
	event   Event
	request []byte
	live    []int
	taken   []int
	targets []string
}

// letter is something that one instance of a tree has to do in another.
type letter struct {
	to  string
	act func()
}

// log gathers what a run does to one instance.
type log struct {
	codec
	Changes
}

// Changes is what a run did to one instance.
type Changes struct {
	Instance *Instance
	// Record is its events, for Replay and Decode.
	Record []byte
	// Raised and Resolved are the incidents that it opened and closed. One may be in both.
	Raised, Resolved []*Incident
	// Waits are the changes to what must be found from outside, in order.
	Waits   []WaitChange
	Emitted []Emitted
}

// Emitted is a notification, with the node that it came from.
type Emitted struct {
	Node string
	abi.Notification
}

// Begin starts a run.
func (r *Run) Begin(tree *Tree, env Env, limits Limits, now time.Time) {
	r.tree, r.env, r.limits, r.now, r.plugins = tree, env, limits, instantOf(now), env.Plugins()
}

// On turns to an instance of the tree, which the next command is for. Its alarms that are due ring in the steps that follow.
func (r *Run) On(in *Instance) *Run {
	if r.in, in.now = in, r.now; in.log == nil {
		if last := len(r.spare) - 1; last >= 0 {
			in.log, r.spare = r.spare[last], r.spare[:last]
		} else {
			in.log = new(log)
		}
		in.log.Instance, r.logs = in, append(r.logs, in.log)
	}
	r.queue()
	return r
}

// queue keeps the instance that is being acted on in the tree's queue for as long as it has something to do.
func (r *Run) queue() {
	if in := r.in; in.tree == nil || in.Resting() && in.due(r.now) == nil {
		in.place.remove()
	} else if in.place.in == nil {
		in.tree.ready.push(&in.place, in)
	}
}

// Logged is the size of the records so far.
func (r *Run) Logged() int { return r.logged }

// End returns what the run did to each instance that it changed, and lets go of
// the tree. After an error, which is one of Env's, the tree is of no use.
func (r *Run) End() ([]Changes, error) {
	const keep = 64 << 10
	var changes []Changes
	for _, l := range r.logs {
		if l.Instance.log = nil; len(l.data) > 0 {
			l.Record = slices.Clone(l.data)
			changes = append(changes, l.Changes)
		}
		if len(l.data) <= keep && len(r.spare) < 8 {
			clear(l.written)
			*l = log{codec: codec{data: l.data[:0], written: l.written}}
			r.spare = append(r.spare, l)
		}
	}
	if clear(r.logs); cap(r.request) > keep {
		r.request = nil
	}
	err := r.err
	*r = Run{logs: r.logs[:0], spare: r.spare, request: r.request, live: r.live, taken: r.taken, targets: r.targets}
	return changes, err
}

// emit logs an event about a token, or with nil about none, and applies it.
func (r *Run) emit(t *Token, e Event) {
	in := r.in
	if r.event = e; t != nil {
		r.event.Token, r.event.Node = t.ID, t.Path()
	}
	size, tokens := len(in.log.data), len(in.tokens)
	in.log.event(&r.event)
	in.apply(&r.event, t)
	if r.logged += len(in.log.data) - size; in.tree != nil {
		in.tree.Tokens += len(in.tokens) - tokens
	}
}

// Step has the next instance in turn move its token that has been ready longest,
// or if it has none ring an alarm. It reports false, and does nothing, if the tree rests.
func (r *Run) Step() bool {
	if r.tree.Resting() || r.err != nil {
		return false
	}
	in := r.tree.ready.first.item
	r.On(in)
	in.place.remove()
	r.plugins = r.env.Plugins()
	if !in.Resting() {
		r.step(in.running().ready.first.item)
	} else if a := in.due(r.now); a != nil {
		r.ring(a, a.at)
	}
	r.settle()
	return true
}

// post has something done in another instance of the tree, once this step is over.
func (r *Run) post(to string, act func()) { r.letters = append(r.letters, letter{to, act}) }

// settle follows up a step or a command, in its instance and in those that it has written to.
func (r *Run) settle() {
	r.settleInstance()
	for i := 0; i < len(r.letters) && r.err == nil; i++ {
		var in *Instance
		if in, r.err = r.env.Instance(r.letters[i].to); r.err == nil {
			r.On(in)
			r.letters[i].act()
			r.settleInstance()
		}
	}
	r.letters = nil
}

// settleInstance tells joins of their losses and goes on from frames that have
// ended. If the instance then rests it finds the joins that are stuck, or ends.
func (r *Run) settleInstance() {
	in := r.in
	for heard, ended := 0, 0; ; {
		switch {
		case heard < len(in.losses):
			heard++
			r.hear(in.losses[heard-1])
			continue
		case ended < len(in.emptied):
			ended++
			r.frameEnded(in.emptied[ended-1])
			continue
		case len(in.tokens) == 0 && !in.State.Ended():
			r.runOut()
			continue
		}
		break
	}
	clear(in.losses)
	in.losses, in.emptied = in.losses[:0], nil
	if in.Resting() {
		r.reportStuck()
	}
	r.queue()
}
