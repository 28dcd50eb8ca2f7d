package workflow

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/internal/document"
)

// CallableAs says how a workflow may be started.
type CallableAs string

// The choices.
const (
	AsAny        CallableAs = "any"
	AsTopLevel   CallableAs = "top_level"
	AsSubprocess CallableAs = "subprocess"
)

// CallFault is one way in which a subprocess node does not fit its child.
type CallFault struct {
	// Path leads from the node to the key that is at fault.
	Path    []string
	Message string
}

type callCheck struct {
	node   *Node
	child  *Workflow
	faults []CallFault
}

func (c *callCheck) fault(key, format string, args ...any) {
	c.faults = append(c.faults, CallFault{strings.Split(key, "."), fmt.Sprintf(format, args...)})
}

// CheckCall holds a subprocess node to the contract of a version of its child.
func (n *Node) CheckCall(child *Workflow) []CallFault {
	c, s := callCheck{node: n, child: child}, n.Subprocess
	if child.CallableAs == AsTopLevel {
		c.fault("config.process", "%s is callable_as top_level, so it cannot be a child", child.Name)
	}
	if !s.Embedded {
		c.inputs()
		c.outputs("config.output", s.Output, nil)
		for i, flow := range n.Flows {
			c.outputs(fmt.Sprintf("next.%d.output", i), flow.Output, flow.Outcomes)
		}
	} else if child.OnCancel != "" || len(child.OnMessage) > 0 {
		c.fault("config.child_mode", "%s has on_cancel or on_message, which only an instance of its own can have", child.Name)
	}
	for _, outcome := range slices.Sorted(maps.Keys(child.Outputs)) {
		if !s.Async && n.ForEach == nil && !n.takes(outcome) {
			c.fault("next", "%s can end with the outcome %q, and no flow takes it", child.Name, outcome)
		}
	}
	return c.faults
}

func (c *callCheck) inputs() {
	s := c.node.Subprocess
	for _, input := range c.child.Inputs {
		var types []string
		key, source := "config.input", ""
		if i := slices.IndexFunc(s.Input, func(m Mapping) bool { return m.To == input.Name }); i >= 0 {
			types, source = c.node.typesOf(s.Input[i].From), s.Input[i].From.String()
		} else if slices.ContainsFunc(s.StartVariables, func(v StartVariable) bool { return v.Name == input.Name }) {
			key, types, source = "config.start_variables", []string{"string"}, "a start variable"
		} else if c.child.needs(input) {
			c.fault(key, "%s requires the input %s, and no map gives it", c.child.Name, input.Name)
		}
		if !canFit(types, input.Types) {
			c.fault(key, "the input %s of %s is of type %s, and %s is of type %s",
				input.Name, c.child.Name, strings.Join(input.Types, " or "), source, strings.Join(types, " or "))
		}
	}
}

// outputs checks a map against what the child guarantees for some outcomes, or with none for any.
func (c *callCheck) outputs(key string, mappings []Mapping, outcomes []string) {
	var declared Contract
	for _, outcome := range slices.Sorted(maps.Keys(c.child.Outputs)) {
		if len(outcomes) == 0 || slices.Contains(outcomes, outcome) {
			declared = append(declared, c.child.Outputs[outcome]...)
		}
	}
	var names []string
	for _, field := range declared {
		names = append(names, field.Name)
	}
	for _, m := range mappings {
		name, whole := variableOf(m.From)
		if name == "" || len(c.child.Outputs) == 0 {
			continue
		} else if !slices.Contains(names, name) {
			c.fault(key, "the outputs of %s do not name %s%s%s", c.child.Name, name, forOutcomes(outcomes), document.Suggest(name, names))
			continue
		}
		wanted := c.node.Workflow.Inputs.typesOf(m.To)
		for _, field := range declared {
			if whole && field.Name == name && c.node.ForEach == nil && !canFit(field.Types, wanted) {
				c.fault(key, "the output %s of %s is of type %s, and %s is declared as %s",
					name, c.child.Name, strings.Join(field.Types, " or "), m.To, strings.Join(wanted, " or "))
			}
		}
	}
}

func forOutcomes(outcomes []string) string {
	if len(outcomes) == 0 {
		return ""
	}
	return " for " + strings.Join(outcomes, " or ")
}

// variableOf returns the variable that a path reads, if any, and whether it reads all of it.
func variableOf(path abi.Path) (name string, whole bool) {
	if path[0] == abi.TierInstance || path[0] == abi.TierToken {
		path = path[1:]
	}
	if len(path) == 0 || abi.Reserved(path[0]) {
		return "", false
	}
	return path[0], len(path) == 1
}

// Variable returns the variable that a mapping reads, or "" if it reads none or all.
func (m Mapping) Variable() string {
	name, _ := variableOf(m.From)
	return name
}

// typesOf returns the types that a value read at the node is known to have, or nil.
func (n *Node) typesOf(path abi.Path) []string {
	name, whole := variableOf(path)
	switch each := n.ForEach; {
	case path[0] == abi.TierSystem && path[1] != "seed":
		return []string{"string", "null"}
	case !whole || each != nil && name == each.As:
		return nil
	case each != nil && name == IndexVariable:
		return []string{"integer"}
	}
	return n.Workflow.Inputs.typesOf(name)
}

func (c Contract) typesOf(name string) []string {
	if i := slices.IndexFunc(c, func(f Field) bool { return f.Name == name }); i >= 0 {
		return c[i].Types
	}
	return nil
}

// canFit reports whether some value has one of the types that it is known to have, and one that is wanted.
func canFit(has, wanted []string) bool {
	numeric := func(t string) bool { return t == "number" || t == "integer" }
	return len(has) == 0 || len(wanted) == 0 || slices.ContainsFunc(has, func(t string) bool {
		return slices.Contains(wanted, t) || numeric(t) && slices.ContainsFunc(wanted, numeric)
	})
}

// Calls yields the workflow's subprocess nodes.
func (w *Workflow) Calls(yield func(*Node) bool) {
	for _, node := range w.Nodes {
		if node.Subprocess != nil && !yield(node) {
			return
		}
	}
}

// PathsBeside returns the paths of the nodes among which a path, right or wrong, looks for its last.
func (w *Workflow) PathsBeside(path string) []string {
	prefix := ""
	if i := strings.LastIndex(path, "/"); i >= 0 {
		if outer := w.NodeAt(path[:i]); outer != nil && outer.Subprocess != nil && outer.Subprocess.Child != nil {
			w, prefix = outer.Subprocess.Child, path[:i+1]
		}
	}
	paths := make([]string, len(w.Nodes))
	for i, node := range w.Nodes {
		paths[i] = prefix + node.ID
	}
	return paths
}

// NodeAt returns the node that a path such as call/step names, going into embedded children, or nil.
func (w *Workflow) NodeAt(path string) *Node {
	id, rest, nested := strings.Cut(path, "/")
	node := w.Node(id)
	if !nested {
		return node
	} else if node == nil || node.Subprocess == nil || node.Subprocess.Child == nil {
		return nil
	}
	return node.Subprocess.Child.NodeAt(rest)
}
