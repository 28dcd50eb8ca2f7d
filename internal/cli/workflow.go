package cli

import (
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/internal/value"
)

func (a *app) workflowCommand() *cobra.Command {
	return group("workflow", "List workflows, and change how they stand",
		a.workflowListCommand(), a.workflowShowCommand(),
		a.manageCommand(api.Publish, "Check a workflow's draft, and deploy it"),
		a.manageCommand(api.Discard, "Forget a workflow's draft"),
		a.manageCommand(api.Retire, "Keep a version from being started; its instances go on"),
		a.manageCommand(api.Restore, "Bring a retired version back"),
		a.manageCommand(api.Disable, "Keep any instance of a workflow from starting; those that run go on"),
		a.manageCommand(api.Enable, "Let a disabled workflow start again"),
		a.manageCommand(api.Remove, "Delete a workflow that no other workflow and no instance refers to"),
	)
}

func (a *app) workflowListCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "list",
		Short:             "List the workflows, each with its latest version",
		Args:              takes(0, 0),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.withEngine(func(ctx context.Context, service api.Service, _ []string) error {
			workflows, err := service.Workflows(ctx)
			if err != nil {
				return err
			}
			columns := []string{"WORKFLOW", "VERSION", "STANDING", "DESCRIPTION"}
			printPage(a, &api.Page[api.Workflow]{Items: workflows}, "Found no workflow in "+a.database+".", columns, func(w api.Workflow) []painted {
				version := painted("none")
				if w.Version > 0 {
					version = sprint("%d", w.Version)
				}
				return []painted{plain(w.Name), version, a.standing(&w), plain(value.Shorten(strings.TrimSpace(w.Description), 80))}
			})
			return nil
		}),
	}
}

func (a *app) standing(w *api.Workflow) painted {
	marks := []painted{a.out.paint(green, "enabled")}
	if w.Disabled {
		marks[0] = a.out.paint(red, "disabled")
	}
	if w.HasDraft {
		marks = append(marks, a.out.paint(yellow, "has a draft"))
	}
	if w.Shared {
		marks = append(marks, "shared")
	}
	return join(marks, ", ")
}

func parseVersion(cmd *cobra.Command, text string) (int, error) {
	version, err := strconv.Atoi(strings.TrimPrefix(text, "v"))
	if err != nil || version < 1 {
		return 0, usage(cmd, "%q is not a version, which is a number from 1", text)
	}
	return version, nil
}

// nameAndVersion offers a workflow's name, and then its versions.
func nameAndVersion(ctx context.Context, service api.Service, args []string) ([]string, error) {
	if len(args) == 0 {
		return workflowNames(ctx, service, args)
	}
	definition, err := service.Definition(ctx, args[0], 0)
	if err != nil || len(args) > 1 {
		return nil, err
	}
	return offer(definition.Versions, func(w api.Workflow) string { return strconv.Itoa(w.Version) }), nil
}

func (a *app) workflowShowCommand() *cobra.Command {
	var draft bool
	cmd := &cobra.Command{
		Use:               "show NAME [VERSION]",
		Short:             "Show a workflow's versions, and the source of one",
		Args:              takes(1, 2),
		ValidArgsFunction: a.complete(nameAndVersion),
	}
	cmd.RunE = a.withEngine(func(ctx context.Context, service api.Service, args []string) (err error) {
		version := 0
		if len(args) == 2 {
			if version, err = parseVersion(cmd, args[1]); err != nil {
				return err
			}
		}
		definition, err := service.Definition(ctx, args[0], version)
		if err != nil {
			return err
		} else if draft && !definition.HasDraft {
			return api.Errorf(api.Conflict, "%s has no draft", definition.Name)
		}
		if a.json {
			a.out.document(definition)
		} else {
			a.printDefinition(definition, draft)
		}
		return nil
	})
	cmd.Flags().BoolVar(&draft, "draft", false, "show the source of its draft")
	return cmd
}

func (a *app) printDefinition(definition *api.Definition, draft bool) {
	a.out.line("%s  %s", a.out.paint(bold, definition.Name), a.standing(&definition.Workflow))
	var rows [][]painted
	for _, w := range definition.Versions {
		var mark painted
		if w.Retired {
			mark = a.out.paint(dim, "retired")
		}
		rows = append(rows, []painted{sprint("v%d", w.Version), plain(w.DeployedAt.Local().Format(time.DateTime)), mark})
	}
	a.out.table("  ", rows)
	heading, source := sprint("Version %d:", definition.Version), definition.Source
	if draft || source == "" {
		heading, source = "The draft:", definition.Draft
	}
	if source != "" {
		a.out.line("")
		a.out.line("%s", heading)
		a.out.text("  ", source)
	}
}

func (a *app) manageCommand(change api.Management, summary string) *cobra.Command {
	request := api.ManageRequest{Change: change}
	cmd := &cobra.Command{
		Use:               string(change) + " NAME",
		Short:             summary,
		Args:              takes(1, 1),
		ValidArgsFunction: firstOnly(a.complete(workflowNames)),
	}
	if change == api.Retire || change == api.Restore {
		cmd.Use, cmd.Args, cmd.ValidArgsFunction = cmd.Use+" VERSION", takes(2, 2), a.complete(nameAndVersion)
	}
	cmd.RunE = a.withEngine(func(ctx context.Context, service api.Service, args []string) (err error) {
		if request.Workflow = args[0]; len(args) == 2 {
			if request.Version, err = parseVersion(cmd, args[1]); err != nil {
				return err
			}
		}
		w, err := service.Manage(ctx, request)
		if err != nil {
			return err
		}
		if a.json {
			a.out.document(w)
		} else {
			a.out.line("%s", describeChange(&request, a.out.paint(bold, request.Workflow), w.Version))
		}
		return nil
	})
	cmd.Flags().BoolVar(&request.Shared, "shared", false, "it is the workflow of that name that all tenants share")
	return cmd
}

func describeChange(request *api.ManageRequest, name painted, latest int) painted {
	now := sprint("The latest is version %d.", latest)
	if latest == 0 {
		now = "No version is left to start."
	}
	switch request.Change {
	case api.Publish:
		return sprint("Published the draft of %s. %s", name, now)
	case api.Discard:
		return sprint("Discarded the draft of %s.", name)
	case api.Retire:
		return sprint("Retired version %d of %s. %s", request.Version, name, now)
	case api.Restore:
		return sprint("Restored version %d of %s. %s", request.Version, name, now)
	case api.Remove:
		return sprint("Deleted %s.", name)
	}
	return sprint("%s is %sd.", name, request.Change)
}
