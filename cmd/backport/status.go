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
		Short:   "Show the last port again",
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
		return printer.port(cmd.OutOrStdout(), last)
	}
	return cmd
}

func newUndo() *cobra.Command {
	var dir string
	cmd := &cobra.Command{
		Use:   "undo",
		Short: "Take the last port back",
		Long: `Restore the files that the last port changed, byte for byte, with the edits that
they had before it. Undo refuses if that would lose edits made since.`,
		Example: "  backport undo",
		Args:    arguments(0, 0),
	}
	addDirFlag(cmd, &dir)
	format := addFormatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		undone, err := workflow.Undo(dir)
		if undone != nil {
			say(undone.Recovered)
		}
		if err != nil {
			return err
		}
		if series := undone.Record.Series; series != nil && len(series.Rest) > 0 {
			say(fmt.Sprintf("this also ends apply --commit; fixes that were still to come: %d", len(series.Rest)))
		}
		shown := report.Port{Plan: undone.Plan, Patches: undone.Patches}
		return format.print(cmd.OutOrStdout(), shown.Value(), func(t *report.Terminal) { t.Undone(shown) })
	}
	return cmd
}
