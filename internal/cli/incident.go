package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/braid-engine/braid/api"
)

func (a *app) incidentCommand() *cobra.Command {
	return group("incident", "List open incidents, and resolve them",
		a.incidentListCommand(),
		a.resolveCommand(api.Retry, "Go on from where the step failed"),
		a.resolveCommand(api.Complete, "End the step, with variables and an outcome"),
		a.resolveCommand(api.Skip, "Go on without the task; at a join, fire with what has arrived"),
		a.resolveCommand(api.Cancel, "Cancel the branch"),
		a.resolveCommand(api.Fail, "Fail the instance"),
	)
}

func (a *app) incidentListCommand() *cobra.Command {
	var request api.IncidentsRequest
	cmd := &cobra.Command{
		Use:               "list [ID]",
		Short:             "List the open incidents, of all instances or of one",
		Args:              takes(0, 1),
		ValidArgsFunction: firstOnly(a.complete(liveInstances)),
	}
	cmd.RunE = a.withEngine(func(ctx context.Context, service api.Service, args []string) error {
		request.Instance = strings.Join(args, "")
		page, err := service.Incidents(ctx, request)
		if err != nil {
			return err
		}
		printPage(a, page, "No incident is open.", []string{"INCIDENT", "WORKFLOW", "NODE", "KIND", "MESSAGE"}, func(i api.Incident) []painted {
			return []painted{plain(i.ID), plain(i.Workflow), plain(i.Node), a.out.paint(red, i.Kind), plain(i.Message)}
		})
		return nil
	})
	addPaging(cmd, &request.Paging)
	return cmd
}

func (a *app) resolveCommand(action api.Action, summary string) *cobra.Command {
	request := api.ResolveRequest{Action: action}
	var flags variableFlags
	cmd := &cobra.Command{
		Use:               string(action) + " INCIDENT",
		Short:             summary,
		Long:              summary + ".\nINCIDENT is an incident's id, or that of an instance that has exactly one open.",
		Args:              takes(1, 1),
		ValidArgsFunction: firstOnly(a.complete(openIncidents)),
	}
	cmd.RunE = a.withEngine(func(ctx context.Context, service api.Service, args []string) (err error) {
		if request.Variables, err = flags.values(); err != nil {
			return err
		}
		instance, _, isIncident := strings.Cut(args[0], ".")
		if request.Incident = args[0]; !isIncident {
			if request.Incident, err = onlyIncident(ctx, service, instance); err != nil {
				return err
			}
		}
		return a.act(ctx, service, instance, func() (*api.Instance, error) { return service.Resolve(ctx, request) })
	})
	a.patience.addTo(cmd)
	if action != api.Cancel && action != api.Fail {
		flags.addTo(cmd)
		cmd.Flags().BoolVar(&request.OnBranch, "on-branch", false, "write the variables to the halted branch, where no other sees them")
	}
	if action == api.Complete {
		cmd.Flags().StringVar(&request.Outcome, "outcome", "", "the `outcome` that the step ends with")
		cmd.PreRunE = filled("outcome")
		completeFlag(cmd, "outcome", cobra.NoFileCompletions)
	}
	return cmd
}

func onlyIncident(ctx context.Context, service api.Service, id string) (string, error) {
	instance, err := service.Instance(ctx, id)
	if err != nil {
		return "", err
	} else if open := len(instance.Incidents); open != 1 {
		return "", api.Errorf(api.Conflict, "the instance %s has %d open incidents, so its id names none; see: braid incident list %s", id, open, id)
	}
	return instance.Incidents[0].ID, nil
}
