package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"backport/internal/report"
	"backport/internal/workflow"
)

// seriesFlags are apply's flags for committing.
type seriesFlags struct {
	commits, continues bool
	how                workflow.CommitOptions
	ofCommit           *pflag.FlagSet
}

func addSeriesFlags(cmd *cobra.Command) *seriesFlags {
	s := &seriesFlags{}
	cmd.Flags().BoolVar(&s.commits, "commit", false, "commit each fix, and stop at the first with a reject or a warning")
	cmd.Flags().BoolVar(&s.continues, "continue", false, "commit the fix that --commit stopped at, and go on")
	s.ofCommit = commitFlags(&s.how)
	cmd.Flags().AddFlagSet(s.ofCommit)
	return s
}

// check refuses the flags and arguments that would have no effect.
func (s *seriesFlags) check(cmd *cobra.Command, args []string) (err error) {
	if s.continues && len(args) > 0 {
		return errors.New("--continue takes no FIX")
	} else if !s.continues {
		err = arguments(1, 1)(cmd, args)
	}
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		among := func(names ...string) bool { return slices.Contains(names, flag.Name) }
		switch {
		case (s.commits || s.continues) && among("dry-run", "output", "onto"):
			err = fmt.Errorf("--%s changes nothing, so there would be nothing to commit", flag.Name)
		case s.continues && among("markers", "reject", "target"):
			err = fmt.Errorf("--continue keeps the series' own --%s", flag.Name)
		case !s.continues && among("leave-out", "resolved"):
			err = fmt.Errorf("--%s needs --continue", flag.Name)
		case !s.commits && !s.continues && s.ofCommit.Lookup(flag.Name) != nil:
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
				printErr = errors.Join(printErr, printer.port(out, step.Port))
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
	if s.continues {
		progress, err = workflow.Continue(ctx, options.Options, s.how, show)
	} else {
		progress, err = workflow.ApplyAndCommit(ctx, args[0], options, s.how, show)
	}
	if err == nil || len(values) > 0 {
		value := map[string]any{"steps": values, "stopped": progress.Stopped, "waiting": progress.Waiting}
		printErr = errors.Join(printErr, printer.print(out, value, func(t *report.Terminal) { t.Stopped(progress.Stopped, progress.Waiting) }))
	}
	switch {
	case err != nil && ctx.Err() != nil:
		return exitInterrupted
	case err != nil:
		return refusal(err)
	case printErr == nil && progress.Stopped:
		return statusOf(progress.Steps[len(progress.Steps)-1].Port.Plan)
	}
	return printErr
}
