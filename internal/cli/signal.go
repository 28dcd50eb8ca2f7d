package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/braid-engine/braid/api"
)

func (a *app) signalCommand() *cobra.Command {
	var request api.SignalRequest
	var payload string
	cmd := &cobra.Command{
		Use:               "signal ID",
		Short:             "Wake a token that waits",
		Long:              "Wake the token that waits at --node, or the one that --token names, or else the instance's only one.\nIf none waits there, nothing happens.",
		Example:           `  braid signal ID --node review --outcome approved --payload '{"by": "ben"}'`,
		Args:              takes(1, 1),
		PreRunE:           filled("node", "token", "outcome", "payload"),
		ValidArgsFunction: firstOnly(a.complete(liveInstances)),
	}
	cmd.RunE = a.withEngine(func(ctx context.Context, service api.Service, args []string) (err error) {
		if request.Instance = args[0]; payload != "" {
			if request.Payload, err = payloadOf(payload); err != nil {
				return err
			}
		}
		before, err := service.Instance(ctx, request.Instance)
		if err != nil {
			return err
		}
		result, err := service.Signal(ctx, request)
		if err != nil {
			return err
		} else if !result.Claimed && !a.json {
			a.out.line("%s", a.out.paint(yellow, "No token waits there, so the signal changed nothing."))
		}
		return a.follow(ctx, service, result.Instance, before.Records, result)
	})
	a.addTarget(cmd, &request.Node, &request.Token)
	cmd.Flags().StringVar(&payload, "payload", "", "the payload, as `JSON`, or as @FILE")
	cmd.Flags().StringVar(&request.Outcome, "outcome", "", "the `outcome` that the step ends with")
	completeFlag(cmd, "outcome", a.complete(a.ofGraph(waitingOutcomes)))
	a.patience.addTo(cmd)
	return cmd
}

func (a *app) cancelCommand() *cobra.Command {
	var request api.CancelRequest
	cmd := &cobra.Command{
		Use:               "cancel ID",
		Short:             "Cancel an instance, or one of its tokens",
		Args:              takes(1, 1),
		PreRunE:           filled("node", "token"),
		ValidArgsFunction: firstOnly(a.complete(liveInstances)),
	}
	cmd.RunE = a.withEngine(func(ctx context.Context, service api.Service, args []string) error {
		request.Instance = args[0]
		return a.act(ctx, service, request.Instance, func() (*api.Instance, error) { return service.Cancel(ctx, request) })
	})
	a.addTarget(cmd, &request.Node, &request.Token)
	cmd.Flags().BoolVar(&request.Force, "force", false, "pass over clean-up, or cut short the clean-up or undoing that is under way")
	a.patience.addTo(cmd)
	return cmd
}

func (a *app) addTarget(cmd *cobra.Command, node, token *string) {
	cmd.Flags().StringVar(node, "node", "", "the `node` that the token is at")
	cmd.Flags().StringVar(token, "token", "", "the token's `id`")
	completeFlag(cmd, "node", a.complete(waiting(func(t api.Token) string { return t.Node })))
	completeFlag(cmd, "token", a.complete(waiting(func(t api.Token) string { return t.Token + "\t" + t.Node })))
}

// act gives an instance a command, and shows what came of it.
func (a *app) act(ctx context.Context, service api.Service, id string, command func() (*api.Instance, error)) error {
	before, err := service.Instance(ctx, id)
	if err != nil {
		return err
	}
	after, err := command()
	if err != nil {
		return err
	} else if after.Records == before.Records && after.State == before.State {
		a.note("The instance is %s already, so nothing changed.", after.State)
	}
	return a.follow(ctx, service, after, before.Records, after)
}
