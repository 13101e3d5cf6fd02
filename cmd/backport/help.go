package main

import "github.com/spf13/cobra"

// addCobraCommands adds help and completion, with the examples that cobra leaves out.
func addCobraCommands(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
			cmd.Example = "  backport help apply"
		case "completion":
			cmd.Example = "  source <(backport completion bash)"
			for _, shell := range cmd.Commands() {
				shell.Example = "  backport completion " + shell.Name() + " > completion-script"
			}
		}
	}
}
