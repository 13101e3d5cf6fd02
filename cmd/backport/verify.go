package main

import (
	"errors"

	"github.com/spf13/cobra"

	"backport/internal/report"
	"backport/internal/verify"
	"backport/internal/workflow"
)

func newVerify() *cobra.Command {
	var options workflow.VerifyOptions
	var initialise bool
	cmd := &cobra.Command{
		Use:   "verify [flags] [-- COMMAND...]",
		Short: "Run the build and tests, with time limits and retries",
		Long: `Run COMMAND, or else the configured steps, and record the result for rfr.
{tests} stands for the tests that the last port touched.

Exit status: 0 passed; 1 a step failed or hung, or --before did not show that
the tests need the fix; 2 bad input; 130 interrupted.`,
		Example: `  backport verify --timeout 20m -- make test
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
	format := addFormatFlag(cmd)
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
		return runVerify(cmd, options, format)
	}
	return cmd
}

func runVerify(cmd *cobra.Command, options workflow.VerifyOptions, format *format) error {
	ctx, stop := interruptible(cmd)
	defer stop()
	done, err := workflow.Verify(ctx, options)
	if done == nil && ctx.Err() != nil {
		return exitInterrupted
	} else if done == nil {
		return err
	}
	value := struct {
		Passed   bool `json:"passed"`
		Recorded bool `json:"recorded"`
		verify.Run
	}{done.Passed(), done.Recorded, done.Run}
	if err := format.print(cmd.OutOrStdout(), value, func(t *report.Terminal) { t.Verified(&done.Run) }); err != nil {
		return err
	}
	switch {
	case err != nil:
		return brokenError{errors.New("the run is not recorded: " + err.Error())}
	case !done.Recorded:
		say("this tree has no port yet, so the run is not recorded")
	}
	if done.Interrupted() {
		return exitInterrupted
	} else if !done.Passed() {
		return exitFindings
	}
	return nil
}
