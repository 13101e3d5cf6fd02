package record

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"backport/internal/tree"
	"backport/patch"
)

// permBits are the bits of a mode that chmod sets.
const permBits = fs.ModePerm | fs.ModeSetuid | fs.ModeSetgid | fs.ModeSticky

// A side is the tree before a port, or after it.
type side bool

const before, after side = false, true

func (e entry) at(s side) *tree.File {
	if s == after {
		return e.After
	}
	return e.Before
}

// A move is the work left to bring the tree to one side of a journal.
type move struct {
	side      side
	steps     []step
	dirs      map[string]tree.Kind // what is now at each directory that a written file needs
	displaced []string             // directories, empty after the deletions, that give way to files
	arrived   []string             // files that are on that side already
	edited    []string             // files that are on neither side; they get no step
	blocked   []string             // files, not the journal's, that stand in the way of one that gets no step
}

// A step writes or deletes one file.
type step struct {
	index    int // in the journal
	path     string
	from, to *tree.File
	perm     fs.FileMode // from's permissions
}

// survey compares the tree with a journal. It writes nothing.
func survey(root string, j *journal, to side) (*move, error) {
	m, disk := &move{side: to, dirs: map[string]tree.Kind{}}, tree.Dir(root)
	all := make([]step, len(j.Files))
	for i, file := range j.Files {
		all[i] = step{index: i, path: file.Path, to: file.at(to)}
	}
	if err := inParallel(all, func(s *step) error { return s.look(root, disk) }); err != nil {
		return nil, err
	}
	deleted := map[string]bool{}
	var steps []step
	for i, step := range all {
		switch {
		case same(step.from, step.to):
			m.arrived = append(m.arrived, step.path)
		case !same(step.from, j.Files[i].at(!to)):
			m.edited = append(m.edited, step.path)
		default:
			steps, deleted[step.path] = append(steps, step), step.to == nil
		}
	}
	for _, step := range steps {
		obstacles, err := m.obstacles(root, step, deleted)
		if err != nil {
			return nil, err
		}
		if m.blocked = append(m.blocked, obstacles...); len(obstacles) == 0 {
			m.steps = append(m.steps, step)
		}
	}
	slices.Sort(m.blocked)
	m.blocked = slices.Compact(m.blocked)
	return m, nil
}

// look fills in what is on the disk now.
func (s *step) look(root string, disk *tree.Disk) (err error) {
	if s.from, err = disk.Read(s.path); s.from == nil || err != nil || same(s.from, s.to) {
		return err
	}
	info, err := os.Lstat(filepath.Join(root, s.path))
	if err != nil {
		return cmp.Or(disk.CheckPresent(s.path), err)
	}
	s.perm = info.Mode() & permBits
	return nil
}

// obstacles returns the files that stay, and stand where a step needs a
// directory or lie in a directory where it needs a file. It fills in m.dirs
// and m.displaced on the way.
func (m *move) obstacles(root string, s step, deleted map[string]bool) ([]string, error) {
	if s.to == nil {
		return nil, nil
	}
	parent := tree.Directory
	for _, dir := range ancestors(s.path) {
		kind, known := m.dirs[dir]
		if !known && parent == tree.Directory {
			kind = kindAt(root, dir)
		}
		if m.dirs[dir], parent = kind, kind; kind == tree.Regular && !deleted[dir] {
			return []string{dir}, nil
		}
	}
	if s.from != nil || parent != tree.Directory || kindAt(root, s.path) != tree.Directory {
		return nil, nil
	}
	var obstacles []string
	err := filepath.WalkDir(filepath.Join(root, s.path), func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		name = s.path + filepath.ToSlash(name[len(filepath.Join(root, s.path)):])
		if entry.IsDir() {
			m.displaced = append(m.displaced, name)
		} else if !deleted[name] {
			obstacles = append(obstacles, name)
		}
		return nil
	})
	return obstacles, err
}

// kindAt returns Absent, Directory, or Regular for anything else. What cannot
// be looked at is Absent: writing there fails, with the cause.
func kindAt(root, name string) tree.Kind {
	switch info, err := os.Lstat(filepath.Join(root, name)); {
	case err != nil:
		return tree.Absent
	case info.IsDir():
		return tree.Directory
	}
	return tree.Regular
}

func same(a, b *tree.File) bool {
	if a == nil || b == nil {
		return a == b
	}
	if runtime.GOOS == "windows" { // which has no executable bit
		return a.Data == b.Data && (a.Mode == patch.Symlink) == (b.Mode == patch.Symlink)
	}
	return *a == *b
}
