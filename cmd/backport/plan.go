package main

import (
	"cmp"
	"context"
	"errors"
	"math"

	"github.com/spf13/cobra"

	"backport/internal/planner"
	"backport/internal/report"
	"backport/internal/workflow"
)

func newPlan() *cobra.Command {
	var options workflow.PlanOptions
	cmd := &cobra.Command{
		Use:   "plan FIX...",
		Short: "Find the series of commits that a fix needs",
		Long: `Find the shortest series of upstream's commits after which the fixes apply with
no reject and no missing name, and add their follow-up fixes. The tree is not
changed. After Ctrl-C, the best series so far is printed.

Exit status: 0 the series ports cleanly; 1 it leaves something to resolve by
hand; 2 bad input; 3 it is complete, but a step or a later commit needs a look.`,
		Example: `  backport plan 8217647 --upstream ../jdk11u-dev -o fix.plan
  backport apply --commit fix.plan --upstream ../jdk11u-dev`,
		Args: arguments(1, math.MaxInt),
	}
	addTargetFlags(cmd, &options.Options)
	addSourceFlags(cmd, &options.Options)
	addDecisionsFlag(cmd, &options.Decisions)
	flags := cmd.Flags()
	flags.IntVar(&options.Budget.Commits, "max-commits", planner.DefaultBudget.Commits, "take at most `N` prerequisites")
	flags.IntVar(&options.Budget.Lines, "max-lines", planner.DefaultBudget.Lines, "take prerequisites of at most `N` changed lines in all, tests aside, and none of more than half that")
	output := flags.StringP("output", "o", "", "save the plan in `FILE` (- for standard output), for apply and cascade")
	format := addFormatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if options.Budget.Commits < 0 || options.Budget.Lines < 0 {
			return errors.New("--max-commits and --max-lines cannot be negative")
		}
		isRoomy.Store(true)
		shown := report.Plan{Budget: options.Budget, Upstream: options.Upstream}
		err := runLong(cmd, &options.Options, func(ctx context.Context) (err error) {
			shown.Plan, err = workflow.Plan(ctx, args, options)
			return err
		})
		if shown.Plan == nil {
			return err
		}
		out := cmd.OutOrStdout()
		if *output != "" {
			var writeErr error
			if out, writeErr = writeOutput(cmd, *output, shown.List()); writeErr != nil {
				return writeErr
			} else if *output != "-" {
				shown.Saved = *output
			}
		}
		switch err = cmp.Or(format.print(out, shown.Value(), func(t *report.Terminal) { t.Plan(shown) }), err); {
		case err != nil:
			return err
		case !shown.Complete:
			return exitFindings
		case shown.NeedsLook():
			return exitLook
		}
		return nil
	}
	return cmd
}
