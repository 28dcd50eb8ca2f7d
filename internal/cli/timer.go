package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/braid-engine/braid/api"
)

func (a *app) timerCommand() *cobra.Command {
	var request api.FireTimerRequest
	var index int
	cmd := &cobra.Command{
		Use:               "fire ID",
		Short:             "Fire a timer now",
		Long:              "Fire a timer now. Without --index it is whatever is due first: a timer, the end of a sleep\nor of a backoff, or a join's deadline.",
		Args:              takes(1, 1),
		PreRunE:           filled("node", "token"),
		ValidArgsFunction: firstOnly(a.complete(liveInstances)),
	}
	cmd.RunE = a.withEngine(func(ctx context.Context, service api.Service, args []string) error {
		if request.Instance = args[0]; index < 0 {
			return usage(cmd, "--index counts from 0")
		} else if cmd.Flags().Changed("index") {
			request.Index = &index
		}
		return a.act(ctx, service, request.Instance, func() (*api.Instance, error) { return service.FireTimer(ctx, request) })
	})
	a.addTarget(cmd, &request.Node, &request.Token)
	cmd.Flags().IntVar(&index, "index", 0, "the timer's `place` among those of its node, from 0")
	a.patience.addTo(cmd)
	return group("timer", "Fire a timer before its time", cmd)
}
