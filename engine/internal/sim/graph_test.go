package sim

import (
	"encoding/json"
	"fmt"
	"strings"
)

// graph is a workflow as the model knows it. The kernel gets only its text.
type graph struct {
	nodes         []*node // the start is first
	failOnFailure bool
	// The limits are low, so that runs reach them.
	maxSteps, maxTokens int
}

type node struct {
	index     int
	id        string
	task      *task
	join      join
	first     bool // its split takes the first live flow, and not all
	inclusive bool
	collects  []collect
	flows     []*flow
	incoming  []*flow
}

type flow struct {
	from, to *node
	when     *condition
	outcomes []string
	isElse   bool
}

type join struct {
	kind   string // empty for immediate
	count  int    // a threshold's
	need   any    // a quorum's
	vote   *condition
	ignore bool
}

type collect struct {
	from, into         string
	distinct, onBranch bool
}

func (n *node) counts() bool { return n.join.kind != "" }

func (g *graph) add(t *task) *node {
	n := &node{index: len(g.nodes), id: fmt.Sprintf("n%d", len(g.nodes)), task: t}
	g.nodes = append(g.nodes, n)
	return n
}

func connect(from, to *node) *flow {
	f := &flow{from: from, to: to}
	from.flows, to.incoming = append(from.flows, f), append(to.incoming, f)
	return f
}

type object = map[string]any

// String is the workflow's file, with a line for each node.
func (g *graph) String() string {
	var text strings.Builder
	text.WriteString("workflow: sim\nvariables: {\"n\": 0}\n")
	if g.failOnFailure {
		text.WriteString("on_failure: fail\n")
	}
	text.WriteString("nodes:\n")
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	for _, n := range g.nodes {
		fmt.Fprintf(&text, "  %s: ", n.id)
		if err := encoder.Encode(n.written()); err != nil {
			panic(err)
		}
	}
	return text.String()
}

func (n *node) written() object {
	written := object{"type": n.task.name, "join": n.join.written()}
	if n.inclusive {
		written["type"] = "inclusive"
	} else if !n.counts() {
		delete(written, "join")
	}
	if n.task.config != nil {
		written["config"] = n.task.config
	}
	if n.first {
		written["split"] = "first"
	}
	var collects, flows []object
	for _, c := range n.collects {
		collects = append(collects, object{"from": c.from, "into": c.into, "distinct": c.distinct, "completion_scope": scope(c.onBranch)})
		written["collect"] = collects
	}
	for _, f := range n.flows {
		flows = append(flows, f.written())
		written["next"] = flows
	}
	return written
}

func (j join) written() object {
	written := object{"type": j.kind}
	switch j.kind {
	case "":
		written["type"] = "immediate"
	case "threshold":
		written["count"] = j.count
	case "quorum":
		written["need"], written["condition"] = j.need, j.vote.text
	}
	if j.ignore {
		written["remaining"] = "ignore"
	}
	return written
}

func (f *flow) written() object {
	written := object{"to": f.to.id}
	if f.when != nil {
		written["when"] = f.when.text
	}
	if len(f.outcomes) > 0 {
		written["outcome"] = f.outcomes
	}
	if f.isElse {
		written["else"] = true
	}
	return written
}

func scope(onBranch bool) string {
	if onBranch {
		return "token"
	}
	return "instance"
}
