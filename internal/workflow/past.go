package workflow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"backport/internal/history"
	"backport/internal/parallel"
	"backport/internal/replay"
	"backport/internal/tree"
	"backport/patch"
)

// HistoryOptions are the options of a command that goes through many commits.
type HistoryOptions struct {
	Options
	UpstreamRev  string    // upstream's branch
	Since, Until time.Time // bound when commits were made, Until excluded; zero is open
	Limit        uint      // take only so many commits, the newest; 0 takes all
}

// admits reports whether a time is within the dates.
func (o HistoryOptions) admits(made time.Time) bool {
	return !made.Before(o.Since) && (o.Until.IsZero() || made.Before(o.Until))
}

// newest cuts a list, newest first, to a limit.
func newest[T any](list []T, limit uint) []T {
	if limit > 0 && limit < uint(len(list)) {
		return list[:limit]
	}
	return list
}

// openBranches is openTarget for two branches. A bare target is taken at HEAD.
func openBranches(options Options) (*target, error) {
	if options.Upstream == "" {
		return nil, errors.New("name upstream's clone with --upstream; it may be the same repository, with --upstream-rev")
	}
	if _, err := (&target{Options: options}).release(nil); err != nil {
		return nil, err
	}
	if workspace, err := tree.Discover(options.Dir); err == nil && workspace.Bare && options.Onto == "" {
		options.Onto = "HEAD"
	}
	return openTarget(options)
}

// logs returns the commits of a range of upstream's, and those of the target.
func (t *target) logs(ctx context.Context, progress parallel.Progress, upstreamRange string) (upstream, own []history.Commit, err error) {
	logs, err := parallel.Map(ctx, progress, "Reading history", []func() ([]history.Commit, error){
		func() ([]history.Commit, error) { return history.Log(ctx, t.upstream, upstreamRange) },
		func() ([]history.Commit, error) {
			if t.repo == nil {
				return nil, nil
			}
			return history.Log(ctx, t.repo, cmp.Or(t.Onto, "HEAD"))
		},
	}, func(log func() ([]history.Commit, error)) ([]history.Commit, error) { return log() })
	if err != nil {
		return nil, nil, err
	}
	return logs[0], logs[1], nil
}

const howPairingWorks = `A commit of the target is paired with an upstream commit by a "Backport-of: HASH" or "cherry picked from commit HASH" line, by a bug id that opens a line ("1234567: title"), or by the same subject.
Check that --upstream-rev names upstream's branch and --onto the stable one, and that neither clone is shallow.`

// pairedCases finds the target's backports, newest first.
func (t *target) pairedCases(ctx context.Context, options HistoryOptions) ([]replay.Case, error) {
	if _, err := t.upstream.Resolve(options.UpstreamRev); err != nil {
		return nil, fmt.Errorf("--upstream-rev: %w", err)
	}
	upstream, own, err := t.logs(ctx, options.Progress, options.UpstreamRev)
	if err != nil {
		return nil, err
	}
	cases := replay.CasesOf(history.Pairs(upstream, own))
	if len(cases) == 0 {
		return nil, fmt.Errorf("no backports from %s of %s were found in %s of %s.\n%s",
			options.UpstreamRev, t.upstream.Dir(), cmp.Or(t.Onto, "HEAD"), t.repo.Dir(), howPairingWorks)
	}
	return cases, nil
}

// listedCases reads a list of cases, and returns them newest first.
func (t *target) listedCases(name string) ([]replay.Case, error) {
	data, err := readSettings(name)
	if err != nil {
		return nil, err
	}
	content, err := decodeSettings(name, data)
	if err != nil {
		return nil, err
	}
	cases, err := replay.ParseCases(name, content)
	for i, c := range cases {
		fix, fixErr := t.upstream.Resolve(c.Fix)
		backport, backportErr := history.Read(t.repo, c.Backport)
		if err := cmp.Or(fixErr, backportErr); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, c.Line, err)
		}
		cases[i].Fix, cases[i].Backport, cases[i].Time = fix, backport.Hash, backport.Time
	}
	slices.SortStableFunc(cases, func(a, b replay.Case) int { return b.Time.Compare(a.Time) })
	return cases, err
}

// pastCases returns the backports that the options select, newest first: from
// the file list, or else from history. within is a range of the target, or "".
func (t *target) pastCases(ctx context.Context, options HistoryOptions, list, within string) (cases []replay.Case, err error) {
	if t.repo == nil {
		return nil, fmt.Errorf("past backports are read from git, and %s is not in a git repository", t.workspace.Root)
	}
	if list != "" {
		cases, err = t.listedCases(list)
	} else {
		cases, err = t.pairedCases(ctx, options)
	}
	if err != nil {
		return nil, err
	}
	inRange := map[string]bool{}
	if within != "" {
		commits, err := history.Log(ctx, t.repo, within)
		if err != nil {
			return nil, err
		}
		for _, c := range commits {
			inRange[c.Hash] = true
		}
	}
	total := len(cases)
	cases = slices.DeleteFunc(cases, func(c replay.Case) bool { return !options.admits(c.Time) || within != "" && !inRange[c.Backport] })
	if len(cases) == 0 {
		return nil, fmt.Errorf("the range and the dates leave none of the %d backports", total)
	}
	return newest(cases, options.Limit), nil
}

// stage reads a case.
func (t *target) stage(c replay.Case) (*replay.Stage, error) {
	stage, err := replay.Load(t.upstream, t.repo, c)
	if err == nil {
		stage.From, err = t.release([]*patch.Patch{stage.Fix})
	}
	return stage, err
}
