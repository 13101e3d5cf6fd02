package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"backport/internal/compile"
	"backport/internal/report"
	"backport/internal/verify"
	"backport/internal/workflow"
)

func newVerify() *cobra.Command {
	var options workflow.VerifyOptions
	var initialise, quick bool
	cmd := &cobra.Command{
		Use:   "verify [flags] [-- COMMAND...]",
		Short: "Run the build and tests, with time limits and retries",
		Long: `Run COMMAND, or else the configured steps, and record the result for rfr.
{tests} stands for the tests that the last port touched. --quick needs neither:
it gives the port's files and their users to the machine's compilers.

Exit status: 0 passed; 1 a step failed or hung, --quick found a new error, or
--before did not show that the tests need the fix; 2 bad input; 3 --quick could
not check some source code; 130 interrupted.`,
		Example: `  backport verify --quick
  backport verify --timeout 20m -- make test
  backport verify --before -- pytest {tests}
  backport verify --config openjdk`,
	}
	addDirFlag(cmd, &options.Dir)
	flags := cmd.Flags()
	flags.SetInterspersed(false) // what follows the command's name is the command's
	flags.StringVar(&options.Config, "config", "", "take steps and race patterns from `FILE`, or from the built-in "+workflow.ShippedConfig)
	flags.BoolVar(&initialise, "init", false, "give this tree a copy of the OpenJDK configuration to edit, and run nothing")
	flags.DurationVar(&options.Timeout, "timeout", 0, "end each step after `TIME`, such as 20m (default: as configured, or 1h)")
	flags.StringArrayVar(&options.Races, "race", nil, "retry a failure whose output holds `TEXT` (repeatable)")
	retries := flags.Int("retries", verify.DefaultRetries, "retry a known race up to `N` times")
	flags.BoolVar(&options.Before, "before", false, "show, in a copy of the tree, that the tests fail without the fix and pass with it")
	flags.BoolVar(&quick, "quick", false, "only compile the port's files and their direct users, and report the new errors")
	format := addFormatFlag(cmd)
	for _, other := range []string{"config", "init", "race", "retries", "before"} {
		cmd.MarkFlagsMutuallyExclusive("quick", other)
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if initialise {
			name, err := workflow.InitVerify(options.Dir)
			if err != nil {
				return err
			}
			return format.print(cmd.OutOrStdout(), map[string]string{"config": name}, func(t *report.Terminal) { t.Line("Wrote %s", name) })
		}
		if flags.Changed("timeout") && options.Timeout <= 0 {
			return errors.New("--timeout must be more than 0")
		}
		if flags.Changed("retries") {
			options.Retries = retries
		}
		if options.Command, options.Output = args, report.Stream(cmd.OutOrStdout()); format.json {
			options.Output = report.Stream(cmd.ErrOrStderr())
		}
		if !quick {
			return runVerify(cmd, workflow.Verify, options, format)
		} else if len(args) > 0 {
			return errors.New("--quick chooses its own commands, so it takes none")
		}
		return runVerify(cmd, workflow.VerifyQuick, options, format)
	}
	return cmd
}

func runVerify(cmd *cobra.Command, run func(context.Context, workflow.VerifyOptions) (*workflow.Verified, error), options workflow.VerifyOptions, format *format) error {
	ctx, stop := interruptible(cmd)
	defer stop()
	done, err := run(ctx, options)
	if done == nil && ctx.Err() != nil {
		return exitInterrupted
	} else if done == nil {
		return err
	}
	var status error
	words := func(t *report.Terminal) { t.Verified(&done.Run) }
	if done.Compiled != nil {
		words = func(t *report.Terminal) { t.Compiled(done.Compiled) }
	}
	switch {
	case done.Interrupted():
		status = exitInterrupted
	case done.Compiled == nil && !done.Passed(), done.Compiled != nil && len(done.Compiled.Errors) > 0:
		status = exitFindings
	case done.Compiled != nil && !done.Compiled.IsComplete():
		status = exitLook
	}
	value := struct {
		Passed   bool `json:"passed"`
		Recorded bool `json:"recorded"`
		verify.Run
		Quick *compile.Report `json:"quick,omitempty"`
	}{done.Passed() && status == nil, done.Recorded, done.Run, done.Compiled}
	if err := format.print(cmd.OutOrStdout(), value, words); err != nil {
		return err
	}
	switch {
	case err != nil:
		return brokenError{errors.New("the run is not recorded: " + err.Error())}
	case !done.Recorded:
		say("this tree has no port yet, so the run is not recorded")
	}
	return status
}
