package cli

import (
	"context"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/braid-engine/braid/api"
)

func (a *app) spawnCommand() *cobra.Command {
	var request api.SpawnRequest
	var flags variableFlags
	cmd := &cobra.Command{
		Use:               "spawn ID --node NODE",
		Short:             "Start a further token at a node",
		Long:              "Start a further token at a node. No join awaits it, and --var writes on its branch.",
		Args:              takes(1, 1),
		ValidArgsFunction: firstOnly(a.complete(runningInstances)),
	}
	cmd.RunE = a.withEngine(func(ctx context.Context, service api.Service, args []string) (err error) {
		if request.Instance = args[0]; request.Node == "" {
			return usage(cmd, "--node is missing")
		} else if request.Variables, err = flags.values(); err != nil {
			return err
		}
		return a.act(ctx, service, request.Instance, func() (*api.Instance, error) { return service.Spawn(ctx, request) })
	})
	cmd.Flags().StringVar(&request.Node, "node", "", "the `node` that it starts at")
	completeFlag(cmd, "node", a.complete(a.ofGraph(func(g *graph, _ *api.Instance) []string { return slices.Sorted(maps.Keys(g.nodes)) })))
	flags.addTo(cmd)
	a.patience.addTo(cmd)
	return cmd
}
