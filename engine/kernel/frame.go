package kernel

import (
	"slices"

	"github.com/braid-engine/braid/engine/workflow"
)

// frame is tokens that end together: a first one and its descendants. They have
// no lineage outside it. Every token is in one, most of them in the instance's root.
type frame struct {
	id     uint64 // that of its first token
	kind   frameKind
	prefix string // of its nodes' paths
	lane   int
	parent *frame
	// owner is canceled with it, and for all but a spawn waits for it. It may be nil.
	owner *Token
	// outer is the token that embeds it, whose branch variables it reads.
	outer *Token
	undo  *undo

	// Of its branches that have ended:
	ended   bool
	outcome string
	steps   int

	tokens  list[*Token] // empty for the root, which has all that are in no other
	inner   list[*frame]
	sibling entry[*frame]
	// dead says that the frame is being taken down, so that nothing follows from its end.
	dead bool
}

type frameKind string

const (
	rootFrame     frameKind = ""
	spawnFrame    frameKind = "spawn"
	embeddedFrame frameKind = "embedded"
	cleanUpFrame  frameKind = "clean_up"
	undoFrame     frameKind = "undo"
)

// run returns the frame that an end with terminate or fail acts on.
func (f *frame) run() *frame {
	for f.kind == spawnFrame {
		f = f.parent
	}
	return f
}

// within returns the nearest frame of a kind that holds this one, or nil.
func (f *frame) within(kind frameKind) *frame {
	for f != nil && f.kind != kind {
		f = f.parent
	}
	return f
}

// failsWith reports whether a step at a node that fails unhandled fails its run.
// An undoing never does, since what is left to undo would be lost with it.
func (f *frame) failsWith(node *workflow.Node) bool {
	return node.Workflow.FailOnFailure && f.run().kind != undoFrame
}

// spawned makes a token that no flow leads to, in a new frame unless it is to be one of the root's.
func (in *Instance) spawned(e *Event, owner *Token) {
	f := &frame{id: e.Made, kind: frameKind(e.Name), parent: &in.root}
	h := heritage{frame: f}
	if owner != nil {
		f.parent, f.owner, f.lane, f.prefix, h.steps = owner.frame, owner, owner.frame.lane, owner.frame.prefix, owner.steps
	}
	switch f.kind {
	case rootFrame:
		h.frame = &in.root
	case spawnFrame:
		f.outer, h.variables, h.outcome = owner.frame.outer, owner.variables, owner.outcome
		if e.Flags.Has(Detached) {
			f.parent, f.owner = f.parent.run(), nil
		}
	case embeddedFrame:
		f.outer, f.prefix = owner, owner.Path()+"/"
	case cleanUpFrame:
		f.lane = cleanUpLane
	case undoFrame:
		f.undo = in.undos.byID[uint64(e.Number)]
		f.prefix, h.variables = f.undo.prefix, f.undo.variables
	}
	if h.frame == f {
		f.attach()
	}
	in.makeToken(e.Made, in.Workflow.NodeAt(e.Branch), nil, e.Phase, h)
}

func (f *frame) attach() {
	f.parent.inner.push(&f.sibling, f)
	if f.owner != nil {
		task := f.owner.edit()
		task.frames = append(task.frames, f)
	}
	if f.undo != nil {
		f.undo.running = true
	}
}

// tidyFrame lets go of a frame that nothing is in any more, and so on outwards.
func (in *Instance) tidyFrame(f *frame) {
	for ; f.kind != rootFrame && f.tokens.size == 0 && f.inner.size == 0; f = f.parent {
		f.sibling.remove()
		if f.owner != nil && len(f.owner.frames) > 0 {
			f.owner.frames = slices.DeleteFunc(f.owner.frames, func(other *frame) bool { return other == f })
		}
		if f.undo != nil {
			f.undo.running = false
		}
		in.emptied = append(in.emptied, f)
	}
}

// spawn starts a token at the node of a path, and returns it.
func (r *Run) spawn(owner *Token, kind frameKind, path string, e Event) *Token {
	e.Kind, e.Made, e.Name, e.Branch, e.Node = EventSpawned, r.in.lastToken+1, string(kind), path, path
	r.emit(owner, e)
	return r.in.tokens[e.Made]
}

// clear cancels all that is in a frame.
func (r *Run) clear(f *frame, why string) {
	for f.tokens.size > 0 {
		r.cancel(f.tokens.first.item, why)
	}
	for f.inner.size > 0 {
		r.takeDown(f.inner.first.item, why)
	}
}

// takeDown cancels all that is in a frame, and has nothing follow from its end.
func (r *Run) takeDown(f *frame, why string) {
	f.dead = true
	r.clear(f, why)
}

// frameEnded goes on from a frame whose last token is gone.
func (r *Run) frameEnded(f *frame) {
	switch {
	case f.dead:
	case f.kind == embeddedFrame && f.ended:
		r.wakeFromChild(f.owner, ending{state: Completed, outcome: f.outcome, steps: f.steps})
	case f.kind == embeddedFrame:
		r.wakeFromChild(f.owner, ending{state: Canceled, steps: f.steps})
	case f.kind == cleanUpFrame:
		r.wind(ending{state: Canceled})
	case f.kind == undoFrame:
		if r.undone(f.undo); f.owner != nil {
			r.emit(f.owner, Event{Kind: EventSignaled, Name: string(waitInner), Number: f.owner.steps})
		}
	}
}

// terminate cancels the other tokens of a frame's run, which then ends as it would have anyway.
func (r *Run) terminate(f *frame, why string) {
	if run := f.run(); run.kind == rootFrame {
		r.conclude(ending{state: Completed})
	} else {
		r.clear(run, why)
	}
}

// failRun fails the embedded child that a token is part of, or else the instance.
// An undoing that fails is over, and fails whatever ran it. The steps before it are still undone.
func (r *Run) failRun(t *Token, failure string) {
	run, end := t.frame.run(), ending{state: Failed, failure: failure, steps: t.steps}
	if run.kind != rootFrame {
		r.takeDown(run, failure)
	}
	if run.kind == undoFrame {
		r.undone(run.undo)
	}
	switch {
	case run.kind == embeddedFrame:
		r.wakeFromChild(run.owner, end)
	case run.kind != undoFrame:
		r.wind(end)
	case run.owner != nil:
		r.failRun(run.owner, failure)
	case r.in.ending != Failed:
		r.beginUndoing(end)
	}
}
