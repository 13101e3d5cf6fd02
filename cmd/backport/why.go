package main

import (
	"github.com/spf13/cobra"

	"backport/internal/report"
	"backport/internal/workflow"
)

func newWhy() *cobra.Command {
	var options workflow.WhyOptions
	cmd := &cobra.Command{
		Use:   "why [FIX]",
		Short: "Find what must be backported first",
		Long: `For each rejected hunk, dropped source file and missing name, list the upstream
commits that the target lacks; also the later commits that name the fix.
Without FIX it answers for the last port. With FIX it plans a port afresh, and
changes nothing. It looks one level deep; backport plan finds the whole series.`,
		Example: `  backport why --upstream ../jdk11u-dev
  backport why 8217647 --upstream ../jdk11u-dev --onto origin/master`,
		Args: arguments(0, 1),
	}
	addTargetFlags(cmd, &options.Options)
	addSourceFlags(cmd, &options.Options)
	addDecisionsFlag(cmd, &options.Decisions)
	format := addFormatFlag(cmd)
	verbose := cmd.Flags().BoolP("verbose", "v", false, "list every commit, not only the first three")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		fix := "" // the last port
		if len(args) > 0 {
			fix = args[0]
		}
		answer, err := workflow.Why(cmd.Context(), fix, options)
		if err != nil {
			return err
		}
		shown := report.Why{Prerequisites: answer.Prerequisites, Plan: answer.Plan, Patches: answer.Patches, Verbose: *verbose}
		if answer.Record != nil {
			shown.Recorded = answer.Record.Fix
		}
		return format.print(cmd.OutOrStdout(), shown.Value(), func(t *report.Terminal) { t.Why(shown) })
	}
	return cmd
}
