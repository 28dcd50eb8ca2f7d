package cli

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/braid-engine/braid/api"
)

func (a *app) retentionCommand() *cobra.Command {
	show := &cobra.Command{
		Use:               "show",
		Short:             "Show how long instances are kept once they have ended",
		Args:              takes(0, 0),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.withEngine(func(ctx context.Context, service api.Service, _ []string) error {
			return a.printPolicies(ctx, service)
		}),
	}
	return group("retention", "Decide how long instances are kept, and delete those whose time is up", show, a.retentionSetCommand(), a.retentionRunCommand())
}

func (a *app) printPolicies(ctx context.Context, service api.Service) error {
	policies, err := service.Retention(ctx)
	if err != nil {
		return err
	}
	const none = "No policy is set, so instances are kept for ever unless their workflow has a retention."
	printPage(a, &api.Page[api.Policy]{Items: policies}, none, []string{"FOR", "STATE", "KEEP"}, func(p api.Policy) []painted {
		owner := painted("tenant")
		if p.Site {
			owner = "site"
		}
		return []painted{owner, plain(string(p.State)), plain(p.Keep)}
	})
	return nil
}

func (a *app) retentionSetCommand() *cobra.Command {
	var site bool
	cmd := &cobra.Command{
		Use:   "set STATE=KEEP...",
		Short: "Set how long the instances that have ended in a state are kept",
		Long: "Set how long the instances that have ended in a state are kept. STATE is completed, canceled or failed.\n" +
			"KEEP is a duration, forever, or unset to remove the policy. A workflow's own retention comes first.",
		Example:           "  braid retention set completed=P30D canceled=P7D failed=forever",
		Args:              takes(1, -1),
		ValidArgsFunction: cobra.FixedCompletions([]string{"completed=", "canceled=", "failed="}, cobra.ShellCompDirectiveNoFileComp|cobra.ShellCompDirectiveNoSpace),
	}
	cmd.RunE = a.withEngine(func(ctx context.Context, service api.Service, args []string) error {
		var policies []api.Policy
		for _, arg := range args {
			state, keep, _ := strings.Cut(arg, "=")
			if keep == "" {
				return usage(cmd, "%s: expected STATE=KEEP, as in completed=P30D", arg)
			} else if slices.ContainsFunc(policies, func(p api.Policy) bool { return string(p.State) == state }) {
				return usage(cmd, "%s is given twice", state)
			}
			if keep == "unset" {
				keep = ""
			}
			policies = append(policies, api.Policy{Site: site, State: api.State(state), Keep: keep})
		}
		if err := service.SetRetention(ctx, policies...); err != nil {
			return err
		}
		return a.printPolicies(ctx, service)
	})
	cmd.Flags().BoolVar(&site, "site", false, "set it for all tenants that have no policy of their own")
	return cmd
}

func (a *app) retentionRunCommand() *cobra.Command {
	var request api.SweepRequest
	cmd := &cobra.Command{
		Use:               "run",
		Short:             "Delete the instances whose time is up",
		Args:              takes(0, 0),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	cmd.RunE = a.withEngine(func(ctx context.Context, service api.Service, _ []string) error {
		swept, err := service.Sweep(ctx, request)
		if err != nil {
			return err
		} else if a.json {
			a.out.document(swept)
			return nil
		}
		verb := "Deleted"
		if request.DryRun {
			verb = "Would delete"
		}
		a.out.line("%s %s.", verb, count(deleted(swept), "instance", "instances"))
		var rows [][]painted
		for _, workflow := range slices.Sorted(maps.Keys(swept.Deleted)) {
			rows = append(rows, []painted{plain(workflow), sprint("%d", swept.Deleted[workflow])})
		}
		if a.out.table("  ", rows); swept.Spared > 0 {
			a.out.line("%s for a hold, or for a parent or a child that has not ended.", count(swept.Spared, "stays", "stay"))
		}
		return nil
	})
	cmd.Flags().BoolVar(&request.DryRun, "dry-run", false, "only count them")
	return cmd
}

func deleted(swept *api.Swept) (total int) {
	for _, n := range swept.Deleted {
		total += n
	}
	return total
}
