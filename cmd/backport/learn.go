package main

import (
	"context"
	"runtime/debug"

	"github.com/spf13/cobra"

	"backport/internal/report"
	"backport/internal/workflow"
)

func newRulesLearn() *cobra.Command {
	var options workflow.HistoryOptions
	var output string
	cmd := &cobra.Command{
		Use:   "learn",
		Short: "Find rules in past backports",
		Long: `Print a rule file with the moves, rewrites, drops and warnings that make the
target's past backports come out better when they are replayed. The file stands
alone, unless --target or --rules names rules to build on. With --onto, no later
backport is seen. Without --limit, it takes the newest 900 to 4,500 backports:
fewer, the more of them depart from their fixes.`,
		Example: `  backport rules learn --upstream ../upstream -o .backport/learned.toml
  backport rules learn --upstream . --upstream-rev main --onto stable > stable.toml`,
		Args: arguments(0, 0),
	}
	addHistoryFlags(cmd, &options, "backports")
	cmd.Flags().Lookup("target").Usage = "learn only what the rule set `NAME` lacks"
	cmd.Flags().StringVarP(&output, "output", "o", "-", "write the rules to `FILE`")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		debug.SetGCPercent(150) // the backports stay in memory, so the heap is large
		var learned *workflow.Learned
		if err := runLong(cmd, &options.Options, func(ctx context.Context) (err error) {
			learned, err = workflow.Learn(ctx, options, !cmd.Flags().Changed("limit"))
			return err
		}); err != nil {
			return err
		}
		if _, err := writeOutput(cmd, output, learned.File); err != nil {
			return err
		}
		say(report.Learned(len(learned.Rules), learned.Backports))
		return nil
	}
	return cmd
}
