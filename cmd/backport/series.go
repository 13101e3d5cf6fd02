package main

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"backport/internal/report"
	"backport/internal/workflow"
)

// seriesFlags are apply's flags for committing.
type seriesFlags struct {
	commits, continues, skips, aborts bool
	how                               workflow.CommitOptions
	ofCommit                          *pflag.FlagSet
}

func addSeriesFlags(cmd *cobra.Command) *seriesFlags {
	s := &seriesFlags{}
	cmd.Flags().BoolVar(&s.commits, "commit", false, "commit each fix, and stop at the first with a reject or a warning")
	cmd.Flags().BoolVar(&s.continues, "continue", false, "commit the fix that --commit stopped at, and go on")
	cmd.Flags().BoolVar(&s.skips, "skip", false, "take back the fix that --commit stopped at, and go on")
	cmd.Flags().BoolVar(&s.aborts, "abort", false, "end the series that --commit stopped in, and take back its commits")
	s.ofCommit = commitFlags(&s.how)
	cmd.Flags().AddFlagSet(s.ofCommit)
	return s
}

func (s *seriesFlags) isUsed() bool { return s.commits || s.continues || s.skips || s.aborts }

// check refuses the flags and arguments that would have no effect.
func (s *seriesFlags) check(cmd *cobra.Command, args []string) (err error) {
	resumes := slices.DeleteFunc([]string{"continue", "skip", "abort"}, func(name string) bool { return !cmd.Flags().Changed(name) })
	switch {
	case len(resumes) > 1:
		return fmt.Errorf("--%s and --%s exclude each other", resumes[0], resumes[1])
	case len(resumes) == 1 && len(args) > 0:
		return fmt.Errorf("--%s takes no FIX", resumes[0])
	case len(resumes) == 0:
		err = arguments(1, math.MaxInt)(cmd, args)
	}
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		among := func(names ...string) bool { return slices.Contains(names, flag.Name) }
		switch {
		case s.isUsed() && among("dry-run", "output", "onto"):
			err = fmt.Errorf("--%s changes nothing, so there would be nothing to commit", flag.Name)
		case len(resumes) > 0 && among("markers", "reject", "target"):
			err = fmt.Errorf("--%s keeps the series' own --%s", resumes[0], flag.Name)
		case !s.continues && among("leave-out", "resolved"):
			err = fmt.Errorf("--%s needs --continue", flag.Name)
		case !s.isUsed() && !among("signoff") && s.ofCommit.Lookup(flag.Name) != nil:
			err = fmt.Errorf("--%s needs --commit", flag.Name)
		}
	})
	return err
}

func (s *seriesFlags) run(cmd *cobra.Command, args []string, options workflow.ApplyOptions, printer *portPrinter) (err error) {
	ctx, stop := interruptible(cmd)
	defer stop()
	out, values := cmd.OutOrStdout(), []map[string]any{}
	var printErr error
	show := func(step workflow.Step) {
		value := map[string]any{}
		if values = append(values, value); step.Port != nil {
			say(step.Port.Recovered)
			if value["port"] = printer.shown(step.Port).Value(); !printer.json {
				printErr = errors.Join(printErr, printer.print(out, nil, func(t *report.Terminal) { t.Port(printer.shown(step.Port)) }))
			}
		}
		if step.Port == nil && step.Committed == nil {
			say("the fix that it stopped at leaves nothing to commit: its files are as HEAD has them")
		} else if step.Committed != nil {
			sayOfCommit(step.Committed)
			if value["commit"] = step.Committed; !printer.json {
				printErr = errors.Join(printErr, printer.print(out, nil, func(t *report.Terminal) { printCommitted(t, step.Committed) }))
			}
		}
	}
	var progress workflow.Progress
	switch {
	case s.continues:
		progress, err = workflow.Continue(ctx, options.Options, s.how, show)
	case s.skips:
		progress, err = workflow.Skip(ctx, options.Options, s.how, show)
	case s.aborts:
		progress, err = workflow.Abort(ctx, options.Options)
	default:
		progress, err = workflow.ApplyAndCommit(ctx, args, options, s.how, show)
	}
	for _, note := range progress.Notes {
		say(note)
	}
	if err == nil || len(values) > 0 {
		value := map[string]any{"steps": values, "stopped": progress.Stopped, "waiting": progress.Waiting}
		if err != nil {
			value["error"] = errorValue(err)
		}
		printErr = errors.Join(printErr, printer.print(out, value, func(t *report.Terminal) { t.Stopped(progress.Stopped, progress.Waiting) }))
	}
	switch {
	case err != nil && ctx.Err() != nil:
		return exitInterrupted
	case err != nil:
		return err
	case printErr == nil && progress.Stopped:
		return statusOf(progress.Steps[len(progress.Steps)-1].Port.Plan)
	}
	return printErr
}
