package workflow

import (
	"slices"
	"strings"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/abi/duration"
	"github.com/braid-engine/braid/internal/document"
	"github.com/braid-engine/braid/internal/value"
)

// The node types that the core runs itself. Their nodes have no Task.
const (
	SubprocessType = "subprocess"
	CompensateType = "compensate"
)

// The values of a state_variable.
const (
	ChildFailedMarker   = "__subprocess_failed__"
	ChildCanceledMarker = "__subprocess_canceled__"
)

// MaxDepth is the most that max_depth may be.
const MaxDepth = 100

// Subprocess runs another workflow as a node's task.
type Subprocess struct {
	Process string `json:"process"`
	// Version is 0 for the latest at each launch. A deploy records an embedded child's.
	Version       int    `json:"version,omitempty"`
	Embedded      bool   `json:"embedded,omitempty"`
	StateVariable string `json:"state_variable,omitempty"`
	// Shared says that an embedded child is a shared workflow, and not one of the parent's owner.
	Shared bool `json:"shared,omitempty"`

	// The rest is a separate child's.
	Async          bool            `json:"async,omitempty"`
	Input          []Mapping       `json:"input,omitempty"`
	Output         []Mapping       `json:"output,omitempty"`
	StartVariables []StartVariable `json:"start_variables,omitempty"`
	ChildVariables bool            `json:"child_variables,omitempty"`
	Correlation    abi.Path        `json:"correlation_variable,omitempty"`
	Label          Template        `json:"child_label,omitzero"`
	Status         ChildStatus     `json:"child_status,omitempty"`
	Initiator      InitiatorSource `json:"initiator_source,omitempty"`
	// Scope is empty for the default, which is the item inside a for_each.
	Scope            abi.Scope          `json:"completion_scope,omitempty"`
	RelaunchAttempts int                `json:"relaunch_attempts,omitempty"`
	RelaunchBackoff  *duration.Duration `json:"relaunch_backoff,omitempty"`
	MaxDepth         int                `json:"max_depth,omitempty"`
	AllowRecursion   bool               `json:"allow_recursion,omitempty"`

	// Child is an embedded child, once whoever loads the parent has linked it.
	Child *Workflow `json:"-"`
	// Written is the node in its file, while the workflow is being deployed.
	Written *document.Node `json:"-"`
}

// Mapping copies a value across the boundary between a parent and a child.
type Mapping struct {
	From abi.Path `json:"from"`
	To   string   `json:"to"`
}

// StartVariable is a variable of the child's own. Its value is text.
type StartVariable struct {
	Name  string   `json:"name"`
	Value Template `json:"value"`
}

// ChildStatus is what a parent does with a status that its child passes up.
type ChildStatus string

// The modes.
const (
	StatusOff         ChildStatus = "off"
	StatusShow        ChildStatus = "show"         // show it, and pass it up
	StatusPassThrough ChildStatus = "pass_through" // only pass it up
)

// InitiatorSource says whom a child belongs to.
type InitiatorSource string

// The sources.
const (
	InitiatorInherit     InitiatorSource = "inherit"
	InitiatorCurrentUser InitiatorSource = "current_user"
	InitiatorNone        InitiatorSource = "none"
)

var (
	commonKeys   = []string{"process", "version", "child_mode", "state_variable"}
	separateKeys = []string{
		"wait_mode", "input", "start_variables", "correlation_variable", "child_label",
		"initiator_source", "max_depth", "allow_recursion",
	}
	// awaitedKeys need a child that the parent waits for.
	awaitedKeys = []string{"output", "child_variables", "child_status", "completion_scope", "relaunch_attempts", "relaunch_backoff"}
)

