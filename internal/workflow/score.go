package workflow

import (
	"context"

	"backport/internal/parallel"
	"backport/internal/replay"
	"backport/rules"
)

// ScoreOptions are the options of rules score.
type ScoreOptions struct {
	HistoryOptions
	Range string // of the target's commits; "" for all
	Cases string // a file that lists the cases, instead of pairing
	Diffs bool   // give the engine bare diffs, without upstream's whole files
}

// Score replays past backports, newest first, and returns the rules used.
func Score(ctx context.Context, options ScoreOptions) (*rules.Set, []replay.Row, error) {
	t, err := openBranches(options.Options)
	if err != nil {
		return nil, nil, err
	}
	defer t.close()
	cases, err := t.pastCases(ctx, options.HistoryOptions, options.Cases, options.Range)
	if err != nil {
		return nil, nil, err
	}
	rows, err := parallel.Map(ctx, options.Progress, "Replaying", cases, func(c replay.Case) (replay.Row, error) {
		row, err := t.score(c, options.Diffs)
		if err != nil {
			row = replay.Row{Case: c, Outcome: replay.Failed, Error: err.Error()}
		}
		return row, nil
	})
	return t.rules, rows, err
}

func (t *target) score(c replay.Case, diffs bool) (replay.Row, error) {
	stage, err := t.stage(c)
	if err != nil {
		return replay.Row{}, err
	}
	if diffs {
		stage.Strip()
		if t.From == "" {
			stage.From = 0 // a diff does not show its release
		}
	}
	return stage.Score(c, t.rules)
}
