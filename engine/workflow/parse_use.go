package workflow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/internal/document"
	"github.com/braid-engine/braid/internal/value"
)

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

// check configures a use whose config is written at configAt.
func (p *parser) check(use *Use, nameAt, configAt *document.Node) (*Use, *abi.Setup) {
	return p.checkWith(use, nameAt, func(fault ConfigFault) {
		at := configAt.Nearest(fault.Path)
		cmp.Or(at.Find(fault.Key).Key, at).Errorf("%s", fault.Message)
	})
}

// checkWith is check for a short form, whose keys are not those of the config.
func (p *parser) checkWith(use *Use, nameAt *document.Node, report func(ConfigFault)) (*Use, *abi.Setup) {
	if !p.plugins.Has(use.Kind, use.Name) {
		known := p.plugins.Names(use.Kind)
		if use.Kind == abi.KindTask {
			known = append(known, SubprocessType, CompensateType)
		}
		nameAt.Errorf("%v", UnknownPlugin(use, known))
		return nil, nil
	}
	setup, faults := p.plugins.Check(use, p.named)
	for _, fault := range faults {
		if len(fault.Path) == 0 && fault.Key == "" {
			fault.Path = pathIn(fault.Message, use)
		}
		report(fault)
	}
	if len(faults) > 0 {
		return nil, nil
	}
	use.Shape = ShapeOf(setup)
	return use, setup
}

// pathIn returns the key of its config with which a plugin's own complaint
// begins, as in "task http: url: ...", or nil.
func pathIn(message string, use *Use) []string {
	parts := strings.SplitN(message, ": ", 3)
	if len(parts) < 3 || use.Config.At(parts[1]) == value.Unset {
		return nil
	}
	return parts[1:2]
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
func checkFlows(node *Node, next *document.Node, task *abi.Setup, others []string) {
	given := slices.Concat(task.Outcomes, others, []string{abi.OutcomeFailed})
	for i, written := range next.Each() {
		outcomes := node.Flows[i].Outcomes
		if task.Ends && !slices.Equal(outcomes, []string{abi.OutcomeFailed}) {
			written.Errorf("%s ends its branch, so no token would take this flow", node.Type)
		}
		for _, outcome := range outcomes {
			// Only an operator can give a node without a task another outcome, and hardly one that is so nearly its join's.
			slip := node.Task.Name == defaultType && document.Suggest(outcome, others) != ""
			if (len(task.Outcomes) > 0 || slip) && !slices.Contains(given, outcome) {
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
