package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"backport/internal/report"
	"backport/internal/workflow"
	"backport/rules"
)

func addDirFlag(cmd *cobra.Command, dir *string) {
	cmd.Flags().StringVarP(dir, "directory", "C", ".", "work on the tree that `DIR` is in")
	_ = cmd.MarkFlagDirname("directory") // fails only for an unknown flag
}

// addTargetFlags adds the flags that choose the tree and its rules.
func addTargetFlags(cmd *cobra.Command, options *workflow.Options) {
	options.Progress = report.NewProgress(os.Stderr).Show
	addDirFlag(cmd, &options.Dir)
	flags := cmd.Flags()
	flags.StringVar(&options.Onto, "onto", "", "take the tree from revision `REV`, and write nothing to it")
	flags.StringVar(&options.Target, "target", "", "use the rule set `NAME`, or none (default: detected from the tree)")
	flags.StringArrayVar(&options.RuleFiles, "rules", nil, "also load the rules in `FILE` (repeatable)")
	_ = cmd.RegisterFlagCompletionFunc("target", func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return append(rules.Targets(), "none"), cobra.ShellCompDirectiveNoFileComp
	})
	_ = cmd.MarkFlagFilename("rules", "toml")
}

// addSourceFlags adds the flags that say where fixes come from.
func addSourceFlags(cmd *cobra.Command, options *workflow.Options) {
	cmd.Flags().StringVar(&options.Upstream, "upstream", "", "look up commits and bug ids in the git clone `CLONE`")
	cmd.Flags().StringVar(&options.From, "from", "", "the fix comes from `RELEASE` (default: detected with --upstream)")
	_ = cmd.MarkFlagDirname("upstream")
	options.Stdin = cmd.InOrStdin()
}

// arguments accepts from least to most arguments, and otherwise shows the usage.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("usage: %s; see --help", cmd.UseLine())
		}
		return nil
	}
}
