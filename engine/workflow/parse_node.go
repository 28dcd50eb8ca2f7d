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
	return given.Text() != "" && (node.Task != nil || p.plugins.Has(abi.KindTask, node.Type))
}

func (p *parser) node(entry document.Entry) *Node {
	if err := checkID(entry.Name); err != nil {
		entry.Key.Errorf("%q cannot be a node's id: %v", value.Shorten(entry.Name, 60), err)
	}
	entry.Value.ExpectMap("{type: wait, next: done}")
	f := entry.Value.Fields("type", "config", "label", "next", "join", "split", "collect", "status")
	node := &Node{
		ID: entry.Name, Type: cmp.Or(shortText(f["type"]), defaultType),
		Label: f["label"].Text(), Status: shortText(f["status"]),
	}
	for _, flow := range f["next"].Each() {
		node.Flows = append(node.Flows, p.flow(flow))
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
	if f["config"].Sound() && (f["type"] == nil && entry.Value.Lacks("type") || f["type"].Text() != "") {
		node.Task, taskSetup = p.check(task, typeAt, cmp.Or(f["config"], typeAt))
	}
	node.Join, joinSetup = p.use(abi.KindJoin, cmp.Or(f["join"].JSON(), join), cmp.Or(f["join"], typeAt))
	node.Split, splitSetup = p.use(abi.KindSplit, cmp.Or(f["split"].JSON(), split), cmp.Or(f["split"], typeAt))
	if taskSetup != nil && joinSetup != nil {
		checkFlows(node, f["next"], taskSetup, joinSetup)
	}
	if splitSetup != nil {
		checkTargets(node, cmp.Or(f["split"], typeAt), splitSetup)
	}
	return node
}

func (p *parser) flow(written *document.Node) *Flow {
	flow, to := new(Flow), written
	if written.IsMap() {
		f := written.Fields("to", "when", "outcome", "else")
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
	if flow.Target = shortText(to); flow.Target != "" && !p.known[flow.Target] {
		suggestion := ""
		if p.suggestions--; p.suggestions >= 0 {
			suggestion = document.SuggestOrList(flow.Target, p.ids)
		}
		to.Errorf("unknown node %q%s", flow.Target, suggestion)
	}
	return flow
}

func parseCollect(written *document.Node) Collect {
	written.ExpectMap("{from: vote, into: votes}")
	f := written.Fields("from", "into", "distinct", "completion_scope")
	collect := Collect{
		From: abi.ParsePath(f["from"].Text()), Into: f["into"].Text(), Distinct: f["distinct"].Bool(),
		Scope: abi.Scope(f["completion_scope"].Choice(string(abi.ScopeInstance), string(abi.ScopeToken))),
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

// use reads and checks a plugin that is written at a node of the document.
func (p *parser) use(kind abi.Kind, written value.JSON, at *document.Node) (*Use, *abi.Setup) {
	if !at.Sound() {
		return nil, nil
	}
	use, err := ReadUse(kind, written, p.named)
	if err != nil {
		at.Errorf("%v", err)
		return nil, nil
	}
	return p.check(use, at.Nearest([]string{"type"}), at)
}

func (p *parser) check(use *Use, nameAt, configAt *document.Node) (*Use, *abi.Setup) {
	if !p.plugins.Has(use.Kind, use.Name) {
		nameAt.Errorf("%v", UnknownPlugin(use, p.plugins.Names(use.Kind)))
		return nil, nil
	}
	setup, faults := p.plugins.Check(use, p.named)
	for _, fault := range faults {
		at := configAt.Nearest(fault.Path)
		cmp.Or(at.Find(fault.Key).Key, at).Errorf("%s", fault.Message)
	}
	if len(faults) > 0 {
		return nil, nil
	}
	use.Shape = ShapeOf(setup)
	return use, setup
}

// named settles whether a condition's text is a plugin's name, and records that it is.
func (p *parser) named(text string) bool {
	if ParsePluginName(text).Module == "" || !p.plugins.Has(abi.KindCondition, text) {
		return false
	}
	if !slices.Contains(p.w.NamedConditions, text) {
		p.w.NamedConditions = append(p.w.NamedConditions, text)
	}
	return true
}

// checkFlows finds flows that the node's task can never take.
func checkFlows(node *Node, next *document.Node, task, join *abi.Setup) {
	given := slices.Concat(task.Outcomes, join.Outcomes, []string{abi.OutcomeFailed})
	for i, written := range next.Each() {
		outcomes := node.Flows[i].Outcomes
		if task.Ends && !slices.Equal(outcomes, []string{abi.OutcomeFailed}) {
			written.Errorf("%s ends its branch, so no token would take this flow", node.Type)
		}
		for _, outcome := range outcomes {
			if len(task.Outcomes) > 0 && !slices.Contains(given, outcome) {
				written.Nearest([]string{"outcome"}).Errorf("%s never gives the outcome %q%s",
					node.Type, outcome, document.SuggestOrList(outcome, given))
			}
		}
	}
}

func checkTargets(node *Node, at *document.Node, split *abi.Setup) {
	if len(split.Targets) == 0 {
		return
	}
	targets := make([]string, len(node.Flows))
	for i, flow := range node.Flows {
		targets[i] = flow.Target
	}
	slices.Sort(targets)
	for _, target := range split.Targets {
		if _, found := slices.BinarySearch(targets, target); !found {
			at.Errorf("the split names %q, and %s has no flow to it%s", target, node.ID, document.SuggestOrList(target, targets))
		}
	}
}
