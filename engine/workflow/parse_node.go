package workflow

import (
	"cmp"
	"slices"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/internal/document"
	"github.com/braid-engine/braid/internal/value"
)

// nodes reads the nodes, and reports whether the type of each is known.
func (p *parser) nodes(nodes document.Entry) (typed bool) {
	nodes.Value.ExpectMap("{start: {type: start}}")
	entries := nodes.Value.Entries()
	if len(entries) > MaxNodes {
		nodes.Key.Errorf("there are %d nodes, and the limit is %d", len(entries), MaxNodes)
		return false
	}
	typed = nodes.Value.IsMap() || nodes.Value.Scalar == value.Null
	for _, entry := range entries {
		p.ids, p.known[entry.Name] = append(p.ids, entry.Name), true
	}
	var start *Node
	for _, entry := range entries {
		node := p.node(entry)
		p.w.Nodes = append(p.w.Nodes, node)
		typed = typed && p.typeKnown(entry.Value, node)
		if node.Type == startType && start != nil {
			entry.Key.Errorf("%s is a second start, after %s; a workflow has exactly one", node.ID, start.ID)
		} else if node.Type == startType {
			start = node
		}
	}
	if start == nil && typed {
		nodes.Key.Errorf("no node has type start; a workflow has exactly one")
	}
	return typed
}

func (p *parser) typeKnown(written *document.Node, node *Node) bool {
	given := written.Find("type").Value
	if given == nil {
		return written.Lacks("type")
	}
	return given.Text() != "" && (node.Task != nil || isCore(node.Type) || p.plugins.Has(abi.KindTask, node.Type))
}

func (p *parser) node(entry document.Entry) *Node {
	if err := checkID(entry.Name); err != nil {
		entry.Key.Errorf("%q cannot be a node's id: %v", value.Shorten(entry.Name, 60), err)
	}
	entry.Value.ExpectMap("{type: wait, next: done}")
	f := entry.Value.Fields("type", "config", "label", "next", "join", "split", "collect", "status",
		"for_each", "timers", "retry", "compensate")
	node := &Node{
		ID: entry.Name, Type: cmp.Or(shortText(f["type"]), defaultType),
		Label: f["label"].Text(), Status: shortText(f["status"]),
		Retry: parseRetry(f["retry"]), Compensate: p.target(f["compensate"]),
	}
	var given []string // the outcomes that the node can have besides its task's and its join's
	node.ForEach, given = p.forEach(f["for_each"])
	if node.Type == SubprocessType {
		node.Subprocess = parseSubprocess(entry.Value, f["config"])
	}
	for _, flow := range f["next"].Each() {
		node.Flows = append(node.Flows, p.flow(flow, node))
	}
	for _, written := range f["timers"].Each() {
		timer, outcomes := p.timer(written, node)
		node.Timers, given = append(node.Timers, timer), append(given, outcomes...)
	}
	for _, collect := range f["collect"].Each() {
		node.Collect = append(node.Collect, parseCollect(collect))
	}

	typeAt := cmp.Or(f["type"], entry.Key)
	task := &Use{Kind: abi.KindTask, Name: node.Type, Config: "{}"}
	join, split := value.Text(defaultJoin), value.Text(defaultSplit)
	if len(f["config"].Entries()) > 0 {
		task.Config = f["config"].JSON()
	}
	if gateway := p.plugins.Gateway(node.Type); gateway != nil {
		if task.Config != "{}" {
			f["config"].Errorf("%s is a gateway, and takes no config; set join or split in its place", node.Type)
		}
		task.Name, task.Config = defaultType, "{}"
		join, split = cmp.Or(value.JSON(gateway.Join), join), cmp.Or(value.JSON(gateway.Split), split)
		node.OpensPass = gateway.OpensPass && len(node.Flows) > 1
	}
	var taskSetup, joinSetup, splitSetup *abi.Setup
	if node.Type == CompensateType && task.Config != "{}" {
		f["config"].Errorf("compensate takes no config")
	}
	if !isCore(node.Type) && f["config"].Sound() && (f["type"] == nil && entry.Value.Lacks("type") || f["type"].Text() != "") {
		node.Task, taskSetup = p.check(task, typeAt, cmp.Or(f["config"], typeAt))
	}
	node.Join, joinSetup = p.use(abi.KindJoin, cmp.Or(f["join"].JSON(), join), cmp.Or(f["join"], typeAt))
	node.Split, splitSetup = p.use(abi.KindSplit, cmp.Or(f["split"].JSON(), split), cmp.Or(f["split"], typeAt))
	if taskSetup != nil && joinSetup != nil {
		checkFlows(node, f["next"], taskSetup, append(given, joinSetup.Outcomes...))
	}
	for _, key := range []string{"for_each", "timers", "compensate"} {
		if f[key] != nil && node.Ends() {
			entry.Value.Find(key).Key.Errorf("%s ends its branch, so it takes no %s", node.Type, key)
		}
	}
	if splitSetup != nil {
		checkTargets(node, cmp.Or(f["split"], typeAt), splitSetup)
	}
	return node
}

