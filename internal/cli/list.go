package cli

import (
	"context"
	"iter"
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
		PreRunE:           filled("workflow", "state", "correlation-key", "status", "root-workflow", "parent"),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	cmd.RunE = a.withEngine(func(ctx context.Context, service api.Service, _ []string) error {
		page, err := service.Instances(ctx, request)
		if err != nil {
			return err
		}
		columns := []string{"ID", "WORKFLOW", "STATE", "STATUS", "STARTED", "LABEL"}
		printPage(a, page, "Found no instance in "+a.database+".", columns, func(s api.Summary) []painted {
			name := s.Workflow + " v" + strconv.Itoa(s.Version)
			if s.Parent != nil {
				name += " in " + s.Parent.RootWorkflow
			}
			return []painted{
				plain(s.ID), plain(name), a.state(&s), plain(value.Shorten(s.Status, 40)),
				plain(s.StartedAt.Local().Format(time.DateTime)), plain(value.Shorten(s.Label, 80)),
			}
		})
		return nil
	})
	cmd.Flags().StringVar(&request.Workflow, "workflow", "", "only those of the workflow with this `name`")
	cmd.Flags().StringVar((*string)(&request.State), "state", "", "only those in this `state`")
	cmd.Flags().StringVar(&request.CorrelationKey, "correlation-key", "", "only those with this `key`")
	cmd.Flags().StringVar(&request.Status, "status", "", "only those that show this `status`")
	cmd.Flags().StringVar(&request.RootWorkflow, "root-workflow", "", "only those of the top-level workflow with this `name`, and their children at any depth")
	cmd.Flags().BoolVar(&request.TopLevel, "top-level", false, "only those that have no parent")
	cmd.Flags().StringVar(&request.Parent, "parent", "", "only the children of the instance with this `id`")
	completeFlag(cmd, "root-workflow", a.complete(workflowNames))
	completeFlag(cmd, "parent", a.complete(recentInstances))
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

// every yields the items of a list from page after page. It ends after an error.
func every[T any](list func(api.Paging) (*api.Page[T], error)) iter.Seq2[*T, error] {
	return func(yield func(*T, error) bool) {
		for paging := (api.Paging{Limit: api.MaxPageSize}); ; {
			page, err := list(paging)
			if err != nil {
				yield(nil, err)
				return
			}
			for i := range page.Items {
				if !yield(&page.Items[i], nil) {
					return
				}
			}
			if paging.Cursor = page.Next; page.Next == "" {
				return
			}
		}
	}
}