func parseSubprocess(node, config *document.Node) *Subprocess {
	f := config.Fields(slices.Concat(commonKeys, separateKeys, awaitedKeys)...)
	s := &Subprocess{
		Process: shortText(f["process"]), Embedded: f["child_mode"].Choice("separate", "embedded") == "embedded",
		StateVariable: variableName(f["state_variable"]), Written: node,
	}
	if config == nil || config.Lacks("process") {
		node.Nearest([]string{"config"}).Errorf(`a subprocess needs "process" in its config: the name of the child's workflow`)
	}
	if v := f["version"]; v != nil && v.Scalar != `"latest"` {
		s.Version = positiveOr(v, "latest, or ")
	}
	refuse := func(why string, keys ...string) {
		for _, key := range keys {
			if f[key] != nil {
				config.Find(key).Key.Errorf("%s, so it takes no %s", why, key)
			}
		}
	}
	if s.Embedded {
		refuse("an embedded child is part of its parent's run", slices.Concat(separateKeys, awaitedKeys)...)
		return s
	}
	if s.Async = f["wait_mode"].Choice("sync", "async") == "async"; s.Async {
		refuse("an async child is not waited for", append(awaitedKeys, "state_variable")...)
	}
	s.Input, s.Output = parseMappings(f["input"]), parseMappings(f["output"])
	s.StartVariables = parseStartVariables(f["start_variables"], s.Input)
	s.ChildVariables, s.AllowRecursion = f["child_variables"].Bool(), f["allow_recursion"].Bool()
	s.Label = template(f["child_label"])
	s.Status = ChildStatus(f["child_status"].Choice(string(StatusOff), string(StatusShow), string(StatusPassThrough)))
	s.Initiator = InitiatorSource(f["initiator_source"].Choice(string(InitiatorInherit), string(InitiatorCurrentUser), string(InitiatorNone)))
	s.RelaunchAttempts, s.RelaunchBackoff = f["relaunch_attempts"].Count(), span(f["relaunch_backoff"])
	s.Scope = parseScope(f["completion_scope"])
	if key := f["correlation_variable"]; key != nil {
		s.Correlation = abi.ParsePath(key.Text())
		report(key, checkPath(s.Correlation))
	}
	if s.MaxDepth = 5; f["max_depth"] != nil {
		if s.MaxDepth = positive(f["max_depth"]); s.MaxDepth > MaxDepth {
			f["max_depth"].Errorf("max_depth is at most %d", MaxDepth)
		}
	}
	return s
}

// parseScope reads a completion_scope. It is empty for a key that was left out.
func parseScope(written *document.Node) abi.Scope {
	if written == nil {
		return ""
	}
	return abi.Scope(written.Choice(string(abi.ScopeInstance), string(abi.ScopeToken)))
}

// line is one line of a map: left|right, left: right, or left alone.
type line struct {
	at          *document.Node
	left, right string
	paired      bool
}

// parseLines reads a list of lines, a block of text that has them, or a YAML map.
func parseLines(written *document.Node) []line {
	var lines []line
	for _, item := range written.Each() {
		if item.IsMap() {
			for _, entry := range item.Entries() {
				lines = append(lines, line{entry.Key, entry.Name, entry.Value.Text(), true})
			}
			continue
		} else if item == written && item.Scalar == value.Null {
			continue
		}
		for text := range strings.Lines(item.Text()) {
			left, right, paired := strings.Cut(text, "|")
			if strings.Contains(left, ":") {
				left, right, paired = strings.Cut(text, ":")
			}
			if strings.TrimSpace(text) != "" {
				lines = append(lines, line{item, strings.TrimSpace(left), strings.TrimSpace(right), paired})
			}
		}
	}
	return lines
}

func parseMappings(written *document.Node) []Mapping {
	var mappings []Mapping
	targets := map[string]bool{}
	for _, l := range parseLines(written) {
		m := Mapping{From: abi.ParsePath(l.left), To: l.right}
		if !l.paired {
			m.To = m.From[len(m.From)-1]
		}
		if err := checkPath(m.From); err != nil {
			l.at.Errorf("%q: %v", l.left, err)
		} else if err := CheckVariable(m.To); err != nil {
			l.at.Errorf("%v", err)
		} else if targets[m.To] {
			l.at.Errorf("%s is written twice", m.To)
		}
		mappings, targets[m.To] = append(mappings, m), true
	}
	return mappings
}

func parseStartVariables(written *document.Node, input []Mapping) []StartVariable {
	var variables []StartVariable
	for _, l := range parseLines(written) {
		t, err := ParseTemplate(l.right)
		switch report(l.at, err); {
		case !l.paired:
			l.at.Errorf("%q has no value; write name|value", l.left)
		case slices.ContainsFunc(input, func(m Mapping) bool { return m.To == l.left }):
			l.at.Errorf("%s is written by input already", l.left)
		case slices.ContainsFunc(variables, func(v StartVariable) bool { return v.Name == l.left }):
			l.at.Errorf("%s is given twice", l.left)
		default:
			report(l.at, CheckVariable(l.left))
		}
		variables = append(variables, StartVariable{l.left, t})
	}
	return variables
}
