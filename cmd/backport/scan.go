package main

import (
	"cmp"
	"context"
	"runtime/debug"

	"github.com/spf13/cobra"

	"backport/internal/report"
	"backport/internal/scan"
	"backport/internal/workflow"
)

// scanMemory is the size from which a scan collects garbage more eagerly.
const scanMemory = 320 << 20

func newScan() *cobra.Command {
	var options workflow.ScanOptions
	cmd := &cobra.Command{
		Use:   "scan [RANGE]",
		Short: "List the upstream fixes that the target lacks",
		Long: `List the upstream commits that the target's history lacks, newest first, and say
how each would port on its own. RANGE narrows upstream's commits, as in
v2.0..main. Nothing is written. After Ctrl-C, the list so far is printed.`,
		Example: `  backport scan --upstream ../jdk11u-dev --since 2024-01-01
  backport scan v2.0..main --upstream . --path src/net --grep 'leak|overflow'`,
		Args: arguments(0, 1),
	}
	addHistoryFlags(cmd, &options.HistoryOptions, "fixes")
	cmd.Flags().StringArrayVar(&options.Paths, "path", nil, "take only fixes that touch upstream's `PATH`: a file, directory or glob (repeatable)")
	cmd.Flags().StringVar(&options.Grep, "grep", "", "take only fixes whose message matches `REGEXP`, in any letter case")
	format := addFormatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) > 0 {
			options.Range = args[0]
		}
		debug.SetMemoryLimit(scanMemory)
		var result *scan.Result
		err := runLong(cmd, &options.HistoryOptions, func(ctx context.Context) (err error) {
			result, err = workflow.Scan(ctx, options)
			return err
		})
		if result == nil {
			return err
		}
		return cmp.Or(format.print(cmd.OutOrStdout(), result, func(t *report.Terminal) { t.Scan(result) }), err)
	}
	return cmd
}
