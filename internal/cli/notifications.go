package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/internal/value"
)

func (a *app) notificationsCommand() *cobra.Command {
	var request api.NotificationsRequest
	cmd := &cobra.Command{
		Use:               "notifications",
		Short:             "List what instances have emitted, oldest first",
		Args:              takes(0, 0),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	cmd.RunE = a.withEngine(func(ctx context.Context, service api.Service, _ []string) error {
		page, err := service.Notifications(ctx, request)
		if err != nil {
			return err
		}
		printPage(a, page, "Found no notification.", []string{"AT", "INSTANCE", "WORKFLOW", "NODE", "TAG", "MESSAGE"}, a.notificationRow)
		return nil
	})
	addPaging(cmd, &request.Paging)
	return cmd
}

func (a *app) notificationRow(n api.Notification) []painted {
	return []painted{
		plain(n.At.Local().Format(time.DateTime)), plain(n.Instance), plain(n.Workflow), plain(n.Node), a.out.paint(bold, n.Tag),
		join([]painted{plain(value.Shorten(n.Message, 300)), plain(value.Shorten(string(n.Data), 300))}, "  "),
	}
}
