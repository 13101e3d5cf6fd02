package record

import (
	"errors"
	"fmt"
	"os"

	"backport/internal/stages"
	"backport/internal/tree"
)

// Amend writes further changes to the newest port's files and to git's index,
// and stores rec again, all or nothing. The errors are those of Apply and Update.
// If it is killed, the next Open finishes it, as it may hold what a person typed.
func (s *Store) Amend(rec *Record, changes []tree.Change, index []stages.Change) error {
	if err := s.checkNewest(rec); err != nil {
		return err
	}
	j, m, err := s.prepare(effective(changes), index)
	if err != nil {
		return err
	}
	err = s.save(fileName(rec.number, stepFile), synced, func(out *os.File) error { return j.encode(out) })
	if err == nil {
		err = s.saveRecord(rec, nextFile, synced)
	}
	if err != nil {
		return &WriteError{Err: err}
	}
	if err = s.perform(j, m); err == nil {
		err = s.finishStep(rec)
	}
	if err != nil {
		_, undoErr := s.settle(j, before)
		return &WriteError{Err: err, Partial: undoErr != nil || s.state.Remove(fileName(rec.number, nextFile)) != nil}
	}
	return nil
}

func (s *Store) finishStep(rec *Record) error {
	err := s.mark(rec, nextFile, doneFile)
	if err == nil {
		_ = s.state.Remove(fileName(rec.number, stepFile)) // without its record it means nothing
	}
	return err
}

// recoverStep finishes an interrupted Amend.
func (s *Store) recoverStep() error {
	rec, err := s.newest(nextFile)
	if errors.Is(err, ErrNone) {
		return nil
	} else if err != nil {
		return err
	}
	j, err := load(s.View, rec.number, stepFile, decodeJournal)
	if err != nil {
		return err
	}
	rescued, err := s.settleOrRescue(j, after)
	if err == nil {
		err = s.finishStep(rec)
	}
	if err != nil {
		return &WriteError{Err: fmt.Errorf("finishing an interrupted resolution: %w", err), Partial: true}
	}
	s.Recovered = "an earlier run was interrupted while it wrote a resolution, which is now written" + rescued
	return nil
}
