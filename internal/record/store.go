package record

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"backport/internal/git"
	"backport/internal/stages"
	"backport/internal/tree"
)

const (
	kept     = 200             // how many records a tree keeps
	lockWait = 3 * time.Second // how long Open waits for another run
)

// A Store changes one tree and its records, and holds their lock.
type Store struct {
	View
	// Recovered says, for the user, what Open did about an interrupted run. It
	// is empty if there was none.
	Recovered string
	// Rescued is the directory in which Undo saved later edits, if it did.
	Rescued string

	ws          tree.Workspace
	lock        *flock.Flock
	tree, state writer
	setIndex    func([]stages.Change) error
	takenBack   *Record // by recovery
}

// Open locks a tree, creating its state directory, and restores the tree if an
// earlier run was interrupted. It returns ErrBusy if another run keeps the lock.
func Open(ws tree.Workspace) (*Store, error) {
	s, err := lock(ws, lockWait)
	if err != nil {
		return nil, err
	}
	if err := s.recover(); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func lock(ws tree.Workspace, wait time.Duration) (*Store, error) {
	if ws.Bare {
		return nil, fmt.Errorf("%s is a bare repository, with no files to change: use --onto REV", ws.Root)
	}
	if ws.StateDir == "" {
		return nil, errors.New("there is nowhere to keep this tree's records: set HOME or XDG_STATE_HOME")
	}
	if err := os.MkdirAll(ws.StateDir, 0o777); err != nil {
		return nil, &WriteError{Err: cannot("make the directory", ws.StateDir, err)}
	}
	s := &Store{View: Peek(ws), ws: ws, lock: flock.New(filepath.Join(ws.StateDir, "lock"), flock.SetPermissions(0o666))}
	ctx, cancel := context.WithTimeout(context.Background(), wait)
	defer cancel()
	if _, err := s.lock.TryLockContext(ctx, 10*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return nil, ErrBusy
	} else if err != nil {
		return nil, &WriteError{Err: cannot("lock", s.lock.Path(), err)}
	}
	treeRoot, err := os.OpenRoot(ws.Root)
	if err != nil {
		return nil, errors.Join(err, s.lock.Close())
	}
	stateRoot, err := os.OpenRoot(ws.StateDir)
	if err != nil {
		return nil, errors.Join(err, treeRoot.Close(), s.lock.Close())
	}
	s.tree, s.state = rootWriter{treeRoot}, rootWriter{stateRoot}
	s.setIndex = func(changes []stages.Change) error {
		repo, err := git.Open(ws.Root)
		if err != nil {
			return err
		}
		return stages.Apply(repo, changes)
	}
	return s, nil
}

// Close releases the lock.
func (s *Store) Close() error {
	return errors.Join(s.tree.Close(), s.state.Close(), s.lock.Close())
}

// Apply writes changes to files and to git's index, all or nothing, and pushes rec. With no changes and
// nothing left to a person, it does neither. A failed write is a *WriteError,
// and a file that no longer equals its Before an *EditedError; after any error
// but a partial write, the tree is as it was.
func (s *Store) Apply(rec *Record, changes []tree.Change, index ...stages.Change) error {
	if changes = effective(changes); len(changes)+len(rec.Unchanged)+len(index) == 0 && rec.Refresh == nil {
		return nil
	}
	j, m, err := s.prepare(changes, index)
	if err != nil {
		return err
	}
	top, err := s.top(doneFile)
	if err != nil {
		return err
	}
	rec.Version, rec.number = Version, top+1
	if rec.Time.IsZero() {
		rec.Time = time.Now()
	}
	wait := durability(!rec.InGit && slices.ContainsFunc(changes, func(c tree.Change) bool { return c.Before != nil }))
	err = s.save(fileName(rec.number, journalFile), wait, func(out *os.File) error { return j.encode(out) })
	if err == nil {
		err = s.saveRecord(rec, pendingFile, wait)
	}
	if err != nil {
		_ = s.state.Remove(fileName(rec.number, journalFile)) // or the next port overwrites it
		return &WriteError{Err: err}
	}
	if err = s.perform(j, m); err == nil {
		err = s.mark(rec, pendingFile, doneFile)
	}
	if err != nil {
		_, undoErr := s.settle(j, before)
		return &WriteError{Err: err, Partial: undoErr != nil || s.drop(rec.number, pendingFile) != nil}
	}
	s.takenBack = nil
	if rec.number > kept {
		_ = s.drop(rec.number-kept, doneFile) // the port has succeeded, whatever becomes of the oldest
	}
	return nil
}

func effective(changes []tree.Change) []tree.Change {
	return slices.DeleteFunc(slices.Clone(changes), func(c tree.Change) bool { return same(c.Before, c.After) })
}

// prepare checks changes against the tree, and completes their journal.
func (s *Store) prepare(changes []tree.Change, index []stages.Change) (*journal, *move, error) {
	j, err := newJournal(s.ws.Root, changes)
	if err != nil {
		return nil, nil, err
	}
	j.Index = index
	m, err := survey(s.ws.Root, j, after)
	if err != nil {
		return nil, nil, err
	}
	if stale := slices.Concat(m.edited, m.arrived); len(stale) > 0 {
		return nil, nil, &EditedError{Paths: stale}
	}
	if len(m.blocked) > 0 {
		return nil, nil, fmt.Errorf("a new file cannot go below a file or symbolic link, or replace a directory that holds files; in the way: %s", listPaths(m.blocked))
	}
	for _, step := range m.steps {
		j.Files[step.index].Perm = step.perm
	}
	return j, m, j.noteEmptied(s.ws.Root, m)
}

// Update stores rec again. It must be the newest record, from Last or Apply.
func (s *Store) Update(rec *Record) error {
	if err := s.checkNewest(rec); err != nil {
		return err
	}
	if err := s.saveRecord(rec, doneFile, unsynced); err != nil {
		return &WriteError{Err: err}
	}
	return nil
}

func (s *Store) checkNewest(rec *Record) error {
	top, err := s.top(doneFile)
	if err == nil && (top == 0 || top != rec.number) {
		return ErrOvertaken
	}
	return err
}

func (s *Store) saveRecord(rec *Record, ending string, wait durability) error {
	data, err := rec.encode()
	if err != nil {
		return err
	}
	return s.saveBytes(fileName(rec.number, ending), wait, data)
}

func (s *Store) saveBytes(name string, wait durability, data []byte) error {
	return s.save(name, wait, func(out *os.File) error {
		_, err := out.Write(data)
		return err
	})
}

// A durability says whether a write waits until it is on the disk, as the only
// copy of somebody's work must before that is replaced.
type durability bool

const unsynced, synced durability = false, true

// save writes a file of the state directory atomically. It may hold a copy of
// a private file, so only the user can read it.
func (s *Store) save(name string, wait durability, fill func(*os.File) error) error {
	const temp = "new"
	err := create(s.state, temp, os.O_TRUNC, 0o600, func(out *os.File) error {
		if err := fill(out); err != nil || wait == unsynced {
			return err
		}
		return out.Sync()
	})
	if err == nil {
		err = s.state.Rename(temp, name)
	}
	if err != nil {
		_ = s.state.Remove(temp) // or the next save overwrites it
		return cannot("write", filepath.Join(s.dir, name), err)
	}
	if wait == synced {
		s.state.sync()
	}
	return nil
}

func (s *Store) mark(rec *Record, from, to string) error {
	name := fileName(rec.number, to)
	return cannot("write", filepath.Join(s.dir, name), s.state.Rename(fileName(rec.number, from), name))
}

// drop forgets a record.
func (s *Store) drop(number int, ending string) error {
	if err := s.state.Remove(fileName(number, ending)); err != nil {
		return cannot("delete", filepath.Join(s.dir, fileName(number, ending)), err)
	}
	_ = s.state.Remove(fileName(number, journalFile)) // without its record it means nothing
	return nil
}
