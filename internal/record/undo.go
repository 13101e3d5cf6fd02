package record

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"backport/internal/stages"
	"backport/internal/tree"
)

// An Undoing says how a port is taken back.
type Undoing struct {
	Force bool // save the files that were edited since, and restore them too
	// Index takes git's index from before the port to how it is now, and Staged
	// holds the files that only it has.
	Index  []stages.Change
	Staged map[string]string
}

// Undo takes the newest port back, with what resolve wrote, and returns its
// record, or ErrNone. Unless it is forced, it returns an *EditedError rather than
// lose later edits; a file that the user has already put back is no obstacle.
//
// If Open has just taken back an interrupted port, that is the one undone: the
// user who repeats a killed undo does not lose the port before it too.
func (s *Store) Undo(how Undoing) (*Record, error) {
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
	m, err := s.prepareUndo(rec, j, how)
	if err != nil {
		return nil, err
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

// prepareUndo saves what has changed since a port, and makes its journal lead
// from the tree as it is now.
func (s *Store) prepareUndo(rec *Record, j *journal, how Undoing) (*move, error) {
	for _, kept := range rec.Unchanged {
		isKnown := slices.ContainsFunc(j.Files, func(e entry) bool { return e.Path == kept.Path })
		if _, isResolved := rec.Resolved[kept.Path]; isResolved && !isKnown {
			j.Files = append(j.Files, entry{Path: kept.Path, Before: kept.File(), After: kept.File(), Perm: fs.FileMode(kept.Mode).Perm()})
		}
	}
	m, err := survey(s.ws.Root, j, before)
	if err != nil {
		return nil, err
	}
	edited, saved := slices.Sorted(maps.Keys(how.Staged)), map[string]string{}
	for name, data := range how.Staged {
		saved[name+".staged"] = data
	}
	isTyped := map[string]bool{} // resolve's other choices are remembered whole
	for i, result := range rec.Plan.Results {
		isTyped[result.Path] = isTyped[result.Path] || rec.Decisions[i].Choice == Edit
	}
	for i, file := range j.Files {
		if !slices.Contains(m.edited, file.Path) {
			continue
		}
		now, err := tree.Dir(s.ws.Root).Read(file.Path)
		if err != nil {
			return nil, err
		}
		isResolved := rec.Resolved[file.Path] == Digest(now)
		if j.Files[i].After = now; now != nil && (isTyped[file.Path] || !isResolved) {
			saved[file.Path] = now.Data
		}
		if !isResolved {
			edited = append(edited, file.Path)
		}
	}
	if len(edited) > 0 && !how.Force {
		return nil, &EditedError{Paths: edited, Undo: true}
	}
	isRewritten := len(m.edited)+len(j.Index)+len(how.Index) > 0
	if j.Index = slices.Concat(how.Index, rec.Submodules); len(m.edited) > 0 {
		if m, err = survey(s.ws.Root, j, before); err != nil {
			return nil, err
		}
	}
	if inTheWay := slices.Concat(m.edited, m.blocked); len(inTheWay) > 0 {
		return nil, &EditedError{Paths: inTheWay, Undo: true, InTheWay: true}
	}
	if s.Rescued, err = s.rescue(saved); err == nil && isRewritten {
		err = s.save(fileName(rec.number, journalFile), synced, func(out *os.File) error { return j.encode(out) })
	}
	if err != nil {
		return nil, &WriteError{Err: err}
	}
	return m, nil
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
	if err := s.recoverStep(); err != nil {
		return err
	}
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
	rescued, err := s.settleOrRescue(j, before)
	if err == nil {
		err = s.drop(rec.number, pendingFile)
	}
	if err != nil {
		return &WriteError{Err: fmt.Errorf("restoring the tree after an interrupted run: %w", err), Partial: true}
	}
	s.Recovered, s.takenBack = "an earlier run was interrupted; the tree is back as it was before the port of "+rec.Fix+rescued, rec
	return nil
}

// settleOrRescue is settle, and saves that side's version of the files that it
// cannot move, as the journal may hold the only copy of uncommitted work. It
// returns the end of a message that says so.
func (s *Store) settleOrRescue(j *journal, to side) (string, error) {
	m, err := s.settle(j, to)
	if err != nil || len(m.edited)+len(m.blocked) == 0 {
		return "", err
	}
	stranded := map[string]string{}
	for _, file := range j.Files {
		if version := file.at(to); version != nil {
			stranded[file.Path] = version.Data
		}
	}
	for _, name := range m.arrived {
		delete(stranded, name)
	}
	for _, step := range m.steps {
		delete(stranded, step.path)
	}
	said := ", except for later edits to " + listPaths(slices.Concat(m.edited, m.blocked))
	dir, err := s.rescue(stranded)
	if dir != "" {
		said += "; the earlier versions are in " + dir
	}
	return said, err
}

// rescue saves the contents of files, by their paths, in a new directory beside
// the records, and returns that. It returns "" for no files.
func (s *Store) rescue(files map[string]string) (string, error) {
	if len(files) == 0 {
		return "", nil
	}
	dir, err := os.MkdirTemp(s.dir, time.Now().Format("rescued-20060102-"))
	if err != nil {
		return "", err
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err := os.MkdirAll(filepath.Join(dir, path.Dir(name)), 0o700); err != nil {
			return "", err
		}
		if err := s.saveBytes(path.Join(filepath.Base(dir), name), synced, []byte(files[name])); err != nil {
			return "", err
		}
	}
	return dir, nil
}
