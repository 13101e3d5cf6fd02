package port

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"backport/internal/lang"
	"backport/internal/tree"
)

// A stage is the target tree with the plan's changes so far. It keeps the
// first read error for the end, and until then answers as if nothing were there.
type stage struct {
	base          tree.Tree
	before, after map[string]*tree.File
	newDirs       map[string]bool
	newNames      map[string][]string // paths in after, by their last element
	newFiles      map[string][]string // and by their directory
	terms         map[*tree.File][]lang.Term
	dirty         bool // a write sets it
	err           error
}

func newStage(base tree.Tree) *stage {
	return &stage{
		base: base, before: map[string]*tree.File{}, after: map[string]*tree.File{},
		newDirs: map[string]bool{}, newNames: map[string][]string{}, newFiles: map[string][]string{}, terms: map[*tree.File][]lang.Term{},
	}
}

func keep[T any](s *stage, value T, err error) T {
	if s.err == nil {
		s.err = err
	}
	return value
}

func (s *stage) original(name string) *tree.File {
	file, cached := s.before[name]
	if !cached {
		var err error
		file, err = s.base.Read(name)
		s.before[name] = keep(s, file, err)
	}
	return file
}

// read returns a file that the patch is about, or nil.
func (s *stage) read(name string) *tree.File {
	if file, staged := s.after[name]; staged {
		return file
	}
	return s.original(name)
}

// Content returns the bytes of a file that is only consulted. One that cannot
// be read, such as a large blob that a partial clone lacks, is empty.
func (s *stage) Content(name string) string {
	file, staged := s.after[name]
	if !staged {
		file, _ = s.base.Read(name)
	}
	if file == nil {
		return ""
	}
	return file.Data
}

func (s *stage) stat(name string) tree.Kind {
	file, staged := s.after[name]
	switch {
	case file != nil && file.Mode == symlink:
		return tree.Link
	case file != nil:
		return tree.Regular
	case s.newDirs[name] || name == ".":
		return tree.Directory
	case staged || tree.CheckPath(name) != nil:
		return tree.Absent
	}
	kind, err := s.base.Stat(name)
	return keep(s, kind, err)
}

// Exists reports whether name is a file or a directory.
func (s *stage) Exists(name string) bool { return s.stat(name) != tree.Absent }

// Touched reports whether the plan changes name.
func (s *stage) Touched(name string) bool {
	_, staged := s.after[name]
	return staged
}

func (s *stage) isFile(name string) bool {
	kind := s.stat(name)
	return kind == tree.Regular || kind == tree.Link
}

// List returns the files directly in dir.
func (s *stage) List(dir string) []string {
	if s.stat(dir) != tree.Directory {
		return nil
	}
	paths, err := s.base.List(dir)
	return s.current(keep(s, paths, err), s.newFiles[dir])
}

// Named returns the files whose last element is base. It lists the whole tree.
func (s *stage) Named(base string) []string {
	paths, err := s.base.Named(base)
	return s.current(keep(s, paths, err), s.newNames[base])
}

// Having returns the files of a language that have a term. It may index the tree.
func (s *stage) Having(language *lang.Profile, term lang.Term, enough int) []string {
	paths, err := s.base.Having(language, term, enough+len(s.after))
	paths = slices.DeleteFunc(keep(s, paths, err), s.Touched)
	for name, file := range s.after {
		if file == nil || lang.Of(name) != language {
			continue
		}
		if s.terms[file] == nil {
			s.terms[file] = lang.Terms(name, file.Data)
		}
		if _, has := slices.BinarySearch(s.terms[file], term); has {
			paths = append(paths, name)
		}
	}
	slices.Sort(paths)
	return paths
}

func (s *stage) current(paths, staged []string) []string {
	paths = slices.Concat(paths, staged)
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(name string) bool {
		file, changed := s.after[name]
		return changed && file == nil
	})
}

// write stages a file, or with nil its deletion.
func (s *stage) write(name string, file *tree.File) {
	if _, staged := s.after[name]; !staged {
		s.newNames[path.Base(name)] = append(s.newNames[path.Base(name)], name)
		s.newFiles[path.Dir(name)] = append(s.newFiles[path.Dir(name)], name)
	}
	s.after[name], s.dirty = file, true
	for dir := path.Dir(name); file != nil && !s.newDirs[dir] && dir != "."; dir = path.Dir(dir) {
		s.newDirs[dir] = true
	}
}

// adopt takes over the changes of a stage whose base is s as it is now.
func (s *stage) adopt(later *stage) {
	for _, change := range later.changes() {
		if !s.Touched(change.Path) {
			s.before[change.Path] = change.Before
		}
		s.write(change.Path, change.After)
	}
	s.err = cmp.Or(s.err, later.err)
}

// changes returns what differs from the base, by path.
func (s *stage) changes() []tree.Change {
	var changes []tree.Change
	for _, name := range slices.Sorted(maps.Keys(s.after)) {
		before, after := s.original(name), s.after[name]
		if before != after && (before == nil || after == nil || *before != *after) {
			changes = append(changes, tree.Change{Path: name, Before: before, After: after})
		}
	}
	return changes
}
