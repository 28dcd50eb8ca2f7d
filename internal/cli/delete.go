package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/braid-engine/braid/api"
)

func (a *app) deleteCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "delete ID",
		Short:             "Delete an instance that has ended, with its children and their history",
		Args:              takes(1, 1),
		ValidArgsFunction: firstOnly(a.complete(instancesIn(api.Completed, api.Canceled, api.Failed))),
		RunE: a.withEngine(func(ctx context.Context, service api.Service, args []string) error {
			gone, err := service.Delete(ctx, args[0])
			if err != nil {
				return err
			}
			if a.json {
				a.out.document(map[string]int{"deleted": gone})
			} else {
				a.out.line("Deleted %s.", count(gone, "instance", "instances"))
			}
			return nil
		}),
	}
}
