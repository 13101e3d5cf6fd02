package main

import (
	"context"

	"github.com/spf13/cobra"

	"backport/internal/report"
	"backport/internal/workflow"
)

func newRulesScore() *cobra.Command {
	var options workflow.ScoreOptions
	var verbose bool
	cmd := &cobra.Command{
		Use:   "score [RANGE]",
		Short: "Measure the rules on past backports",
		Long: `Port past fixes again, each onto its backport's parent, and compare the result
with what the maintainers committed. Print each rule's hits and misses, and how
often each outcome occurs. RANGE narrows the target's commits, as in v1.0..HEAD.`,
		Example: `  backport rules score --upstream ../jdk11u-dev --since 2022-01-01
  backport rules score --upstream . --upstream-rev main --rules learned.toml`,
		Args: arguments(0, 1),
	}
	addHistoryFlags(cmd, &options.HistoryOptions, "backports")
	flags := cmd.Flags()
	flags.StringVar(&options.Cases, "cases", "", "replay the cases in `FILE`: a name, a fix and its backport on each line")
	flags.BoolVar(&options.Diffs, "diffs", false, "port from bare diffs, without upstream's whole files")
	flags.BoolVarP(&verbose, "verbose", "v", false, "list every backport, with the files that end otherwise")
	format := addFormatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) > 0 {
			options.Range = args[0]
		}
		var score report.Score
		if err := runLong(cmd, &options.Options, func(ctx context.Context) error {
			set, rows, err := workflow.Score(ctx, options)
			if err == nil {
				score = report.NewScore(set, rows)
			}
			return err
		}); err != nil {
			return err
		}
		return format.print(cmd.OutOrStdout(), score, func(t *report.Terminal) { t.Score(score, verbose) })
	}
	return cmd
}
