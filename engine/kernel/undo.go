package kernel

import (
	"slices"

	"github.com/braid-engine/braid/engine/workflow"
)

// undo is the record of a step that can be undone. It is kept until the undoing
// has ended, so one that is cut short is run again.
type undo struct {
	id        uint64 // that of the token that took the step
	step      *workflow.Node
	prefix    string
	copies    []uint64  // the embedded frames that the step was in
	variables variables // all that it saw
	running   bool
}

func (in *Instance) recorded(t *Token) {
	u := &undo{id: t.ID, step: t.Node, prefix: t.frame.prefix, variables: in.merge(fromEither, t.visible())}
	for f := t.frame.within(embeddedFrame); f != nil; f = f.parent.within(embeddedFrame) {
		u.copies = append(u.copies, f.id)
	}
	in.undos = append(in.undos, u)
}

// findUndo returns the place of a record. It is nearly always the last.
func (in *Instance) findUndo(id uint64) int {
	for i, u := range slices.Backward(in.undos) {
		if u.id == id {
			return i
		}
	}
	return -1
}

// compensate is the task that undoes what is recorded, newest first. In an
// embedded child that is what this copy of it has recorded.
func (r *Run) compensate(t *Token) (leaves bool, err error) {
	own := t.frame.within(embeddedFrame)
	for _, u := range slices.Backward(r.in.undos) {
		if u.running || own != nil && !slices.Contains(u.copies, own.id) {
			continue
		}
		deadlines, err := r.deadlines(t)
		if err == nil {
			r.park(t, deadlines, Event{Name: string(waitInner)})
			r.undo(t, u)
		}
		return false, err
	}
	r.succeed(t, t.result)
	return true, nil
}

func (r *Run) undo(owner *Token, u *undo) {
	r.spawn(owner, undoFrame, u.prefix+u.step.Compensate, Event{Number: int(u.id)})
}
