package kernel

import (
	"cmp"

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
	places    []entry[*undo] // in the lists of its scopes
}

// scopes are the frames whose compensate tasks undo the step: the root, and its copies.
func (u *undo) scopes() []uint64 { return append([]uint64{0}, u.copies...) }

// undoLog is an instance's records. It lists them for each scope, oldest first,
// so that one of many embedded children need not look through those of the others.
type undoLog struct {
	byID    map[uint64]*undo
	byScope map[uint64]*list[*undo]
}

func (l *undoLog) add(u *undo) {
	put(&l.byID, u.id, u)
	u.places = make([]entry[*undo], 1+len(u.copies))
	for i, scope := range u.scopes() {
		if l.byScope[scope] == nil {
			put(&l.byScope, scope, new(list[*undo]))
		}
		l.byScope[scope].push(&u.places[i], u)
	}
}

func (l *undoLog) remove(u *undo) {
	delete(l.byID, u.id)
	for i, scope := range u.scopes() {
		if u.places[i].remove(); l.byScope[scope].size == 0 {
			delete(l.byScope, scope)
		}
	}
}

// all yields the records, oldest first.
func (l *undoLog) all(yield func(*undo) bool) {
	if records := l.byScope[0]; records != nil {
		records.all(yield)
	}
}

// newest returns the last record of a scope that is not being undone already, or nil.
func (l *undoLog) newest(scope *frame) *undo {
	if records := l.byScope[scope.id]; records != nil {
		for e := records.last; e != nil; e = e.prev {
			if !e.item.running {
				return e.item
			}
		}
	}
	return nil
}

func (in *Instance) recorded(t *Token) {
	u := &undo{id: t.ID, step: t.Node, prefix: t.frame.prefix, variables: in.merge(fromEither, t.visible())}
	for f := t.frame.within(embeddedFrame); f != nil; f = f.parent.within(embeddedFrame) {
		u.copies = append(u.copies, f.id)
	}
	in.undos.add(u)
}

// compensate is the task that undoes what is recorded, newest first. In an
// embedded child that is what this copy of it has recorded.
func (r *Run) compensate(t *Token) (leaves bool, err error) {
	u := r.in.undos.newest(cmp.Or(t.frame.within(embeddedFrame), &r.in.root))
	if u == nil {
		r.succeed(t, t.result)
		return true, nil
	}
	deadlines, err := r.deadlines(t)
	if err == nil {
		r.park(t, deadlines, Event{Name: string(waitInner)})
		r.undo(t, u)
	}
	return false, err
}

func (r *Run) undo(owner *Token, u *undo) {
	r.spawn(owner, undoFrame, u.prefix+u.step.Compensate, Event{Number: int(u.id)})
}

func (r *Run) undone(u *undo) {
	r.emit(nil, Event{Kind: EventUndone, Node: u.prefix + u.step.ID, Number: int(u.id)})
}

// landResults finishes the steps whose results have come and have not been taken
// yet, as a frozen token's have not, if that bears on what is to be undone: the
// work is done, whatever becomes of the token.
func (r *Run) landResults() {
	for _, t := range r.in.Tokens() {
		f := t.frame
		undoes := f.kind == undoFrame && len(t.Node.Flows) == 0 && f.tokens.size == 1 && f.inner.size == 0
		if r.in.tokens[t.ID] == nil || t.phase != Waking || t.halted != nil || t.signal.failure != nil ||
			t.Node.Type == workflow.CompensateType || t.Node.Compensate == "" && !undoes {
			continue
		}
		if done, _ := r.perform(t); done && undoes && !t.result.strict { // one that fails is canceled as it is
			r.takeDown(f, stepEnded)
			r.emit(nil, Event{Kind: EventUndone, Node: f.undo.prefix + f.undo.step.ID, Number: int(f.undo.id)})
		}
	}
}
