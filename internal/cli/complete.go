package cli

import (
	"context"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/braid-engine/braid/api"
)

// choices lists what a shell may offer, given the arguments so far. A tab begins a choice's description.
type choices func(ctx context.Context, service api.Service, args []string) ([]string, error)

// complete offers choices from the database, if there is one and it is free.
func (a *app) complete(list choices) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
		if _, err := os.Stat(a.database); err != nil {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		e, err := a.open(cmd.Context(), 200*time.Millisecond, a.engineOptions())
		if err != nil {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		defer e.Close()
		offers, _ := list(cmd.Context(), e, args) // a shell has no place for an error
		return offers, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
	}
}

func firstOnly(complete cobra.CompletionFunc) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return complete(cmd, args, typed)
	}
}

func completeFiles(extensions ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(extensions, cobra.ShellCompDirectiveFilterFileExt)
}

func completeFlag(cmd *cobra.Command, flag string, complete cobra.CompletionFunc) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, complete)) // it fails only for a flag that does not exist
}

func offer[T any](items []T, choice func(T) string) []string {
	offers := make([]string, len(items))
	for i, item := range items {
		offers[i] = choice(item)
	}
	return slices.Compact(offers)
}

func workflowNames(ctx context.Context, service api.Service, _ []string) ([]string, error) {
	workflows, err := service.Workflows(ctx)
	return offer(workflows, func(w api.Workflow) string { return w.Name + "\t" + string(plain(w.Description)) }), err
}

var (
	recentInstances  = instancesIn("")
	runningInstances = instancesIn(api.Running)
	liveInstances    = instancesIn(api.Running, api.Suspended, api.Canceling, api.Compensating)
)

func instancesIn(states ...api.State) choices {
	return func(ctx context.Context, service api.Service, _ []string) ([]string, error) {
		var all []api.Summary
		for _, state := range states {
			page, err := service.Instances(ctx, api.InstancesRequest{State: state})
			if err != nil {
				return nil, err
			}
			all = append(all, page.Items...)
		}
		return offer(all, func(s api.Summary) string { return s.ID + "\t" + string(sprint("%s %s", s.Workflow, s.Label)) }), nil
	}
}

func openIncidents(ctx context.Context, service api.Service, _ []string) ([]string, error) {
	page, err := service.Incidents(ctx, api.IncidentsRequest{})
	if err != nil {
		return nil, err
	}
	return offer(page.Items, func(i api.Incident) string { return i.ID + "\t" + i.Kind + " at " + i.Node }), nil
}

// ofInstance offers choices from the instance that is the first argument.
func ofInstance(list func(context.Context, api.Service, *api.Instance) ([]string, error)) choices {
	return func(ctx context.Context, service api.Service, args []string) ([]string, error) {
		if len(args) == 0 {
			return nil, nil
		}
		instance, err := service.Instance(ctx, args[0])
		if err != nil {
			return nil, err
		}
		return list(ctx, service, instance)
	}
}

func waiting(choice func(api.Token) string) choices {
	return ofInstance(func(_ context.Context, _ api.Service, instance *api.Instance) ([]string, error) {
		return offer(instance.Waiting, choice), nil
	})
}

// ofGraph offers choices from the workflow of the instance that is the first argument.
func (a *app) ofGraph(list func(*graph, *api.Instance) []string) choices {
	return ofInstance(func(ctx context.Context, service api.Service, instance *api.Instance) ([]string, error) {
		g, err := a.graphOf(ctx, service, instance.Workflow, instance.Version)
		if err != nil {
			return nil, err
		}
		return list(g, instance), nil
	})
}

func waitingOutcomes(g *graph, instance *api.Instance) []string {
	var all []string
	for _, t := range instance.Waiting {
		outcomes, _ := g.answersAt(t.Node)
		all = append(all, outcomes...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// openJobs offers something of each open job.
func openJobs(choice func(api.JobSummary) string) choices {
	return func(ctx context.Context, service api.Service, _ []string) ([]string, error) {
		page, err := service.Jobs(ctx, api.JobsRequest{})
		if err != nil {
			return nil, err
		}
		return slices.Compact(slices.Sorted(slices.Values(offer(page.Items, choice)))), nil
	}
}
