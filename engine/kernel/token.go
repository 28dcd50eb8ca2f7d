package kernel

import (
	"slices"
	"strconv"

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

	result  result // how its step has ended so far
	signal  signal // what woke it
	state   value.JSON
	pin     string    // the module that holds state
	seen    variables // what its join read when it arrived, by path
	tally   *tally    // where it waits, while Joining
	halted  *Incident
	place   entry[*Token] // in one of: ready, parked, tally.arrivals, halted.held
	sibling entry[*Token] // in pass.tokens
}

// heritage is what a token hands to those that it sends on.
type heritage struct {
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
	Parked                // wait for a signal
	Waking                // give the task that signal
	Leaving               // take flows
)

func (p Phase) pastJoin() bool { return p > Joining }

// active reports whether a token in this phase has a step to take.
func (p Phase) active() bool { return p != Joining && p != Parked && p <= Leaving }

type result struct {
	outcome string
	strict  bool
}

type signal struct {
	payload value.JSON
	outcome string
}

// makeToken is the one place where tokens are made, and given their lineage.
func (in *Instance) makeToken(id uint64, node *workflow.Node, via *workflow.Flow, phase Phase, h heritage) *Token {
	t := &Token{ID: id, Node: node, via: via, phase: phase, heritage: h}
	in.tokens[id], in.lastToken = t, max(in.lastToken, id)
	in.ready.push(&t.place, t)
	in.enlist(t)
	return t
}

// dropToken ends a token's life. Its pass is left for the caller to tidy, once
// the token's successors are in it.
func (in *Instance) dropToken(t *Token) {
	in.delist(t)
	in.unpark(t)
	t.place.remove()
	delete(in.tokens, t.ID)
}

func (in *Instance) park(t *Token) {
	at := in.parkedAt[t.Node]
	put(&in.parkedAt, t.Node, parking{at.count + 1, at.ids + t.ID})
	in.parked.push(&t.place, t)
}

func (in *Instance) unpark(t *Token) {
	if t.place.in != &in.parked {
		return
	}
	t.place.remove()
	if at := in.parkedAt[t.Node]; at.count > 1 {
		in.parkedAt[t.Node] = parking{at.count - 1, at.ids - t.ID}
	} else {
		delete(in.parkedAt, t.Node)
	}
}

// TokenID is a token's id outside its instance.
func (h *Header) TokenID(id uint64) string { return h.ID + ".t" + strconv.FormatUint(id, 10) }

// From is the node that the token came from, or "" if it came down no flow.
func (t *Token) From() string {
	if t.via == nil {
		return ""
	}
	return t.via.From.ID
}

// variables are a branch's own. A write makes a copy, so tokens share them freely.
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
	if i := vs.index(name); i >= 0 {
		changed = slices.Delete(changed, i, i+1)
	}
	if v != value.Unset {
		changed = append(changed, value.Member{Name: name, Value: v})
	}
	return changed
}
