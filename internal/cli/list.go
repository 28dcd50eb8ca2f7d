package cli

import (
	"context"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/internal/value"
)

func (a *app) listCommand() *cobra.Command {
	var request api.InstancesRequest
	cmd := &cobra.Command{
		Use:               "list",
		Short:             "List instances, newest first",
		Args:              takes(0, 0),
		PreRunE:           filled("workflow", "state", "correlation-key"),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	cmd.RunE = a.withEngine(func(ctx context.Context, service api.Service, _ []string) error {
		page, err := service.Instances(ctx, request)
		if err != nil {
			return err
		}
		columns := []string{"ID", "WORKFLOW", "STATE", "STARTED", "LABEL"}
		printPage(a, page, "Found no instance in "+a.database+".", columns, func(s api.Summary) []painted {
			return []painted{
				plain(s.ID), plain(s.Workflow + " v" + strconv.Itoa(s.Version)), a.state(&s),
				plain(s.StartedAt.Local().Format(time.DateTime)), plain(value.Shorten(s.Label, 80)),
			}
		})
		return nil
	})
	cmd.Flags().StringVar(&request.Workflow, "workflow", "", "only those of the workflow with this `name`")
	cmd.Flags().StringVar((*string)(&request.State), "state", "", "only those in this `state`")
	cmd.Flags().StringVar(&request.CorrelationKey, "correlation-key", "", "only those with this `key`")
	addPaging(cmd, &request.Paging)
	completeFlag(cmd, "workflow", a.complete(workflowNames))
	var states []string
	for _, state := range api.States {
		states = append(states, string(state))
	}
	completeFlag(cmd, "state", cobra.FixedCompletions(states, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

// printPage prints a page of a list, as a table or as JSON.
func printPage[T any](a *app, page *api.Page[T], ifEmpty string, columns []string, row func(T) []painted) {
	if a.json {
		a.out.document(page)
		return
	} else if len(page.Items) == 0 {
		a.out.line("%s", ifEmpty)
		return
	}
	rows := a.out.header(columns...)
	for _, item := range page.Items {
		rows = append(rows, row(item))
	}
	a.out.table("", rows)
	if page.Next != "" {
		a.out.line("There are more; add: --cursor %s", page.Next)
	}
}