func isCore(nodeType string) bool { return nodeType == SubprocessType || nodeType == CompensateType }

func (p *parser) flow(written *document.Node, node *Node) *Flow {
	flow, to := new(Flow), written
	if written.IsMap() {
		f := written.Fields("to", "when", "outcome", "else", "output")
		if call := node.Subprocess; f["output"] != nil && (call == nil || call.Embedded || call.Async || node.ForEach != nil) {
			written.Find("output").Key.Errorf("only a flow from a subprocess that waits for one separate child has an output")
		}
		flow.Output = parseMappings(f["output"])
		written.Require("to")
		to, flow.Else = f["to"], f["else"].Bool()
		if when := f["when"]; when != nil {
			flow.When, _ = p.use(abi.KindCondition, when.JSON(), when)
		}
		for _, outcome := range f["outcome"].Each() {
			flow.Outcomes = append(flow.Outcomes, shortText(outcome))
		}
		slices.Sort(flow.Outcomes)
		flow.Outcomes = slices.Compact(flow.Outcomes)
		if f["outcome"] != nil && len(flow.Outcomes) == 0 {
			f["outcome"].Errorf("the list of outcomes is empty; name one, or leave the key out")
		}
	}
	flow.Target = p.target(to)
	return flow
}

// target reads the id of a node that must exist.
func (p *parser) target(written *document.Node) string {
	id := shortText(written)
	p.checkNode(id, written)
	return id
}

func (p *parser) checkNode(id string, at *document.Node) {
	if id == "" || p.known[id] || len(p.known) == 0 {
		return
	}
	suggestion := ""
	if p.suggestions--; p.suggestions >= 0 {
		suggestion = document.SuggestOrList(id, p.ids)
	}
	at.Errorf("unknown node %q%s", id, suggestion)
}

func parseCollect(written *document.Node) Collect {
	written.ExpectMap("{from: vote, into: votes}")
	f := written.Fields("from", "into", "distinct", "completion_scope")
	collect := Collect{
		From: abi.ParsePath(f["from"].Text()), Into: f["into"].Text(), Distinct: f["distinct"].Bool(),
		Scope: parseScope(f["completion_scope"]),
	}
	written.Require("from", "into")
	report(f["from"], checkPath(collect.From))
	report(f["into"], CheckVariable(collect.Into))
	return collect
}

// shortText reads a name, an outcome or a status.
func shortText(written *document.Node) string {
	text := written.Text()
	if err := CheckText(text); err != nil {
		written.Errorf("%q cannot be used: %v", value.Shorten(text, 60), err)
	} else if written != nil && written.Scalar == `""` {
		written.Errorf("this cannot be empty")
	}
	return text
}
