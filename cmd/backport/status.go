package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"backport/internal/report"
	"backport/internal/workflow"
)

func newStatus() *cobra.Command {
	var dir string
	cmd := &cobra.Command{
		Use:     "status",
		Short:   "Show the last port, and what is still open of it",
		Example: "  backport status --verbose",
		Args:    arguments(0, 0),
	}
	addDirFlag(cmd, &dir)
	printer := addPortFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		last, err := workflow.Status(dir)
		if last != nil {
			say(last.Recovered)
		}
		if err != nil {
			return err
		}
		shown := report.Standing{Port: printer.shown(&last.Port), Items: last.Items, Commit: last.Record.Commit, Waiting: last.Waiting}
		return printer.print(cmd.OutOrStdout(), shown.Value(), func(t *report.Terminal) { t.Standing(shown) })
	}
	return cmd
}

func newUndo() *cobra.Command {
	var dir string
	cmd := &cobra.Command{
		Use:   "undo",
		Short: "Take the last port back",
		Long: `Restore the files that the last port changed, byte for byte, with the edits that
they had before it, and git's index. Undo refuses if that would lose edits made
since, or revert what is committed.`,
		Example: "  backport undo",
		Args:    arguments(0, 0),
	}
	addDirFlag(cmd, &dir)
	format := addFormatFlag(cmd)
	force := cmd.Flags().BoolP("force", "f", false, "also restore the files that were edited since, and save those edits")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		undone, err := workflow.Undo(cmd.Context(), dir, *force)
		if undone != nil {
			say(undone.Recovered)
		}
		if err != nil {
			return err
		}
		if undone.Waiting > 0 {
			say(fmt.Sprintf("this also ends apply --commit; fixes that were still to come: %d", undone.Waiting))
		}
		shown := report.Port{Plan: undone.Plan, Patches: undone.Patches, Rescued: undone.Rescued}
		return format.print(cmd.OutOrStdout(), shown.Value(), func(t *report.Terminal) { t.Undone(shown) })
	}
	return cmd
}
