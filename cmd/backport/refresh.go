package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"backport/internal/port"
	"backport/internal/refresh"
	"backport/internal/report"
	"backport/internal/workflow"
)

func newRefresh() *cobra.Command {
	var options workflow.RefreshOptions
	cmd := &cobra.Command{
		Use:   "refresh [SERIES]",
		Short: "Move a stack of patch files onto the tree",
		Long: `Port each patch of a quilt series, or of a directory, to the tree, which must have
none of them applied, and rewrite the files of those that no longer fit exactly.
SERIES is by default patches/series or debian/patches/series.

If a patch needs a person, no patch file changes. The stack is applied to the tree
up to that patch, for backport resolve; --continue then goes on, and leaves the
tree as it was.

Exit status: 0 the stack fits; 1 a patch needs a person; 2 bad input, and nothing
changed; 3 something needs a look, or a merged patch is still in the stack;
4 a write failed.`,
		Example: `  backport refresh debian/patches/series
  backport refresh ../patches --upstream ../curl.git --drop-merged
  backport refresh --continue`,
		Args: arguments(0, 1),
	}
	addTargetFlags(cmd, &options.Options)
	addSourceFlags(cmd, &options.Options)
	flags := cmd.Flags()
	flags.Lookup("upstream").Usage = "look up the commits that patches name in the git clone `CLONE`"
	flags.BoolVarP(&options.DryRun, "dry-run", "n", false, "report, but change nothing")
	flags.BoolVar(&options.Continue, "continue", false, "make a patch of your work on the one that stopped, and go on")
	flags.StringVar((*string)(&options.Drop), "drop-merged", "", "take merged patches out of the stack: `WHICH` is sure, for those that need no look, or all")
	flags.Lookup("drop-merged").NoOptDefVal = string(refresh.DropSure)
	verbose := flags.BoolP("verbose", "v", false, "show the port of each patch that changes")
	format := addFormatFlag(cmd)
	cmd.MarkFlagsMutuallyExclusive("continue", "onto")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if drop := options.Drop; drop != refresh.DropNone && drop != refresh.DropSure && drop != refresh.DropAll {
			return fmt.Errorf("--drop-merged is sure or all, not %q", drop)
		}
		var done *workflow.Refreshed
		err := runLong(cmd, &options.Options, func(ctx context.Context) (err error) {
			done, err = workflow.Refresh(ctx, strings.Join(args, ""), options)
			return err
		})
		if done != nil {
			say(done.Recovered)
		}
		if err != nil {
			return err
		}
		shown := report.Refresh{Patches: done.Patches, Drop: done.Drop, Written: done.Written, Stopped: done.Stopped, Verbose: *verbose, Dir: dirIn(done.Root)}
		if err := format.print(cmd.OutOrStdout(), shown.Value(), func(t *report.Terminal) { t.Refresh(shown) }); err != nil {
			return err
		}
		return map[port.Status]error{port.HasReject: exitFindings, port.NeedsLook: exitLook}[shown.Status()]
	}
	return cmd
}
