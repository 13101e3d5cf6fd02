package main

import (
	"github.com/spf13/cobra"

	"backport/internal/report"
	"backport/internal/workflow"
)

func newRules() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "rules",
		Short:   "Work with rule files",
		Example: "  backport rules list --target 8u",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(
		newRulesList(),
		newRulesTest(),
		newRulesLearn(),
		newRulesScore(),
	)
	return cmd
}

func newRulesList() *cobra.Command {
	var options workflow.Options
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "Show the rules that a port would use",
		Example: "  backport rules list --target 8u",
		Args:    arguments(0, 0),
	}
	addTargetFlags(cmd, &options)
	format := addFormatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		set, err := workflow.Rules(options)
		if err != nil {
			return err
		}
		return format.print(cmd.OutOrStdout(), report.RuleEntries(set), func(t *report.Terminal) { t.Rules(set) })
	}
	return cmd
}

func newRulesTest() *cobra.Command {
	var options workflow.Options
	cmd := &cobra.Command{
		Use:     "test [FILE...]",
		Short:   "Run the rules' examples",
		Long:    "Run the examples of the rules that a port would use, and of each FILE. Exit status 1 means that one failed.",
		Example: "  backport rules test my-rules.toml",
	}
	addTargetFlags(cmd, &options)
	format := addFormatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		options.RuleFiles = append(options.RuleFiles, files...)
		set, err := workflow.Rules(options)
		if err != nil {
			return err
		}
		failures := set.Test()
		value := map[string]any{"examples": set.Examples(), "failures": failures}
		if err := format.print(cmd.OutOrStdout(), value, func(t *report.Terminal) { t.RuleTests(set, failures) }); err != nil || len(failures) == 0 {
			return err
		}
		return exitFindings
	}
	return cmd
}
