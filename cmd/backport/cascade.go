package main

import (
	"cmp"
	"errors"
	"math"
	"os"

	"github.com/spf13/cobra"

	"backport/internal/cascade"
	"backport/internal/report"
	"backport/internal/workflow"
)

func newCascade() *cobra.Command {
	var options workflow.CascadeOptions
	cmd := &cobra.Command{
		Use:   "cascade FIX... --to CLONE:BRANCH...",
		Short: "Port a fix down several releases",
		Long: `Port fixes, or a saved plan, to each release in turn, newest first. Each is ported
from the result for the release before, or from the original if that comes out
better. The results are commits on new branches: no work tree is needed, and no
branch moves. Where a release stops, resolve it there and run the command again.

Exit status: 0 every release has the fixes; 1 one stopped at a reject; 2 bad
input; 3 none stopped, but one needs a look; 4 git could not store a result.`,
		Example: `  backport cascade 8217647 --upstream ../jdk --to ../jdk11u:master --to ../jdk8u:master
  backport cascade main --to release-2 --to release-1`,
		Args: arguments(1, math.MaxInt),
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Upstream, "upstream", "", "look up commits and bug ids in the git clone `CLONE` (default: the first release's)")
	flags.StringArrayVar(&options.To, "to", nil, "port to `CLONE:BRANCH`, or to a BRANCH of this repository (repeatable; newest first)")
	flags.StringArrayVar(&options.RuleFiles, "rules", nil, "also load the rules in `FILE`, for every release (repeatable)")
	flags.StringVar(&options.Name, "name", "", "call the new branches backport/`NAME`/BRANCH (default: the last fix's bug id or hash)")
	flags.StringVarP(&options.Message, "message", "m", "", "commit with `TEXT` in place of the original's message")
	flags.StringVar(&options.Style, "style", "", "commit by the convention `NAME`: openjdk or git (default: detected from each tree)")
	flags.BoolVarP(&options.DryRun, "dry-run", "n", false, "report, but make no branch")
	markdown := flags.Bool("markdown", false, "print the report as Markdown, for a pull request")
	format := addFormatFlag(cmd)
	cmd.MarkFlagsMutuallyExclusive("json", "markdown")
	_ = cmd.MarkFlagRequired("to") // fails only for an unknown flag
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, stop := interruptible(cmd)
		defer stop()
		progress := report.NewProgress(os.Stderr)
		options.Stdin, options.Progress = cmd.InOrStdin(), progress.Show
		done, err := workflow.Cascade(ctx, args, options)
		if progress.Clear(); err != nil && ctx.Err() != nil {
			say("interrupted; run the command again to go on")
			err = exitInterrupted
		} else if errors.Is(err, cascade.ErrStore) {
			err = brokenError{err}
		}
		if done == nil {
			return err
		}
		shown := report.Cascade{Fixes: done.Fixes, Releases: done.Releases, To: options.To, DryRun: options.DryRun}
		words := (*report.Terminal).Cascade
		if *markdown {
			words = (*report.Terminal).CascadeMarkdown
		}
		switch err = cmp.Or(err, format.print(cmd.OutOrStdout(), shown.Value(), func(t *report.Terminal) { words(t, shown) })); {
		case err != nil:
			return err
		case shown.Has(cascade.HasReject):
			return exitFindings
		case shown.Has(cascade.NeedsLook):
			return exitLook
		}
		return nil
	}
	return cmd
}
