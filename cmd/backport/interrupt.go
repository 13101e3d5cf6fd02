package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"backport/internal/report"
	"backport/internal/workflow"
)

// exitInterrupted is what a shell reports for a command that Ctrl-C ended.
const exitInterrupted exitStatus = 130

// interruptible returns a context that ends on the signals that would end the
// program, so that it can first put things in order.
func interruptible(cmd *cobra.Command) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGPIPE)
}

// runLong runs work with progress on a terminal, until it ends or is interrupted.
func runLong(cmd *cobra.Command, options *workflow.Options, work func(context.Context) error) error {
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second interrupt ends the process at once
	progress := report.NewProgress(os.Stderr)
	options.Progress = progress.Show
	err := work(ctx)
	progress.Clear()
	if err != nil && ctx.Err() != nil {
		say("interrupted; nothing was changed")
		return exitInterrupted
	}
	return err
}
