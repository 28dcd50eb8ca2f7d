package kernel

import (
	"cmp"
	"fmt"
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

// Target names a token: by its id, by its node, or with neither as the only one there is.
type Target struct {
	Token uint64
	Node  string
}

// Signal wakes a parked token. It reports false if none is parked there.
func (r *Run) Signal(target Target, payload value.JSON, outcome string) (claimed bool, err error) {
	if err := cmp.Or(r.limits.CheckPayload(payload), checkText("outcome", outcome)); err != nil {
		return false, err
	}
	in := r.in
	var candidates []*Token
	if at := in.parkedAt[target.Node]; at.count == 1 {
		candidates = []*Token{in.tokens[at.ids]}
	} else if at.count > 1 || target == (Target{}) {
		for t := range in.parked.all {
			if target.Node != "" || t.wait.takesSignal {
				candidates = append(candidates, t)
			}
		}
	}
	t, err := in.find(target, candidates)
	switch {
	case err != nil || t == nil || t.place.in != &in.parked:
		return false, err
	case in.frozen(t):
		return false, r.refuseFrozen()
	case !t.wait.takesSignal:
		return false, refuse(Conflict, "the token at %s waits for %s, and takes no signal", t.Path(), waitNames[t.wait.kind])
	}
	r.emit(t, Event{Kind: EventSignaled, Name: string(abi.WaitSignal), Value: payload, Outcome: outcome})
	r.settle()
	return true, nil
}

var waitNames = map[abi.Wait]string{
	abi.WaitTime: "a time", abi.WaitMessage: "a message", abi.WaitJob: "a job", abi.WaitHTTP: "an HTTP call",
	WaitRetry: "its next try", WaitChild: "a child",
}

// find returns the live token that a target names, or nil. A node is looked for among the candidates.
func (in *Instance) find(target Target, candidates []*Token) (*Token, error) {
	switch {
	case target.Token != 0 && target.Node != "":
		return nil, refuse(Invalid, "name a token or a node, not both")
	case target.Token > in.lastToken:
		return nil, refuse(NotFound, "there is no token %s", in.TokenID(target.Token))
	case target.Token != 0:
		return in.tokens[target.Token], nil
	case target.Node != "" && in.Workflow.NodeAt(target.Node) == nil:
		return nil, refuse(Invalid, "%s has no node %q%s", in.Workflow.Name, value.Shorten(target.Node, 80),
			document.SuggestOrList(target.Node, in.Workflow.PathsBeside(target.Node)))
	}
	var found []*Token
	for _, t := range candidates {
		if target.Node == "" || t.Path() == target.Node {
			found = append(found, t)
		}
	}
	if len(found) == 0 {
		return nil, nil
	} else if len(found) == 1 {
		return found[0], nil
	}
	slices.SortFunc(found, byAge)
	const most = 20
	var names strings.Builder
	for _, t := range found[:min(len(found), most)] {
		fmt.Fprintf(&names, "\n  %s at %s", in.TokenID(t.ID), t.Path())
	}
	if len(found) > most {
		fmt.Fprintf(&names, "\n  and %d more", len(found)-most)
	}
	return nil, refuse(Conflict, "several tokens (%d) could be meant; name one of them:%s", len(found), &names)
}
