package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/internal/files"
)

func (a *app) pluginCommand() *cobra.Command {
	return group("plugin", "Add and list the modules that provide plugins", a.pluginAddCommand(), a.pluginListCommand())
}

func (a *app) pluginAddCommand() *cobra.Command {
	var request api.DeployRequest
	cmd := &cobra.Command{
		Use:               "add FILE.wasm...",
		Short:             "Store a module and activate it, for running instances too",
		Long:              "Store a module and activate it. Every instance uses it from its next step.\nTo go back, add the earlier version again.",
		Args:              takes(1, -1),
		ValidArgsFunction: completeFiles("wasm"),
		RunE: a.withEngine(func(ctx context.Context, service api.Service, paths []string) error {
			if err := files.Append(&request.Modules, paths...); err != nil {
				return err
			}
			return a.deploy(ctx, service, request)
		}),
	}
	cmd.Flags().BoolVar(&request.Inactive, "inactive", false, "only store it")
	return cmd
}

func (a *app) pluginListCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "list",
		Short:             "List the modules, with the plugins of each active version",
		Args:              takes(0, 0),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.withEngine(func(ctx context.Context, service api.Service, _ []string) error {
			modules, err := service.Modules(ctx)
			if err != nil {
				return err
			} else if a.json {
				a.out.document(api.Page[api.Module]{Items: modules})
				return nil
			}
			for _, m := range modules {
				standing := a.out.paint(dim, "not active")
				if m.BuiltIn {
					standing = a.out.paint(green, "built in")
				} else if m.Active {
					standing = a.out.paint(green, "active")
				}
				a.out.line("%s %s  %s  %s", a.out.paint(bold, m.Name), m.Version, standing, a.out.paint(dim, m.Digest[:12]))
				if m.Active {
					a.printPlugins(m.Plugins)
				}
			}
			return nil
		}),
	}
}

func (a *app) printPlugins(plugins []api.Plugin) {
	var rows [][]painted
	for _, p := range plugins {
		rows = append(rows, []painted{a.out.paint(dim, p.Kind), plain(p.Name), plain(p.Summary)})
	}
	a.out.table("  ", rows)
}
