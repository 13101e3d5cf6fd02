// Backport adapts an upstream fix to an older tree.
package main

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"backport/internal/record"
	"backport/internal/report"
	"backport/internal/workflow"
)

// An exitStatus ends a command that has already said all there is to say.
type exitStatus int

// The exit statuses other than success.
const (
	exitFindings exitStatus = 1 // a reject, a finding or a failed test
	exitBadInput exitStatus = 2
	exitLook     exitStatus = 3
	exitBroken   exitStatus = 4
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// A brokenError is a failure that is not the input's fault.
type brokenError struct{ error }

func main() { os.Exit(run()) }

func run() (status int) {
	defer func() {
		// Go's own status for a panic is 2, which here promises bad input.
		if cause := recover(); cause != nil {
			sayError(brokenError{fmt.Errorf("internal error: %v\nIf the tree was being written, backport status restores it", cause)})
			fmt.Fprintf(os.Stderr, "%s", debug.Stack())
			status = int(exitBroken)
		}
	}()
	paceCollector()
	err := newRoot().Execute()
	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	sayError(err)
	return int(statusFor(err))
}

// statusFor returns the exit status of a command that failed.
func statusFor(err error) exitStatus {
	switch {
	case errors.As(err, new(*workflow.UnfinishedError)):
		return exitFindings
	case errors.As(err, new(*record.WriteError)) || errors.As(err, new(brokenError)):
		return exitBroken
	}
	return exitBadInput
}

func errorValue(err error) map[string]any {
	return map[string]any{"message": err.Error(), "exit": statusFor(err)}
}

// sayError prints an error, also as JSON if that was asked for and the command
// has printed none. The arguments tell, as the error may be about an earlier flag.
func sayError(err error) {
	say(err.Error())
	args := os.Args[1:]
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	if !hasPrintedJSON && (slices.Contains(args, "--json") || slices.Contains(args, "--json=true")) {
		_ = report.JSON(os.Stdout, map[string]any{"error": errorValue(err)}) // standard error has it too
	}
}

// say prints a message, if there is one, on standard error.
func say(message string) {
	prefix := "backport: "
	for line := range strings.Lines(message) {
		fmt.Fprintln(os.Stderr, prefix+report.Escape(strings.TrimSuffix(line, "\n")))
		prefix = ""
	}
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "backport",
		Short: "Adapt an upstream fix to an older tree",
		Long: `Backport adapts an upstream fix to an older tree. Rule files describe what
moved and what must be rewritten; every hunk ends applied, adapted, already
applied, dropped or rejected, with a reason.`,
		Example:           "  backport apply fix.diff --target 8u",
		Version:           version(),
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: checkOutputs,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	root.AddCommand(commands()...)
	addCobraCommands(root)
	return root
}

// release is set by the linker in a release build.
var release string

func version() string {
	if info, ok := debug.ReadBuildInfo(); release == "" && ok {
		return info.Main.Version
	}
	return release
}
