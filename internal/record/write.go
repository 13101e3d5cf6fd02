package record

import (
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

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
	sync() // waits until the directory's entries are on the disk
	sub(dir string) (writer, error)
}

type rootWriter struct{ *os.Root }

// sync does what it can: Windows and some file systems cannot sync a directory.
func (w rootWriter) sync() {
	if dir, err := w.Open("."); err == nil {
		_, _ = dir.Sync(), dir.Close()
	}
}

func (w rootWriter) sub(dir string) (writer, error) {
	root, err := w.OpenRoot(dir)
	return rootWriter{root}, err
}

// perform carries out a move. All new content is written first, under
// temporary names, so that a full disk strikes before any file has changed. At
// every moment each file is whole, and on one side of the journal or the other.
func (s *Store) perform(j *journal, m *move) error {
	batches := m.batches()
	err := s.eachWrite(batches, func(dir writer, _ string, step step) error {
		return stage(dir, j.tempName(step.index), step, j.Files[step.index].Perm, m.side)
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
	err = s.eachWrite(batches, func(dir writer, name string, step step) error {
		if step.from == nil && kindAt(s.ws.Root, step.path) != tree.Absent {
			return fs.ErrExist // as when two names differ only in case
		}
		return dir.Rename(j.tempName(step.index), name)
	})
	if err != nil || len(j.Index) == 0 {
		return err
	}
	index := slices.Clone(j.Index)
	for i, change := range index {
		if m.side == before {
			index[i].Before, index[i].After = change.After, change.Before
		}
	}
	return s.setIndex(index)
}

// A batch is the files whose new content waits in one directory: the nearest
// above them that exists already.
type batch struct {
	dir   string
	steps []step
}

func (m *move) batches() []batch {
	var batches []batch
	for _, step := range m.steps {
		if step.to == nil {
			continue
		}
		dir := path.Dir(step.path)
		for dir != "." && m.dirs[dir] != tree.Directory {
			dir = path.Dir(dir)
		}
		if len(batches) == 0 || batches[len(batches)-1].dir != dir {
			batches = append(batches, batch{dir: dir})
		}
		last := &batches[len(batches)-1]
		last.steps = append(last.steps, step)
	}
	return batches
}

// eachWrite calls do with each step's directory and its name from there. To
// open that once saves most of the system calls, as a Root walks every path.
func (s *Store) eachWrite(batches []batch, do func(dir writer, name string, step step) error) error {
	return inParallel(batches, func(b *batch) error {
		dir, err := s.tree.sub(b.dir)
		if err != nil {
			return cannot("open", b.dir, err)
		}
		defer func() { _ = dir.Close() }()
		for _, step := range b.steps {
			if err := do(dir, strings.TrimPrefix(step.path, b.dir+"/"), step); err != nil {
				return cannot("write", step.path, err)
			}
		}
		return nil
	})
}

// inParallel calls do for each item, and returns an error if any call does. A
// few items are done in order, and the first error stops them.
func inParallel[T any](items []T, do func(*T) error) error {
	var group errgroup.Group
	group.SetLimit(4)
	for run := range slices.Chunk(items, 16) {
		group.Go(func() (err error) {
			for i := 0; i < len(run) && err == nil; i++ {
				err = do(&run[i])
			}
			return err
		})
	}
	return group.Wait()
}

// stage writes a step's new content to temp.
func stage(dir writer, temp string, step step, permBefore fs.FileMode, to side) error {
	if step.to.Mode == patch.Symlink {
		return dir.Symlink(step.to.Data, temp)
	}
	executable := step.to.Mode == patch.Executable
	perm, exact := fs.FileMode(0o666), true
	switch replaces := step.from != nil && step.from.Mode != patch.Symlink; {
	case replaces && step.from.Mode == step.to.Mode:
		perm = step.perm
	case to == before:
		perm = permBefore
	case replaces && executable:
		perm = step.perm | step.perm&0o444>>2 | 0o100 // whoever may read it may run it
	case replaces:
		perm = step.perm &^ 0o111
	case executable:
		perm, exact = 0o777, false // the umask decides
	default:
		exact = false
	}
	return create(dir, temp, os.O_EXCL, perm&fs.ModePerm, func(out *os.File) error {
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

// sweep removes the temporary files that an unfinished move has left.
func (s *Store) sweep(j *journal) error {
	for i, file := range j.Files {
		for _, dir := range append(ancestors(file.Path), ".") {
			if temp := path.Join(dir, j.tempName(i)); kindAt(s.ws.Root, temp) != tree.Absent {
				if err := s.tree.Remove(temp); err != nil {
					return cannot("delete", temp, err)
				}
			}
		}
	}
	return nil
}
