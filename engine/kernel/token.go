package kernel

import (
	"slices"
	"strconv"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/engine/workflow"
	"github.com/braid-engine/braid/internal/value"
)

// Token is one visit to one node. The tokens that it sends on are new ones, so
// an id that was signalled once can never claim a later wait.
type Token struct {
	ID   uint64
	Node *workflow.Node

	via *workflow.Flow // nil at the start, and for the token that a join sends on
	heritage
	phase Phase

	result result    // how its step has ended so far
	seen   variables // what its join read when it arrived, by path
	tally  *tally    // where it waits, while Joining
	item   *item     // if it is one of a for_each
	halted *Incident
	// task is shared, and empty, until edit gives the token its own.
	*task

	place   entry[*Token] // in a lane's ready, parked, tally.arrivals, halted.held, or none
	sibling entry[*Token] // in pass.tokens
	member  entry[*Token] // in frame.tokens
}

// heritage is what a token hands to those that it sends on.
type heritage struct {
	frame *frame
	lineage
	bars      []bar // never changed in place
	variables variables
	outcome   string // the branch's last
	steps     int    // since the branch last waited
}

// Phase is the part of its step that a token is to take next.
type Phase uint8

// The phases. They are stored, so their numbers are fixed.
const (
	Arriving Phase = iota // pass the node's join
	Joining               // wait there
	Entering              // run the task
	Parked                // wait for what the task asked for
	Waking                // give the task what has come
	Leaving               // take flows
	// Interrupting is to cancel the other tokens, and then arrive.
	Interrupting
)

func (p Phase) pastJoin() bool { return p > Joining && p < Interrupting }

// active reports whether a token in this phase has a step to take.
func (p Phase) active() bool { return p != Joining && p != Parked && p <= Interrupting }

type result struct {
	outcome string
	strict  bool
}

func resultOf(outcome string) result { return result{outcome, abi.AlwaysStrict(outcome)} }

// makeToken is the one place where tokens are made, and given their lineage.
func (in *Instance) makeToken(id uint64, node *workflow.Node, via *workflow.Flow, phase Phase, h heritage) *Token {
	t := &Token{ID: id, Node: node, via: via, phase: phase, heritage: h, task: &noTask}
	in.tokens[id], in.lastToken = t, max(in.lastToken, id)
	if t.frame != &in.root {
		t.frame.tokens.push(&t.member, t)
	}
	in.schedule(t)
	in.enlist(t)
	return t
}

// dropToken ends a token's life. Its pass and its frame are left for the caller
// to tidy, once the token's successors are in them.
func (in *Instance) dropToken(t *Token) {
	in.delist(t)
	in.closeTask(t)
	t.place.remove()
	t.member.remove()
	delete(in.tokens, t.ID)
}

// schedule has a token take a step in its turn.
func (in *Instance) schedule(t *Token) {
	if ready := &in.lanes[t.frame.lane].ready; t.place.in != ready {
		ready.push(&t.place, t)
	}
}

// Path is the token's node, after those that embed it: call/step.
func (t *Token) Path() string { return t.frame.prefix + t.Node.ID }

// visible returns the branch's variables, and then those of the branches that embed it.
func (h *heritage) visible() variables {
	if h.frame.outer == nil {
		return h.variables
	}
	return slices.Concat(h.variables, h.frame.outer.visible())
}

// scopeItem returns the item that the token is, or runs inside, or nil.
func (t *Token) scopeItem() *Token {
	for t != nil && t.item == nil {
		t = t.frame.outer
	}
	return t
}

// TokenID is a token's id outside its instance.
func (h *Header) TokenID(id uint64) string { return h.ID + ".t" + strconv.FormatUint(id, 10) }

// From is the node that the token came from, or "" if it came down no flow.
func (t *Token) From() string {
	if t.via == nil {
		return ""
	}
	return t.frame.prefix + t.via.From.ID
}

// variables are a branch's own. The first of a name counts. A write makes a copy, so tokens share them freely.
type variables []value.Member

func (vs variables) index(name string) int {
	return slices.IndexFunc(vs, func(m value.Member) bool { return m.Name == name })
}

func (vs variables) get(name string) value.JSON {
	if i := vs.index(name); i >= 0 {
		return vs[i].Value
	}
	return value.Unset
}

func (vs variables) with(name string, v value.JSON) variables {
	changed := append(make(variables, 0, len(vs)+1), vs...)
	changed = slices.DeleteFunc(changed, func(m value.Member) bool { return m.Name == name })
	if v != value.Unset {
		changed = append(changed, value.Member{Name: name, Value: v})
	}
	return changed
}
