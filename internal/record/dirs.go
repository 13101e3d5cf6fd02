package record

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"backport/internal/tree"
)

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
	perm, emptied := j.Emptied[dir]
	if !emptied || to == after {
		return nil
	}
	// One that was never removed may be another user's, who alone may chmod it.
	if info, err := os.Lstat(filepath.Join(s.ws.Root, dir)); err != nil || info.Mode()&permBits == perm {
		return err
	}
	return s.tree.Chmod(dir, perm)
}

func isEmpty(root, dir string) bool {
	entries, err := os.ReadDir(filepath.Join(root, dir))
	return err == nil && len(entries) == 0
}

// noteEmptied finds the directories that are left empty by the deletions, or
// that give way to a file.
func (j *journal) noteEmptied(root string, m *move) error {
	candidates, deleted := map[string]bool{}, map[string]bool{}
	for _, dir := range m.displaced {
		candidates[dir] = true
	}
	for _, step := range m.steps {
		if step.to == nil {
			deleted[step.path] = true
			for _, dir := range ancestors(step.path) {
				candidates[dir] = true
			}
		}
	}
	for _, dir := range slices.Backward(slices.Sorted(maps.Keys(candidates))) {
		if _, needed := m.dirs[dir]; needed {
			continue
		}
		entries, err := os.ReadDir(filepath.Join(root, dir))
		if err != nil {
			return err
		}
		if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !deleted[dir+"/"+e.Name()] }) {
			continue
		}
		info, err := os.Lstat(filepath.Join(root, dir))
		if err != nil {
			return err
		}
		deleted[dir], j.Emptied[dir] = true, info.Mode()&permBits
	}
	return nil
}

// ancestors returns the directories above name, outermost first, without ".".
func ancestors(name string) []string {
	var dirs []string
	for i := range len(name) {
		if name[i] == '/' {
			dirs = append(dirs, name[:i])
		}
	}
	return dirs
}
