package main

import (
	"github.com/spf13/cobra"

	"backport/internal/port"
	"backport/internal/workflow"
)

func newApply() *cobra.Command {
	var options workflow.ApplyOptions
	var output string
	cmd := &cobra.Command{
		Use:   "apply FIX...",
		Short: "Port a fix to the tree",
		Long: `Port a fix to the tree. FIX is a diff, a mailbox, an hg export, a quilt series,
a directory of patches, a webrev, - for standard input, or a commit, range or
bug id in the --upstream clone. Several are ported in the order given.

Exit status: 0 all ported; 1 something was rejected, and the rest is applied;
2 bad input, and nothing changed; 3 all ported, but something needs a look;
4 a write failed.`,
		Example: `  backport apply fix.diff --target 8u
  backport apply 8217647 --upstream ../jdk11u-dev
  backport apply fix.diff --onto origin/stable --output port.diff
  backport apply --commit v2.0..main --upstream ../upstream`,
		Args: cobra.ArbitraryArgs,
	}
	addTargetFlags(cmd, &options.Options)
	addSourceFlags(cmd, &options.Options)
	flags := cmd.Flags()
	flags.BoolVarP(&options.DryRun, "dry-run", "n", false, "report, but change nothing")
	flags.StringVarP(&output, "output", "o", "", "write the port as a patch to `FILE` (- for standard output) instead of changing the tree")
	flags.BoolVar(&options.Markers, "markers", false, "write conflict markers for rejected hunks")
	flags.BoolVar(&options.RejectFiles, "reject", false, "write rejected hunks to .rej files")
	printer := addPortFlags(cmd)
	series := addSeriesFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := series.check(cmd, args); err != nil {
			return err
		} else if series.isUsed() {
			return series.run(cmd, args, options, printer)
		}
		options.Output, options.SignOff = output != "", series.how.SignOff
		done, err := workflow.Apply(cmd.Context(), args, options)
		if done != nil {
			say(done.Recovered)
		}
		if err != nil {
			return err
		}
		out := cmd.OutOrStdout()
		if options.Output {
			if out, err = writeOutput(cmd, output, done.Diff); err != nil {
				return err
			}
		}
		if err := printer.port(out, done); err != nil {
			return err
		}
		return statusOf(done.Plan)
	}
	return cmd
}

func statusOf(plan *port.Plan) error { return exitFor(plan.Status()) }

func exitFor(status port.Status) error {
	return map[port.Status]error{port.HasReject: exitFindings, port.NeedsLook: exitLook}[status]
}
