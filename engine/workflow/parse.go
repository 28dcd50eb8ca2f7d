package workflow

import (
	"cmp"
	"slices"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/internal/document"
	"github.com/braid-engine/braid/internal/value"
)

// Plugins is what parsing asks about the plugins that a workflow may use.
type Plugins interface {
	// Names lists the plugins of a kind; for tasks, the gateways too.
	Names(kind abi.Kind) []string
	// Has reports whether a name, which may be pinned, is a plugin of that kind.
	Has(kind abi.Kind, name string) bool
	// Gateway returns the preset of that name, or nil.
	Gateway(name string) *abi.Gateway
	// Check configures a use, and the conditions within it, which it reads with
	// named. It returns the setup, or each fault that it found.
	Check(use *Use, named func(text string) bool) (*abi.Setup, []ConfigFault)
}

// ConfigFault is one thing that is wrong with a use.
type ConfigFault struct {
	// Path leads into the config. If Key is set, the fault is that key there.
	Path    []string
	Key     string
	Message string
}

type parser struct {
	w       *Workflow
	plugins Plugins
	ids     []string
	known   map[string]bool
	// suggestions is how many more unknown nodes get one: each searches all ids.
	suggestions int
}

// Parse reads one workflow, and checks it against the plugins. Everything that
// is wrong goes to problems, where root reports too; it then returns nil.
func Parse(root *document.Node, plugins Plugins, problems *document.Problems) *Workflow {
	before := len(*problems)
	p := parser{w: new(Workflow), plugins: plugins, known: map[string]bool{}, suggestions: 50}
	p.workflow(root)
	if len(*problems) > before || !root.Sound() {
		return nil
	}
	slices.Sort(p.w.NamedConditions)
	if err := p.w.link(); err != nil {
		root.Errorf("%v", err)
		return nil
	}
	return p.w
}

// ParseName reads only the name of a workflow.
func ParseName(root *document.Node) string {
	root.Require("workflow")
	written := root.Find("workflow").Value
	name := written.Text()
	if err := checkID(name); err != nil && written != nil {
		written.Errorf("%q cannot be a workflow's name: %v", value.Shorten(name, 60), err)
	}
	return name
}

func (p *parser) workflow(root *document.Node) {
	if !root.IsMap() {
		root.Errorf(`a workflow is a map with the keys "workflow" and "nodes"`)
		return
	}
	f := root.Fields("workflow", "description", "label", "nodes", "inputs", "outputs", "variables", "on_failure", "on_cancel",
		"on_message", "callable_as", "execution", "timezone", "triggers", "retention", "layout")
	w := p.w
	root.Require("nodes")
	w.Name = ParseName(root)
	w.Description = f["description"].Text()
	w.Label = template(f["label"])
	w.FailOnFailure = f["on_failure"].Choice("incident", "fail") == "fail"
	w.CallableAs = CallableAs(f["callable_as"].Choice(string(AsAny), string(AsTopLevel), string(AsSubprocess)))
	w.Queued = f["execution"].Choice("synchronous", "queued") == "queued"
	w.Timezone, w.Retention = parseTimezone(f["timezone"]), parseRetention(f["retention"])
	w.Inputs = contract(f["inputs"], false)
	for _, outcome := range f["outputs"].Entries() {
		if w.Outputs == nil {
			w.Outputs = map[string]Contract{}
		}
		w.Outputs[outcome.Name] = contract(outcome.Value, true)
	}
	w.Variables = variablesOf(f["variables"])
	for _, variable := range f["variables"].Entries() {
		p.checkStartingValue(variable)
	}
	if f["nodes"] != nil && p.nodes(root.Find("nodes")) {
		p.checkOutputs(f["outputs"])
	}
	w.OnCancel = p.target(f["on_cancel"])
	for _, listener := range f["on_message"].Each() {
		w.OnMessage = append(w.OnMessage, p.listener(listener))
	}
	for _, trigger := range f["triggers"].Each() {
		if w.Triggers = append(w.Triggers, p.trigger(trigger)); w.CallableAs == AsSubprocess {
			trigger.Errorf("the workflow is callable_as subprocess, so no trigger can start it")
		}
	}
}

func (p *parser) checkStartingValue(variable document.Entry) {
	i, declared := slices.BinarySearchFunc(p.w.Inputs, variable.Name, func(f Field, name string) int { return cmp.Compare(f.Name, name) })
	if v := variable.Value.JSON(); declared && variable.Value.Sound() && !p.w.Inputs[i].fits(v) {
		variable.Value.Errorf("the input %s %s", variable.Name, p.w.Inputs[i].misfit(v))
	}
}

// checkOutputs finds guarantees that would never be checked, because no end gives their outcome.
func (p *parser) checkOutputs(outputs *document.Node) {
	var given []string
	for _, node := range p.w.Nodes {
		if isCore(node.Type) {
			continue
		}
		if node.Task == nil || ParsePluginName(node.Task.Name).Module != "" {
			return // not known: another module's task may end with any outcome
		} else if node.Task.Ends {
			given = append(given, cmp.Or(node.Task.Config.At("outcome").Text(), node.ID))
		}
	}
	for _, outcome := range outputs.Entries() {
		if !slices.Contains(given, outcome.Name) {
			outcome.Key.Errorf("no end gives the outcome %q%s", outcome.Name, document.SuggestOrList(outcome.Name, given))
		}
	}
}

func contract(written *document.Node, isOutput bool) Contract {
	keys := []string{"type", "description", "required", "default"}
	if isOutput {
		keys = keys[:2]
	}
	var c Contract
	for _, entry := range written.Entries() {
		report(entry.Key, CheckVariable(entry.Name))
		entry.Value.ExpectMap("{type: string}")
		f := entry.Value.Fields(keys...)
		field := Field{
			Name: entry.Name, Required: isOutput || f["required"].Bool(),
			Default: f["default"].JSON(), Description: f["description"].Text(),
		}
		if field.Types = types(f["type"]); field.Default != value.Unset && f["default"].Sound() && !field.fits(field.Default) {
			f["default"].Errorf("the default %s", field.misfit(field.Default))
		}
		c = append(c, field)
	}
	slices.SortFunc(c, func(a, b Field) int { return cmp.Compare(a.Name, b.Name) })
	return c
}

// types reads a type or a list of them. If one is wrong it returns none, which any value fits.
func types(written *document.Node) []string {
	var list []string
	wrong := false
	for _, t := range written.Each() {
		name := "null"
		if t.Scalar != value.Null {
			name = t.Choice(schemaTypes...)
			wrong = wrong || name != t.Text()
		}
		list = append(list, name)
	}
	if wrong {
		return nil
	}
	return list
}

func template(written *document.Node) Template {
	t, err := ParseTemplate(written.Text())
	report(written, err)
	return t
}

func report(at *document.Node, err error) {
	if err != nil && at != nil {
		at.Errorf("%v", err)
	}
}
