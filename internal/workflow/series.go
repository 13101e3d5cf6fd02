package workflow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"backport/internal/port"
	"backport/internal/record"
	"backport/internal/tree"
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
	Stopped bool     // apply --continue goes on
	Waiting int      // the fixes after the one that it stopped at
	Notes   []string // for the user
}

// A sequencer ports and commits fixes one at a time. It stores its position
// before each step, so that a run that is killed anywhere can be continued.
type sequencer struct {
	*target
	Progress
	series *record.Record
	at     record.Position
	show   func(Step)
}

// ApplyAndCommit ports and commits each patch of some fixes, until one has a
// reject or a warning. It calls show after each.
func ApplyAndCommit(ctx context.Context, fixes []string, options ApplyOptions, how CommitOptions, show func(Step)) (Progress, error) {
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
	fix, patches, err := t.loadFixes(ctx, fixes)
	if err != nil {
		return Progress{}, err
	}
	if len(patches) > 1 && how.Message != "" {
		return Progress{}, errors.New("--message is for a single fix, and this is a series")
	}
	if len(patches) > 1 {
		// One at a time, a later fix could hide that an earlier one is there.
		whole, err := t.planOnHead(fix, patches)
		if err != nil {
			return Progress{}, err
		} else if whole.Plan.Count(port.AlreadyApplied) == len(whole.Plan.Results) {
			show(Step{Port: whole})
			return Progress{Steps: []Step{{Port: whole}}}, t.withStore((*record.Store).EndSeries)
		}
	}
	s := &sequencer{target: t, show: show, series: &record.Record{Time: time.Now(), Fix: fix}}
	t.noteOptions(s.series)
	s.series.Plan.Target, s.series.SignOff = t.rules.Target, how.SignOff
	s.series.From, _ = t.release(nil) // one that is detected is each fix's own, and a bad one fails the first port
	s.series.Series = &record.Series{Rest: patches, Markers: options.Markers, RejectFiles: options.RejectFiles, Style: how.Style, Reviewers: how.Reviewers}
	s.at = record.Position{Series: s.series.Time, Head: s.series.Base}
	if other, at, err := record.Peek(t.workspace).Series(); err == nil && other.Fix != fix && at.Fix+1 < len(other.Series.Rest) {
		s.Notes = append(s.Notes, fmt.Sprintf("this ends the series %s; fixes that were still to come: %d", other.Fix, len(other.Series.Rest)-at.Fix-1))
	}
	if err := s.begin(); err != nil {
		return Progress{}, err
	}
	return s.end(s.run(ctx, how))
}

// planOnHead plans a port onto what is committed.
func (t *target) planOnHead(fix string, patches []*patch.Patch) (_ *Port, err error) {
	committed := *t
	committed.Onto = "HEAD"
	if committed.tree, err = tree.Revision(t.repo, t.head()); err != nil {
		return nil, err
	}
	return committed.apply(fix, patches, ApplyOptions{DryRun: true})
}

