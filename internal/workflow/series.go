package workflow

import (
	"cmp"
	"context"
	"errors"

	"backport/internal/port"
	"backport/internal/record"
	"backport/patch"
)

// A Step is one fix of a series, as far as it got.
type Step struct {
	Port      *Port      // nil for the fix that an earlier run stopped at
	Committed *Committed // nil if it changed nothing or needs a person
}

// A Progress is how far a series got. It comes with an error too.
type Progress struct {
	Steps   []Step
	Stopped bool // apply --continue goes on
	Waiting int  // the fixes after the one that it stopped at
}

// A sequencer ports and commits fixes one at a time.
type sequencer struct {
	*target
	Progress
	fix    string // as the user named it
	series record.Series
	last   *lastPort // where the rest is recorded if the run stops
	show   func(Step)
}

// ApplyAndCommit ports and commits each patch of a fix, until one has a reject
// or a warning. It calls show after each.
func ApplyAndCommit(ctx context.Context, fix string, options ApplyOptions, how CommitOptions, show func(Step)) (Progress, error) {
	t, err := openTarget(options.Options)
	if err != nil {
		return Progress{}, err
	}
	defer t.close()
	if err := t.checkCanCommit(); err != nil {
		return Progress{}, err
	}
	if _, err := t.styleOf(how.Style); err != nil {
		return Progress{}, err
	}
	patches, err := t.loadFix(ctx, fix)
	if err != nil {
		return Progress{}, err
	}
	if len(patches) > 1 && how.Message != "" {
		return Progress{}, errors.New("--message is for a single fix, and this is a series")
	}
	if len(patches) > 1 {
		// One at a time, a later fix could hide that an earlier one is there.
		whole, err := t.apply(fix, patches, ApplyOptions{DryRun: true})
		if err != nil {
			return Progress{}, err
		} else if whole.Plan.Count(port.AlreadyApplied) == len(whole.Plan.Results) {
			show(Step{Port: whole})
			return Progress{Steps: []Step{{Port: whole}}}, nil
		}
	}
	series := record.Series{Rest: patches, Markers: options.Markers, RejectFiles: options.RejectFiles, Style: how.Style, Reviewers: how.Reviewers}
	s := &sequencer{target: t, fix: fix, series: series, show: show}
	return s.end(s.run(ctx, how))
}

// Continue commits the port that ApplyAndCommit stopped at, unless the user has,
// and goes on with the rest.
func Continue(ctx context.Context, options Options, how CommitOptions, show func(Step)) (Progress, error) {
	last, err := openLast(options)
	if err != nil {
		return Progress{}, err
	}
	defer last.close()
	if last.Series == nil {
		return Progress{}, errors.New("apply --commit has not stopped at the last port, so there is nothing to continue")
	}
	s := &sequencer{target: last.target, fix: last.Fix, series: *last.Series, last: last, show: show}
	if err := s.completePatches(s.series.Rest); err != nil {
		return Progress{}, err
	}
	if !last.isCommitted(ctx) {
		err = s.commit(ctx, nil, how)
	}
	if err == nil {
		err = last.update(func(rec *record.Record) { rec.Series = nil })
	}
	if err == nil {
		err = s.run(ctx, CommitOptions{WithEdits: how.WithEdits})
	}
	return s.end(err)
}

// errNeedsPerson stops a series at a port that has said all there is to say.
var errNeedsPerson = errors.New("the port needs a person")

func (s *sequencer) run(ctx context.Context, how CommitOptions) error {
	for len(s.series.Rest) > 0 {
		if err := ctx.Err(); err != nil {
			return err
		}
		s.tree, _ = s.openTree() // afresh, for the files that git now tracks; it has opened before
		done, err := s.apply(s.fix, []*patch.Patch{s.series.Rest[0]}, ApplyOptions{Markers: s.series.Markers, RejectFiles: s.series.RejectFiles})
		if err != nil {
			return err
		}
		if err := s.take(done); err != nil {
			return err
		}
		switch {
		case done.Record != nil && done.Plan.Status() != port.Clean:
			s.add(Step{Port: done})
			return errNeedsPerson
		case done.Record == nil:
			s.add(Step{Port: done})
		default:
			if err := s.commit(ctx, done, how); err != nil {
				return err
			}
		}
	}
	return nil
}

// take moves on from the next fix to its port.
func (s *sequencer) take(done *Port) (err error) {
	if done.Record == nil {
		done.Record = s.earlierPort(done.Patches) // which still waits for its commit
	}
	if s.series.Rest = s.series.Rest[1:]; done.Record != nil {
		s.last, err = s.portOf(done.Record)
	}
	return err
}

func (s *sequencer) commit(ctx context.Context, done *Port, how CommitOptions) error {
	how.Style = cmp.Or(how.Style, s.series.Style)
	if how.Reviewers == nil {
		how.Reviewers = s.series.Reviewers
	}
	committed, err := s.last.commit(ctx, how)
	if errors.Is(err, errNothingToCommit) {
		err = nil // it is all left out, or the user has committed it
	}
	if done != nil || err == nil {
		s.add(Step{done, committed})
	}
	return err
}

func (s *sequencer) add(step Step) {
	s.Steps = append(s.Steps, step)
	s.show(step)
}

// end records what is left of a series that has stopped.
func (s *sequencer) end(cause error) (Progress, error) {
	if cause != nil && s.last != nil {
		err := s.last.update(func(rec *record.Record) { rec.Series = &s.series })
		s.Stopped, s.Waiting = err == nil, len(s.series.Rest)
		if errors.Is(cause, errNeedsPerson) {
			cause = nil
		}
		cause = errors.Join(cause, err)
	}
	return s.Progress, cause
}
