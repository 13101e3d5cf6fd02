package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"backport/internal/report"
	"backport/internal/scan"
	"backport/internal/workflow"
)

func newScan() *cobra.Command {
	var options workflow.ScanOptions
	cmd := &cobra.Command{
		Use:   "scan [RANGE]",
		Short: "List the upstream fixes that the target lacks",
		Long: `List the upstream commits that the target's history lacks, and say how each would
port on its own. Those that repair something the target has taken come first,
and then the rest, newest first. RANGE narrows upstream's commits, as in
v2.0..main. Nothing is written. After Ctrl-C, the list so far is printed.`,
		Example: `  backport scan --upstream ../jdk11u-dev --since 2024-01-01
  backport scan v2.0..main --upstream . --path src/net --grep 'leak|overflow'
  backport scan --upstream ../up --kind product --status clean,needs-look --markdown`,
		Args: arguments(0, 1),
	}
	addHistoryFlags(cmd, &options.HistoryOptions, "fixes")
	cmd.Flags().StringArrayVar(&options.Paths, "path", nil, "take only fixes that touch upstream's `PATH`: a file, directory or glob (repeatable)")
	cmd.Flags().StringVar(&options.Grep, "grep", "", "take only fixes whose message matches `REGEXP`, in any letter case")
	addChoicesFlag(cmd, "kind", "take only fixes of these `KINDS`", scan.Kinds, &options.Kinds)
	addChoicesFlag(cmd, "status", "list only fixes with these `STATUSES`", scan.Statuses, &options.Statuses)
	addDecisionsFlag(cmd, &options.Decisions)
	all := cmd.Flags().Bool("all", false, "also list the fixes that touch nothing, are ruled out or are listed already")
	markdown := cmd.Flags().Bool("markdown", false, "print the list as a Markdown table")
	csv := cmd.Flags().Bool("csv", false, "print the list as CSV")
	format := addFormatFlag(cmd)
	cmd.MarkFlagsMutuallyExclusive("json", "markdown", "csv")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) > 0 {
			options.Range = args[0]
		}
		isRoomy.Store(true)
		var result *scan.Result
		err := runLong(cmd, &options.Options, func(ctx context.Context) (err error) {
			result, err = workflow.Scan(ctx, options)
			return err
		})
		if result == nil {
			return err
		}
		shown := report.Scan{Result: result, Triage: result.Triage(*all || slices.Contains(options.Statuses, scan.Unrelated) || slices.Contains(options.Statuses, scan.Never))}
		words := (*report.Terminal).Scan
		if *markdown {
			words = (*report.Terminal).ScanMarkdown
		} else if *csv {
			words = (*report.Terminal).ScanCSV
			say(shown.Omitted())
		}
		return cmp.Or(format.print(cmd.OutOrStdout(), result, func(t *report.Terminal) { words(t, shown) }), err)
	}
	return cmd
}

// addChoicesFlag adds a flag that takes some of a few words, with commas between.
func addChoicesFlag[T ~string](cmd *cobra.Command, name, usage string, choices []T, chosen *[]T) {
	var words []string
	for _, choice := range choices {
		words = append(words, string(choice))
	}
	cmd.Flags().Func(name, usage+": "+strings.Join(words, ", "), func(value string) error {
		for word := range strings.SplitSeq(strings.ToLower(value), ",") {
			if word = strings.TrimSpace(word); !slices.Contains(words, word) {
				return fmt.Errorf("choose among %s", strings.Join(words, ", "))
			}
			*chosen = append(*chosen, T(word))
		}
		return nil
	})
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
}
