package cli

import (
	"context"
	"maps"
	"slices"
	"time"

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
			instance, err := atRest(ctx, service, args[0])
			if err != nil {
				return err
			}
			awaited, err := a.newSurvey(service).awaited(ctx, instance)
			if err != nil {
				return err
			}
			if a.judge(instance, awaited); a.json {
				a.out.document(instance)
				return nil
			}
			return a.present(ctx, service, showing{instance: instance, awaited: awaited, inFull: true})
		}),
	}
}

// showing is what present shows.
type showing struct {
	instance *api.Instance
	// after leaves the records up to this number out of the trace.
	after int
	// awaited is the instance, or the one above it that its end has moved on, and all that this waits for.
	awaited []*api.Instance
	inFull  bool
}

// judge sets the exit code by an instance and those that are awaited with it.
func (a *app) judge(instance *api.Instance, awaited []*api.Instance) {
	if instance.State == api.Failed || len(instance.Incidents) > 0 {
		a.exit = exitTrouble
	}
	for _, other := range awaited {
		if other.ID != instance.ID && (other.State == api.Failed || len(other.Incidents) > 0) {
			if a.exit = exitTrouble; a.json { // the document does not show it
				a.warn(red, "braid: the instance "+other.ID+", of the same tree, has failed or has an open incident")
			}
			return
		}
	}
}

// present shows an instance to a person: its run, its facts, its tree and what moves it on.
func (a *app) present(ctx context.Context, service api.Service, s showing) error {
	instance := s.instance
	g, err := a.graphOf(ctx, service, instance.Workflow, instance.Version)
	if err != nil {
		return err
	}
	a.out.line("%s v%d  %s  %s", a.out.paint(bold, instance.Workflow), instance.Version, instance.ID, instance.Label)
	statuses, err := a.printTrace(ctx, service, api.HistoryRequest{Instance: instance.ID, After: s.after}, g)
	if err != nil {
		return err
	} else if !s.inFull {
		statuses = nil
	}
	a.out.line("")
	a.printFacts(instance, statuses)
	if err := a.printTree(ctx, service, instance); err != nil {
		return err
	}
	if top := s.awaited[0]; top.State == api.Failed && top.ID != instance.ID {
		a.out.line("")
		a.out.line("%s %s has %s: %s", top.Workflow, top.ID, a.out.paint(red, "failed"), top.Failure)
	}
	return a.printNext(ctx, service, instance.ID, s.awaited)
}

var stateStyles = map[api.State]style{
	api.Running: yellow, api.Suspended: yellow, api.Canceling: yellow, api.Compensating: yellow,
	api.Completed: green, api.Canceled: dim, api.Failed: red,
}

func (a *app) state(s *api.Summary) painted {
	text := string(s.State)
	if s.Outcome != nil {
		text += ": " + *s.Outcome
	}
	if s.Held {
		text += " (held)"
	}
	return a.out.paint(stateStyles[s.State], text)
}

// mostShown bounds each list that is printed for people.
const mostShown = 20

func (a *app) printFacts(instance *api.Instance, statuses []status) {
	rows := [][]painted{{a.out.paint(dim, "state"), a.state(&instance.Summary)}}
	fact := func(name string, text painted) {
		if text != "" {
			rows = append(rows, []painted{a.out.paint(dim, name), text})
		}
	}
	fact("failure", plain(instance.Failure))
	fact("status", plain(instance.Status))
	heading := "statuses"
	if earlier := len(statuses) - mostShown; earlier > 0 {
		fact(heading, sprint("%d earlier ones", earlier))
		heading, statuses = "", statuses[earlier:]
	}
	for _, s := range statuses {
		fact(heading, sprint("%s  %s", a.out.paint(dim, s.at.Local().Format(time.DateTime)), s.name))
		heading = ""
	}
	if p := instance.Parent; p != nil {
		fact("parent", sprint("%s, at %s", p.Instance, p.Node))
		fact("root", sprint("%s, of %s", p.Root, p.RootWorkflow))
	}
	fact("initiator", plain(instance.Initiator))
	fact("key", plain(instance.CorrelationKey))
	heading = "variables"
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
