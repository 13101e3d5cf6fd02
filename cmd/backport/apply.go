package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"backport/internal/port"
	"backport/internal/report"
	"backport/internal/workflow"
)

func newApply() *cobra.Command {
	var options workflow.ApplyOptions
	var output string
	cmd := &cobra.Command{
		Use:   "apply FIX",
		Short: "Port a fix to the tree",
		Long: `Port a fix to the tree. FIX is a diff, a mailbox, an hg export, a webrev, - for
standard input, or a commit, range or bug id in the --upstream clone.

Exit status: 0 all ported; 1 something was rejected, and the rest is applied;
2 bad input, and nothing changed; 3 all ported, but something needs a look;
4 a write failed.`,
		Example: `  backport apply fix.diff --target 8u
  backport apply 8217647 --upstream ../jdk11u-dev
  backport apply fix.diff --onto origin/stable --output port.diff
  backport apply --commit v2.0..main --upstream ../upstream`,
		Args: arguments(0, 1),
	}
	addTargetFlags(cmd, &options.Options)
	addSourceFlags(cmd, &options.Options)
	flags := cmd.Flags()
	flags.BoolVarP(&options.DryRun, "dry-run", "n", false, "report, but change nothing")
	flags.StringVarP(&output, "output", "o", "", "write the port as a diff to `FILE` (- for standard output) instead of changing the tree")
	flags.BoolVar(&options.Markers, "markers", false, "write conflict markers for rejected hunks")
	flags.BoolVar(&options.RejectFiles, "reject", false, "write rejected hunks to .rej files")
	printer := addPortFlags(cmd)
	series := addSeriesFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := series.check(cmd, args); err != nil {
			return err
		} else if series.commits || series.continues {
			return series.run(cmd, args, options, printer)
		}
		options.Output = output != ""
		done, err := workflow.Apply(cmd.Context(), args[0], options)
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

// writeOutput writes data to a file or, for "-", to standard output. It returns
// where the report should go.
func writeOutput(cmd *cobra.Command, name string, data []byte) (io.Writer, error) {
	out, err := cmd.OutOrStdout(), error(nil)
	if name == "-" {
		_, err = report.Data(out).Write(data)
		out = cmd.ErrOrStderr()
	} else {
		err = workflow.WriteFile(name, data)
	}
	if err != nil {
		return nil, brokenError{fmt.Errorf("%w; the tree is unchanged", err)}
	}
	return out, nil
}

// A portPrinter prints a port as the flags ask.
type portPrinter struct {
	*format
	verbose bool
}

func addPortFlags(cmd *cobra.Command) *portPrinter {
	p := &portPrinter{format: addFormatFlag(cmd)}
	cmd.Flags().BoolVarP(&p.verbose, "verbose", "v", false, "list every hunk")
	return p
}

func (p *portPrinter) shown(done *workflow.Port) report.Port {
	return report.Port{Plan: done.Plan, Patches: done.Patches, Detected: done.Detected, Written: done.Written, Verbose: p.verbose}
}

func (p *portPrinter) port(w io.Writer, done *workflow.Port) error {
	shown := p.shown(done)
	return p.print(w, shown.Value(), func(t *report.Terminal) { t.Port(shown) })
}

func statusOf(plan *port.Plan) error {
	return map[port.Status]error{port.HasReject: exitFindings, port.NeedsLook: exitLook}[plan.Status()]
}
