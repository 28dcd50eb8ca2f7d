package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/braid-engine/braid/api"
)

func (a *app) holdCommand() *cobra.Command {
	return a.holdingCommand("hold", true, "Keep an instance and its children from being deleted", "is held, and is not deleted until it is released.")
}

func (a *app) releaseCommand() *cobra.Command {
	return a.holdingCommand("release", false, "Take the hold off an instance", "is not held.")
}

func (a *app) holdingCommand(name string, held bool, summary, result string) *cobra.Command {
	return &cobra.Command{
		Use:               name + " ID",
		Short:             summary,
		Args:              takes(1, 1),
		ValidArgsFunction: firstOnly(a.complete(recentInstances)),
		RunE: a.withEngine(func(ctx context.Context, service api.Service, args []string) error {
			instance, err := service.Hold(ctx, args[0], held)
			if err != nil {
				return err
			}
			if a.json {
				a.out.document(instance)
			} else {
				a.out.line("%s %s %s", a.out.paint(bold, instance.Workflow), instance.ID, result)
			}
			return nil
		}),
	}
}
