package main

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"backport/internal/history"
	"backport/internal/workflow"
)

// addHistoryFlags adds the flags of a command that goes through many commits,
// which what names.
func addHistoryFlags(cmd *cobra.Command, options *workflow.HistoryOptions, what string) {
	addTargetFlags(cmd, &options.Options)
	addSourceFlags(cmd, &options.Options)
	flags := cmd.Flags()
	flags.Lookup("upstream").Usage = "read upstream's history in the git clone `CLONE` (required)"
	flags.StringVar(&options.UpstreamRev, "upstream-rev", "HEAD", "upstream's branch is `REV`")
	flags.Func("since", "take only "+what+" committed on or after `DATE`, as 2022-01-31 (UTC)", func(date string) (err error) {
		options.Since, err = parseDate(date)
		return err
	})
	flags.Func("until", "take only "+what+" committed on or before `DATE`", func(date string) error {
		day, err := parseDate(date)
		options.Until = day.AddDate(0, 0, 1)
		return err
	})
	flags.UintVar(&options.Limit, "limit", 0, "take only the newest `N` "+what+"; 0 takes all")
}

func addDecisionsFlag(cmd *cobra.Command, files *[]string) {
	cmd.Flags().StringArrayVar(files, "decisions", nil, "heed the decisions in `FILE`, besides those in "+history.DecisionsFile+" (repeatable)")
}

func parseDate(date string) (time.Time, error) {
	day, err := time.Parse(time.DateOnly, date)
	if err != nil {
		return day, errors.New("write a date as YYYY-MM-DD")
	}
	return day, nil
}
