package kernel

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/engine/workflow"
	"github.com/braid-engine/braid/internal/document"
	"github.com/braid-engine/braid/internal/value"
)

// Refusal is the error of a command that was not applied.
type Refusal struct {
	Reason  Reason
	Message string
}

// Reason is why a command was refused.
type Reason int

// The reasons.
const (
	Invalid  Reason = iota // it could never apply
	NotFound               // it names something that does not exist
	Conflict               // it does not apply to the instance as it is now
)

func (e *Refusal) Error() string { return e.Message }

func refuse(reason Reason, format string, args ...any) error {
	return &Refusal{reason, fmt.Sprintf(format, args...)}
}

func checkText(what, text string) error {
	if err := workflow.CheckText(text); err != nil {
		return refuse(Invalid, "the %s cannot be used: %v", what, err)
	}
	return nil
}

// StartingVariables checks what a caller gives to start a workflow, and adds
// the workflow's own values for the names that the caller did not give.
func StartingVariables(w *workflow.Workflow, header *Header, given []value.Member, limits Limits) ([]value.Member, error) {
	if err := cmp.Or(checkText("correlation key", header.CorrelationKey), checkText("initiator", header.Initiator)); err != nil {
		return nil, err
	}
	all := make(map[string]value.JSON, len(given))
	members := slices.Clip(given)
	for _, m := range given {
		all[m.Name] = m.Value
	}
	supply := func(name string, v value.JSON) {
		if v != value.Unset && all[name] == value.Unset {
			all[name], members = v, append(members, value.Member{Name: name, Value: v})
		}
	}
	for _, input := range w.Inputs {
		supply(input.Name, input.Default)
	}
	for _, m := range w.Variables {
		supply(m.Name, m.Value)
	}
	if err := limits.checkWrites(members); err != nil {
		return nil, refuse(Invalid, "%v", err)
	}
	if faults := w.Inputs.Check(func(name string) value.JSON { return all[name] }); len(faults) > 0 {
		return nil, refuse(Invalid, "the inputs of %s are not as declared: %s", w.Name, strings.Join(faults, "; "))
	}
	return members, nil
}

// Start gives a new instance its variables, its label and its first token.
func (r *Run) Start(given []value.Member) error {
	in := r.in
	members, err := StartingVariables(in.Workflow, &in.Header, given, r.limits)
	if err != nil {
		return err
	}
	r.emit(nil, Event{Kind: EventStarted, Node: in.Workflow.Start.ID, Made: 1})
	for _, m := range members {
		r.write(nil, m, abi.ScopeInstance)
	}
	in.Label = value.Shorten(in.Workflow.Label.Render(func(path abi.Path) value.JSON {
		read := compileRead(path)
		return r.read(&read, &question{node: in.Workflow.Start})
	}), maxLabelBytes)
	return nil
}

const maxLabelBytes = 1 << 10

// Target names a token: by its id, by its node, or with neither as the only one there is.
type Target struct {
	Token uint64
	Node  string
}

// Signal wakes a parked token. It reports false if none is parked there.
func (r *Run) Signal(target Target, payload value.JSON, outcome string) (claimed bool, err error) {
	if err := r.limits.checkValue("the payload", payload); err != nil {
		return false, refuse(Invalid, "%v", err)
	} else if err := checkText("outcome", outcome); err != nil {
		return false, err
	}
	var t *Token
	if at := r.in.parkedAt[r.in.Workflow.Node(target.Node)]; at.count == 1 && target.Token == 0 {
		t = r.in.tokens[at.ids]
	} else if at.count == 0 && target.Token == 0 && r.in.Workflow.Node(target.Node) != nil {
		return false, nil
	} else if t, err = r.in.find(target, r.in.parked.all); err != nil {
		return false, err
	}
	if t == nil || t.phase != Parked {
		return false, nil
	}
	r.emit(t, Event{Kind: EventSignaled, Value: payload, Outcome: outcome})
	return true, nil
}

// Cancel ends the instance and all its tokens. One that has ended stays as it is.
func (r *Run) Cancel() {
	if r.in.State == Running {
		r.conclude(Canceled, "")
	}
}

// CancelToken ends one token, whatever it is doing.
func (r *Run) CancelToken(target Target) error {
	t, err := r.in.find(target, r.in.Tokens())
	switch {
	case err != nil:
		return err
	case t == nil && target.Token != 0:
		return refuse(Conflict, "the token %s is no longer live", r.in.TokenID(target.Token))
	case t == nil:
		return refuse(Conflict, "no token is at %s", target.Node)
	}
	r.cancel(t, byHand)
	r.settle()
	return nil
}

const byHand = "by hand"

// cancel ends a token, and closes an incident that has nothing else to hold.
func (r *Run) cancel(t *Token, why string) {
	if t.halted != nil && t.halted.held.size == 1 {
		r.close(t.halted, "")
	} else if tl := t.tally; tl != nil && tl.incident != nil && tl.arrivals.size == 1 {
		r.close(tl.incident, "")
	}
	r.emit(t, Event{Kind: EventCanceled, Message: why})
}

// find returns the live token that a target names, or nil. A node is looked for among the candidates.
func (in *Instance) find(target Target, candidates iter.Seq[*Token]) (*Token, error) {
	node := in.Workflow.Node(target.Node)
	switch {
	case target.Token != 0 && target.Node != "":
		return nil, refuse(Invalid, "name a token or a node, not both")
	case target.Token > in.lastToken:
		return nil, refuse(NotFound, "there is no token %s", in.TokenID(target.Token))
	case target.Token != 0:
		return in.tokens[target.Token], nil
	case target.Node != "" && node == nil:
		return nil, refuse(Invalid, "%s has no node %q%s", in.Workflow.Name, target.Node,
			document.SuggestOrList(target.Node, in.Workflow.NodeIDs()))
	}
	var found []*Token
	for t := range candidates {
		if node == nil || t.Node == node {
			found = append(found, t)
		}
	}
	if len(found) == 0 {
		return nil, nil
	} else if len(found) == 1 {
		return found[0], nil
	}
	slices.SortFunc(found, func(a, b *Token) int { return cmp.Compare(a.ID, b.ID) })
	const most = 20
	var names strings.Builder
	for _, t := range found[:min(len(found), most)] {
		fmt.Fprintf(&names, "\n  %s at %s", in.TokenID(t.ID), t.Node.ID)
	}
	if len(found) > most {
		fmt.Fprintf(&names, "\n  and %d more", len(found)-most)
	}
	return nil, refuse(Conflict, "several tokens (%d) could be meant; name one of them:%s", len(found), &names)
}
