package kernel

import (
	"fmt"
	"slices"
	"strings"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/engine/workflow"
	"github.com/braid-engine/braid/internal/value"
)

// leave sends a token whose task has finished down its flows, or ends its branch.
func (r *Run) leave(t *Token) {
	if t.item != nil {
		r.leaveItem(t)
		return
	}
	res := t.result
	if len(t.Node.Flows) == 0 && (!res.strict || res.outcome == abi.OutcomeTimeout) {
		r.emit(t, Event{Kind: EventEnded})
		return
	}
	q, route := t.question(), t.Node.Route(res.outcome, res.strict)
	taken, err := r.choose(route, &q)
	switch {
	case err != nil:
		r.fail(t, Leaving, err)
	case len(taken) == 0:
		r.halt(t, Leaving, NoRoute, r.whyNoRoute(t, route))
	case !r.hasRoom(len(taken)):
		r.haltForRoom(t)
	default:
		r.send(t, taken)
	}
}

// choose returns the flows to take, by index and in listed order, and leaves
// those that are live in r.live.
func (r *Run) choose(route workflow.Route, q *question) ([]int, error) {
	r.live = r.live[:0]
	if len(route) == 0 {
		return nil, nil
	}
	split, err := r.bind(q.node, q.node.Split, "")
	if err != nil {
		return nil, err
	}
	r.live = r.live[:0]
	for _, rank := range route {
		if err := r.evaluate(rank, split.Setup.Limit, q); err != nil {
			return nil, err
		} else if len(r.live) > 0 {
			break
		}
	}
	if len(r.live) == 0 {
		return nil, nil
	}
	q.live, q.subject = r.live, ""
	answer, err := r.ask(split, q)
	if err != nil {
		return nil, err
	}
	r.taken = r.taken[:0]
	for _, position := range answer.Take {
		if position >= len(r.live) {
			return nil, split.failure(CodeBadAnswer, fmt.Errorf("it took position %d of %d live flows", position, len(r.live)))
		}
		r.taken = append(r.taken, r.live[position])
	}
	return r.taken, nil
}

// evaluate adds the flows of a rank that are live to r.live, up to the split's limit.
func (r *Run) evaluate(rank []*workflow.Flow, limit int, q *question) error {
	for _, flow := range rank {
		if limit > 0 && len(r.live) >= limit {
			break
		}
		if flow.When != nil {
			condition, err := r.bind(flow.From, flow.When, "")
			if err != nil {
				return err
			}
			q.subject = flow.Target
			if answer, err := r.ask(condition, q); err != nil {
				return err
			} else if !answer.Live {
				continue
			}
		}
		r.live = append(r.live, flow.Index)
	}
	return nil
}

func (r *Run) hasRoom(sent int) bool { return sent == 1 || r.tree.Tokens-1+sent <= r.limits.Tokens }

func (r *Run) send(t *Token, flows []int) {
	r.targets = r.targets[:0]
	for _, index := range flows {
		r.targets = append(r.targets, t.frame.prefix+t.Node.Flows[index].Target)
	}
	first, returned := r.in.lastToken+1, t.signal.payload
	r.emit(t, Event{
		Kind: EventLeft, Made: first, Flows: flows, Targets: r.targets,
		Flags: OpensPass.when(len(flows) > 1 || t.Node.OpensPass),
	})
	if call := t.Node.Subprocess; call != nil {
		for i, index := range flows {
			r.bringBack(r.in.tokens[first+uint64(i)], t.Node.Flows[index].Output, returned, call.Scope)
		}
	}
}

// whyNoRoute shows each condition with the values that it saw.
func (r *Run) whyNoRoute(t *Token, route workflow.Route) string {
	flows := slices.Concat(route...)
	switch {
	case len(r.live) > 0:
		return fmt.Sprintf("the split %s took none of the %d live flows", t.Node.Split, len(r.live))
	case len(flows) == 0 && t.result.outcome == "":
		return "the step has no outcome, and every flow names one"
	case len(flows) == 0:
		return fmt.Sprintf("no flow takes the outcome %q", t.result.outcome)
	}
	q := t.question()
	reasons := make([]string, len(flows))
	for i, flow := range flows {
		reasons[i] = fmt.Sprintf("to %s, %s is false", flow.Target, flow.When)
		if condition, err := r.bind(flow.From, flow.When, ""); err == nil {
			if seen := r.describeReads(nil, condition, &q); len(seen) > 0 {
				reasons[i] += " (" + strings.Join(seen, ", ") + ")"
			}
		}
	}
	return "no flow is live: " + strings.Join(reasons, "; ")
}

func (r *Run) describeReads(seen []string, plugin *Plugin, q *question) []string {
	for i := range plugin.reads {
		read := &plugin.reads[i]
		if read.source == fromCall || read.key == seedKey {
			continue
		}
		note := read.key + " is not set"
		if v := r.read(read, q); v != value.Unset {
			note = read.key + " = " + v.Brief()
		}
		if !slices.Contains(seen, note) {
			seen = append(seen, note)
		}
	}
	for _, nested := range plugin.Conditions {
		seen = r.describeReads(seen, nested, q)
	}
	return seen
}
