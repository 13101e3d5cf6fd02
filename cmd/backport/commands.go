package main

import "github.com/spf13/cobra"

// commands returns the program's own commands.
func commands() []*cobra.Command {
	return []*cobra.Command{
		newApply(),
		newStatus(),
		newResolve(),
		newUndo(),
		newCheck(),
		newWhy(),
		newPlan(),
		newCascade(),
		newVerify(),
		newCommit(),
		newRFR(),
		newRefresh(),
		newScan(),
		newRules(),
		newMergeDriver(),
	}
}
