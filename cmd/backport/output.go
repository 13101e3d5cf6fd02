package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"backport/internal/port"
	"backport/internal/report"
	"backport/internal/workflow"
)

// A format is how a command prints its result.
type format struct{ json bool }

// hasPrintedJSON keeps an error from adding a second value to the output.
var hasPrintedJSON bool

func addFormatFlag(cmd *cobra.Command) *format {
	f := &format{}
	cmd.Flags().BoolVar(&f.json, "json", false, "print the result as JSON")
	return f
}

// print writes value as JSON, or else has words print it for a person.
func (f *format) print(w io.Writer, value any, words func(*report.Terminal)) error {
	var err error
	if f.json {
		hasPrintedJSON, err = true, report.JSON(w, value)
	} else {
		terminal := report.NewTerminal(w)
		words(terminal)
		err = terminal.Flush()
	}
	if err != nil {
		return brokenError{fmt.Errorf("the command finished, but printing its report failed: %w", err)}
	}
	return nil
}

// checkOutputs refuses a flag that names a file to write, if that would lose
// work. It runs before a command does anything.
func checkOutputs(cmd *cobra.Command, args []string) error {
	var outputs []string
	inputs := slices.Clone(args)
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if values, isList := flag.Value.(pflag.SliceValue); isList {
			inputs = append(inputs, values.GetSlice()...)
		} else if flag.Name == "output" || flag.Name == "html" {
			outputs = append(outputs, flag.Value.String())
		} else {
			inputs = append(inputs, flag.Value.String())
		}
	})
	for _, name := range outputs {
		if err := workflow.CheckOutput(name, inputs, os.Stdin); err != nil && name != "-" {
			return err
		}
	}
	return nil
}

// writeOutput writes data to a file or, for "-", to standard output. It returns
// where the report should go.
func writeOutput(cmd *cobra.Command, name string, data []byte) (io.Writer, error) {
	out, err := cmd.OutOrStdout(), error(nil)
	if name == "-" {
		_, err = report.Data(out).Write(data)
		out = cmd.ErrOrStderr()
	} else {
		var saved string
		if saved, err = workflow.WriteOutput(name, data); saved != "" {
			say(fmt.Sprintf("the old content of %s is saved as %s", name, saved))
		}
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
	return report.Port{Plan: done.Plan, Patches: done.Patches, Detected: done.Detected, Written: done.Written, Verbose: p.verbose, Dir: dirIn(done.Root)}
}

// dirIn returns the current directory as a path of the tree at root, or "" if
// it is not in that tree.
func dirIn(root string) string {
	here, err := os.Getwd()
	if err == nil {
		here, err = filepath.EvalSymlinks(here)
	}
	if err == nil {
		here, err = filepath.Rel(root, here)
	}
	if err != nil || !filepath.IsLocal(here) {
		return ""
	}
	return here
}

func (p *portPrinter) port(w io.Writer, done *workflow.Port) error {
	shown := p.shown(done)
	return p.print(w, shown.Value(), func(t *report.Terminal) {
		if t.Port(shown); done.Record != nil && done.Plan.Count(port.Rejected) > 0 {
			t.HowToResolve(done.Remembered)
		}
	})
}
