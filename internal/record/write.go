package record

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"

	"golang.org/x/sync/errgroup"

	"backport/internal/tree"
	"backport/patch"
)

// A writer is the part of *os.Root that changes files. Every write goes through
// one, so none can leave its directory, and tests can fail each in turn.
type writer interface {
	OpenFile(name string, flag int, perm fs.FileMode) (*os.File, error)
	Symlink(target, name string) error
	Mkdir(name string, perm fs.FileMode) error
	Chmod(name string, perm fs.FileMode) error
	Rename(from, to string) error
	Remove(name string) error
	Close() error
}

// perform carries out a move. All new content is written first, under
// temporary names, so that a full disk strikes before any file has changed. At
// every moment each file is whole, and on one side of the journal or the other.
func (s *Store) perform(j *journal, m *move) error {
	temps := make([]string, len(m.steps))
	err := inParallel(len(m.steps), func(i int) error {
		step, nearest := m.steps[i], "."
		if step.to == nil {
			return nil
		}
		for _, dir := range ancestors(step.path) {
			if m.dirs[dir] == tree.Directory {
				nearest = dir
			}
		}
		temps[i] = j.tempName(nearest, step.index)
		return cannot("write", step.path, s.stage(temps[i], step, j.Files[step.index], m.side))
	})
	if err != nil {
		return err
	}
	for _, step := range m.steps {
		if step.to == nil {
			if err := s.tree.Remove(step.path); err != nil {
				return cannot("delete", step.path, err)
			}
		}
	}
	if err := s.arrangeDirs(j, m); err != nil {
		return err
	}
	return inParallel(len(m.steps), func(i int) error {
		step := m.steps[i]
		if step.to == nil {
			return nil
		}
		if step.from == nil && kindAt(s.ws.Root, step.path) != tree.Absent {
			return cannot("create", step.path, fs.ErrExist) // as when two names differ only in case
		}
		return cannot("write", step.path, s.tree.Rename(temps[i], step.path))
	})
}

// inParallel calls do for 0 to n-1, in runs long enough that neighbouring files
// seldom wait for their directory's lock. A run ends at its first error.
func inParallel(n int, do func(int) error) error {
	const run = 32
	var group errgroup.Group
	group.SetLimit(4)
	for start := 0; start < n; start += run {
		group.Go(func() (err error) {
			for i := start; i < min(start+run, n) && err == nil; i++ {
				err = do(i)
			}
			return err
		})
	}
	return group.Wait()
}

// stage writes a step's new content to temp.
func (s *Store) stage(temp string, step step, file entry, to side) error {
	if step.to.Mode == patch.Symlink {
		return s.tree.Symlink(step.to.Data, temp)
	}
	executable := step.to.Mode == patch.Executable
	perm, exact := fs.FileMode(0o666), true
	switch replaces := step.from != nil && step.from.Mode != patch.Symlink; {
	case replaces && step.from.Mode == step.to.Mode:
		perm = step.perm
	case to == before:
		perm = file.Perm
	case replaces && executable:
		perm = step.perm | step.perm&0o444>>2 | 0o100 // whoever may read it may run it
	case replaces:
		perm = step.perm &^ 0o111
	case executable:
		perm, exact = 0o777, false // the umask decides
	default:
		exact = false
	}
	return create(s.tree, temp, os.O_EXCL, perm&fs.ModePerm, func(out *os.File) error {
		if _, err := io.WriteString(out, step.to.Data); err != nil || !exact {
			return err
		}
		return out.Chmod(perm)
	})
}

func create(dir writer, name string, flag int, perm fs.FileMode, fill func(*os.File) error) error {
	file, err := dir.OpenFile(name, os.O_WRONLY|os.O_CREATE|flag, perm)
	if err != nil {
		return err
	}
	if err := fill(file); err != nil {
		_ = file.Close() // the first error says more
		return err
	}
	return file.Close()
}

// arrangeDirs removes the empty directories that belong to the other side, and
// makes those that this side needs.
func (s *Store) arrangeDirs(j *journal, m *move) error {
	disk := tree.Dir(s.ws.Root)
	unwanted, wanted := slices.Collect(maps.Keys(j.Emptied)), []string(nil)
	if m.side == before {
		unwanted, wanted = j.Created, unwanted
	}
	for _, dir := range slices.Backward(slices.Sorted(slices.Values(slices.Concat(unwanted, m.displaced)))) {
		// Like git, spare the directory that the user's shell is in.
		if _, needed := m.dirs[dir]; needed || dir == s.ws.Prefix && !slices.Contains(m.displaced, dir) {
			continue
		}
		if kind, _ := disk.Stat(dir); kind == tree.Directory && isEmpty(s.ws.Root, dir) {
			if err := s.tree.Remove(dir); err != nil {
				return cannot("remove the directory", dir, err)
			}
		}
	}
	for dir, kind := range m.dirs {
		if kind != tree.Directory {
			wanted = append(wanted, dir)
		}
	}
	slices.Sort(wanted)
	for _, dir := range slices.Compact(wanted) {
		if err := s.makeDir(dir, j, m.side); err != nil {
			return cannot("make the directory", dir, err)
		}
	}
	return nil
}

// makeDir does nothing at or below a file or link, which is somebody's edit.
func (s *Store) makeDir(dir string, j *journal, to side) error {
	for _, element := range append(ancestors(dir), dir) {
		switch kindAt(s.ws.Root, element) {
		case tree.Regular:
			return nil
		case tree.Absent:
			if err := s.tree.Mkdir(element, 0o777); err != nil {
				return err
			}
		}
	}
	if perm, emptied := j.Emptied[dir]; emptied && to == before {
		return s.tree.Chmod(dir, perm)
	}
	return nil
}

func isEmpty(root, dir string) bool {
	entries, err := os.ReadDir(root + "/" + dir)
	return err == nil && len(entries) == 0
}

// sweep removes the temporary files that an unfinished move has left.
func (s *Store) sweep(j *journal) error {
	for i, file := range j.Files {
		for _, dir := range append(ancestors(file.Path), ".") {
			if temp := j.tempName(dir, i); kindAt(s.ws.Root, temp) != tree.Absent {
				if err := s.tree.Remove(temp); err != nil {
					return cannot("delete", temp, err)
				}
			}
		}
	}
	return nil
}

// cannot words a failure by the user's path rather than a temporary one. It
// returns nil for nil.
func cannot(verb, name string, err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	} else if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		err = linkErr.Err
	}
	return fmt.Errorf("cannot %s %s: %w", verb, name, err)
}
