package main

import (
	"errors"

	"github.com/spf13/cobra"

	"backport/internal/report"
	"backport/internal/workflow"
)

func newCheck() *cobra.Command {
	var options workflow.CheckOptions
	var html string
	var markdown, verbose bool
	cmd := &cobra.Command{
		Use:   "check [ORIGINAL [CANDIDATE]]",
		Short: "Show where a backport departs from its original",
		Long: `Port ORIGINAL as apply would, compare the result with CANDIDATE, and show only
what a person must read. Each is a diff, a webrev (a directory, a zip or a URL),
a commit, a range or a bug id. Without CANDIDATE, the work tree's changes against
HEAD are checked; without either, the last port. The backport is also audited for
missing names and the like. Outside the target's tree, two diffs are compared alone.

Exit status: 0 it conforms; 1 there are findings; 2 bad input; 4 the tool broke.`,
		Example: `  backport check
  backport check fix.diff webrev.zip -C ../jdk8u --html review.html
  backport check --backport HEAD --upstream ../jdk11u-dev --jcheck`,
		Args: func(cmd *cobra.Command, args []string) error {
			if options.Candidate == "" {
				return arguments(0, 2)(cmd, args)
			} else if len(args) > 0 {
				return errors.New("--backport takes the place of both ORIGINAL and CANDIDATE")
			}
			return nil
		},
	}
	addTargetFlags(cmd, &options.Options)
	addSourceFlags(cmd, &options.Options)
	flags := cmd.Flags()
	flags.Lookup("onto").Usage = "CANDIDATE was made against revision `REV` (default: a commit's parent, or HEAD)"
	flags.StringVar(&options.Candidate, "backport", "", "check the commit or range `REV`, and find its original in --upstream")
	flags.BoolVar(&options.Jcheck, "jcheck", false, "also run the offline checks of the target's .jcheck/conf")
	flags.StringVar(&html, "html", "", "also write the report to `FILE` as a web page")
	flags.BoolVar(&markdown, "markdown", false, "print the report as Markdown, for a pull request")
	flags.BoolVarP(&verbose, "verbose", "v", false, "list the explained differences, and show long changes whole")
	format := addFormatFlag(cmd)
	cmd.MarkFlagsMutuallyExclusive("json", "markdown")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		for i, side := range []*string{&options.Original, &options.Candidate}[:len(args)] {
			if *side = args[i]; *side == "" {
				return errors.New("an argument is empty")
			}
		}
		options.DirNamed = flags.Changed("directory")
		review, err := workflow.Check(cmd.Context(), options)
		if err != nil {
			return err
		}
		for _, note := range review.Notes {
			say(note)
		}
		shown := report.Check{
			Report: review.Report, Original: review.Original, OriginalName: review.OriginalName, Backport: review.Backport,
			Detected: review.Detected, Verbose: verbose,
		}
		out := cmd.OutOrStdout()
		if html != "" {
			if out, err = writeOutput(cmd, html, shown.HTML()); err != nil {
				return err
			}
		}
		words := func(t *report.Terminal) { t.Check(shown) }
		if markdown {
			words = func(t *report.Terminal) { t.CheckMarkdown(shown) }
		}
		if err := format.print(out, shown.Value(), words); err != nil || review.Conforms() {
			return err
		}
		return exitFindings
	}
	return cmd
}
