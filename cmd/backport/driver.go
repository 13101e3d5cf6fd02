package main

import (
	"github.com/spf13/cobra"

	"backport/internal/port"
	"backport/internal/report"
	"backport/internal/workflow"
)

func newMergeDriver() *cobra.Command {
	var options workflow.Options
	cmd := &cobra.Command{
		Use:   "merge-driver BASE OURS THEIRS PATH [LABEL]",
		Short: "Merge one file for git cherry-pick or git rebase",
		Long: `Serve as a git merge driver: port the change from the file BASE to THEIRS onto
OURS, which is PATH in the tree, and write the result to OURS. The merge is clean
only if the audit finds nothing. Otherwise git stops, and backport resolve goes on.

Exit status: 0 merged; 1 something is rejected, or needs a look; 2 bad input, and
OURS has git's own merge.`,
		Example: `  git config merge.backport.driver 'backport merge-driver %O %A %B %P %Y'
  git config merge.backport.recursive text
  echo '* merge=backport' >> .git/info/attributes`,
		Args: arguments(4, 5),
	}
	addTargetFlags(cmd, &options)
	addSourceFlags(cmd, &options)
	_ = cmd.Flags().MarkHidden("onto") // fails only for an unknown flag
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		args = append(args, "")
		done, err := workflow.Drive(cmd.Context(), options, workflow.DriverJob{Base: args[0], Ours: args[1], Theirs: args[2], Path: args[3], Label: args[4]})
		if err != nil {
			return err
		}
		isClean := done.Plan.Status() == port.Clean
		if !isClean || done.Plan.Count(port.Applied) < len(done.Plan.Results) {
			shown := report.Port{Plan: done.Plan, Detected: done.Detected, Written: true}
			err = new(format).print(cmd.ErrOrStderr(), nil, func(t *report.Terminal) { t.Port(shown) })
		}
		if err == nil && !isClean {
			say("backport resolve goes on from here")
			return exitFindings
		}
		return err
	}
	return cmd
}
