package main

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"backport/internal/report"
	"backport/internal/workflow"
)

func newCommit() *cobra.Command {
	var options workflow.Options
	var how workflow.CommitOptions
	cmd := &cobra.Command{
		Use:   "commit [FILE...]",
		Short: "Commit the last port",
		Long: `Commit the last port's files, and each FILE, with the original's title and the
project's convention. Whatever else is changed or staged stays so.

Exit status: 0 committed; 1 a conflict marker remains, or a rejected hunk's place
is untouched; 2 bad input, or git refused.`,
		Example: `  backport commit
  backport commit --leave-out pool.cpp#2`,
	}
	addDirFlag(cmd, &options.Dir)
	cmd.Flags().StringVar(&options.Upstream, "upstream", "", "find a bare diff's title and hash in the git clone `CLONE`")
	cmd.Flags().AddFlagSet(commitFlags(&how))
	format := addFormatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		how.Also = files
		done, err := workflow.Commit(cmd.Context(), options, how)
		if err != nil {
			return err
		}
		sayOfCommit(done)
		return format.print(cmd.OutOrStdout(), done, func(t *report.Terminal) { printCommitted(t, done) })
	}
	return cmd
}

func commitFlags(how *workflow.CommitOptions) *pflag.FlagSet {
	flags := pflag.NewFlagSet("commit", pflag.ContinueOnError)
	flags.StringVarP(&how.Message, "message", "m", "", "commit with `TEXT` in place of the original's message")
	flags.StringVar(&how.Style, "style", "", "commit by the convention `NAME`: openjdk or git (default: detected from the tree)")
	flags.StringArrayVar(&how.Reviewers, "reviewer", nil, "credit `NAME` with the backport's review (repeatable)")
	flags.StringArrayVar(&how.LeaveOut, "leave-out", nil, "the rejected `FILE#HUNK`, FILE or all is left out on purpose (repeatable)")
	flags.StringArrayVar(&how.Resolved, "resolved", nil, "the rejected `FILE#HUNK`, FILE or all is ported in another place (repeatable)")
	flags.BoolVarP(&how.SignOff, "signoff", "s", false, "add your Signed-off-by line to the commit")
	flags.BoolVar(&how.WithEdits, "with-edits", false, "also commit the edits that the port's files had before it")
	return flags
}

// sayOfCommit passes on what git printed, and the cautions.
func sayOfCommit(done *workflow.Committed) {
	say(done.Output)
	for _, caution := range done.Cautions {
		say(caution)
	}
}

func printCommitted(t *report.Terminal, done *workflow.Committed) {
	t.Committed(done.Commit, done.Subject, len(done.Files), done.LeftOut, done.Others)
}
