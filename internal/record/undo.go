package record

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
)

// Undo takes the newest port back and returns its record, or ErrNone. It
// returns an *EditedError rather than lose later edits; a file that the user
// has already put back is no obstacle.
//
// If Open has just taken back an interrupted port, that is the one undone: the
// user who repeats a killed undo does not lose the port before it too.
func (s *Store) Undo() (*Record, error) {
	if rec := s.takenBack; rec != nil {
		s.takenBack = nil
		return rec, nil
	}
	rec, err := s.Last()
	if err != nil {
		return nil, err
	}
	j, err := s.journal(rec.number)
	if err != nil {
		return nil, err
	}
	m, err := survey(s.ws.Root, j, before)
	if err != nil {
		return nil, err
	}
	if edited := slices.Concat(m.edited, m.blocked); len(edited) > 0 {
		return nil, &EditedError{Paths: edited, Undo: true}
	}
	if err := s.mark(rec, doneFile, pendingFile); err != nil {
		return nil, &WriteError{Err: err}
	}
	if err = s.perform(j, m); err == nil {
		err = s.drop(rec.number, pendingFile)
	}
	if err != nil {
		// To go forward again would also redo what the user had put back.
		partial := len(m.arrived) > 0
		if !partial {
			_, redoErr := s.settle(j, after)
			partial = redoErr != nil || s.mark(rec, pendingFile, doneFile) != nil
		}
		return nil, &WriteError{Err: err, Partial: partial}
	}
	return rec, nil
}

// settle brings the tree from any point of a move to one side of the journal,
// but for the files that are on neither.
func (s *Store) settle(j *journal, to side) (*move, error) {
	if err := s.sweep(j); err != nil {
		return nil, err
	}
	m, err := survey(s.ws.Root, j, to)
	if err != nil {
		return nil, err
	}
	return m, s.perform(j, m)
}

// recover takes back a pending port, be it half applied or half undone.
func (s *Store) recover() error {
	rec, err := s.newest(pendingFile)
	if errors.Is(err, ErrNone) {
		return nil
	} else if err != nil {
		return err
	}
	j, err := s.journal(rec.number)
	if err != nil {
		return err
	}
	message := fmt.Sprintf("an earlier run was interrupted; the tree is back as it was before the port of %s", rec.Fix)
	m, err := s.settle(j, before)
	if err == nil && len(m.edited)+len(m.blocked) > 0 {
		rescue := "rescued-" + j.Token
		message += fmt.Sprintf(", except for later edits to %s; the earlier versions are in %s",
			listPaths(slices.Concat(m.edited, m.blocked)), filepath.Join(s.dir, rescue))
		err = s.rescue(rescue, j, m)
	}
	if err == nil {
		err = s.drop(rec.number, pendingFile)
	}
	if err != nil {
		return &WriteError{Err: fmt.Errorf("restoring the tree after an interrupted run: %w", err), Partial: true}
	}
	s.Recovered, s.takenBack = message, rec
	return nil
}

// rescue copies into a state directory the files that m could not put back, as
// the journal may hold the only copy of uncommitted work.
func (s *Store) rescue(dir string, j *journal, m *move) error {
	restored := map[string]bool{}
	for _, name := range m.arrived {
		restored[name] = true
	}
	for _, step := range m.steps {
		restored[step.path] = true
	}
	for _, file := range j.Files {
		if restored[file.Path] || file.Before == nil {
			continue
		}
		name := path.Join(dir, file.Path)
		if err := os.MkdirAll(filepath.Join(s.dir, path.Dir(name)), 0o700); err != nil {
			return err
		}
		err := s.save(name, func(out *os.File) error {
			_, err := out.WriteString(file.Before.Data)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
