package workflow

import (
	"cmp"
	"context"
	"fmt"

	"backport/internal/record"
)

// Skip takes back the port that a series stopped at, and goes on with the next fix.
func Skip(ctx context.Context, options Options, how CommitOptions, show func(Step)) (Progress, error) {
	s, err := resumeSeries(options, "skip")
	if err != nil {
		return Progress{}, err
	}
	defer s.close()
	s.show = show
	if err = s.takeBack(ctx); err == nil && len(s.waiting()) > 0 {
		s.Notes = append(s.Notes, "skipped "+cmp.Or(s.waiting()[0].Subject, "the fix that it stopped at"))
		err = s.next()
	}
	if err != nil {
		return s.Progress, err
	}
	return s.end(s.run(ctx, how))
}

// Abort ends a series, and takes back its port and its commits. If anything else
// was committed since it stopped, the branch stays where it is.
func Abort(ctx context.Context, options Options) (Progress, error) {
	s, err := resumeSeries(options, "abort")
	if err != nil {
		return Progress{}, err
	}
	defer s.close()
	if err := s.takeBack(ctx); err != nil {
		return s.Progress, err
	}
	last, _ := record.Peek(s.workspace).Last() // there may be none
	isOwn := s.head() == s.at.Head || last != nil && last.Time.Equal(s.at.Port) && s.head() == last.Commit
	switch start := s.series.Base; {
	case s.head() == start:
	case !isOwn:
		s.Notes = append(s.Notes, fmt.Sprintf("HEAD has moved since the series stopped, so it stays; the series began at %.12s", start))
	default:
		if _, err := s.repo.Run(context.WithoutCancel(ctx), "reset", "--quiet", "--keep", start); err != nil {
			return s.Progress, fmt.Errorf("cannot take the series' commits back: %w", err)
		}
		s.Notes = append(s.Notes, fmt.Sprintf("the branch is back at %.12s; the series' commits ended at %.12s", start, s.head()))
	}
	return s.Progress, s.withStore((*record.Store).EndSeries)
}

// takeBack undoes the port that the series stopped at, unless it is committed.
func (s *sequencer) takeBack(ctx context.Context) error {
	last, err := s.stoppedPort()
	if last == nil || last.refuseCommitted(ctx) != nil {
		return err
	}
	undone, err := s.undo(ctx, true)
	if err == nil && undone.Rescued != "" {
		s.Notes = append(s.Notes, "your edits of the port's files are saved in "+undone.Rescued)
	}
	return err
}
