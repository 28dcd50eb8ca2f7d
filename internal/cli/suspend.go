package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/braid-engine/braid/api"
)

func (a *app) suspendCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "suspend ID",
		Short:             "Freeze an instance until it is resumed",
		Long:              "Freeze an instance until it is resumed. Signals are refused, and timers, messages and results are held.\nIts children run on.",
		Args:              takes(1, 1),
		ValidArgsFunction: firstOnly(a.complete(runningInstances)),
		RunE: a.withEngine(func(ctx context.Context, service api.Service, args []string) error {
			a.patience.none = true // whoever stops an instance does not mean to have its children make calls
			return a.act(ctx, service, args[0], func() (*api.Instance, error) { return service.Suspend(ctx, args[0]) })
		}),
	}
}

func (a *app) resumeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "resume ID",
		Short:             "Thaw a suspended instance, or call off a cancellation during clean-up",
		Args:              takes(1, 1),
		ValidArgsFunction: firstOnly(a.complete(instancesIn(api.Suspended, api.Canceling))),
		RunE: a.withEngine(func(ctx context.Context, service api.Service, args []string) error {
			return a.act(ctx, service, args[0], func() (*api.Instance, error) { return service.Resume(ctx, args[0]) })
		}),
	}
	a.patience.addTo(cmd)
	return cmd
}
