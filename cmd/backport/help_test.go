package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func execute(t *testing.T, args ...string) string {
	t.Helper()
	var out strings.Builder
	root := newRoot()
	root.SetOut(&out)
	root.SetErr(&out)
	root.SetArgs(args)
	if err := root.Execute(); err != nil {
		t.Errorf("%q: %v", args, err)
	}
	return out.String()
}

func TestEveryHelpHasAnExample(t *testing.T) {
	var visit func(*cobra.Command)
	visit = func(cmd *cobra.Command) {
		help := execute(t, append(strings.Fields(cmd.CommandPath())[1:], "--help")...)
		if !regexp.MustCompile(`\nExamples:\n  .*` + cmd.CommandPath()).MatchString(help) {
			t.Errorf("%s has no example:\n%s", cmd.CommandPath(), help)
		}
		for _, sub := range cmd.Commands() {
			visit(sub)
		}
		// With --help at its end, an example has its flags parsed, and is not run.
		for line := range strings.Lines(cmd.Example) {
			if example, ok := strings.CutPrefix(line, "  backport "); ok {
				flags, _, _ := strings.Cut(example, " -- ")
				execute(t, append(strings.Fields(flags), "--help")...)
			}
		}
	}
	visit(newRoot())
}

func TestVersionIsTheLinkersRelease(t *testing.T) {
	release = "1.2.3"
	defer func() { release = "" }()
	if got := execute(t, "--version"); got != "backport version 1.2.3\n" {
		t.Errorf("got %q", got)
	}
}

func TestCompletionKnowsTheTargets(t *testing.T) {
	got := execute(t, cobra.ShellCompRequestCmd, "apply", "--target", "")
	if !strings.Contains(got, "8u\n") || !strings.Contains(got, "none\n") {
		t.Errorf("got %q", got)
	}
}
