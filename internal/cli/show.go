package cli

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/internal/value"
)

func (a *app) showCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "show ID",
		Short:             "Show an instance: its run, its variables and what it waits for",
		Args:              takes(1, 1),
		ValidArgsFunction: firstOnly(a.complete(recentInstances)),
		RunE: a.withEngine(func(ctx context.Context, service api.Service, args []string) error {
			instance, err := service.Instance(ctx, args[0])
			// A run that was cut short goes on while it is looked at.
			for err == nil && instance.Busy {
				instance, err = service.Instance(ctx, args[0])
			}
			if err != nil {
				return err
			}
			return a.present(ctx, service, instance, 0, instance)
		}),
	}
}

// present shows an instance, with its run after a record, and sets the exit
// code. With --json it prints document, which holds the instance.
func (a *app) present(ctx context.Context, service api.Service, instance *api.Instance, after int, document any) error {
	if instance.Truncated {
		whole, err := service.Instance(ctx, instance.ID)
		if err != nil {
			return err
		}
		whole.Repeated = instance.Repeated
		*instance = *whole
	}
	if instance.State == api.Failed || len(instance.Incidents) > 0 {
		a.exit = exitTrouble
	}
	if a.json {
		a.out.document(document)
		return nil
	}
	definition, err := service.Definition(ctx, instance.Workflow, instance.Version)
	if err != nil {
		return err
	}
	a.out.line("%s v%d  %s  %s", a.out.paint(bold, instance.Workflow), instance.Version, instance.ID, instance.Label)
	if err := a.printTrace(ctx, service, api.HistoryRequest{Instance: instance.ID, After: after}, definition); err != nil {
		return err
	}
	a.out.line("")
	a.printFacts(instance)
	a.printIncidents(instance, definition)
	a.printWaits(instance, definition)
	return nil
}

var stateStyles = map[api.State]style{api.Running: yellow, api.Completed: green, api.Canceled: dim, api.Failed: red}

func (a *app) state(s *api.Summary) painted {
	text := string(s.State)
	if s.Outcome != nil {
		text += ": " + *s.Outcome
	}
	return a.out.paint(stateStyles[s.State], text)
}

// mostShown bounds each list that is printed for people.
const mostShown = 20

func (a *app) printFacts(instance *api.Instance) {
	rows := [][]painted{{a.out.paint(dim, "state"), a.state(&instance.Summary)}}
	fact := func(name string, text painted) {
		if text != "" {
			rows = append(rows, []painted{a.out.paint(dim, name), text})
		}
	}
	fact("failure", plain(instance.Failure))
	fact("status", plain(instance.Status))
	fact("initiator", plain(instance.Initiator))
	fact("key", plain(instance.CorrelationKey))
	heading := "variables"
	for _, name := range slices.Sorted(maps.Keys(instance.Variables)) {
		fact(heading, sprint("%s = %s", name, value.Shorten(string(instance.Variables[name]), 300)))
		heading = ""
	}
	heading = "joining"
	for _, t := range instance.Joining[:min(len(instance.Joining), mostShown)] {
		fact(heading, sprint("%s, from %s", t.Node, t.From))
		heading = ""
	}
	if more := len(instance.Joining) - mostShown; more > 0 {
		fact("", sprint("and %d more", more))
	}
	a.out.table("", rows)
}

func (a *app) printIncidents(instance *api.Instance, definition *api.Definition) {
	for _, incident := range instance.Incidents[:min(len(instance.Incidents), mostShown)] {
		a.out.line("")
		a.out.line("%s at %s:", a.out.paint(red, "Incident "+incident.Kind), incident.Node)
		a.out.text("  ", incident.Message)
		a.out.line("Next:")
		if incident.Kind == "no_route" {
			// A retry would meet the same outcome again.
			outcomes, _ := outcomesAt(definition, incident.Node)
			for _, outcome := range outcomes {
				a.out.line("  %s", a.commandLine("incident", "complete", incident.ID, "--outcome", outcome))
			}
		}
		action, others := "retry", "complete, skip, cancel or fail"
		if incident.Kind == "join_stuck" {
			action, others = "skip", "retry, complete, cancel or fail"
		}
		a.out.line("  %s  %s", a.commandLine("incident", action, incident.ID), a.out.paint(dim, "# or "+others))
	}
	a.printRest(len(instance.Incidents), "incidents")
}

// printWaits gives the commands that move each waiting token on.
func (a *app) printWaits(instance *api.Instance, definition *api.Definition) {
	parked := map[string]int{}
	for _, t := range instance.Waiting {
		parked[t.Node]++
	}
	for _, t := range instance.Waiting[:min(len(instance.Waiting), mostShown)] {
		words := []string{"signal", instance.ID, "--node", t.Node}
		if parked[t.Node] > 1 {
			words[2], words[3] = "--token", t.Token
		}
		a.out.line("")
		a.out.line("Waiting at %s. Next:", a.out.paint(yellow, t.Node))
		outcomes, takesNone := outcomesAt(definition, t.Node)
		if takesNone {
			a.out.line("  %s", a.commandLine(words...))
		}
		for _, outcome := range outcomes {
			a.out.line("  %s", a.commandLine(append(words, "--outcome", outcome)...))
		}
	}
	a.printRest(len(instance.Waiting), "waiting tokens")
}

func (a *app) printRest(count int, what string) {
	if count > mostShown {
		a.out.line("")
		a.out.line("There are %d more %s; --json lists them all.", count-mostShown, what)
	}
}

func nodeOf(definition *api.Definition, id string) api.Node {
	i, found := slices.BinarySearchFunc(definition.Nodes, id, func(n api.Node, id string) int { return strings.Compare(n.ID, id) })
	if !found {
		return api.Node{ID: id}
	}
	return definition.Nodes[i]
}

// outcomesAt returns the outcomes that a node's flows name, and whether it can go on with none.
func outcomesAt(definition *api.Definition, id string) (outcomes []string, takesNone bool) {
	flows := nodeOf(definition, id).Flows
	for _, flow := range flows {
		takesNone = takesNone || len(flow.Outcomes) == 0
		for _, outcome := range flow.Outcomes {
			if !slices.Contains(outcomes, outcome) {
				outcomes = append(outcomes, outcome)
			}
		}
	}
	return outcomes, takesNone || len(flows) == 0
}
