package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/braid-engine/braid/api"
)

func (a *app) messageCommand() *cobra.Command {
	var message api.Message
	var payload string
	cmd := &cobra.Command{
		Use:   "message NAME",
		Short: "Send a message",
		Long: "Send a message. It resumes the oldest wait for its name and key. If there is none it goes to an instance\n" +
			"with on_message, or starts the workflows that have a trigger for it, or else is kept until a token waits for it.",
		Example:           `  braid message paid --key order-7 --payload '{"amount": 250}'`,
		Args:              takes(1, 1),
		PreRunE:           filled("key", "payload", "id", "ttl"),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	cmd.RunE = a.withEngine(func(ctx context.Context, service api.Service, args []string) (err error) {
		if message.Name = args[0]; payload != "" {
			if message.Payload, err = payloadOf(payload); err != nil {
				return err
			}
		}
		receipt, err := service.Send(ctx, message)
		if err != nil {
			return err
		} else if !a.json {
			a.printFate(&message, receipt)
		}
		for i, instance := range receipt.Instances {
			awaited, err := a.drive(ctx, service, instance)
			if err != nil {
				return err
			}
			if a.json {
				continue
			} else if i > 0 {
				a.out.line("")
			}
			earlier, err := a.earlierRecords(ctx, service, instance.ID)
			if err != nil {
				return err
			} else if err := a.present(ctx, service, showing{instance: instance, after: earlier, awaited: awaited}); err != nil {
				return err
			}
		}
		if a.json {
			a.out.document(receipt)
		}
		return nil
	})
	cmd.Flags().StringVar(&message.Key, "key", "", "the `key` that a wait must have; by default that is its instance's correlation key")
	cmd.Flags().StringVar(&payload, "payload", "", "the payload, as `JSON`, or as @FILE")
	cmd.Flags().StringVar(&message.ID, "id", "", "send once, however often this `id` is given")
	cmd.Flags().StringVar(&message.TTL, "ttl", "", "keep it for this `duration` if nothing waits for it (default P1D)")
	a.patience.addTo(cmd)
	return cmd
}

func (a *app) printFate(message *api.Message, receipt *api.Receipt) {
	name := plain(message.Name + " with no key")
	if message.Key != "" {
		name = sprint("%s with the key %s", message.Name, message.Key)
	}
	switch receipt.Fate {
	case api.Delivered:
		a.out.line("The message was delivered.")
	case api.Started:
		a.out.line("The message started %s.", count(len(receipt.Instances), "instance", "instances"))
	case api.Kept:
		a.out.line("Nothing takes %s now, so it is kept for %s.", name, cmp.Or(message.TTL, "a day"))
	case api.Duplicate:
		a.out.line("A message with the id %s has been sent before, so this one changed nothing.", message.ID)
	case api.Expired:
		a.out.line("Nothing takes %s now, and it is not kept.", name)
	}
}

// earlierRecords is how many records an instance had when the command began.
func (a *app) earlierRecords(ctx context.Context, service api.Service, id string) (earlier int, err error) {
	for record, err := range api.Records(ctx, service, api.HistoryRequest{Instance: id}) {
		if err != nil || !record.At.Before(a.began) {
			return earlier, err
		}
		earlier = record.Number
	}
	return earlier, nil
}