// resumeSeries opens the series that is under way. The caller must close it.
func resumeSeries(options Options, flag string) (*sequencer, error) {
	workspace, err := tree.Discover(options.Dir)
	if err != nil {
		return nil, err
	}
	s := &sequencer{}
	recovered, err := recoverTree(workspace, true)
	if err != nil {
		return nil, err
	}
	if s.series, s.at, err = record.Peek(workspace).Series(); errors.Is(err, record.ErrNoSeries) {
		return nil, fmt.Errorf("%w, so there is nothing to %s", err, flag)
	} else if err != nil {
		return nil, err
	}
	if s.target, err = openAsRecorded(options, s.series); err != nil {
		return nil, err
	}
	s.Notes = append(s.Notes, recovered)
	if err = s.begin(); err == nil {
		err = s.completePatches(s.waiting())
	}
	if err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

// Continue commits the port that ApplyAndCommit stopped at, unless the user has,
// and goes on with the rest.
func Continue(ctx context.Context, options Options, how CommitOptions, show func(Step)) (Progress, error) {
	s, err := resumeSeries(options, "continue")
	if err != nil {
		return Progress{}, err
	}
	defer s.close()
	s.show = show
	last, err := s.stoppedPort()
	if err == nil && last == nil && !s.at.Port.IsZero() {
		err = errors.New("the last port is not the one that the series stopped at; undo it, or go on with apply --skip")
	}
	if err == nil && !s.at.Port.IsZero() {
		if !last.isCommitted(ctx) {
			err = s.commit(ctx, last, nil, how)
		}
		if how = (CommitOptions{WithEdits: how.WithEdits}); err == nil {
			err = s.next()
		}
	}
	if err == nil {
		err = s.run(ctx, how)
	}
	return s.end(err)
}

func (s *sequencer) waiting() []*patch.Patch {
	return s.series.Series.Rest[min(s.at.Fix, len(s.series.Series.Rest)):]
}

// stoppedPort returns the port of the fix that the series is at, if that is the
// last on record.
func (s *sequencer) stoppedPort() (*lastPort, error) {
	rec, err := record.Peek(s.workspace).Last()
	switch {
	case errors.Is(err, record.ErrNone):
		return nil, nil
	case err != nil:
		return nil, err
	case rec.Time.Equal(s.at.Port):
	case !s.at.Port.IsZero() || len(s.waiting()) == 0 || s.earlierPort(s.waiting()[:1]) == nil: // or it was killed before it could note the port
		return nil, nil
	}
	return s.portOf(rec)
}

// errNeedsPerson stops a series at a port that has said all there is to say.
var errNeedsPerson = errors.New("the port needs a person")

func (s *sequencer) run(ctx context.Context, how CommitOptions) error {
	for len(s.waiting()) > 0 {
		if err := ctx.Err(); err != nil {
			return err
		}
		done, last, err := s.port()
		switch {
		case err != nil:
			return err
		case last == nil:
			s.add(Step{Port: done})
		case slices.ContainsFunc(last.items(), isUnsettled):
			s.add(Step{Port: done})
			return errNeedsPerson
		default:
			err = s.commit(ctx, last, done, how)
		}
		if err == nil {
			err = s.next()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// port ports the next fix, unless an earlier run has. It returns no lastPort for
// a fix that leaves nothing to commit.
func (s *sequencer) port() (*Port, *lastPort, error) {
	s.tree, _ = s.openTree() // afresh, for the files that git now tracks; it has opened before
	fix := s.waiting()[:1]
	last, err := s.stoppedPort()
	if err != nil {
		return nil, nil, err
	}
	var done *Port
	if last != nil && len(last.changes()) > 0 {
		done = &Port{Root: s.workspace.Root, Plan: &last.Plan, Patches: fix, Written: true}
		done.Plan.Changes = last.changes()
	} else if done, err = s.apply(s.series.Fix, fix, ApplyOptions{Markers: s.series.Series.Markers, RejectFiles: s.series.Series.RejectFiles}); err != nil {
		return nil, nil, err
	} else if done.Record != nil {
		last, err = s.portOf(done.Record)
	} else if last == nil {
		return done, nil, s.refuseUncommitted(done)
	}
	if err == nil {
		s.at.Port = last.Time
		err = s.advance()
	}
	return done, last, err
}

// refuseUncommitted stops a series from passing over a fix that only the work
// tree has.
func (s *sequencer) refuseUncommitted(done *Port) error {
	committed, err := s.planOnHead(s.series.Fix, done.Patches)
	if err != nil || len(committed.Plan.Changes) == 0 {
		return err
	}
	return uncommittedError{fmt.Errorf("%s is in the work tree already, but not committed: see %s\nCommit it or restore those files, and run backport apply --continue",
		cmp.Or(done.Patches[0].Subject, "the next fix"), strings.Join(pathsOf(committed.Plan.Changes), ", "))}
}

type uncommittedError struct{ error }

func (s *sequencer) commit(ctx context.Context, last *lastPort, done *Port, how CommitOptions) error {
	how.Style, how.SignOff = cmp.Or(how.Style, s.series.Series.Style), how.SignOff || s.series.SignOff
	if how.Reviewers == nil {
		how.Reviewers = s.series.Series.Reviewers
	}
	committed, err := last.commit(ctx, how)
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

func (s *sequencer) begin() error {
	return s.withStore(func(store *record.Store) error {
		s.Notes = append(s.Notes, store.Recovered)
		return store.BeginSeries(s.series, s.at)
	})
}

// next moves on to the next fix, which goes on what is committed now.
func (s *sequencer) next() error {
	head, err := s.repo.Resolve("HEAD")
	if err != nil {
		return err
	}
	s.head = func() string { return head }
	s.at.Fix, s.at.Port, s.at.Head = s.at.Fix+1, time.Time{}, head
	return s.advance()
}

func (s *sequencer) advance() error {
	return s.withStore(func(store *record.Store) error { return store.Advance(s.at) })
}

// end forgets a series that is through, or has not done anything.
func (s *sequencer) end(cause error) (Progress, error) {
	hasBegun := s.at.Fix > 0 || !s.at.Port.IsZero() || errors.As(cause, new(uncommittedError))
	if cause == nil || !hasBegun {
		return s.Progress, errors.Join(cause, s.withStore((*record.Store).EndSeries))
	}
	if s.Stopped, s.Waiting = true, max(len(s.waiting())-1, 0); errors.Is(cause, errNeedsPerson) {
		cause = nil
	}
	return s.Progress, cause
}
