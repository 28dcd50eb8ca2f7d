package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/internal/files"
)

func (a *app) runCommand() *cobra.Command {
	var flags startFlags
	var modules []string
	cmd := &cobra.Command{
		Use:               "run FILE...",
		Short:             "Deploy workflows, start the first, and show its run",
		Example:           "  braid run examples/expense.yaml --var requester=ana --var amount=250",
		Args:              takes(1, -1),
		PreRunE:           filled("idempotency-key"),
		ValidArgsFunction: completeFiles("yaml", "yml", "json"),
	}
	cmd.RunE = a.withEngine(func(ctx context.Context, service api.Service, paths []string) error {
		start, err := flags.start()
		if err != nil {
			return err
		}
		// With the trial, a start that would be refused leaves nothing deployed.
		request := api.DeployRequest{Trial: &start}
		if err := files.Add(&request, paths); err != nil {
			return err
		} else if err := files.Append(&request.Modules, modules...); err != nil {
			return err
		} else if len(request.Workflows) == 0 {
			return usage(cmd, "%s is a module, and there is no workflow to run; to add it alone, use: braid plugin add", paths[0])
		}
		deployment, err := service.Deploy(ctx, request)
		if err != nil {
			return err
		} else if !a.json {
			a.printDeployment(deployment, false)
		}
		start.Workflow = deployment.Workflows[0].Name
		return a.start(ctx, service, start)
	})
	flags.addTo(cmd)
	a.patience.addTo(cmd)
	cmd.Flags().StringArrayVar(&modules, "plugin", nil, "add and activate the module in a .wasm `file` first")
	completeFlag(cmd, "plugin", completeFiles("wasm"))
	return cmd
}

func (a *app) startCommand() *cobra.Command {
	var flags startFlags
	cmd := &cobra.Command{
		Use:               "start NAME",
		Short:             "Start the latest version of a workflow",
		Args:              takes(1, 1),
		PreRunE:           filled("idempotency-key"),
		ValidArgsFunction: firstOnly(a.complete(workflowNames)),
	}
	cmd.RunE = a.withEngine(func(ctx context.Context, service api.Service, args []string) error {
		request, err := flags.start()
		if err != nil {
			return err
		}
		request.Workflow = args[0]
		return a.start(ctx, service, request)
	})
	flags.addTo(cmd)
	a.patience.addTo(cmd)
	return cmd
}

func (a *app) start(ctx context.Context, service api.Service, request api.StartRequest) error {
	instance, err := service.Start(ctx, request)
	if err != nil {
		return err
	} else if instance.Repeated {
		a.note("That idempotency key has been used. This is the instance that it started.")
	}
	return a.follow(ctx, service, instance, 0, instance)
}
