package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/braid-engine/braid/api"
)

// group is a command that only holds others.
func group(name, summary string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: name, Short: summary, Args: cobra.ArbitraryArgs, RunE: runGroup}
	cmd.AddCommand(commands...)
	return cmd
}

func runGroup(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		return unknownCommand(cmd, args[0])
	} else if asJSON, _ := cmd.Flags().GetBool("json"); asJSON { // every command has the flag
		return usage(cmd, "a command is missing")
	}
	return cmd.Help()
}

func unknownCommand(group *cobra.Command, name string) error {
	group.SuggestionsMinimumDistance = 2
	if near := group.SuggestionsFor(name); len(near) > 0 {
		return usage(group, "unknown command %q; did you mean %q?", name, near[0])
	}
	return usage(group, "unknown command %q", name)
}

// section adds commands under a heading of the help.
func section(root *cobra.Command, heading string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: heading, Title: heading})
	for _, cmd := range commands {
		cmd.GroupID = heading
		root.AddCommand(cmd)
	}
}

// addHelp adds cobra's help and completion commands, and has them refuse a name that they do not know.
func addHelp(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "completion":
			cmd.Args, cmd.RunE = cobra.ArbitraryArgs, runGroup
		case "help":
			cmd.Args = func(_ *cobra.Command, args []string) error {
				topic, rest, err := root.Find(args)
				if err == nil && len(rest) > 0 {
					return unknownCommand(topic, rest[0])
				}
				return err
			}
		}
	}
}

func usage(cmd *cobra.Command, format string, args ...any) error {
	return api.Errorf(api.Invalid, "%s\nSee: %s --help", fmt.Sprintf(format, args...), cmd.CommandPath())
}

// takes accepts from least to most arguments, or with a most of -1 any number more.
func takes(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least {
			return usage(cmd, "an argument is missing: %s", cmd.UseLine())
		} else if most >= 0 && len(args) > most {
			return usage(cmd, "unexpected argument %q: %s", args[most], cmd.UseLine())
		}
		return nil
	}
}
