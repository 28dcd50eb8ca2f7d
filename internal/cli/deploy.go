package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/internal/files"
)

func (a *app) deployCommand() *cobra.Command {
	var request api.DeployRequest
	cmd := &cobra.Command{
		Use:               "deploy FILE...",
		Short:             "Check workflows, and publish those that have changed",
		Long:              "Check workflows, and publish those that have changed. Files that end in .wasm are added as modules.\nAll of the files are deployed, or none.",
		Args:              takes(1, -1),
		ValidArgsFunction: completeFiles("yaml", "yml", "json", "wasm"),
		RunE: a.withEngine(func(ctx context.Context, service api.Service, paths []string) error {
			if err := files.Add(&request, paths); err != nil {
				return err
			}
			return a.deploy(ctx, service, request)
		}),
	}
	cmd.Flags().BoolVar(&request.Draft, "draft", false, "save each workflow as the draft of its name, unchecked, and publish nothing")
	return cmd
}

func (a *app) deploy(ctx context.Context, service api.Service, request api.DeployRequest) error {
	deployment, err := service.Deploy(ctx, request)
	if err != nil {
		return err
	}
	switch {
	case a.json:
		a.out.document(deployment)
	case request.Draft:
		a.printDeployment(&api.Deployment{Modules: deployment.Modules}, true)
		for _, w := range deployment.Workflows {
			a.out.line("Saved the draft of %s. Next:", a.out.paint(bold, w.Name))
			a.out.line("  %s", a.commandLine("workflow", "publish", w.Name))
		}
	default:
		a.printDeployment(deployment, true)
	}
	return nil
}

// printDeployment says what a deploy did. In full, it lists what it left as it was, too.
func (a *app) printDeployment(deployment *api.Deployment, inFull bool) {
	for _, m := range deployment.Modules {
		if m.Active {
			a.out.line("%s %s is active.", a.out.paint(bold, m.Name), m.Version)
		} else {
			a.out.line("%s %s is stored, and not active.", a.out.paint(bold, m.Name), m.Version)
		}
		if inFull {
			a.printPlugins(m.Plugins)
		}
		for _, change := range m.Changes {
			a.out.line("  %s", a.out.paint(yellow, change))
		}
	}
	for _, w := range deployment.Workflows {
		if w.New {
			a.out.line("Deployed %s version %d.", a.out.paint(bold, w.Name), w.Version)
		} else if inFull {
			a.out.line("%s is unchanged, at version %d.", a.out.paint(bold, w.Name), w.Version)
		}
	}
}
